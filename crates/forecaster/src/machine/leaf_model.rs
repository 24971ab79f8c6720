//! What a regime expects to happen next.

use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::regression::{self, Coefficients, Row};
use crate::history::power_of_ten;

/// A linear function of the inputs, which is the change that it expects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LeafModel {
    pub(super) constant: f64,
    pub(super) coefficients: Vec<f64>,
    /// In some models of format version 1, the function is a distance, which is never negative,
    /// and the change is this multiple of it.
    pub(super) direction: Option<f64>,
}

impl LeafModel {
    /// The change that it expects.
    pub(super) fn change(&self, inputs: &[f64]) -> f64 {
        let sum =
            self.coefficients.iter().zip(inputs).fold(self.constant, |sum, (c, x)| sum + c * x);
        self.direction.map_or(sum, |direction| direction * sum.max(0.0))
    }

    /// The leaf model that these standardised coefficients make, in the inputs' own units.
    /// Each term is rounded to a thousandth or so of a typical move.
    pub(super) fn new(fit: &Coefficients, examples: &Examples) -> Self {
        let rounded = |value: f64, scale: f64| {
            let unit = power_of_ten(numerics::magnitude(examples.distance / scale / 300.0));
            (value / unit).round() * unit
        };
        let (mut constant, mut coefficients) = (fit[0] * examples.distance, Vec::new());
        for (weight, standard) in fit[1..].iter().zip(&examples.standards) {
            let coefficient =
                rounded(weight * examples.distance / standard.deviation, standard.deviation);
            constant -= coefficient * standard.mean;
            coefficients.push(coefficient);
        }
        Self { constant: rounded(constant, 1.0), coefficients, direction: None }
    }

    /// The leaf model for these rows with the fewest terms that it needs, given the fit with them
    /// all.
    pub(super) fn simplest(
        mut rows: Vec<Row>,
        full: &Coefficients,
        examples: &Examples,
        ridge: f64,
    ) -> Self {
        let (lanes, mut start) = (examples.lanes(), *full);
        for lane in regression::needless(&rows, lanes, full, ridge) {
            start[lane] = 0.0;
            rows.iter_mut().for_each(|row| row[lane] = 0.0);
        }
        Self::new(&regression::fit(&rows, lanes, &start, ridge), examples)
    }
}
