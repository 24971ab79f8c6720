//! The simplest equation within measurement error, or the fit of a given one.

mod columns;
mod form;
mod roles;

use columns::{Selection, Stated};
use equation_finder::{Settings, TheoryError, Weighting, fit_theory};
pub use form::Form;
use model_file::SavedEquation;
pub use results::equation::*;
use table_io::Sheet;

use crate::job::Job;
use crate::{Error, ErrorKind, Monitor, Note, Outcome, Table, options};

/// What to fit. Columns are given by name or number.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The measured column. By default, the last column of numbers.
    pub target: Option<String>,
    /// The columns that it may depend on. By default, all other columns of numbers.
    pub inputs: Vec<String>,
    /// The standard error of a measurement: a column, a number, a percentage such as `1%`, or
    /// `auto`. By default it is determined from rows that repeat their settings.
    pub sigma: Option<String>,
    /// A formula to fit, in place of a search.
    pub form: Option<Form>,
    /// The seed and the effort.
    pub search: options::Search,
}

pub(crate) fn settings(options::Search { seed, effort }: options::Search) -> Settings {
    Settings { effort, seed, ..Settings::default() }
}

/// Finds the simplest equation that fits within measurement error. Each row is one measurement.
pub fn equation(
    table: &Table,
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<Fitted>, Error> {
    let mut job = Job::new(monitor);
    let sheet = job.read_frame(table)?;
    let mut selection = Selection::new(&sheet, options)?;
    let bound = options.form.as_ref().map(|form| form.bind(&mut selection)).transpose()?;
    let complete = selection.complete_rows()?;
    job.note(Note::Remark(selection.describe()));
    let (labels, rows) = (selection.labels(), selection.observations(&complete)?);
    let fitted = if let Some(bound) = bound {
        let is_unstated = selection.error == Stated::Nothing;
        let weighting = if is_unstated { Weighting::Equal } else { Weighting::Determined };
        monitor.stage("Fitting the formula", 1);
        let seed = options.search.seed;
        let fit = fit_theory(&bound.formula, &bound.starts, &rows, weighting, seed, monitor)
            .map_err(|error| match error {
                TheoryError::NotFinite { row } => Error::at(sheet.place(complete[row]), error),
                _ => ErrorKind::Fit(error).into(),
            })?;
        let evidence = Evidence::of_theory(&fit, &rows, monitor);
        let equation = Equation::named(fit, &labels, |slot| bound.constants[slot].clone());
        let cut_short = monitor.is_overdue().then_some(true);
        Fitted { cut_short, ..Fitted::new(equation, evidence, labels, rows) }
    } else {
        Fitted::found(equation_finder::find(&rows, settings(options.search), monitor), labels, rows)
    };
    Ok(job.finish(Fitted { skipped_rows: sheet.frame.rows() - complete.len(), ..fitted }))
}

/// A saved equation on each row of `sheet`. Only the columns that it uses are needed.
pub(crate) fn apply(saved: &SavedEquation, target: &str, sheet: &Sheet) -> Result<Values, Error> {
    let (SavedEquation { formula, inputs, bands }, rows) = (saved, sheet.frame.rows());
    let column = |(place, name): (usize, &String)| match sheet
        .find("the equation's input", name)
        .and_then(|column| sheet.numbers(column))
    {
        Err(_) if !formula.uses(place) => Ok(vec![f64::NAN; rows]),
        found => found.map(<[f64]>::to_vec),
    };
    let columns = inputs.iter().enumerate().map(column).collect::<Result<Vec<_>, _>>()?;
    let labels = Labels::new(inputs.clone(), target);
    let text = labels.equated(&labels.rough(formula));
    let unknown = || std::array::from_fn(|_| [0, 1].map(|_| vec![f64::NAN; rows]));
    let [[curve_lo95, curve_hi95], [lo95, hi95]] =
        bands.as_ref().map_or_else(unknown, |own| own.on(&columns, rows));
    let predictions = formula.evaluate(&columns, rows);
    Ok(Values { predictions, curve_lo95, curve_hi95, lo95, hi95, text, labels, columns })
}
