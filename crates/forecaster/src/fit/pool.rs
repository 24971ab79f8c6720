//! Learning machines, weights and bands across many series.

use rayon::prelude::*;

use super::{GENERATIONS, Job, PreparedSeries, Tested};
use crate::bands::Calibration;
use crate::machine::{Budget, Machine};
use crate::parts::OWN;
use crate::weights::{self, Weights};
use crate::{Ensemble, Settings};

/// The most steps that shared machines have leaf models for. They run on from there.
const SHARED_STEPS: usize = 48;

/// What many series teach together.
pub(super) struct Pool {
    /// Machines that have not seen the last stretch of any series.
    pub(super) tested: Ensemble,
    pub(super) machines: Ensemble,
    pub(super) prior: Weights,
    pub(super) calibration: Calibration,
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
        let last_cut = |prepared: &PreparedSeries| {
            self.stretches(prepared).last().map_or(1, |stretch| stretch.start)
        };
        let (tested, machines) = rayon::join(
            || self.shared(&all_prepared, &last_cut),
            || self.shared(&all_prepared, &|s| s.history.len()),
        );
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
        let errors =
            errors.flat_map(|(prepared, fold)| fold.errors(&prior, prepared.history.len()));
        let calibration = Calibration::new(&Vec::from_iter(errors), self.steps(), cases.len() + 2);
        tracing::debug!(?prior, "weighed the parts across series");
        self.pool = Some(Pool { tested, machines, prior, calibration });
        backtests
    }

    /// Machines learned from each series' values up to its `end`.
    fn shared(
        &self,
        all_prepared: &[PreparedSeries],
        end: &(dyn Fn(&PreparedSeries) -> usize + Sync),
    ) -> Ensemble {
        let series: Vec<_> =
            all_prepared.iter().map(|prepared| (&prepared.history, end(prepared))).collect();
        let Settings { effort, horizon, seed, .. } = *self.settings;
        let generations = effort.scale(GENERATIONS);
        let budget = Budget { generations, horizon, seed, monitor: self.monitor };
        Ensemble(Machine::shared(&series, self.steps().min(SHARED_STEPS), budget).into())
    }
}
