//! Numbers that read better as a fraction than in digits.

use std::f64::consts::PI;

/// A positive fraction in lowest terms, perhaps times or over π.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Simple {
    /// The integer above the line.
    pub numerator: u32,
    /// The integer below it.
    pub denominator: u32,
    /// The power of π: −1, 0 or 1.
    pub pi: i8,
}

impl Simple {
    /// The largest denominator, and beside π the largest numerator.
    const LARGEST: u32 = 32;

    /// The simple number that equals the size of `value` up to rounding, if there is one.
    pub fn of(value: f64) -> Option<Self> {
        [(0, 1.0), (1, PI), (-1, 1.0 / PI)].into_iter().find_map(|(pi, unit)| {
            let fraction = value.abs() / unit;
            (1..=Self::LARGEST).find_map(|denominator| {
                let above = fraction * f64::from(denominator);
                let numerator = (above + 0.5) as u32;
                let is_short = numerator <= Self::LARGEST || (pi, denominator) == (0, 1);
                let is_exact = (above - f64::from(numerator)).abs() < 1e-13 * above;
                (is_short && is_exact).then_some(Self { numerator, denominator, pi })
            })
        })
    }
}
