use std::fs::File;
use std::path::PathBuf;

use anyhow::Context;
use dataset::Series;
use model_file::{Model, Saved};
use stop_rule::Policy;
use table_io::Columns;

use super::forecast::Levels;
use super::stop::observed;
use super::{MAX_HORIZON, blend, concepts, equation};
use crate::input::{Input, Skipped};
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
    /// The steps to forecast, or in an episode [default: as when the model was fitted]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u16).range(1..=MAX_HORIZON))]
    horizon: Option<u16>,
    #[command(flatten)]
    levels: Levels,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    args.threads.start()?;
    let destinations = args.outputs.open(&[&args.model, &args.input.file], None)?;
    let saved = File::open(&args.model).map_err(Into::into).and_then(Saved::read);
    let Saved { column, time, id, model } =
        saved.with_context(|| args.model.display().to_string())?;
    let read_series = || {
        let usual = Some(Columns { column: column.clone(), time, id });
        args.input.read(&table_io::Options { usual, ..args.input.options() }, quiet)
    };
    let read_frame = || args.input.format.read_frame(&args.input.file, quiet);
    let horizon = args.horizon.map(usize::from);
    match &model {
        Model::Forecast(saved) => {
            let (reading, levels) = (read_series()?, args.levels.distinct());
            let mut skipped = Skipped::by_reader(&reading);
            let applied = blend::apply(saved, &reading.series, horizon, &levels, &mut skipped)?;
            Skipped::ensure_usable(applied.series.len(), &skipped, &args.input)?;
            destinations.deliver(&applied, &skipped)
        }
        Model::Stop(policy) => {
            let reading = read_series()?;
            destinations
                .deliver(&choices(policy, &reading.series, horizon), &Skipped::by_reader(&reading))
        }
        Model::Equation(saved) => {
            destinations.deliver(&equation::apply(saved, column, &read_frame()?)?, &[])
        }
        Model::Theory(theory) => {
            let sheet = read_frame()?;
            destinations.deliver(&concepts::apply(theory, &args.model, &sheet, &args.input)?, &[])
        }
    }
}

fn choices<'a>(
    policy: &'a Policy,
    all: &'a [Series],
    horizon: Option<usize>,
) -> views::stop::Applied<'a> {
    let horizon = horizon.or(policy.horizon());
    let choose = |series: &'a Series| {
        let episode = observed(&series.values);
        let steps = horizon.unwrap_or(episode.len().saturating_sub(1));
        (series, policy.choose(&episode, steps))
    };
    let is_overlong =
        |series: &&Series| horizon.is_some_and(|h| observed(&series.values).len() > h + 1);
    let overlong = all.iter().filter(is_overlong).count();
    views::stop::Applied { policy, choices: all.iter().map(choose).collect(), overlong }
}
