//! How well the data determine a fit's constants.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::Fit;

/// The share of a column that is taken to be new when none is, so that its error is vast but finite.
const UNDETERMINED: f64 = 1e-14;

/// The standard errors of constants and their correlations, by slot.
///
/// They are kept apart because a covariance can overflow where an error does not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Uncertainty {
    /// Each constant's standard error.
    pub errors: Vec<f64>,
    /// What each would be if all the other constants were known.
    pub errors_alone: Vec<f64>,
    correlations: Vec<Vec<f64>>,
}

impl Fit {
    /// The constants' uncertainty, if each row's true error is `scale` over its weight.
    pub fn uncertainty(&self, scale: f64) -> Uncertainty {
        let (k, r) = (self.slots.len(), &self.triangle);
        let lengths: Vec<_> = (0..k).map(|j| r.length_after(0, j).max(1e-280)).collect();
        let mut unit = DMatrix::from_fn(k, k, |i, j| r.matrix()[(i, j)] / lengths[j]);
        unit.set_diagonal(&unit.map_diagonal(|x| x.max(UNDETERMINED)));
        // Its rows, as columns.
        let inverse = unit.solve_upper_triangular_unchecked(&DMatrix::identity(k, k)).transpose();
        let places: Vec<_> = (0..k).map(|slot| self.place_of(slot)).collect();
        let rows = Vec::from_iter(places.iter().map(|&place| inverse.column(place)));
        let norms = Vec::from_iter(rows.iter().map(|row| row.norm()));
        Uncertainty {
            errors: (0..k).map(|slot| scale * norms[slot] / lengths[places[slot]]).collect(),
            errors_alone: places.iter().map(|&place| scale / lengths[place]).collect(),
            correlations: (0..k)
                .map(|a| (0..k).map(|b| rows[a].dot(&rows[b]) / norms[a] / norms[b]).collect())
                .collect(),
        }
    }

    /// For each constant, one over its error when some of the others are held still. Their product
    /// is the root of the determinant of the information matrix. It is 0 for a redundant constant.
    pub fn precisions(&self) -> impl Iterator<Item = f64> {
        (0..self.slots.len())
            .map(|slot| self.place_of(slot))
            .map(|at| self.triangle.matrix()[(at, at)])
    }

    fn place_of(&self, slot: usize) -> usize {
        self.slots.iter().position(|&other| other == slot).expect("every slot has a column")
    }
}

impl Uncertainty {
    /// Whether it is that of so many constants.
    pub fn is_for(&self, constants: usize) -> bool {
        let lengths = self.correlations.iter().map(Vec::len);
        lengths.chain([self.errors.len(), self.correlations.len()]).all(|own| own == constants)
    }

    /// The standard error of a quantity with these derivatives by the constants.
    pub fn propagate(&self, gradient: impl Iterator<Item = f64>) -> f64 {
        let parts: Vec<_> =
            gradient.zip(&self.errors).map(|(slope, error)| slope * error).collect();
        let size = parts.iter().fold(f64::MIN_POSITIVE, |size, part| size.max(part.abs()));
        let pairs = (0..parts.len()).flat_map(|a| (0..parts.len()).map(move |b| (a, b)));
        let shares =
            pairs.map(|(a, b)| parts[a] / size * (parts[b] / size) * self.correlations[a][b]);
        size * shares.sum::<f64>().max(0.0).sqrt()
    }

    /// Holds one constant at `value`, and moves the others as a refit would, to first order.
    pub fn hold(&mut self, constants: &mut [f64], slot: usize, value: f64) {
        let shift = (value - constants[slot]) / self.errors[slot];
        let along = Vec::from_iter(self.correlations.iter().map(|row| row[slot]));
        let left = Vec::from_iter(along.iter().map(|r| (1.0 - r * r).max(1e-14).sqrt()));
        for (other, (constant, error)) in constants.iter_mut().zip(&mut self.errors).enumerate() {
            *constant += along[other] * *error * shift;
            *error *= left[other];
        }
        constants[slot] = value;
        for (a, row) in self.correlations.iter_mut().enumerate() {
            for (b, own) in row.iter_mut().enumerate() {
                *own = ((*own - along[a] * along[b]) / (left[a] * left[b])).clamp(-1.0, 1.0);
            }
        }
    }
}
