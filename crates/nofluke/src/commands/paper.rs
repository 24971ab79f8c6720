//! `forecast --method paper`.

use anyhow::{Context, bail};
use decision_machine::{MAX_ORDER, Settings, Split};
use expr_tree::gates::GateTree;
use metrics::InductiveRules;
use report::{Document, Table};
use serde_json::{Value, json};
use views::paper::Run;

use super::forecast::Args;
use crate::input::Skipped;
use crate::output::Presentation;

#[derive(clap::Args)]
#[command(next_help_heading = "With --method paper")]
pub(super) struct Options {
    /// The highest order of distance in a step, N of eq. 11 [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_ORDER as i64))]
    order: Option<u8>,
    /// The level that SD must pass [default: 0.8]
    #[arg(long, value_name = "LEVEL", value_parser = rule_level)]
    min_sd: Option<f64>,
    /// The level that EOL must pass [default: 0.3]
    #[arg(long, value_name = "LEVEL", value_parser = rule_level)]
    min_eol: Option<f64>,
    /// The multiple of the mean's MAE that the machine's must stay below [default: 1]
    #[arg(long, value_name = "RATIO", value_parser = rule_level)]
    max_mae_ratio: Option<f64>,
    /// A gate tree of your own to replay in the audit, such as '(X|(I+Z))+H'
    #[arg(long)]
    tree: Option<String>,
}

fn rule_level(text: &str) -> Result<f64, &'static str> {
    let level = text.parse().ok().filter(|level| (0.0..=1000.0).contains(level));
    level.ok_or("it must be a number from 0 to 1000, such as 0.8")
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
        search_budget: effort.scale(default.search_budget),
        shuffle_budget: effort.scale(default.shuffle_budget),
        ..default
    }
}

pub(super) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let tree =
        args.paper.tree.as_deref().map(str::parse::<GateTree>).transpose().context("--tree")?;
    let destinations = args.outputs.open(&[&args.input.file])?;
    let (reading, settings) = (args.input.read(&args.input.options(), quiet)?, settings(args));

    let (mut splits, mut skipped) = (Vec::new(), Skipped::by_reader(&reading));
    for series in &reading.series {
        match Split::new(&series.values, &settings) {
            Ok(split) => splits.push((series, split)),
            Err(reason) => skipped.push(Skipped::new(&series.id, &reason)),
        }
    }
    if let ([], [.., Skipped { id, reason }]) = (&*splits, &*skipped) {
        bail!("{}: cannot use series {id:?}: {reason}", args.input.file.display());
    }
    let runs = args.search.run(quiet, |monitor| {
        let run = |(series, split)| Run::new(series, split, &settings, tree.as_ref(), monitor);
        splits.into_iter().map(run).collect()
    })?;
    destinations.deliver(&Runs { runs, levels: &args.level, skipped: Skipped::report(&skipped) })
}

struct Runs<'a> {
    runs: Vec<Run<'a>>,
    levels: &'a [f64],
    skipped: Value,
}

impl Presentation for Runs<'_> {
    fn summary(&self) -> Document {
        views::paper::summary(&self.runs, self.levels)
    }

    fn json(&self) -> Value {
        let series: Value = self.runs.iter().map(|run| run.json(self.levels)).collect();
        json!({ "series": series, "skipped": self.skipped })
    }

    fn table(&self) -> Table {
        views::paper::forecast_table(&self.runs, self.levels)
    }

    fn page(&self) -> Document {
        views::paper::page(&self.runs, self.levels)
    }
}
