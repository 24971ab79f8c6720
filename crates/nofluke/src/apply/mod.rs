//! Running a saved model on a table.

mod forecast;

use model_file::Model as Kind;
pub use results::Applied;
use table_io::Inputs;

use crate::error::require;
use crate::job::Job;
use crate::options::{Horizon, Level, Period};
use crate::{Columns, Error, ErrorKind, Model, Monitor, Outcome, Table, concepts, equation, stop};

/// How to run a model.
#[derive(Debug, Clone)]
pub struct Options {
    /// The steps to forecast, or in an episode. By default, as many as a forecaster's inputs reach
    /// past the last value, or else as when the model was fitted.
    pub horizon: Option<Horizon>,
    /// The bands of a forecast.
    pub levels: Vec<Level>,
    /// Periods whose values a forecast treats as missing.
    pub exclude: Vec<Period>,
    /// More dates for the holidays that a forecaster was fitted with.
    pub holidays: Option<Table>,
    /// The columns to read. By default, those that the model was fitted with, if the table has
    /// them.
    pub columns: Columns,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            horizon: None,
            levels: Level::USUAL.into(),
            exclude: Vec::new(),
            holidays: None,
            columns: Columns::default(),
        }
    }
}

/// Runs `model` on `table`, without refitting.
pub fn apply(
    model: &Model,
    table: &Table,
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<Applied>, Error> {
    let mut job = Job::new(monitor);
    let (column, time, id) = (model.column.clone(), model.time.clone(), model.id.clone());
    let usual = Some(table_io::Columns { column, time, id });
    require(
        options.exclude.is_empty() && options.holidays.is_none()
            || matches!(model.model, Kind::Forecast(_)),
        "only a forecaster can leave out a period or take holidays; leave out --exclude and --holidays",
    )?;
    let applied = match &model.model {
        Kind::Forecast(saved) => {
            let series =
                job.read_series(table, &options.columns, usual, forecast::inputs(saved))?.series;
            Applied::Forecast(forecast::predict(saved, (table, series), options, &mut job)?)
        }
        Kind::Stop(policy) => {
            let series = job.read_series(table, &options.columns, usual, Inputs::None)?.series;
            let choices = stop::apply(policy, series, options.horizon);
            Applied::Stop(choices.map_err(|why| table.error(why))?)
        }
        Kind::Equation(saved) => {
            Applied::Equation(equation::apply(saved, &model.column, &job.read_frame(table)?)?)
        }
        Kind::Explanation { classifier, .. } => {
            let sheet = job.read_frame(table)?;
            Applied::Concepts(concepts::apply(classifier, &sheet, &options.columns, &mut job)?)
        }
        Kind::Theory(_) => return Err(ErrorKind::NoExplanation.into()),
    };
    Ok(job.finish(applied))
}
