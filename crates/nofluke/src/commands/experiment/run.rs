//! An inquiry on the user's own apparatus.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use experiment_loop::{Apparatus, Error, Inquiry, MAX_BUDGET, MAX_VARIABLES};
use formula::Names;
use views::equation::Labels;
use views::experiment::Inquired;

use super::log::{self, Log};
use super::program::Program;
use crate::commands::equation;
use crate::output::Outputs;
use crate::search::{Search, seconds};

/// Find the law of your own simulator or instrument, from few measurements
///
/// PROGRAM is started once, without a shell. For each measurement it reads one line of JSON
/// settings, such as {"volts":3.0,"ohms":47.0}, and answers with one line that holds a number.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    nofluke experiment run --vary volts=1:12 --vary ohms=1:100 --log log.csv -- python3 apparatus.py")]
pub(crate) struct Args {
    /// A variable, and the range within which it may be set
    #[arg(long, required = true, num_args = 1.., value_name = "NAME=LOW:HIGH", value_parser = variable)]
    vary: Vec<(String, [f64; 2])>,
    /// Where each measurement is written at once. A run carries on from an existing log
    #[arg(long, value_name = "FILE.csv")]
    log: PathBuf,
    /// The most measurements, with those already in the log
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=MAX_BUDGET as i64))]
    budget: u32,
    /// How long one measurement may take
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    timeout: Duration,
    /// Carry on from a log of the same variables, though the ranges or the command have changed
    #[arg(long)]
    same_apparatus: bool,
    /// The apparatus, with its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
    #[command(flatten)]
    outputs: Outputs,
    /// Save the equation for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

fn variable(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    const SHAPE: &str = "it must be a name and a range, such as angle=0.1:0.8";
    let (name, range) = text.rsplit_once('=').ok_or(SHAPE)?;
    let number = |text: &str| text.trim().parse().ok().filter(|x: &f64| x.abs() <= 1e100);
    let ends = range.split_once(':').and_then(|(low, high)| number(low).zip(number(high)));
    match (name.trim(), ends.ok_or(SHAPE)?) {
        ("", _) => Err(SHAPE),
        (name, _)
            if !name.starts_with(char::is_alphanumeric) || name.contains(char::is_control) =>
        {
            Err("a name must start with a letter or a digit, and fit on one line")
        }
        (name, _) if log::OWN_COLUMNS.contains(&name) => {
            Err("the log uses that name; choose another")
        }
        (_, (low, high)) if low >= high => Err("LOW must be below HIGH"),
        (name, (low, high)) => Ok((name.into(), [low, high])),
    }
}

/// The program, with each of its answers logged before it is passed on.
struct Logged<'a> {
    program: Program<'a>,
    log: Log,
}

impl Apparatus for Logged<'_> {
    type Error = anyhow::Error;

    fn measure(&mut self, settings: &[f64]) -> anyhow::Result<f64> {
        let value = self.program.ask(settings)?;
        self.log.append(settings, value)?;
        Ok(value)
    }
}

pub(super) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let (names, ranges): (Vec<_>, Vec<_>) = args.vary.iter().cloned().unzip();
    ensure!(names.len() <= MAX_VARIABLES, "--vary takes at most {MAX_VARIABLES} variables");
    for (place, name) in names.iter().enumerate() {
        ensure!(!names[..place].contains(name), "--vary names {name:?} twice; give it one range");
    }
    let fingerprint = log::fingerprint(&ranges, &args.command);
    let (log, earlier) = Log::open(&args.log, &names, fingerprint, args.same_apparatus)?;
    let mut destinations = args.outputs.open(&[&args.log], args.save.as_deref())?;
    if !quiet && !earlier.is_empty() {
        eprintln!("{}: carrying on after measurement {}", args.log.display(), earlier.len());
    }
    let (budget, search) = (args.budget as usize, equation::settings(&args.search));
    let inquiry = Inquiry {
        budget,
        search,
        ..Inquiry::new(
            ranges
                .iter()
                .map(|&[low, high]| experiment_loop::Range::new(low, high))
                .collect::<Result<_, _>>()?,
        )
    };
    let outcome = args.search.run(quiet, |monitor| {
        let program = Program::new(&args.command, &names, args.timeout, monitor);
        inquiry.run(&mut Logged { program, log }, &earlier, monitor)
    })?;
    let outcome = outcome.or_else(|error| match error {
        Error::Apparatus(error) => Err(error),
        Error::Variables(_) => unreachable!(),
        Error::Rows(error) => Err(error).context(args.log.display().to_string()),
    })?;
    let labels = Labels { inputs: Names::new(names), target: log::OWN_COLUMNS[0].into() };
    let inquired = Inquired { outcome: &outcome, labels: &labels };
    equation::save(&mut destinations, &inquired.fitted())?;
    destinations.deliver(&inquired, &[])
}
