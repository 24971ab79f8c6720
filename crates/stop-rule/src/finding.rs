//! Fitting a rule and judging it on episodes that it has not seen.

use control::Monitor;
use metrics::Estimate;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::episodes::{Parts, check_value};
use crate::{Baseline, Episodes, Error, MAX_WINDOW, Policy, Reward, Settings, Sizes, selection};

/// The level of the test against the best baseline.
const LEVEL: f64 = 0.05;

/// How the rule compares with the best baseline on the test episodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It earns more, at the 5% level.
    Better,
    /// There is no such evidence, so the baseline is the rule to use.
    NoBetter,
    /// There are too few test episodes to tell.
    TooShort,
}

/// A rule and how it did on the test episodes.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The rule.
    pub policy: Policy,
    /// Its mean payoff.
    pub value: Estimate,
    /// Each baseline's.
    pub baselines: [(Baseline, Estimate); 5],
    /// The baseline that earned most.
    pub rival: Baseline,
    /// The rule's payoff less the rival's, episode by episode.
    pub lead: Estimate,
    /// What that lead shows.
    pub verdict: Verdict,
    /// How the episodes were divided.
    pub sizes: Sizes,
    /// The step taken in each test episode, if one was.
    pub steps: Vec<Option<usize>>,
    /// What that paid.
    pub payoffs: Vec<f64>,
    /// Whether the monitor ended the search early.
    pub cut_short: bool,
}

/// Evolves a rule on some of the episodes, and judges it on the rest.
pub fn fit(episodes: &Episodes, settings: &Settings, monitor: &Monitor) -> Result<Finding, Error> {
    if !(1..=MAX_WINDOW).contains(&settings.window) {
        return Err(Error::Window(settings.window));
    }
    check_value(settings.task.cost)?;
    let parts =
        Parts::new(episodes, settings.known_lengths, &mut evo_engine::stream(settings.seed, 0, 0))?;
    let policy = selection::learn(&parts, settings, monitor);
    Ok(judge(policy, &parts, monitor.is_halted()))
}

fn judge(policy: Policy, parts: &Parts, cut_short: bool) -> Finding {
    let (task, test) = (policy.task, &parts.test);
    let steps: Vec<_> = test
        .par_iter()
        .map(|e| policy.choose(e, parts.horizon.unwrap_or(e.len() - 1)).step())
        .collect();
    let payoffs: Vec<_> = test.iter().zip(&steps).map(|(e, &step)| task.payoff(e, step)).collect();
    let baselines =
        Baseline::ALL.map(|baseline| (baseline, parts.estimate(&baseline.payoffs(&task, test))));
    let (rival, _) =
        baselines.into_iter().fold(baselines[0], |a, b| if b.1.mean > a.1.mean { b } else { a });

    // An exact tie must not be won on the rounding of floats.
    let level = test.iter().map(|e| e[0].abs().max(e[e.len() - 1].abs())).fold(0.0, f64::max);
    let noise = if task.reward == Reward::Gain { 4.0 * f64::EPSILON * level } else { 0.0 };
    let lead = |(&ours, theirs): (&f64, f64)| {
        if (ours - theirs).abs() > noise { ours - theirs } else { 0.0 }
    };
    let leads: Vec<_> = payoffs.iter().zip(rival.payoffs(&task, test)).map(lead).collect();
    let lead = parts.estimate(&leads);
    let verdict = match (parts.can_judge(), lead.p_value() <= LEVEL) {
        (false, _) => Verdict::TooShort,
        (true, true) => Verdict::Better,
        (true, false) => Verdict::NoBetter,
    };
    let (value, sizes) = (parts.estimate(&payoffs), parts.sizes());
    Finding { policy, value, baselines, rival, lead, verdict, sizes, steps, payoffs, cut_short }
}
