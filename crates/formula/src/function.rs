//! The functions of one argument.

use serde::{Deserialize, Serialize};

use crate::vector;

/// A function of one argument. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is its own name")]
pub enum Function {
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Tanh,
    Asin,
    Acos,
    Atan,
    Abs,
}

use Function::*;

impl Function {
    pub(crate) const ALL: [Self; 11] = [Sqrt, Exp, Log, Sin, Cos, Tan, Tanh, Asin, Acos, Atan, Abs];

    pub(crate) fn name(self) -> &'static str {
        ["sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "asin", "acos", "atan", "abs"]
            [self as usize]
    }

    pub(crate) fn at(self, x: f64) -> f64 {
        let mut value = [0.0];
        self.fill(&[x], &mut value);
        value[0]
    }

    /// The function at each of `xs`.
    pub fn over(self, xs: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; xs.len()];
        vector::widest!(self.fill(xs, &mut values));
        values
    }

    #[inline(always)]
    pub(crate) fn fill(self, xs: &[f64], out: &mut [f64]) {
        match self {
            Sqrt => vector::map(xs, out, f64::sqrt),
            Exp => vector::exp(xs, out),
            Log => vector::log(xs, out),
            Sin => vector::sin(xs, out),
            Cos => vector::cos(xs, out),
            Tan => vector::map(xs, out, libm::tan),
            Tanh => vector::map(xs, out, libm::tanh),
            Asin => vector::map(xs, out, libm::asin),
            Acos => vector::map(xs, out, libm::acos),
            Atan => vector::map(xs, out, libm::atan),
            Abs => vector::map(xs, out, f64::abs),
        }
    }

    /// The derivative at each of `xs`, where the function has `values`.
    #[inline(always)]
    pub(crate) fn fill_slopes(self, xs: &[f64], values: &[f64], out: &mut [f64]) {
        match self {
            Sqrt => vector::map(values, out, |value| 0.5 / value),
            Exp => out.copy_from_slice(values),
            Log => vector::map(xs, out, f64::recip),
            Sin => vector::cos(xs, out),
            Cos => {
                vector::sin(xs, out);
                out.iter_mut().for_each(|sine| *sine = -*sine);
            }
            Tan => vector::map(values, out, |value| 1.0 + value * value),
            Tanh => vector::map(values, out, |value| 1.0 - value * value),
            Asin => vector::map(xs, out, |x| 1.0 / (1.0 - x * x).sqrt()),
            Acos => vector::map(xs, out, |x| -1.0 / (1.0 - x * x).sqrt()),
            Atan => vector::map(xs, out, |x| 1.0 / (1.0 + x * x)),
            Abs => vector::map(xs, out, f64::signum),
        }
    }
}
