//! Fitting a rule and judging it on episodes that it has not seen.

use control::Monitor;
use metrics::Estimate;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::episodes::{Parts, check_value};
use crate::{
    Baseline, Episodes, Error, MAX_WINDOW, Policy, Reward, Settings, Sizes, Task, selection,
};

/// The level of the test against the best baseline.
const LEVEL: f64 = 0.05;

/// How the rule compares with the best baseline on the test episodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It earns more, at the 5% level.
    Better,
    /// There is no such evidence.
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
    pub baselines: [(Baseline, Estimate); Baseline::ALL.len()],
    /// The baseline that earned most.
    pub rival: Baseline,
    /// The rule's payoff less the rival's, episode by episode.
    pub lead: Estimate,
    /// What that lead shows.
    pub verdict: Verdict,
    /// The simple baseline to follow instead, unless the rule beats the best of them. The play for
    /// a random walk is a table and not a rule, so it is never advised.
    pub advice: Option<Baseline>,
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
    let steps: Vec<_> =
        test.par_iter().map(|e| policy.choose(e, parts.deadline(e)).step()).collect();
    let payoffs: Vec<_> = test.iter().zip(&steps).map(|(e, &step)| task.payoff(e, step)).collect();
    let trials = Baseline::ALL.map(|baseline| Trial::new(baseline, &task, parts, &payoffs));
    let Trial { baseline: rival, lead, .. } = best(trials.iter());
    let simple = best(trials.iter().filter(|trial| trial.baseline != Baseline::RandomWalk));
    let verdict = match (parts.can_judge(), lead.p_value() <= LEVEL) {
        (false, _) => Verdict::TooShort,
        (true, true) => Verdict::Better,
        (true, false) => Verdict::NoBetter,
    };
    let is_advised = verdict == Verdict::NoBetter && simple.lead.p_value() > LEVEL;
    Finding {
        policy,
        value: parts.estimate(&payoffs),
        baselines: trials.map(|trial| (trial.baseline, trial.value)),
        rival,
        lead,
        verdict,
        advice: is_advised.then_some(simple.baseline),
        sizes: parts.sizes(),
        steps,
        payoffs,
        cut_short,
    }
}

/// A baseline on the test episodes.
#[derive(Clone, Copy)]
struct Trial {
    baseline: Baseline,
    value: Estimate,
    /// The rule's payoff less its own.
    lead: Estimate,
}

impl Trial {
    fn new(baseline: Baseline, task: &Task, parts: &Parts, rule_payoffs: &[f64]) -> Self {
        // An exact tie must not be won on the rounding of floats.
        let levels = parts.test.iter().map(|e| e[0].abs().max(e[e.len() - 1].abs()));
        let level = if task.reward == Reward::Gain { levels.fold(0.0, f64::max) } else { 0.0 };
        let lead = |(ours, theirs): (&f64, &f64)| {
            if (ours - theirs).abs() > 4.0 * f64::EPSILON * level { ours - theirs } else { 0.0 }
        };
        let payoffs = baseline.payoffs(task, parts);
        let leads: Vec<_> = rule_payoffs.iter().zip(&payoffs).map(lead).collect();
        Self { baseline, value: parts.estimate(&payoffs), lead: parts.estimate(&leads) }
    }
}

/// The first of those that earned most.
fn best<'a>(trials: impl Iterator<Item = &'a Trial>) -> Trial {
    let better = |a: &'a Trial, b: &'a Trial| if b.value.mean > a.value.mean { b } else { a };
    *trials.reduce(better).expect("there are baselines")
}
