use super::{MAX_HORIZON, number_in, paper};
use crate::input::Input;
use crate::output::Outputs;
use crate::search::Search;

/// Forecast each series in a file, and say whether the fit is a law or luck
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke forecast sales.csv --method paper --report sales.html")]
pub(crate) struct Args {
    /// How many steps to forecast; the paper's method also holds back this many to verify [default: 6]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u16).range(1..=MAX_HORIZON))]
    pub(super) horizon: Option<u16>,
    /// The bands to give, in percent
    #[arg(long, value_name = "PERCENTS", default_value = "80,95", value_delimiter = ',', value_parser = level)]
    level: Vec<f64>,
    /// The forecaster to use
    #[arg(long, value_enum, default_value_t = Method::Paper)]
    method: Method,
    #[command(flatten)]
    pub(super) input: Input,
    #[command(flatten)]
    pub(super) outputs: Outputs,
    #[command(flatten)]
    pub(super) search: Search,
    #[command(flatten)]
    pub(super) paper: paper::Options,
}

impl Args {
    /// The bands, narrowest first and each once.
    pub(super) fn levels(&self) -> Vec<f64> {
        let mut levels = self.level.clone();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// The published protocol, with its tables and an audit of its fit
    Paper,
}

pub(crate) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    match args.method {
        Method::Paper => paper::run(args, quiet),
    }
}

fn level(text: &str) -> Result<f64, &'static str> {
    number_in(text, 1.0..=99.9).ok_or("it must be a percentage from 1 to 99.9, such as 80")
}
