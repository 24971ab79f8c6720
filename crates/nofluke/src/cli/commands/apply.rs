use std::path::PathBuf;
use std::process::ExitCode;

use nofluke::Model;
use nofluke::apply::Options;
use nofluke::options::Horizon;

use super::forecast::Shared;
use crate::input::Input;
use crate::output::Outputs;
use crate::search::Threads;

/// Run a saved model on a file, without refitting
///
/// The columns default to those that the model was fitted with, where the file has them.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke apply rule.nofluke episodes.csv --output choices.csv")]
pub(crate) struct Args {
    /// A file that --save wrote
    model: PathBuf,
    /// The steps to forecast, or in an episode [default: as far as the inputs reach, or as when the
    /// model was fitted]
    #[arg(long, value_name = "H")]
    horizon: Option<Horizon>,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, quiet: bool) -> anyhow::Result<ExitCode> {
    let read = [&*args.model, &args.input.file].into_iter().chain(args.shared.holidays.as_deref());
    let destinations = args.outputs.open(&Vec::from_iter(read), None)?;
    let (model, table) = (Model::open(&args.model)?, args.input.table());
    let options = Options {
        horizon: args.horizon,
        levels: args.shared.level,
        exclude: args.shared.exclude,
        holidays: args.shared.holidays.map(|path| args.input.beside(&path)),
        columns: args.input.columns(),
    };
    let outcome = args.threads.run(quiet, None, |monitor| {
        let applied = nofluke::apply(&model, &table, &options, monitor);
        applied.map_err(|error| error.or_at(args.model.display()))
    });
    Ok(destinations.deliver(&outcome?))
}
