//! The smooth yearly cycle of a version 1 model. A new fit finds the year among its effects.

use serde::{Deserialize, Serialize};

const BLOCKS: usize = 12;

/// An amount that is added to a series at each time of the year.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedCycle {
    /// The steps in a year.
    pub(crate) period: f64,
    /// The amount at the middle of each block.
    amounts: [f64; BLOCKS],
}

impl SavedCycle {
    /// The amount this many steps after the first of the values that it was found in.
    pub(crate) fn at(&self, step: isize) -> f64 {
        let place = (step as f64 + 0.5) / self.period * BLOCKS as f64 - 0.5;
        let amount = |block: f64| self.amounts[(block as i64).rem_euclid(BLOCKS as i64) as usize];
        let (before, share) = (place.floor(), place - place.floor());
        amount(before) * (1.0 - share) + amount(before + 1.0) * share
    }
}
