//! Learning machines, weights and bands across many series.

use rayon::prelude::*;

use super::{GENERATIONS, Job, Subject, Tested};
use crate::Settings;
use crate::bands::Calibration;
use crate::machine::{Budget, Machine};
use crate::parts::OWN;
use crate::weights::{self, Weights};

/// The most steps that shared machines have laws for. They run on from there.
const SHARED_STEPS: usize = 48;

/// What many series teach together.
pub(super) struct Pool {
    /// Machines that have not seen the last stretch of any series.
    pub(super) tested: Vec<Machine>,
    pub(super) machines: Vec<Machine>,
    pub(super) prior: Weights,
    pub(super) calibration: Calibration,
}

impl Job<'_> {
    /// Learns the pool from the series in `sample`, and returns their backtests for later use.
    pub(super) fn learn_across(&mut self, sample: &[usize]) -> Vec<Tested> {
        let subjects: Vec<_> =
            sample.par_iter().filter_map(|&index| self.subject(index).ok()).collect();
        if subjects.is_empty() {
            return Vec::new();
        }
        self.monitor.stage("Learning across series", subjects.len());
        let last_cut =
            |subject: &Subject| self.stretches(subject).last().map_or(1, |stretch| stretch.start);
        let (tested, machines) = rayon::join(
            || self.shared(&subjects, &last_cut),
            || self.shared(&subjects, &|s| s.history.len()),
        );
        let backtest = |subject| {
            self.monitor.step();
            (!self.monitor.is_halted()).then(|| self.backtest(subject, &tested))
        };
        let backtests: Vec<_> = subjects.into_par_iter().filter_map(backtest).collect();

        let last_folds = || backtests.iter().filter_map(|(_, folds)| folds.last());
        let cases: Vec<_> = last_folds().flat_map(|fold| &fold.cases).collect();
        let some: Vec<_> = cases.iter().copied().step_by(cases.len() / 50_000 + 1).collect();
        let start = weights::among(&weights::start(), |slot| {
            slot < OWN || last_folds().any(|fold| fold.present[slot])
        });
        let prior = weights::for_pool(&start, &some, backtests.len());
        let errors = backtests.iter().filter_map(|(subject, folds)| Some((subject, folds.last()?)));
        let errors = errors.flat_map(|(subject, fold)| fold.errors(&prior, subject.history.len()));
        let calibration = Calibration::new(&Vec::from_iter(errors), self.steps(), cases.len() + 2);
        tracing::debug!(?prior, "weighed the parts across series");
        self.pool = Some(Pool { tested, machines, prior, calibration });
        backtests
    }

    /// Machines learned from each subject's values up to its `end`.
    fn shared(
        &self,
        subjects: &[Subject],
        end: &(dyn Fn(&Subject) -> usize + Sync),
    ) -> Vec<Machine> {
        let series: Vec<_> =
            subjects.iter().map(|subject| (&subject.history, end(subject))).collect();
        let Settings { effort, horizon, seed, .. } = *self.settings;
        let generations = effort.scale(GENERATIONS);
        let budget = Budget { generations, horizon, seed, monitor: self.monitor };
        Machine::shared(&series, self.steps().min(SHARED_STEPS), budget)
    }
}
