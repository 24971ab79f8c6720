#![doc = include_str!("../README.md")]

mod bench;
mod reproduce;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

/// The project's automation.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", max_term_width = 100)]
enum Task {
    Reproduce(reproduce::Args),
    Bench(bench::Args),
    /// Prints the time and the peak memory of a command, for `bench`
    #[command(hide = true)]
    Usage {
        #[arg(required = true)]
        command: Vec<OsString>,
    },
    /// Prints the seconds that one crate takes, for `bench`
    #[command(hide = true)]
    Case {
        name: String,
        size: usize,
        threads: usize,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Reproduce(args) => reproduce::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Usage { command } => bench::usage::watch(&command).and_then(print),
        Task::Case { name, size, threads } => {
            bench::libraries::case(&name, size, threads).and_then(print)
        }
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        views::progress::say(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

/// Prints a line. A reader such as `head` that has seen enough is not a failure.
fn print(line: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The workspace's folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}
