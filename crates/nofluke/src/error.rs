//! Why a job gives no result.

use std::fmt;

use equation_finder::{LARGEST, TheoryError, Unusable};
use results::Skipped;

use crate::experiment::LogFault;

/// What is wrong, where, and what to do about it.
///
/// Its message names an option as a keyword, such as `column=`. [`Self::for_shell`] has `--column`.
#[derive(Debug)]
pub struct Error {
    /// The file or table at fault, with the row if one is.
    pub place: Option<String>,
    /// What is wrong.
    pub kind: Box<ErrorKind>,
}

/// What is wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ErrorKind {
    /// An option is out of range, or contradicts another.
    #[error("{0}")]
    Option(String),
    #[error(transparent)]
    Table(table_io::Fault),
    #[error(transparent)]
    Model(model_file::Error),

    /// It holds the first few series.
    #[error("cannot use {}", reasons(_0))]
    NoUsableSeries(Vec<Skipped>),
    #[error(
        "{series} series of {horizon} steps pass the limit of {limit} forecasts; shorten the horizon"
    )]
    TooManySteps { series: usize, horizon: usize, limit: usize },
    #[error("--exclude {period} holds none of its times, which run from {} to {}", times[0], times[1])]
    EmptyPeriod { period: String, times: [String; 2] },
    #[error(
        "input {input:?} of series {series:?} has no value at {time}, within the horizon of \
         {horizon}; fill it in, shorten --horizon, or fit with other --inputs"
    )]
    MissingInput { input: String, series: String, time: String, horizon: usize },
    #[error(
        "--holidays needs dates a day or less apart, but the series is {0}; count the holidays of \
         each step in a column, and name it with --inputs"
    )]
    HolidaysNeedDays(dataset::Grid),
    #[error(transparent)]
    Stop(#[from] stop_rule::Error),

    #[error("no column of numbers is left to be the target")]
    NoTarget,
    #[error(
        "an equation needs a column of numbers beside {target:?}; for a series in time, use \
         `nofluke forecast`"
    )]
    NoInputs { target: String },
    #[error(
        "{column:?} is empty in so many rows that {} complete; fill it, or choose other --inputs",
        if *complete == 0 { "none is" } else { "only one is" }
    )]
    Incomplete { column: String, complete: usize },
    #[error(transparent)]
    Rows(#[from] Unusable),
    #[error("--form: {0}")]
    Formula(#[from] formula::ParseError),
    #[error("cannot fit --form: {0}")]
    Fit(#[from] TheoryError),

    #[error(transparent)]
    Apparatus(Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "the apparatus gave {value} at {settings:?}, which is not a number within ±{LARGEST:e}; mend it, or narrow --vary"
    )]
    Reading { settings: Vec<f64>, value: f64 },
    #[error("the run was stopped before it had two measurements; run it again to carry on")]
    Unmeasured,
    #[error(transparent)]
    Log(#[from] LogFault),

    #[error(transparent)]
    Concepts(#[from] concept_former::Error),
    #[error("it is not a theory; give a file that `nofluke concepts` saved")]
    NotATheory,
    #[error("the theory explains nothing yet; save it again with --target or --explain")]
    NoExplanation,
    #[error("choose the integers among {} with --column", wording::quoted(_0))]
    AmbiguousIntegers(Vec<String>),
}

fn reasons(skipped: &[Skipped]) -> String {
    let reason = |Skipped { id, reason }: &Skipped| format!("series {id:?}: {reason}");
    Vec::from_iter(skipped.iter().map(reason)).join("\nnor ")
}

impl Error {
    pub(crate) fn at(place: impl fmt::Display, kind: impl Into<ErrorKind>) -> Self {
        Self::from(kind.into()).or_at(place)
    }

    /// This error, with `place` if it has none. A model does not know the file that it came from.
    #[must_use]
    pub fn or_at(self, place: impl fmt::Display) -> Self {
        Self { place: self.place.or_else(|| Some(place.to_string())), ..self }
    }

    /// The message, with options spelled as the command takes them.
    pub fn for_shell(&self) -> String {
        self.placed(self.kind.to_string())
    }

    fn placed(&self, message: String) -> String {
        self.place.iter().fold(message, |message, place| format!("{place}: {message}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.placed(match &*self.kind {
            ErrorKind::Apparatus(callers_own) => callers_own.to_string(),
            kind => wording::with_keywords(&kind.to_string()),
        }))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        // The message already holds that of every other cause.
        if let ErrorKind::Apparatus(error) = &*self.kind { error.source() } else { None }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { place: None, kind: kind.into() }
    }
}

impl From<table_io::Error> for Error {
    fn from(table_io::Error { path, fault }: table_io::Error) -> Self {
        Self::at(path.display(), ErrorKind::Table(fault))
    }
}

impl From<model_file::OpenError> for Error {
    fn from(model_file::OpenError { path, cause }: model_file::OpenError) -> Self {
        Self::at(path.display(), ErrorKind::Model(cause))
    }
}

/// Refuses options that break a rule.
pub(crate) fn require(holds: bool, rule: impl fmt::Display) -> Result<(), Error> {
    holds.then_some(()).ok_or_else(|| ErrorKind::Option(rule.to_string()).into())
}
