use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script that completes nofluke's commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke completions bash > nofluke.bash")]
pub(crate) struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "nofluke", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
