//! One module for each subcommand.

pub(crate) mod apply;
mod blend;
pub(crate) mod completions;
pub(crate) mod concepts;
pub(crate) mod equation;
pub(crate) mod experiment;
pub(crate) mod forecast;
pub(crate) mod generate;
mod paper;
pub(crate) mod stop;

use std::ops::RangeInclusive;

/// The longest `--horizon` of any command.
const MAX_HORIZON: i64 = stop_rule::MAX_STEPS as i64;

/// An option's value, if it is a number within `range`.
fn number_in(text: &str, range: RangeInclusive<f64>) -> Option<f64> {
    text.trim().parse().ok().filter(|number| range.contains(number))
}
