//! Keeping only the sources that help on rows that they were not fitted to.

use std::ops::Range;

use control::Monitor;
use numerics::NormalEquations;

use crate::ridge::{self, Ridge};

/// The stretches of time that are each left out in turn.
pub(super) const STRETCHES: usize = 4;

/// Cross-validation on sums of products alone.
pub(super) struct Validation {
    /// For each stretch, the equations of each block without it, and within it.
    splits: Vec<[Vec<NormalEquations>; 2]>,
    ridge: Ridge,
}

impl Validation {
    /// From the equations of each block in each stretch.
    pub(super) fn new(stretches: &[Vec<NormalEquations>], ridge: Ridge) -> Self {
        let split = |(left_out, own): (usize, &Vec<_>)| {
            let others = |block: usize| {
                let others = (0..stretches.len()).filter(|&other| other != left_out);
                ridge::total(others.map(|other| &stretches[other][block]))
            };
            [(0..own.len()).map(others).collect(), own.clone()]
        };
        Self { splits: stretches.iter().enumerate().map(split).collect(), ridge }
    }

    /// Which of these `groups` of columns to keep. They are tried without, the least useful alone
    /// first, so that of two that say the same the better stays. Each has its bar: the
    /// squared error that it must save.
    pub(super) fn choose(
        &self,
        groups: &[Range<usize>],
        bars: &[f64],
        monitor: &Monitor,
    ) -> Vec<bool> {
        let in_time = |_: &usize| !monitor.is_overdue();
        let error = |kept: &[bool]| {
            let columns = groups.iter().zip(kept).filter(|pair| *pair.1);
            self.error(&Vec::from_iter(columns.flat_map(|pair| pair.0.clone())))
        };
        let alone = |at: usize| (self.error(&Vec::from_iter(groups[at].clone())), at);
        let mut order = Vec::from_iter((0..groups.len()).take_while(in_time).map(alone));
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut kept = vec![true; groups.len()];
        let mut with = error(&kept);
        for at in order.into_iter().map(|own| own.1).take_while(in_time) {
            kept[at] = false;
            match error(&kept) {
                without if without > with + bars[at] => kept[at] = true,
                without => with = without,
            }
        }
        kept
    }

    fn error(&self, columns: &[usize]) -> f64 {
        let error = |[without, within]: &[Vec<NormalEquations>; 2]| -> f64 {
            let without = Vec::from_iter(without.iter().map(|block| block.select(columns)));
            let fits = self.ridge.solve_about_zero(&without);
            within.iter().zip(fits).map(|(block, fit)| block.select(columns).error(&fit)).sum()
        };
        self.splits.iter().map(error).sum()
    }
}
