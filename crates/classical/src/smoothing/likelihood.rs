//! The likelihood of one form as a sum of squares, at several points of its parameters at once.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_2;

use super::recursion::{Components, Gains, at_least};
use super::{Member, Trend};
use crate::Seasonal;

/// The points that one pass over the series evaluates.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f64; LANES];

/// The parameters in coordinates where their region is a box: β is a share of α, and γ of 1 − α.
pub(super) type Point = [f64; 6];
pub(super) const ALPHA: usize = 0;
pub(super) const BETA: usize = 1;
pub(super) const GAMMA: usize = 2;
pub(super) const PHI: usize = 3;
pub(super) const OFFSET: usize = 4;
pub(super) const SLOPE: usize = 5;

/// The least forecast that a relative error is measured against.
const MIN_FORECAST: f64 = 1e-9;
/// The forecasts multiplied together for each logarithm taken: too few to underflow.
const BLOCK: usize = 24;

/// One form of smoothing on one series.
pub(super) struct Likelihood<'a> {
    pub(super) values: &'a [f64],
    pub(super) seasonal: &'a Seasonal,
    pub(super) trend: Trend,
    /// Whether errors are multiplicative.
    relative: bool,
    /// 4 sin²(π / 2m) for a season of m.
    resonance: f64,
    indices: Vec<Lanes>,
    /// The residuals of the latest evaluation. The less their squares, the likelier the point.
    pub(super) residuals: Vec<Lanes>,
}

impl<'a> Likelihood<'a> {
    pub(super) fn new(
        values: &'a [f64],
        seasonal: &'a Seasonal,
        trend: Trend,
        relative: bool,
    ) -> Self {
        let chord = 2.0 * libm::sin(FRAC_PI_2 / seasonal.indices.len() as f64);
        let (indices, residuals) = (Vec::new(), vec![[0.0; LANES]; values.len()]);
        Self { values, seasonal, trend, relative, resonance: chord * chord, indices, residuals }
    }

    pub(super) fn member(&self, point: &Point) -> Member {
        let (gains, seasonal) = (self.gains(point), self.seasonal.clone());
        Member { trend: self.trend, gains, offset: point[OFFSET], slope: point[SLOPE], seasonal }
    }

    /// Each point's sum of squared residuals.
    pub(super) fn evaluate(&mut self, points: &[Point; LANES]) -> Lanes {
        if self.seasonal.multiplicative {
            self.forecast::<true>(points);
        } else {
            self.forecast::<false>(points);
        }
        if self.relative {
            self.relative_residuals();
        } else {
            for (row, value) in self.residuals.iter_mut().zip(self.values) {
                *row = from_fn(|i| value - row[i]);
            }
        }
        self.residuals.iter().fold([0.0; LANES], |sums, row| from_fn(|i| sums[i] + row[i] * row[i]))
    }

    fn gains(&self, point: &Point) -> Gains {
        let alpha = point[ALPHA];
        let (beta, gamma) = (point[BETA] * alpha, point[GAMMA] * (1.0 - alpha));
        // A quick slope and a changing season can feed each other until errors explode. Below
        // this bound they cannot; above it the season is held fixed.
        let stable = beta <= self.resonance * (1.0 - (alpha + gamma) / 2.0);
        Gains { alpha, beta, gamma: if stable { gamma } else { 0.0 }, phi: point[PHI] }
    }

    /// Leaves the one-step forecasts where the residuals will be.
    fn forecast<const MULTIPLICATIVE: bool>(&mut self, points: &[Point; LANES]) {
        // One array for each field, so that the loop over lanes vectorises.
        let gains = points.map(|point| self.gains(&point));
        let (alpha, beta) = (gains.map(|g| g.alpha), gains.map(|g| g.beta));
        let (gamma, phi) = (gains.map(|g| g.gamma), gains.map(|g| g.phi));
        let starts =
            points.map(|p| Components::start(self.seasonal, self.values[0], p[OFFSET], p[SLOPE]));
        let (mut level, mut slope) = (starts.map(|s| s.level), starts.map(|s| s.slope));
        self.indices.clear();
        self.indices.extend(self.seasonal.indices.iter().map(|&index| [index; LANES]));

        let phases = (0..self.indices.len()).cycle();
        for ((row, &value), phase) in self.residuals.iter_mut().zip(self.values).zip(phases) {
            let mut indices = self.indices[phase];
            for i in 0..LANES {
                let gains = Gains { alpha: alpha[i], beta: beta[i], gamma: gamma[i], phi: phi[i] };
                let mut components = Components { level: level[i], slope: slope[i] };
                row[i] = gains.step(MULTIPLICATIVE, &mut components, &mut indices[i], value);
                (level[i], slope[i]) = (components.level, components.slope);
            }
            self.indices[phase] = indices;
        }
    }

    /// Turns forecasts into relative errors times the forecasts' geometric mean. That factor is
    /// the likelihood's Jacobian, and puts the squares on the same scale as additive errors'.
    fn relative_residuals(&mut self) {
        let mut logs = [0.0; LANES];
        for (rows, values) in self.residuals.chunks_mut(BLOCK).zip(self.values.chunks(BLOCK)) {
            let mut products = [1.0; LANES];
            for (row, value) in rows.iter_mut().zip(values) {
                let scales: Lanes = from_fn(|i| at_least(MIN_FORECAST, row[i]));
                products = from_fn(|i| products[i] * scales[i]);
                *row = from_fn(|i| (value - row[i]) / scales[i]);
            }
            logs = from_fn(|i| logs[i] + libm::log(products[i]));
        }
        let means = logs.map(|log| libm::exp(log / self.values.len() as f64));
        for row in &mut self.residuals {
            *row = from_fn(|i| row[i] * means[i]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn no_gains_in_the_box_amplify_a_shock(
            season in 2..30_usize,
            (alpha, beta, gamma) in (0.01..1.0, 0.0..1.0_f64, 0.0..1.0),
            phi in prop_oneof![Just(1.0), 0.8..0.98],
        ) {
            let mut values = vec![0.0; 5000];
            values[1] = 1.0;
            let seasonal = Seasonal { multiplicative: false, indices: vec![0.0; season] };
            let mut likelihood = Likelihood::new(&values, &seasonal, Trend::Damped, false);
            // Halving β from lane to lane puts a lane near the bound, wherever that lies.
            let point = |lane| [alpha, beta / f64::from(1 << lane), gamma, phi, 0.0, 0.0];
            likelihood.evaluate(&from_fn(point));
            prop_assert!(likelihood.residuals.as_flattened().iter().all(|error| error.abs() <= 2.0));
        }
    }
}
