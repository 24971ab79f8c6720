#![doc = include_str!("../README.md")]

mod bell;
mod estimate;
mod partition;
mod rules;
mod scores;
mod summary;

pub use bell::{bell, bell_unless};
pub use estimate::Estimate;
pub use partition::{Coverage, Partition};
pub use rules::{Fit, InductiveRules};
pub use scores::{effective_operational_level, mae, mape, mase, similarity_degree, smape};
pub use summary::{Sample, mean, range, sum, typical_size};

/// A quotient that is absent where it is not a finite number.
#[inline(always)]
fn ratio(numerator: f64, denominator: f64) -> Option<f64> {
    Some(numerator / denominator).filter(|quotient| quotient.is_finite())
}
