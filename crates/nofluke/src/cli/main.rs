//! The command: it turns its arguments into options, calls the library and shows the result.

mod commands;
mod input;
mod interrupt;
mod output;
mod search;

use std::io;
use std::process::ExitCode;

use clap::{ArgAction, Parser, Subcommand};
use tracing::Level;
use views::progress::say;

use commands::{apply, completions, concepts, equation, experiment, forecast, generate, stop};

/// Finds small, readable laws in data and says whether each is a law or luck.
#[derive(Parser)]
#[command(name = "nofluke", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print no progress and no notes
    #[arg(long, short, global = true, help_heading = "Messages")]
    quiet: bool,
    /// Log the search to standard error; repeat for more
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "Messages")]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    Forecast(Box<forecast::Args>),
    Stop(Box<stop::Args>),
    Equation(Box<equation::Args>),
    #[command(subcommand)]
    Experiment(Box<experiment::Command>),
    Concepts(Box<concepts::Args>),
    Apply(Box<apply::Args>),
    Generate(generate::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let Cli { command, quiet, verbose } = Cli::parse();
    let level = [Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE][usize::from(verbose).min(3)];
    let log = tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr);
    // Otherwise it reports a failed write to standard error there, and panics.
    log.log_internal_errors(false).init();

    match run(command, quiet) {
        Ok(status) => status,
        Err(error) => {
            let message = error.downcast_ref().map(nofluke::Error::for_shell);
            say(format_args!("error: {}", message.unwrap_or_else(|| format!("{error:#}"))));
            if interrupt::has_come() { interrupt::STATUS.into() } else { ExitCode::FAILURE }
        }
    }
}

fn run(command: Command, quiet: bool) -> anyhow::Result<ExitCode> {
    interrupt::handle()?;
    match command {
        Command::Forecast(args) => forecast::run(*args, quiet),
        Command::Stop(args) => stop::run(*args, quiet),
        Command::Equation(args) => equation::run(*args, quiet),
        Command::Experiment(command) => experiment::run(*command, quiet),
        Command::Concepts(args) => concepts::run(*args, quiet),
        Command::Apply(args) => apply::run(*args, quiet),
        Command::Generate(args) => generate::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}
