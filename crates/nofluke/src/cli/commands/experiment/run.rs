//! An inquiry on the user's own apparatus.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use nofluke::experiment::{Log, Options, Variable};
use nofluke::options::Budget;

use super::program::Program;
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
    #[arg(long, required = true, num_args = 1.., value_name = "NAME=LOW:HIGH")]
    vary: Vec<Variable>,
    /// Where each measurement is written at once. A run carries on from an existing log
    #[arg(long, value_name = "FILE.csv")]
    log: PathBuf,
    /// The most measurements, with those already in the log
    #[arg(long, default_value_t = Options::default().budget, value_name = "N")]
    budget: Budget,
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

pub(super) fn run(args: Args, quiet: bool) -> anyhow::Result<ExitCode> {
    let destinations = args.outputs.open(&[&args.log], args.save.as_deref())?;
    let Args { vary, log, budget, timeout, same_apparatus, command, search, .. } = args;
    let log = Some(Log { path: log, apparatus: command.clone(), same_apparatus });
    let options = Options { budget, log, search: search.options() };
    let outcome = search.run(quiet, |monitor| {
        let mut program = Program::new(&command, &vary, timeout, monitor);
        let measure = |settings: &[f64]| program.ask(settings).map_err(|why| format!("{why:#}"));
        nofluke::experiment(measure, &vary, &options, monitor)
    });
    Ok(destinations.deliver_with(&outcome?, |found| found.fitted.model()))
}
