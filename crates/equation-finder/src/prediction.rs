//! What an equation expects of a measurement that has not been made.

use formula::{Formula, Uncertainty};

use crate::Equation;
use crate::LEVEL;
use crate::noise::ROUNDING;

/// An expected measurement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    /// The equation's value.
    pub value: f64,
    /// The standard error of the difference, from the measurement and the constants together.
    pub error: f64,
    /// The degrees of freedom on which that rests, if it is estimated.
    dof: Option<usize>,
}

impl Prediction {
    /// Whether `measured` is within error, at the 0.1% level.
    pub fn is_met_by(&self, measured: f64) -> bool {
        let miss = (measured - self.value) / self.error;
        measured == self.value
            || (miss.is_finite() && numerics::tail::chi_square(miss * miss, 1, self.dof) >= LEVEL)
    }
}

impl Equation {
    /// What it expects at each row of `columns`, of which there is at least one.
    pub fn predict(&self, columns: &[Vec<f64>]) -> Vec<Prediction> {
        let (rows, (scatter, dof)) = (columns[0].len(), self.scatter);
        let values = self.formula.evaluate(columns, rows);
        let errors =
            self.measurement_errors(&values).into_iter().zip(self.prediction_errors(columns, rows));
        let prediction = |(&value, (own, constants)): (&f64, (f64, f64))| {
            let error = libm::hypot(scatter * own, constants).max(ROUNDING * value.abs());
            Prediction { value, error, dof }
        };
        values.iter().zip(errors).map(prediction).collect()
    }

    /// The error of a measurement at each of its `values`.
    pub fn measurement_errors(&self, values: &[f64]) -> Vec<f64> {
        self.sigma.weights(values, self.floor).into_iter().map(f64::recip).collect()
    }

    /// The error that the constants' errors give its value at each of `rows` rows of `columns`.
    pub fn prediction_errors(&self, columns: &[Vec<f64>], rows: usize) -> Vec<f64> {
        errors(&self.formula, &self.uncertainty, columns, rows)
    }
}

pub(crate) fn errors(
    formula: &Formula,
    uncertainty: &Uncertainty,
    columns: &[Vec<f64>],
    rows: usize,
) -> Vec<f64> {
    let slopes = formula.differentiate(columns, &vec![1.0; rows]);
    (0..rows).map(|row| uncertainty.propagate(slopes.iter().map(|slope| slope[row]))).collect()
}
