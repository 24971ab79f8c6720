//! A stopping rule: how it did, and what it chooses.

use std::collections::BTreeMap;

use dataset::Series;
use model_file::{Model, Saved};
use schemars::JsonSchema;
use serde::Serialize;
pub use stop_rule::{Baseline, Verdict};
use stop_rule::{Finding, Policy, Sizes};
use table_io::Columns;

/// An evolved rule beside the baselines, on episodes that it has not seen.
#[derive(Debug, Serialize, JsonSchema)]
pub struct StopRule {
    /// Whether it beats the best baseline.
    pub verdict: Verdict,
    /// When to stop, in the table's units.
    pub rule: String,
    /// How many tests are written in it.
    pub perceptrons: usize,
    /// Its mean payoff.
    pub value: f64,
    /// The standard error of that.
    pub stderr: f64,
    /// Each baseline's mean payoff.
    pub baselines: BTreeMap<Baseline, f64>,
    /// The standard errors of those.
    pub baseline_stderrs: BTreeMap<Baseline, f64>,
    /// The baseline that earned most.
    pub best_baseline: Baseline,
    /// The rule's payoff less that baseline's, episode by episode.
    pub lead: f64,
    /// The standard error of that.
    pub lead_stderr: f64,
    /// The chance of so large a lead if there were none, unless there are too few episodes.
    pub p_value: Option<f64>,
    /// The simple baseline to follow instead, unless the rule beats the best of them or there are
    /// too few episodes.
    pub advice: Option<Baseline>,
    /// The steps that the rule counts down from, unless each episode's own length was known.
    pub horizon: Option<usize>,
    /// How the episodes were divided.
    pub episodes: Sizes,
    /// Whether the search was ended early.
    pub cut_short: bool,
    /// The policy, and what it did in each test episode.
    #[serde(skip)]
    pub details: Finding,
    /// The columns that were used.
    #[serde(skip)]
    pub columns: Columns,
}

impl StopRule {
    /// The result of a fit to these columns.
    pub fn new(found: Finding, columns: Columns) -> Self {
        Self {
            verdict: found.verdict,
            rule: found.policy.text(),
            perceptrons: found.policy.perceptrons(),
            value: found.value.mean,
            stderr: found.value.stderr,
            baselines: found.baselines.map(|(rule, value)| (rule, value.mean)).into(),
            baseline_stderrs: found.baselines.map(|(rule, value)| (rule, value.stderr)).into(),
            best_baseline: found.rival,
            lead: found.lead.mean,
            lead_stderr: found.lead.stderr,
            p_value: (found.verdict != Verdict::TooShort).then(|| found.lead.p_value()),
            advice: found.advice,
            horizon: found.policy.horizon(),
            episodes: found.sizes,
            cut_short: found.cut_short,
            details: found,
            columns,
        }
    }

    /// The model, to save or to apply.
    pub fn model(&self) -> Saved {
        crate::saved(&self.columns, Model::Stop(self.details.policy.clone()))
    }
}

/// What a saved rule chooses in each series of a table.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Choices {
    /// When to stop.
    pub rule: String,
    /// How many of the series run on past the end of their episode.
    pub longer_than_horizon: usize,
    /// One for each series.
    pub series: Vec<Choice>,
    /// The rule, with its game.
    #[serde(skip)]
    pub policy: Policy,
}

/// What a rule chooses in one series.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Choice {
    /// What tells the series from the others.
    pub id: String,
    /// The step that is taken, counting the values that are not missing.
    pub step: Option<usize>,
    /// `taken`, `forced`, `declined` or `waiting`.
    pub status: &'static str,
    /// The time of that step.
    pub time: Option<String>,
    /// Its value.
    pub value: Option<f64>,
}

impl Choice {
    /// A choice among the values of `series` that are not missing.
    pub fn new(series: Series, choice: stop_rule::Choice) -> Self {
        let status = match choice {
            stop_rule::Choice::Taken(_) => "taken",
            stop_rule::Choice::Forced(_) => "forced",
            stop_rule::Choice::Declined => "declined",
            stop_rule::Choice::Waiting => "waiting",
        };
        let mut observed = series.values.iter().enumerate().filter(|(_, value)| !value.is_nan());
        let taken = choice.step().and_then(|step| observed.nth(step));
        let (time, value) = taken.map(|(at, &value)| (series.grid.label(at), value)).unzip();
        Self { id: series.id, step: choice.step(), status, time, value }
    }
}
