//! The settings that a variable may take.

use equation_finder::LARGEST;

/// The least and the greatest setting of a variable.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range([f64; 2]);

/// Ends that make no range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the low end must be below the high end, and both within ±{LARGEST:e}")]
pub struct InvalidRange;

impl Range {
    /// From `low` to `high`, both included.
    pub fn new(low: f64, high: f64) -> Result<Self, InvalidRange> {
        let is_valid = -LARGEST <= low && low < high && high <= LARGEST;
        is_valid.then_some(Self([low, high])).ok_or(InvalidRange)
    }

    /// Its low end and its high end.
    pub fn ends(self) -> [f64; 2] {
        self.0
    }
}

#[test]
fn a_range_is_never_reversed_empty_or_endless() {
    for [low, high] in [[2.0, 1.0], [1.0, 1.0], [f64::NAN, 1.0], [0.0, f64::INFINITY]] {
        assert_eq!(Range::new(low, high), Err(InvalidRange));
    }
}
