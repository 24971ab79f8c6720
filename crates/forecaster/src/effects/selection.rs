//! Keeping only the sources that help on rows that they were not fitted to.

use std::ops::Range;

use control::Monitor;
use numerics::NormalEquations;

use crate::ridge::{self, Ridge};

/// The stretches of time that are each left out in turn.
pub(super) const STRETCHES: usize = 4;

/// Columns that stay or go together.
pub(super) struct Group {
    pub(super) columns: Range<usize>,
    /// The squared error that they must save.
    pub(super) bar: f64,
    /// The place of a group without which they cannot stay.
    pub(super) refines: Option<usize>,
}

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

    /// Which of these `groups` to keep. Each is tried without, the least useful alone first, so that
    /// of two that say the same the better stays. One that refines another comes before those.
    pub(super) fn choose(&self, groups: &[Group], monitor: &Monitor) -> Vec<bool> {
        let in_time = |_: &usize| !monitor.is_overdue();
        let error = |kept: &[bool]| {
            let groups = groups.iter().zip(kept).filter(|own| *own.1);
            self.error(&Vec::from_iter(groups.flat_map(|own| own.0.columns.clone())))
        };
        let alone = |at: usize| match groups[at].refines {
            Some(_) => (f64::MAX, at),
            None => (self.error(&Vec::from_iter(groups[at].columns.clone())), at),
        };
        let mut order = Vec::from_iter((0..groups.len()).take_while(in_time).map(alone));
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut kept = vec![true; groups.len()];
        let mut with = error(&kept);
        for at in order.into_iter().map(|own| own.1).take_while(in_time) {
            let stays =
                |other: usize| kept[other] && other != at && groups[other].refines != Some(at);
            let rest = Vec::from_iter((0..groups.len()).map(stays));
            let without = error(&rest);
            if without <= with + groups[at].bar {
                (kept, with) = (rest, without);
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
