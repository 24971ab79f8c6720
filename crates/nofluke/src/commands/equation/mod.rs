mod columns;
mod form;
mod roles;

use std::path::PathBuf;

use anyhow::Context;
use columns::{Error, Selection};
use equation_finder::{Settings, TheoryError, Weighting};
use formula::Names;
use model_file::{Model, SavedEquation};
use table_io::{Columns, Sheet};
use views::equation::{Applied, Fitted, Labels, Origin};

use crate::input::Format;
use crate::output::Outputs;
use crate::search::Search;

/// Find the simplest equation that fits within measurement error, or fit your own
///
/// Each row is one measurement. Without --sigma, the error is determined from rows that repeat
/// their settings.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nofluke equation pendulum.csv --target period --sigma 1%\n  \
    nofluke equation decay.csv --form 'a*exp(-t/tau) + b'")]
pub(crate) struct Args {
    /// A CSV, .xlsx or .ods file, or - for standard input
    file: PathBuf,
    /// The measured column, by name or number [default: the last column of numbers]
    #[arg(long, alias = "column", value_name = "NAME")]
    target: Option<String>,
    /// The columns that it may depend on [default: all other columns of numbers]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    inputs: Vec<String>,
    /// The standard error of a measurement: a column, a number, a percentage, or "auto"
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    sigma: Option<String>,
    /// Fit this formula and search for no other. Names that are not columns are its constants
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    form: Option<String>,
    /// Where its constants start [default: searched for]
    #[arg(long, value_name = "A=1,B=2", value_delimiter = ',', requires = "form", value_parser = form::start)]
    start: Vec<(String, f64)>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    outputs: Outputs,
    /// Save the equation for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

pub(crate) fn settings(search: &Search) -> Settings {
    Settings { effort: search.effort.get(), seed: search.seed, ..Settings::default() }
}

pub(crate) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let mut destinations = args.outputs.open(&[&args.file], args.save.as_deref())?;
    args.search.threads.start()?;
    let sheet = args.format.read_frame(&args.file, quiet)?;
    let mut selection = Selection::new(&sheet, args)?;
    let theory = args
        .form
        .as_ref()
        .map(|text| form::parse(text, &args.start, &mut selection))
        .transpose()?;
    let (labels, complete) = (selection.labels(), selection.complete_rows()?);
    if !quiet {
        eprintln!("{}", selection.describe());
    }
    let (rows, skipped) = (selection.observations(&complete)?, sheet.frame.rows() - complete.len());
    let (finding, fitted);
    let origin = if let Some(theory) = &theory {
        let weighting = if selection.error == Error::Unstated {
            Weighting::Equal
        } else {
            Weighting::Determined
        };
        let result = equation_finder::fit_theory(
            &theory.formula,
            &theory.starts,
            &rows,
            weighting,
            args.search.seed,
        );
        fitted = result
            .map_err(|error| match error {
                TheoryError::NotFinite { row } => {
                    anyhow::Error::new(error).context(selection.place(complete[row]))
                }
                _ => error.into(),
            })
            .context("cannot fit --form")?;
        Origin::Theory(&fitted, &theory.constants)
    } else {
        finding = args.search.watch(quiet, |monitor| {
            equation_finder::find(&rows, settings(&args.search), monitor)
        })?;
        Origin::Search(&finding)
    };
    let fitted = Fitted { origin, labels: &labels, rows: &rows, skipped };
    save(&mut destinations, &fitted)?;
    destinations.deliver(&fitted, &[])
}

pub(crate) fn save(
    destinations: &mut crate::output::Destinations,
    fitted: &Fitted,
) -> anyhow::Result<()> {
    let Labels { inputs, target } = fitted.labels;
    let columns = Columns { column: target.clone(), time: None, id: None };
    let (formula, inputs) = (fitted.equation().formula.clone(), inputs.columns.clone());
    destinations.save(&columns, || Model::Equation(SavedEquation { formula, inputs }))
}

/// A saved equation on each row of `sheet`. Only the columns that it uses are needed.
pub(crate) fn apply<'a>(
    saved: &'a SavedEquation,
    target: String,
    sheet: &Sheet,
) -> anyhow::Result<Applied<'a>> {
    let rows = sheet.frame.rows();
    let column = |(place, name): (usize, &String)| {
        let found =
            sheet.find("the equation's input", name).and_then(|column| sheet.numbers(column));
        match found {
            Err(_) if saved.formula.variables().all(|used| used != place) => {
                Ok(vec![f64::NAN; rows])
            }
            found => found.map(<[f64]>::to_vec),
        }
    };
    let columns = saved.inputs.iter().enumerate().map(column).collect::<Result<Vec<_>, _>>()?;
    let labels = Labels { inputs: Names::new(saved.inputs.clone()), target };
    Ok(Applied {
        predictions: saved.formula.evaluate(&columns, rows),
        formula: &saved.formula,
        labels,
        columns,
    })
}
