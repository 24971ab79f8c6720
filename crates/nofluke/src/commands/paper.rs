//! `forecast --method paper`.

use anyhow::Context;
use decision_machine::{MAX_ORDER, Settings, Split};
use expr_tree::gates::GateTree;
use metrics::InductiveRules;
use views::paper::{Run, Runs};

use super::forecast::Args;
use super::number_in;
use crate::input::Skipped;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "With --method paper")]
pub(super) struct Options {
    /// The highest order of distance in a step, N of eq. 11 [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_ORDER as i64))]
    order: Option<u8>,
    /// The share of directions that a fit must pass (SD) [default: 0.8]
    #[arg(long, value_name = "LEVEL", value_parser = share)]
    min_sd: Option<f64>,
    /// The share of the greatest reward that a fit must pass (EOL) [default: 0.3]
    #[arg(long, value_name = "LEVEL", value_parser = share)]
    min_eol: Option<f64>,
    /// The multiple of the mean's MAE that the machine's must stay below [default: 1]
    #[arg(long, value_name = "RATIO", value_parser = ratio)]
    max_mae_ratio: Option<f64>,
    /// A gate tree of your own to replay in the audit, such as '(X|(I+Z))+H'
    #[arg(long)]
    tree: Option<String>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    number_in(text, 0.0..=1.0).ok_or("it must be a number from 0 to 1, such as 0.8")
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    number_in(text, 0.0..=f64::MAX).ok_or("it must be a positive number, such as 1.5")
}

fn settings(args: &Args) -> Settings {
    let (default, options, effort) = (Settings::default(), &args.paper, args.search.effort);
    Settings {
        seed: args.search.seed,
        rules: InductiveRules {
            sd: options.min_sd.unwrap_or(default.rules.sd),
            eol: options.min_eol.unwrap_or(default.rules.eol),
            mae_ratio: options.max_mae_ratio.unwrap_or(default.rules.mae_ratio),
        },
        order: options.order.map_or(default.order, usize::from),
        horizon: args.horizon.map_or(default.horizon, usize::from),
        effort: effort.get(),
        ..default
    }
}

pub(super) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let tree =
        args.paper.tree.as_deref().map(str::parse::<GateTree>).transpose().context("--tree")?;
    let destinations = args.outputs.open(&[&args.input.file], None)?;
    let (reading, settings) = (args.input.read(&args.input.options(), quiet)?, settings(args));

    let (mut splits, mut skipped) = (Vec::new(), Skipped::by_reader(&reading));
    for series in &reading.series {
        match Split::new(&series.values, &settings) {
            Ok(split) => splits.push((series, split)),
            Err(reason) => skipped.push(Skipped::new(&series.id, &reason)),
        }
    }
    Skipped::ensure_usable(splits.len(), &skipped, &args.input)?;
    let mut runs = Vec::new();
    args.search.run(quiet, |monitor| {
        for (series, split) in splits {
            if runs.is_empty() || !monitor.is_halted() {
                runs.push(Run::new(series, split, &settings, tree.as_ref(), monitor));
            } else {
                skipped.push(Skipped::new(&series.id, &"the run was cut short before its turn"));
            }
        }
    })?;
    destinations.deliver(&Runs { runs, levels: &args.levels.distinct() }, &skipped)
}
