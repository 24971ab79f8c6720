mod group;
mod program;
mod run;

use std::process::ExitCode;

use nofluke::experiment::{HiddenLine, incline, line};
use nofluke::options::{Coefficient, Noise};

use crate::output::Outputs;
use crate::search::{Search, Threads};

/// Let theory and measurement improve in turn, in a simulated world or on your own apparatus
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  nofluke experiment line --report line.html\n  \
    nofluke experiment incline\n  \
    nofluke experiment run --vary volts=1:12 --vary ohms=1:100 --log log.csv -- python3 apparatus.py")]
pub(crate) enum Command {
    Line(LineArgs),
    Incline(InclineArgs),
    Run(run::Args),
    /// Ends its own process group once its standard input closes
    #[command(hide = true)]
    Guard,
}

/// Watch a theory descend towards a hidden line, from noisy samples of it
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  nofluke experiment line --noise 0.5 --report line.html"
)]
pub(crate) struct LineArgs {
    /// The hidden line's slope
    #[arg(long, default_value_t = HiddenLine::default().slope)]
    slope: Coefficient,
    /// Its value at 0
    #[arg(long, default_value_t = HiddenLine::default().intercept)]
    intercept: Coefficient,
    /// The standard deviation of a measurement
    #[arg(long, default_value_t = HiddenLine::default().noise)]
    noise: Noise,
    /// The seed of the noise
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    threads: Threads,
}

/// Roll cylinders down a simulated plane, and set the equation found beside the textbook's
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke experiment incline --report incline.html")]
pub(crate) struct InclineArgs {
    /// Switch off the small effects that the textbook omits
    #[arg(long)]
    ideal: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    search: Search,
}

pub(crate) fn run(command: Command, quiet: bool) -> anyhow::Result<ExitCode> {
    match command {
        Command::Line(LineArgs { slope, intercept, noise, seed, outputs, threads }) => {
            let destinations = outputs.open(&[], None)?;
            let job = |_: &_| Ok(line(HiddenLine { slope, intercept, noise }, seed));
            Ok(destinations.deliver(&threads.run(quiet, None, job)?))
        }
        Command::Incline(InclineArgs { ideal, outputs, search }) => {
            let destinations = outputs.open(&[], None)?;
            let job = |monitor: &_| Ok(incline(ideal, search.options(), monitor));
            Ok(destinations.deliver(&search.run(quiet, job)?))
        }
        Command::Run(args) => run::run(args, quiet),
        Command::Guard => Ok(group::guard().map(|()| ExitCode::SUCCESS)?),
    }
}
