//! The state equations, which are the same for additive and multiplicative errors.

use serde::{Deserialize, Serialize};

use crate::Seasonal;
use crate::seasonal::{MIN_FACTOR, remove, restore};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Components {
    pub(super) level: f64,
    pub(super) slope: f64,
}

impl Components {
    /// The components before a series' `first` value.
    pub(super) fn start(seasonal: &Seasonal, first: f64, offset: f64, slope: f64) -> Self {
        Self { level: seasonal.remove(0, first) + offset, slope }
    }
}

/// How much of an error goes to the level, the slope and the season, and the slope's damping.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Gains {
    pub(super) alpha: f64,
    pub(super) beta: f64,
    pub(super) gamma: f64,
    pub(super) phi: f64,
}

impl Gains {
    /// The components one step on, if the step brings no surprise.
    #[inline(always)]
    pub(super) fn advance(self, Components { level, slope }: Components) -> Components {
        let slope = self.phi * slope;
        Components { level: level + slope, slope }
    }

    /// Takes `value` into the components and its phase's `index`, and returns its forecast.
    #[inline(always)]
    pub(super) fn step(
        self,
        multiplicative: bool,
        components: &mut Components,
        index: &mut f64,
        value: f64,
    ) -> f64 {
        let Components { level, slope } = self.advance(*components);
        let forecast = restore(multiplicative, *index, level);
        let error = remove(multiplicative, *index, value) - level;
        *components =
            Components { level: level + self.alpha * error, slope: slope + self.beta * error };
        if multiplicative {
            // A ratio says nothing about the season near or below zero, so it is capped or ignored.
            let surprise = if (value > 0.0) & (level > 0.0) { error / level } else { 0.0 };
            *index = at_least(MIN_FACTOR, *index * (1.0 - self.gamma * at_least(-1.0, -surprise)));
        } else {
            *index += self.gamma * error;
        }
        forecast
    }

    pub(super) fn is_valid(self) -> bool {
        [self.alpha, self.beta, self.gamma, self.phi].iter().all(|gain| (0.0..=1.0).contains(gain))
    }
}

/// Unlike `f64::max`, this compiles to one vector instruction.
#[inline(always)]
pub(super) fn at_least(floor: f64, value: f64) -> f64 {
    if value > floor { value } else { floor }
}
