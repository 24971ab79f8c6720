//! Theory and measurement that improve in turn, on your own apparatus or in a simulated world.

mod log;
mod simulated;
mod variable;

use equation_finder::{LARGEST, Unusable};
pub use experiment_loop::Apparatus;
use experiment_loop::Inquiry;
use log::OpenLog;
pub use log::{Log, LogFault};
use results::equation::Labels;
pub use results::experiment::*;
pub use simulated::{HiddenLine, incline, line};
pub use variable::Variable;

use crate::job::Job;
use crate::options::{Budget, Search};
use crate::{Error, ErrorKind, Monitor, Note, Outcome, equation};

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

/// Finds the law of `apparatus` from few measurements. It is given a setting for each of `vary`.
pub fn experiment(
    mut apparatus: impl Apparatus<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
    vary: &[Variable],
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<Experiment>, Error> {
    let (mut job, names) = (Job::new(monitor), variable::names(vary)?);
    let ranges: Vec<_> = vary.iter().map(|variable| variable.range).collect();
    let path = options.log.as_ref().map(|log| log.path.display().to_string());
    let in_log = |kind: ErrorKind| Error { place: path.clone(), kind: kind.into() };
    let opened = options.log.as_ref().map(|log| OpenLog::new(log, &names, &ranges));
    let (mut log, earlier) = opened.transpose().map_err(|why| in_log(why.into()))?.unzip();
    let earlier = earlier.unwrap_or_default();
    if let (Some(path), count @ 1..) = (&path, earlier.len()) {
        job.note(Note::Remark(format!("{path}: carrying on after measurement {count}")));
    }
    let mut measure = |settings: &[f64]| -> Result<f64, Error> {
        let value = apparatus.measure(settings).map_err(|why| ErrorKind::Apparatus(why.into()))?;
        if !(-LARGEST..=LARGEST).contains(&value) {
            return Err(ErrorKind::Reading { settings: settings.into(), value }.into());
        }
        let logged = log.iter_mut().try_for_each(|log| log.append(settings, value));
        logged.map(|()| value).map_err(|why| in_log(why.into()))
    };
    let (budget, search) = (options.budget.0, equation::settings(options.search));
    let outcome = Inquiry { ranges, budget, search }.run(&mut measure, &earlier, monitor);
    let result =
        |outcome| Experiment::new(outcome, Labels::new(names.clone(), log::OWN_COLUMNS[0]));
    let outcome = outcome.map_err(|error| match error {
        experiment_loop::Error::Apparatus { cause, so_far } => {
            if let Some(outcome) = so_far {
                job.note(Note::Remark(progress(&result(*outcome))));
            }
            cause
        }
        experiment_loop::Error::Variables(_) => ErrorKind::Option(error.to_string()).into(),
        experiment_loop::Error::Rows(Unusable::TooFewRows(_)) => ErrorKind::Unmeasured.into(),
        experiment_loop::Error::Rows(why) => in_log(why.into()),
    })?;
    Ok(job.finish(result(outcome)))
}

/// What was found before a failure.
fn progress(found: &Experiment) -> String {
    let caution = if found.drift.is_some() { ", but the apparatus drifts" } else { "" };
    format!(
        "The best equation for the {} measurements so far is {}{caution}",
        found.measurements, found.fitted.equation.text
    )
}
