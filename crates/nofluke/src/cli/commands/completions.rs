use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use table_io::Output;

/// Print a script that completes nofluke's commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke completions bash > nofluke.bash")]
pub(crate) struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "nofluke", &mut script);
    crate::output::stream(Output::create("-".as_ref(), &[])?, |out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
