use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Context;
use model_file::Model;
use stop_rule::{Episodes, Form, MAX_WINDOW, Reward, Settings, Task};
use views::stop::Fitted;

use super::{MAX_HORIZON, number_in};
use crate::input::{Input, Skipped};
use crate::output::Outputs;
use crate::search::Search;

/// Evolve a readable rule for when to take a value, and judge it on episodes it has not seen
///
/// With an id column, each series is one episode. Without one, episodes are windows of one long
/// series. An episode's first value is its original.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nofluke stop episodes.csv --may-decline --save rule.nofluke")]
pub(crate) struct Args {
    /// What the chosen value pays
    #[arg(long, value_enum, default_value_t = Pays::Gain)]
    reward: Pays,
    /// What each step costs, in the units of the reward
    #[arg(long, default_value_t = 0.0, value_name = "C", value_parser = cost, allow_negative_numbers = true)]
    cost: f64,
    /// If the rule never fires, take nothing and not the last value
    #[arg(long)]
    may_decline: bool,
    /// Prefer low values, as when buying
    #[arg(long, alias = "minimize")]
    minimise: bool,
    /// The steps in an episode [default: all of each series, or up to 35 of one long series]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u16).range(1..=MAX_HORIZON))]
    horizon: Option<u16>,
    /// Episodes differ in length, and each one's length is known when it starts
    #[arg(long)]
    known_lengths: bool,
    /// How many of the latest values the rule sees
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_WINDOW as i64))]
    window: u8,
    /// How its tests are joined
    #[arg(long, value_enum, default_value_t = Joined::Cnf)]
    form: Joined,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    outputs: Outputs,
    /// Save the rule for `nofluke apply`
    #[arg(long, value_name = "FILE.nofluke", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Pays {
    /// Its gain over the original
    Gain,
    /// 1 if that gain is positive
    Above,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Joined {
    /// An AND of ORs
    Cnf,
    /// An OR of ANDs
    Dnf,
}

fn cost(text: &str) -> Result<f64, &'static str> {
    number_in(text, 0.0..=f64::MAX).ok_or("it must be a number that is not negative, such as 0.02")
}

fn settings(args: &Args) -> Settings {
    let Args { cost, may_decline, minimise, .. } = *args;
    let reward = if args.reward == Pays::Gain { Reward::Gain } else { Reward::Above };
    let default = Settings::default();
    Settings {
        task: Task { reward, cost, may_decline, minimise },
        known_lengths: args.known_lengths,
        window: args.window.into(),
        form: if args.form == Joined::Cnf { Form::Cnf } else { Form::Dnf },
        effort: args.search.effort.get(),
        seed: args.search.seed,
        ..default
    }
}

pub(crate) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let mut destinations = args.outputs.open(&[&args.input.file], args.save.as_deref())?;
    let reading = args.input.read(&args.input.options(), quiet)?;
    let observed: Vec<_> = reading.series.iter().map(|series| observed(&series.values)).collect();
    let horizon = args.horizon.map(usize::from);
    let episodes = match &observed[..] {
        [series] => {
            Episodes::Windows { series, horizon: horizon.unwrap_or(default_horizon(series.len())) }
        }
        all => {
            let values = horizon.map_or(usize::MAX, |steps| steps + 1);
            Episodes::Separate(
                all.iter().map(|series| &series[..series.len().min(values)]).collect(),
            )
        }
    };
    let finding =
        args.search.run(quiet, |monitor| stop_rule::fit(&episodes, &settings(args), monitor))?;
    let finding = finding.with_context(|| args.input.file.display().to_string())?;
    destinations.save(&reading.columns, || Model::Stop(finding.policy.clone()))?;
    let mut skipped = Skipped::by_reader(&reading);
    let stubs = reading.series.iter().zip(&observed).filter(|(_, values)| values.len() < 2);
    skipped.extend(
        stubs.map(|(series, _)| Skipped::new(&series.id, &"it has no value after its first")),
    );
    destinations.deliver(&Fitted(&finding), &skipped)
}

/// The paper's 35 steps, or fewer where that leaves too few windows for a verdict.
fn default_horizon(values: usize) -> usize {
    (values / 100).clamp(3, 35)
}

/// The values that arrived. A missing one cannot be taken, and is not a step.
pub(super) fn observed(values: &[f64]) -> Cow<'_, [f64]> {
    if values.iter().any(|value| value.is_nan()) {
        values.iter().copied().filter(|value| !value.is_nan()).collect()
    } else {
        values.into()
    }
}
