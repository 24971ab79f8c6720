//! The permutation test: the same search, on shuffled labels.

use std::cmp::Reverse;

use control::Monitor;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::account::Explainer;
use super::learner::Cost;
use super::risk::RiskRule;

/// The words of literals, times categories, above which fewer shuffles are made.
const COSTLY: usize = 40_000;

/// A permutation test, in which the same search is run on shuffled labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chance {
    /// How many shuffles were explained.
    pub shuffles: usize,
    /// How many got an explanation as good.
    pub as_good: usize,
}

impl Chance {
    fn of(outcomes: impl ExactSizeIterator<Item = bool>) -> Self {
        Self { shuffles: outcomes.len(), as_good: outcomes.filter(|&as_good| as_good).count() }
    }

    /// The chance of so good an explanation if the labels have nothing to do with the entities.
    pub fn p_value(self) -> f64 {
        (self.as_good + 1) as f64 / (self.shuffles + 1) as f64
    }

    /// Whether coincidence is ruled out at the 5% level, unless there were too few shuffles to say.
    pub fn is_significant(self) -> Option<bool> {
        (self.shuffles >= 19).then(|| 20 * (self.as_good + 1) <= self.shuffles + 1)
    }
}

/// How well some labels are explained, the best first. One order for rules and risks makes one
/// test of both, whose level is exact.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Merit {
    Exact(Cost),
    Risk(Reverse<f64>),
    Inexact(Cost),
}

/// The merit of `categories`, whose rules have this `cost`, and the risk that it rests on.
fn merit(
    explainer: &Explainer,
    categories: &[Option<u32>],
    cost: Cost,
) -> (Merit, Option<RiskRule>) {
    if cost.is_exact() {
        return (Merit::Exact(cost), None);
    }
    let risk = explainer.risk(categories);
    (risk.as_ref().map_or(Merit::Inexact(cost), |rule| Merit::Risk(Reverse(rule.evidence))), risk)
}

/// Tests `categories`, whose rules have this `cost`. If a risk is more than chance and those rules
/// are not, it is returned to take their place.
pub(super) fn test(
    explainer: &Explainer,
    categories: &[Option<u32>],
    cost: Cost,
    seed: u64,
    monitor: &Monitor,
) -> (Chance, Option<RiskRule>) {
    let (own, risk) = merit(explainer, categories, cost);
    let count = if explainer.words() > COSTLY { 19 } else { 99 };
    monitor.stage("Explaining shuffled labels", count);
    let explain = |slot: usize| {
        let shuffled = shuffled(categories, seed, slot);
        let rival = explainer.account(&shuffled, cost).0;
        // No risk can match an exact explanation.
        let merit = || merit(explainer, &shuffled, rival).0;
        (if cost.is_exact() { rival <= cost } else { merit() <= own }, rival <= cost)
    };
    let trial = |slot: usize| {
        let outcome = (!monitor.is_halted()).then(|| explain(slot));
        monitor.step();
        outcome.filter(|_| !monitor.is_halted())
    };
    let outcomes: Vec<_> = (0..count).into_par_iter().filter_map(trial).collect();
    let chance = Chance::of(outcomes.iter().map(|outcome| outcome.0));
    let of_rules = Chance::of(outcomes.iter().map(|outcome| outcome.1));
    let rules_fail = cost.size() == 0 || of_rules.is_significant() == Some(false);
    (chance, risk.filter(|_| rules_fail && chance.is_significant() != Some(false)))
}

fn shuffled(categories: &[Option<u32>], seed: u64, slot: usize) -> Vec<Option<u32>> {
    let mut labels: Vec<_> = categories.iter().flatten().copied().collect();
    labels.shuffle(&mut evo_engine::stream(seed, 0, slot as u64));
    categories.iter().map(|own| own.and_then(|_| labels.pop())).collect()
}
