//! Learning machines, weights and bands across many series.

use rayon::prelude::*;

use super::{GENERATIONS, Job, PreparedSeries, Tested};
use crate::bands::Calibration;
use crate::history::History;
use crate::machine::{Budget, Machine};
use crate::parts::OWN;
use crate::weights::{self, Weights};
use crate::{Ensemble, Settings};

/// The most steps that shared machines have leaf models for. They run on from there.
const SHARED_STEPS: usize = 48;
/// The early machines of a backtest evolve for one part in this many of the generations.
const EARLY_SHARE: usize = 8;

/// What many series teach together.
pub(super) struct Pool {
    pub(super) tested: TestedMachines,
    pub(super) machines: Ensemble,
    pub(super) prior: Weights,
    pub(super) calibration: Calibration,
}

/// The shared machines of a backtest.
#[derive(Default)]
pub(super) struct TestedMachines {
    /// Those that have seen no stretch of any series. They serve only the verdict.
    pub(super) early: Ensemble,
    /// Those that have seen all but the last.
    pub(super) late: Ensemble,
}

impl Job<'_> {
    /// Learns the pool from the series in `sample`, and returns their backtests for later use.
    pub(super) fn learn_across(&mut self, sample: &[usize]) -> Vec<Tested> {
        let wanted = sample.par_iter().filter(|_| !self.monitor.is_halted());
        let all_prepared: Vec<_> = wanted.filter_map(|&index| self.prepared(index).ok()).collect();
        if all_prepared.is_empty() {
            return Vec::new();
        }
        self.monitor.stage("Learning across series", all_prepared.len());
        let cut = |prepared: &PreparedSeries, is_last| {
            let stretches = self.stretches(prepared);
            if is_last { stretches.last() } else { stretches.first() }.map_or(1, |own| own.start)
        };
        let (generations, steps) = (self.settings.effort.scale(GENERATIONS), self.steps());
        let learn = |end: &(dyn Fn(&PreparedSeries) -> usize + Sync), steps, generations| {
            let series: Vec<_> = all_prepared.iter().map(|own| (&own.history, end(own))).collect();
            self.shared(&series, steps, generations)
        };
        let (machines, (early, late)) = rayon::join(
            || learn(&|own| own.history.len(), steps, generations),
            || {
                rayon::join(
                    || learn(&|own| cut(own, false), 1, generations.div_ceil(EARLY_SHARE)),
                    || learn(&|own| cut(own, true), steps, generations),
                )
            },
        );
        let tested = TestedMachines { early, late };
        let backtest = |prepared| {
            self.monitor.step();
            (!self.monitor.is_halted()).then(|| self.backtest(prepared, &tested))
        };
        let backtests: Vec<_> = all_prepared.into_par_iter().filter_map(backtest).collect();
        if self.monitor.is_halted() {
            // Too few may have been tested to teach anything.
            return backtests;
        }

        let last_folds = || backtests.iter().filter_map(|(_, folds)| folds.last());
        let cases: Vec<_> = last_folds().flat_map(|fold| &fold.cases).collect();
        let some: Vec<_> = cases.iter().copied().step_by(cases.len() / 50_000 + 1).collect();
        let start = weights::among(&weights::start(), |slot| {
            slot < OWN || last_folds().any(|fold| fold.present[slot])
        });
        let prior = weights::for_pool(&start, &some, backtests.len(), self.monitor);
        let errors =
            backtests.iter().filter_map(|(prepared, folds)| Some((prepared, folds.last()?)));
        let errors = errors.flat_map(|(prepared, fold)| fold.errors(&prior, &prepared.history));
        let calibration = Calibration::new(&Vec::from_iter(errors), self.steps(), cases.len() + 2);
        tracing::debug!(?prior, "weighed the parts across series");
        self.pool = Some(Pool { tested, machines, prior, calibration });
        backtests
    }

    /// Machines learned from each series' values up to its end.
    fn shared(&self, series: &[(&History, usize)], steps: usize, generations: usize) -> Ensemble {
        let Settings { horizon, seed, .. } = *self.settings;
        let budget = Budget { generations, horizon, seed, monitor: self.monitor };
        Ensemble(Machine::shared(series, steps.min(SHARED_STEPS), budget).into())
    }
}
