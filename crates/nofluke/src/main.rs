#![doc = include_str!("../README.md")]
#![expect(clippy::print_stderr, reason = "this is the program that talks to the user")]

mod commands;
mod input;
mod output;
mod search;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{ArgAction, Parser, Subcommand};
use tracing::Level;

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
    tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();

    let result = match command {
        Command::Forecast(args) => forecast::run(&args, quiet),
        Command::Stop(args) => stop::run(&args, quiet),
        Command::Equation(args) => equation::run(&args, quiet),
        Command::Experiment(command) => experiment::run(&command, quiet),
        Command::Concepts(args) => concepts::run(&args, quiet),
        Command::Apply(args) => apply::run(&args, quiet),
        Command::Generate(args) => generate::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` that has seen enough is not a failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
