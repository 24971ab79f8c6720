use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

const RANGE: RangeInclusive<f64> = 0.001..=1000.0;

/// How hard to search, as a multiple of the normal budgets.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Effort(f64);

/// A multiple that is out of range.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("effort must be from {} to {} times the normal, not {_0}", RANGE.start(), RANGE.end())]
pub struct InvalidEffort(f64);

impl Effort {
    /// The least that there is.
    pub const LEAST: Self = Self(*RANGE.start());
    /// A quarter of the normal.
    pub const QUICK: Self = Self(0.25);
    /// The default.
    pub const NORMAL: Self = Self(1.0);
    /// Eight times the normal.
    pub const DEEP: Self = Self(8.0);

    /// How many times the normal effort it is.
    pub fn multiple(self) -> f64 {
        self.0
    }

    /// This effort times `factor`, as far as the range allows.
    #[must_use]
    pub const fn times(self, factor: f64) -> Self {
        Self((self.0 * factor).max(*RANGE.start()).min(*RANGE.end()))
    }

    /// The lesser of two efforts.
    #[must_use]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// A budget at this effort, given the normal one. It is at least 1.
    pub fn scale(self, normal: usize) -> usize {
        ((normal as f64 * self.0) as usize).max(1)
    }
}

impl TryFrom<f64> for Effort {
    type Error = InvalidEffort;

    fn try_from(multiple: f64) -> Result<Self, InvalidEffort> {
        if RANGE.contains(&multiple) { Ok(Self(multiple)) } else { Err(InvalidEffort(multiple)) }
    }
}

impl Default for Effort {
    fn default() -> Self {
        Self::NORMAL
    }
}

#[test]
fn no_effort_is_zero_negative_or_endless() {
    for multiple in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Effort::try_from(multiple).is_err());
        assert!((1..=3000).contains(&Effort::NORMAL.times(multiple).scale(3)));
    }
}
