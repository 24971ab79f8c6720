mod group;
mod log;
mod program;
mod run;

use experiment_loop::incline::{self, Robot};
use experiment_loop::notebook::Line;
use experiment_loop::notebook::{NOISE, REALITY};
use views::experiment::{Descent, Incline};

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
    #[arg(long, default_value_t = REALITY.slope, value_parser = within(-5.0, 5.0))]
    slope: f64,
    /// Its value at 0
    #[arg(long, default_value_t = REALITY.intercept, value_parser = within(-5.0, 5.0))]
    intercept: f64,
    /// The standard deviation of a measurement
    #[arg(long, default_value_t = NOISE, value_parser = within(0.0, 2.0))]
    noise: f64,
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

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}

pub(crate) fn run(command: &Command, quiet: bool) -> anyhow::Result<()> {
    match command {
        Command::Line(args) => line(args),
        Command::Incline(args) => incline(args, quiet),
        Command::Run(args) => run::run(args, quiet),
        Command::Guard => Ok(group::guard()?),
    }
}

fn line(args: &LineArgs) -> anyhow::Result<()> {
    let destinations = args.outputs.open(&[], None)?;
    args.threads.start()?;
    let reality = Line { slope: args.slope, intercept: args.intercept };
    destinations.deliver(&Descent::new(reality, args.noise, args.seed), &[])
}

fn incline(args: &InclineArgs, quiet: bool) -> anyhow::Result<()> {
    let destinations = args.outputs.open(&[], None)?;
    let robot = Robot::new(args.ideal, args.search.seed);
    let mut settings = super::equation::settings(&args.search);
    // On a grid, generalisation does most of the work of the direct search.
    settings.effort = settings.effort.times(0.25);
    let found = args.search.run(quiet, |monitor| incline::confront(robot, settings, monitor))?;
    destinations.deliver(&Incline::new(found), &[])
}
