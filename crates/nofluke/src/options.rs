//! Options that several jobs share, and numbers that cannot be out of range.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use control::Effort;

pub use crate::period::Period;
use crate::{Error, ErrorKind};

/// What every search is told.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Search {
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
    /// How hard to search.
    pub effort: Effort,
}

/// Defines number types that check their range once, as they are made or parsed.
macro_rules! bounded {
    ($($(#[$doc:meta])* $name:ident($number:ty) in $low:expr, $high:expr, or $rule:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
        pub struct $name(pub(crate) $number);

        impl $name {
            /// Checks the range.
            pub fn new(number: $number) -> Result<Self, Error> {
                ($low..=$high).contains(&number).then_some(Self(number)).ok_or_else(Self::invalid)
            }

            fn invalid() -> Error {
                let range = format!("from {} to {}", $low, $high);
                ErrorKind::Option($rule.replace("{range}", &range)).into()
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                Self::new(text.trim().parse().map_err(|_| Self::invalid())?)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

bounded! {
    /// The steps of a forecast or an episode, up to 10,000.
    Horizon(usize) in 1, stop_rule::MAX_STEPS, or "a horizon must be a whole number {range}";
    /// The steps in a season, or 1 for none.
    Season(usize) in 1, 100_000, or "a season must be a whole number {range}";
    /// The chance that a band holds the value, in percent.
    Level(f64) in 1.0, 99.9, or "a level must be a percentage {range}, such as 80";
    /// The highest order of distance in a step of the paper's machine.
    Order(usize) in 1, decision_machine::MAX_ORDER, or "an order must be a whole number {range}";
    /// A number from 0 to 1.
    Share(f64) in 0.0, 1.0, or "a share must be a number {range}, such as 0.8";
    /// A multiple, which is not negative.
    Ratio(f64) in 0.0, f64::MAX, or "a ratio must be a positive number, such as 1.5";
    /// What a step costs, in the units of the reward.
    Cost(f64) in 0.0, f64::MAX, or "a cost must be a number that is not negative, such as 0.02";
    /// How many of the latest values a stopping rule sees.
    Window(usize) in 1, stop_rule::MAX_WINDOW, or "a window must be a whole number {range}";
    /// The last of the integers that a theory is about.
    Integers(usize) in 1, concept_former::MAX_INTEGERS, or "it must be a whole number {range}";
    /// The most measurements in an experiment.
    Budget(usize) in 2, experiment_loop::MAX_BUDGET, or "a budget must be a whole number {range}";
    /// The slope or the intercept of a simulated line.
    Coefficient(f64) in -5.0, 5.0, or "a coefficient must be a number {range}";
    /// The standard deviation of a measurement of that line.
    Noise(f64) in 0.0, 2.0, or "the noise must be a number {range}";
}

impl Level {
    /// The default bands.
    pub const USUAL: [Self; 2] = [Self(80.0), Self(95.0)];

    /// Narrowest first, and each once.
    pub(crate) fn distinct(levels: &[Self]) -> Arc<[f64]> {
        let mut levels: Vec<_> = levels.iter().map(|level| level.0).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels.into()
    }
}
