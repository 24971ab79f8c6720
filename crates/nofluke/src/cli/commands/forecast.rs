use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::error::ErrorKind;
use nofluke::forecast::{Forecasts, Options};
use nofluke::options::{Horizon, Level, Order, Period, Ratio, Season, Share};
use nofluke::paper::Protocol;

use crate::input::Input;
use crate::output::Outputs;
use crate::search::Search;

/// Forecast each series in a file, and say whether it has a law or only luck
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke forecast sales.csv --horizon 12 --report sales.html")]
pub(crate) struct Args {
    /// How many steps to forecast; the paper's method also holds back this many [default: as far as
    /// the inputs reach, or 6]
    #[arg(long, value_name = "H")]
    horizon: Option<Horizon>,
    /// The steps in a season, or 1 for none [default: found from the dates or the data]
    #[arg(long, value_name = "M")]
    season: Option<Season>,
    /// Columns that help to forecast, or "none" [default: those filled in past the last value]
    #[arg(long, value_name = "NAMES")]
    inputs: Option<String>,
    #[command(flatten)]
    shared: Shared,
    /// The forecaster to use
    #[arg(long, value_enum, default_value_t = Method::Auto)]
    method: Method,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    outputs: Outputs,
    /// Save the model for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    paper: Paper,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Piecewise-linear autoregressions with evolved guards, blended with the classical methods
    Auto,
    /// The published protocol of evolved quantum gates, with its tables and an audit of its fit
    Paper,
}

// What `apply` takes too.
#[derive(clap::Args)]
pub(super) struct Shared {
    /// The bands of a forecast, in percent
    #[arg(long, value_name = "PERCENTS", default_value = "80,95", value_delimiter = ',')]
    pub(super) level: Vec<Level>,
    /// Treat a period as missing, such as 2020-03..2020-06; may be repeated
    #[arg(long, value_name = "FROM..TO")]
    pub(super) exclude: Vec<Period>,
    /// Dates that are holidays, with an optional name for each [default: found from the dates]
    #[arg(long, value_name = "FILE.csv")]
    pub(super) holidays: Option<PathBuf>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "With --method paper")]
struct Paper {
    /// The highest order of distance in a step, N of eq. 11 [default: 2]
    #[arg(long, value_name = "N")]
    order: Option<Order>,
    /// The share of directions that a fit must pass (SD) [default: 0.8]
    #[arg(long, value_name = "LEVEL")]
    min_sd: Option<Share>,
    /// The share of the greatest reward that a fit must pass (EOL) [default: 0.3]
    #[arg(long, value_name = "LEVEL")]
    min_eol: Option<Share>,
    /// The multiple of the mean's MAE that the machine's must stay below [default: 1]
    #[arg(long, value_name = "RATIO")]
    max_mae_ratio: Option<Ratio>,
    /// A gate tree of your own to replay in the audit, such as '(X|(I+Z))+H'
    #[arg(long)]
    tree: Option<String>,
}

pub(crate) fn run(args: Args, quiet: bool) -> anyhow::Result<ExitCode> {
    if let Some(conflict) = conflict(&args) {
        clap::Error::raw(ErrorKind::ArgumentConflict, format!("{conflict}\n")).exit();
    }
    let Paper { order, min_sd, min_eol, max_mae_ratio, tree } = args.paper;
    let tree = tree.as_deref().map(str::parse).transpose().context("--tree")?;
    let protocol = Protocol { order, min_sd, min_eol, max_mae_ratio, tree };
    let read =
        Vec::from_iter([&*args.input.file].into_iter().chain(args.shared.holidays.as_deref()));
    let destinations = args.outputs.open(&read, args.save.as_deref())?;
    let (table, search) = (args.input.table(), &args.search);
    let options = Options {
        horizon: args.horizon,
        inputs: args.inputs,
        holidays: args.shared.holidays.map(|path| args.input.beside(&path)),
        season: args.season,
        levels: args.shared.level,
        exclude: args.shared.exclude,
        columns: args.input.columns(),
        search: search.options(),
    };
    Ok(match args.method {
        Method::Auto => {
            let outcome = search.run(quiet, |monitor| nofluke::forecast(&table, &options, monitor));
            destinations.deliver_with(&outcome?, Forecasts::model)
        }
        Method::Paper => {
            let job = |monitor: &_| nofluke::paper(&table, &options, &protocol, monitor);
            destinations.deliver(&search.run(quiet, job)?)
        }
    })
}

fn conflict(args: &Args) -> Option<&'static str> {
    match args.method {
        Method::Auto if args.paper != Paper::default() => {
            Some("--order, --tree and the rules' levels need --method paper")
        }
        Method::Paper if args.save.is_some() || args.season > Season::new(1).ok() => Some(
            "the paper's tree sees no data, so it has no season and no model to save; leave out --method",
        ),
        Method::Paper if args.inputs.is_some() || args.shared.holidays.is_some() => Some(
            "the paper's tree sees no data, so it takes no inputs or holidays; leave out --method",
        ),
        _ => None,
    }
}
