use std::path::PathBuf;

use clap::error::ErrorKind;

use super::{MAX_HORIZON, blend, number_in, paper};
use crate::input::Input;
use crate::output::Outputs;
use crate::search::Search;

/// Forecast each series in a file, and say whether it has a law or only luck
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke forecast sales.csv --horizon 12 --report sales.html")]
pub(crate) struct Args {
    /// How many steps to forecast; the paper's method also holds back this many [default: 6]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u16).range(1..=MAX_HORIZON))]
    pub(super) horizon: Option<u16>,
    /// The steps in a season, or 1 for none [default: found from the dates or the data]
    #[arg(long, value_name = "M", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub(super) season: Option<u32>,
    #[command(flatten)]
    pub(super) levels: Levels,
    /// The forecaster to use
    #[arg(long, value_enum, default_value_t = Method::Auto)]
    method: Method,
    #[command(flatten)]
    pub(super) input: Input,
    #[command(flatten)]
    pub(super) outputs: Outputs,
    /// Save the model for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    pub(super) save: Option<PathBuf>,
    #[command(flatten)]
    pub(super) search: Search,
    #[command(flatten)]
    pub(super) paper: paper::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Machines that read recent history, blended with the classical methods
    Auto,
    /// The published protocol, with its tables and an audit of its fit
    Paper,
}

pub(crate) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let misuse = |text| clap::Error::raw(ErrorKind::ArgumentConflict, format!("{text}\n")).exit();
    match args.method {
        Method::Auto if args.paper != paper::Options::default() => {
            misuse("--order, --tree and the rules' levels need --method paper")
        }
        Method::Paper if args.save.is_some() || args.season.is_some_and(|length| length > 1) => {
            misuse(
                "the paper's tree sees no data, so it has no season and no model to save; leave out --method",
            )
        }
        Method::Auto => blend::run(args, quiet),
        Method::Paper => paper::run(args, quiet),
    }
}

#[derive(clap::Args)]
pub(super) struct Levels {
    /// The bands of a forecast, in percent
    #[arg(long, value_name = "PERCENTS", default_value = "80,95", value_delimiter = ',', value_parser = level)]
    level: Vec<f64>,
}

impl Levels {
    /// Narrowest first, and each once.
    pub(super) fn distinct(&self) -> Vec<f64> {
        let mut levels = self.level.clone();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }
}

fn level(text: &str) -> Result<f64, &'static str> {
    number_in(text, 1.0..=99.9).ok_or("it must be a percentage from 1 to 99.9, such as 80")
}
