//! Learning machines, weights and bands across many series.

use rayon::prelude::*;

use super::{Adjusted, GENERATIONS, Job, MANY, PreparedSeries, Tested};
use crate::backtest::Fold;
use crate::bands::Calibration;
use crate::counts::Doubt;
use crate::direct::Direct;
use crate::link::Link;
use crate::machine::{Budget, Machine};
use crate::parts::{OWN, Shared};
use crate::weights::{self, Weights};
use crate::{Ensemble, Settings};

/// The most steps that shared machines have leaf models for. They run on from there.
const SHARED_STEPS: usize = 48;
/// The early machines of a backtest evolve for one part in this many of the generations.
const EARLY_SHARE: usize = 8;

/// What many series teach together.
pub(super) struct Pool {
    pub(super) tested: TestedPool,
    pub(super) shared: Shared,
    pub(super) prior: Weights,
    pub(super) calibration: Calibration,
    pub(super) doubt: Doubt,
}

/// What is shared in a backtest.
#[derive(Default)]
pub(super) struct TestedPool {
    /// This has seen no stretch of any series. It serves only the verdict.
    pub(super) early: Shared,
    /// This has seen all but the last.
    pub(super) late: Shared,
}

impl Job<'_> {
    /// Learns the pool from the series in `sample`, and returns their backtests for later use.
    pub(super) fn learn_across(&mut self, sample: &[usize]) -> Vec<Tested> {
        let wanted = sample.par_iter().filter(|_| !self.monitor.is_halted());
        let all: Vec<_> = wanted.filter_map(|&index| self.prepared(index).ok()).collect();
        if all.is_empty() {
            return Vec::new();
        }
        self.monitor.stage("Learning across series", all.len());
        let (generations, steps) = (self.settings.effort.scale(GENERATIONS), self.steps());
        let before = |place: fn(&PreparedSeries) -> usize| {
            let stretches = all.iter().filter_map(|own| own.stretches.get(place(own)));
            Vec::from_iter(stretches.map(|(stretch, adjusted)| (adjusted, stretch.start)))
        };
        let whole = Vec::from_iter(all.iter().map(|own| (&own.whole, own.history.len())));
        let (shared, (early, late)) = rayon::join(
            || self.shared(&whole, steps, generations),
            || {
                rayon::join(
                    || self.shared(&before(|_| 0), 1, generations.div_ceil(EARLY_SHARE)),
                    || {
                        self.shared(
                            &before(|own| own.stretches.len().max(1) - 1),
                            steps,
                            generations,
                        )
                    },
                )
            },
        );
        let tested = TestedPool { early, late };
        let backtest = |prepared| {
            self.monitor.step();
            (!self.monitor.is_halted()).then(|| self.backtest(prepared, &tested))
        };
        let backtests: Vec<_> = all.into_par_iter().filter_map(backtest).collect();
        // If it was halted, too few may have been tested to teach anything.
        self.pool = (!self.monitor.is_halted()).then(|| self.weighed(tested, shared, &backtests));
        backtests
    }

    /// The pool, with the weights and the bands that suit the last fold of each backtest.
    fn weighed(&self, tested: TestedPool, shared: Shared, backtests: &[Tested]) -> Pool {
        let last = backtests
            .iter()
            .filter_map(|(prepared, folds)| Some((&prepared.stretches.last()?.1, folds.last()?)));
        let (counts, measured): (Vec<(_, &Fold)>, Vec<_>) =
            last.partition(|(own, _)| own.link == Link::Rate);
        let cases: Vec<_> = measured.iter().flat_map(|(_, fold)| &fold.cases).collect();
        let start = weights::among(&weights::start(), |slot| {
            slot < OWN || measured.iter().any(|(_, fold)| fold.present[slot])
        });
        let prior = weights::for_pool(&start, &cases, measured.len(), self.monitor);
        tracing::debug!(?prior, "weighed the parts across series");
        let misses = measured.iter().flat_map(|(own, fold)| fold.misses(&prior, &own.history));
        let calibration =
            Calibration::new(&Vec::from_iter(misses), self.steps(), cases.len() + 2, 1);
        let outcomes = counts.iter().flat_map(|(own, fold)| fold.outcomes(&own.history));
        Pool { tested, shared, prior, calibration, doubt: Doubt::new(outcomes, self.steps()) }
    }

    /// What is learned from each series' values up to its end. Counts learn only from each other.
    fn shared(&self, series: &[(&Adjusted, usize)], steps: usize, generations: usize) -> Shared {
        let Settings { horizon, seed, .. } = *self.settings;
        let budget =
            Budget { generations, is_thorough: true, horizon, seed, monitor: self.monitor };
        let [measured, counts] = [false, true].map(|is_count| {
            let alike = series.iter().filter(|(own, _)| (own.link == Link::Rate) == is_count);
            let alike = Vec::from_iter(alike.map(|&(own, end)| (&*own.history, end, own.link)));
            Some(alike).filter(|alike| 2 * alike.len() >= MANY && !self.monitor.is_halted())
        });
        let machines = measured.as_ref().map(|all| {
            let all = Vec::from_iter(all.iter().map(|&(history, end, _)| (history, end)));
            Ensemble(Machine::shared(&all, steps.min(SHARED_STEPS), budget).into())
        });
        let direct = [measured, counts].map(|all| Direct::shared(&all?, steps));
        Shared { machines: machines.unwrap_or_default(), direct }
    }
}
