//! How far the truth may lie from a forecast.

use metrics::Sample;
use serde::{Deserialize, Serialize};

/// The two shares through whose quantiles the errors' distribution is drawn.
const ANCHORS: [f64; 2] = [0.8, 0.95];
/// Those quantiles over the mean size, before any evidence: between the normal's and Laplace's.
const PRIOR_SHAPE: [f64; 2] = [1.6, 2.75];
/// The independent errors that the prior shape counts as.
const SHAPE_PRIOR: f64 = 60.0;
/// An unseen point's mean error in error scales, before any evidence, and the errors that it counts
/// as.
const PRIOR_SIZE: (f64, f64) = (1.15, 10.0);

/// Errors past this many error scales count no more. The first jump of a quiet series can be
/// millions.
const ERROR_CAP: f64 = 20.0;

/// The distribution of a blend's errors: symmetric, with a Weibull size in error scales.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// The Weibull scale at each step ahead.
    pub(crate) scales: Vec<f64>,
    /// The inverse of the Weibull shape: about 0.7 for normal errors, 1 for Laplace's.
    pub(crate) tail: f64,
}

impl Calibration {
    /// From the errors of unseen points, each with its step ahead, on a series of `points` values.
    pub(crate) fn new(errors: &[(u32, f64)], steps: usize, points: usize) -> Self {
        let mut tallies = vec![(0.0, 0.0); steps];
        for &(step, error) in errors {
            // Errors of far steps overlap, and so are worth less.
            let (tally, worth) = (&mut tallies[step as usize - 1], 1.0 / f64::from(step));
            *tally = (tally.0 + worth * error.abs().min(ERROR_CAP), tally.1 + worth);
        }
        // Each step's mean size is drawn towards that of the step before.
        let mut size = PRIOR_SIZE.0;
        let shrunk = |&(total, count): &(f64, f64)| {
            size = (total + PRIOR_SIZE.1 * size) / (count + PRIOR_SIZE.1);
            size
        };
        let sizes: Vec<_> = tallies.iter().map(shrunk).collect();

        let shapes: Sample = errors
            .iter()
            .map(|&(step, error)| error.abs().min(ERROR_CAP) / sizes[step as usize - 1])
            .collect();
        let count = tallies[0].1;
        let [inner, outer] = [0, 1].map(|at| {
            let seen = shapes.quantile(ANCHORS[at]).unwrap_or(0.0);
            (count * seen + SHAPE_PRIOR * PRIOR_SHAPE[at]) / (count + SHAPE_PRIOR)
        });
        let [inner_hazard, outer_hazard] = ANCHORS.map(hazard);
        let tail =
            (libm::log(outer / inner) / libm::log(outer_hazard / inner_hazard)).clamp(0.2, 4.0);
        // With few values, the size of the errors is itself in doubt.
        let doubt = 1.0 + 3.0 / (points as f64 + count - 1.0);
        let scale = doubt * inner / libm::pow(inner_hazard, tail);
        Self { scales: sizes.iter().map(|size| size * scale).collect(), tail }
    }

    pub(crate) fn times(mut self, factor: f64) -> Self {
        self.scales.iter_mut().for_each(|scale| *scale *= factor);
        self
    }

    pub(crate) fn is_valid(&self) -> bool {
        (1..=crate::backtest::MAX_STEPS).contains(&self.scales.len()) && self.tail > 0.0
    }

    /// The Weibull scale of the error at each of `horizon` steps, given the error scales of the
    /// steps that were tested. Past those, errors are taken to grow as a random walk's do.
    pub(crate) fn spreads(&self, error_scales: &[f64], horizon: usize) -> Vec<f64> {
        let spread = |step: usize| {
            let tested = step.min(self.scales.len() - 1);
            self.scales[tested]
                * error_scales[tested]
                * ((step + 1) as f64 / (tested + 1) as f64).sqrt()
        };
        (0..horizon).map(spread).collect()
    }
}

pub(crate) fn hazard(share: f64) -> f64 {
    -libm::log1p(-share)
}
