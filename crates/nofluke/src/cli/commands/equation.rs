use std::path::PathBuf;
use std::process::ExitCode;

use nofluke::equation::{Fitted, Form, Options};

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
    #[arg(long, value_name = "A=1,B=2", value_delimiter = ',', requires = "form", value_parser = start)]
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

fn start(text: &str) -> Result<(String, f64), &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let pair =
        text.split_once('=').and_then(|(name, value)| Some((name.trim().into(), number(value)?)));
    pair.ok_or("it must be names with numbers, such as b1=250,b2=0.5")
}

pub(crate) fn run(args: Args, quiet: bool) -> anyhow::Result<ExitCode> {
    let Args { file, target, inputs, sigma, form, start, search, .. } = args;
    let destinations = args.outputs.open(&[&file], args.save.as_deref())?;
    let form = form.map(|formula| Form { formula, start });
    let options = Options { target, inputs, sigma, form, search: search.options() };
    let job = |monitor: &_| nofluke::equation(&args.format.table(&file), &options, monitor);
    Ok(destinations.deliver_with(&search.run(quiet, job)?, Fitted::model))
}
