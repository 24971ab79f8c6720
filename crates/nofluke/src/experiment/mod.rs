//! Theory and measurement that improve in turn, on your own apparatus or in a simulated world.

mod log;
mod simulated;

use std::str::FromStr;

pub use experiment_loop::Apparatus;
use experiment_loop::{Inquiry, MAX_VARIABLES, Range};
use log::OpenLog;
pub use log::{Log, LogFault};
use results::equation::Labels;
pub use results::experiment::*;
pub use simulated::{HiddenLine, incline, line};

use crate::error::require;
use crate::job::Job;
use crate::options::{Budget, Search};
use crate::{Error, ErrorKind, Monitor, Note, Outcome, equation};

/// Something that can be set, and the range within which it may be.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    name: String,
    range: Range,
}

impl Variable {
    /// Checks the name and the range.
    pub fn new(name: &str, low: f64, high: f64) -> Result<Self, Error> {
        require(
            name.starts_with(char::is_alphanumeric) && !name.contains(char::is_control),
            "a name must start with a letter or a digit, and fit on one line",
        )?;
        require(!log::OWN_COLUMNS.contains(&name), "the log uses that name; choose another")?;
        let range = Range::new(low, high).map_err(|why| ErrorKind::Option(why.to_string()))?;
        Ok(Self { name: name.into(), range })
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Reads `angle=0.1:0.8`.
impl FromStr for Variable {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = || {
            let (name, range) = text.rsplit_once('=')?;
            let (low, high) = range.split_once(':')?;
            Some((name.trim(), low.trim().parse().ok()?, high.trim().parse().ok()?))
        };
        let shape = "it must be a name and a range, such as angle=0.1:0.8";
        let (name, low, high) = parts().ok_or(ErrorKind::Option(shape.into()))?;
        Self::new(name, low, high)
    }
}

/// How far to go, and where to keep the measurements.
#[derive(Debug, Clone)]
pub struct Options {
    /// The most measurements, with those already in the log.
    pub budget: Budget,
    /// Where each measurement is written at once. A run carries on from an existing log.
    pub log: Option<Log>,
    /// The seed and the effort.
    pub search: Search,
}

impl Default for Options {
    fn default() -> Self {
        let budget = Budget(Inquiry::new(Vec::new()).budget);
        Self { budget, log: None, search: Search::default() }
    }
}

/// Finds the law of `apparatus` from few measurements. It is given a setting for each variable.
pub fn experiment(
    mut apparatus: impl Apparatus<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
    variables: &[Variable],
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<Experiment>, Error> {
    let (mut job, names) = (Job::new(monitor), names(variables)?);
    let opened = options.log.as_ref().map(|log| OpenLog::new(log, variables)).transpose()?;
    let (mut log, earlier) = opened.unzip();
    let earlier = earlier.unwrap_or_default();
    if let Some(log) = options.log.as_ref().filter(|_| !earlier.is_empty()) {
        let (path, count) = (log.path.display(), earlier.len());
        job.note(Note::Remark(format!("{path}: carrying on after measurement {count}")));
    }
    let mut measure = |settings: &[f64]| -> Result<f64, Error> {
        let value = apparatus.measure(settings).map_err(|why| ErrorKind::Apparatus(why.into()))?;
        log.as_mut().map(|log| log.append(settings, value)).transpose()?;
        Ok(value)
    };
    let inquiry = Inquiry {
        ranges: variables.iter().map(|variable| variable.range).collect(),
        budget: options.budget.0,
        search: equation::settings(options.search),
    };
    let outcome = inquiry.run(&mut measure, &earlier, monitor).map_err(|error| match error {
        experiment_loop::Error::Apparatus(error) => error,
        experiment_loop::Error::Variables(_) => ErrorKind::Option(error.to_string()).into(),
        experiment_loop::Error::Rows(why) => Error {
            place: options.log.as_ref().map(|log| log.path.display().to_string()),
            kind: ErrorKind::Rows(why).into(),
        },
    })?;
    Ok(job.finish(Experiment::new(outcome, Labels::new(names, log::OWN_COLUMNS[0]))))
}

/// The variables' names, checked before a log is made for them.
fn names(variables: &[Variable]) -> Result<Vec<String>, Error> {
    require(
        (1..=MAX_VARIABLES).contains(&variables.len()),
        format_args!("--vary takes 1 to {MAX_VARIABLES} variables"),
    )?;
    let names: Vec<_> = variables.iter().map(|variable| variable.name.clone()).collect();
    for (place, name) in names.iter().enumerate() {
        let is_new = !names[..place].contains(name);
        require(is_new, format_args!("--vary names {name:?} twice; give it one range"))?;
    }
    Ok(names)
}
