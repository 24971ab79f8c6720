//! A straight line that descends its mean absolute error.

use super::Theorist;
use crate::notebook::STEPS;

/// The share of the gradient that one step takes.
const RATE: f64 = 0.1;

/// y = slope × x + intercept
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// The rise for each unit of x.
    pub slope: f64,
    /// The value at 0.
    pub intercept: f64,
}

impl Line {
    /// The notebook's first theory.
    pub const START: Self = Self { slope: 2.0, intercept: 2.0 };

    /// The value at `x`.
    pub fn at(self, x: f64) -> f64 {
        self.slope * x + self.intercept
    }

    /// One step down the gradient of the mean absolute error on `ys` at `xs`.
    ///
    /// The notebook steps along the gradient of the predictions, scaled by their error from the
    /// hidden truth. That is not a descent, and no experimenter could do it.
    pub(crate) fn improved(self, xs: &[f64], ys: &[f64]) -> Self {
        let side = |x: f64, y: f64| f64::from(self.at(x).total_cmp(&y) as i8);
        let step = RATE / xs.len() as f64;
        Self {
            slope: self.slope - step * numerics::sum_pairs(xs, ys, |x, y| side(x, y) * x),
            intercept: self.intercept - step * numerics::sum_pairs(xs, ys, side),
        }
    }
}

impl Theorist for Line {
    fn fit(xs: &[f64], ys: &[f64], _: u64) -> Self {
        (0..STEPS).fold(Self::START, |line, _| line.improved(xs, ys))
    }

    fn predict(&self, xs: &[f64]) -> Vec<f64> {
        xs.iter().map(|&x| self.at(x)).collect()
    }
}

#[test]
fn a_step_follows_the_gradient_worked_by_hand() {
    // The line is above the first two points and below the third: the gradient is (−2/3, 1/3).
    let Line { slope, intercept } = Line::START.improved(&[-1.0, 1.0, 2.0], &[-1.0, 0.0, 9.0]);
    assert!((slope - (2.0 + 0.2 / 3.0)).abs() + (intercept - (2.0 - 0.1 / 3.0)).abs() < 1e-12);
}
