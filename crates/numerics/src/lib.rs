#![doc = include_str!("../README.md")]

pub mod bits;
mod gram_schmidt;
mod matrix;
mod normal_equations;
pub mod simd;
mod sums;
pub mod tail;

pub use gram_schmidt::{Span, Triangle};
pub use matrix::{Matrix, dot_padded};
pub use normal_equations::NormalEquations;
pub use sums::{dot, sum_pairs};

/// The nearest number with `digits` significant decimal digits, of which there is at least one.
pub fn round_to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits.saturating_sub(1)).parse().expect("a float prints as one")
}

/// The power of ten of a number's first digit.
pub fn magnitude(value: f64) -> i32 {
    libm::log10(value.abs()).floor() as i32
}
