//! How far the truth may lie from a forecast.

use metrics::Sample;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// The two shares through whose quantiles the errors' distribution is drawn.
const ANCHORS: [f64; 2] = [0.8, 0.95];
/// Those quantiles over the mean size, before any evidence: between the normal's and Laplace's.
const PRIOR_SHAPE: [f64; 2] = [1.6, 2.75];
/// The independent errors that the prior shape counts as.
const SHAPE_PRIOR: f64 = 60.0;
/// An unseen point's mean error in error scales, before any evidence, and the errors that it counts
/// as.
const PRIOR_SIZE: (f64, f64) = (1.2, 4.0);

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

fn hazard(share: f64) -> f64 {
    -libm::log1p(-share)
}

/// The forecast past the last value, with its uncertainty. Steps count from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Forecast {
    /// The place on the series' grid of the first step.
    pub start: usize,
    /// The forecast for each step.
    pub values: Vec<f64>,
    pub(crate) last: f64,
    /// How often the last value has been followed by itself, as a count of zero often is.
    pub(crate) stickiness: f64,
    pub(crate) spreads: Vec<f64>,
    pub(crate) tail: f64,
    /// The least possible value.
    pub(crate) floor: f64,
}

impl Forecast {
    /// The band that should hold the value at `step` with this chance.
    pub fn band(&self, step: usize, chance: f64) -> [f64; 2] {
        let reach = self.spreads[step] * libm::pow(hazard(chance), self.tail);
        [(self.values[step] - reach).max(self.floor), self.values[step] + reach]
    }

    /// The chance that the value at `step` is above the last one observed.
    pub fn p_up(&self, step: usize) -> f64 {
        let (rise, spread) = (self.values[step] - self.last, self.spreads[step]);
        if spread == 0.0 {
            return f64::from(rise > 0.0);
        }
        let beyond = 0.5 * libm::exp(-libm::pow(rise.abs() / spread, 1.0 / self.tail));
        // A forecast within its spread of a sticky value mostly stands for that value itself.
        let stays = if rise.abs() < spread { self.stickiness } else { 0.0 };
        (1.0 - stays) * if rise > 0.0 { 1.0 - beyond } else { beyond }
    }

    /// The usual size of an error one step ahead.
    pub fn spread(&self) -> f64 {
        self.spreads[0]
    }

    /// One possible future. Each step adds an error like the first step's to as much of the error
    /// so far as keeps the spread right.
    pub fn path(&self, rng: &mut impl Rng) -> Vec<f64> {
        let (mut error, mut before) = (0.0, f64::INFINITY);
        let step = |(value, &spread): (&f64, &f64)| {
            let fresh = spread.min(self.spreads[0]);
            let kept = ((spread - fresh) / before * ((spread + fresh) / before)).sqrt();
            let shock = fresh * libm::pow(hazard(rng.random()), self.tail);
            error = kept * error + if rng.random() { shock } else { -shock };
            before = spread.max(f64::MIN_POSITIVE);
            (value + error).max(self.floor)
        };
        self.values.iter().zip(&self.spreads).map(step).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Calibrated on the exact quantiles of a Laplace distribution of mean size 2.
    fn laplace() -> Forecast {
        let errors: Vec<_> =
            (0..20_000).map(|i| (1, 2.0 * hazard(f64::from(i) / 20_000.0))).collect();
        let calibration = Calibration::new(&errors, 1, 100);
        let (spreads, values) = (calibration.spreads(&[1.0], 4), vec![10.0; 4]);
        Forecast {
            start: 0,
            values,
            last: 8.0,
            stickiness: 0.0,
            spreads,
            tail: calibration.tail,
            floor: 0.0,
        }
    }

    #[test]
    fn bands_and_chances_match_laplaces_distribution() {
        let forecast = laplace();
        assert!((forecast.band(0, 0.9)[1] - (10.0 + 2.0 * std::f64::consts::LN_10)).abs() < 0.02);
        assert!((forecast.p_up(0) - (1.0 - 0.5 / std::f64::consts::E)).abs() < 0.005);
        assert_eq!(forecast.band(3, 0.99)[0], 0.0);
    }

    #[test]
    fn sampled_paths_fill_the_bands() {
        let (forecast, rng) = (laplace(), &mut evo_engine::stream(0, 0, 0));
        for (step, tolerance) in [(0, 0.02), (3, 0.06)] {
            let [low, high] = forecast.band(step, 0.8);
            let inside =
                (0..5000).filter(|_| (low..=high).contains(&forecast.path(rng)[step])).count();
            assert!((inside as f64 / 5000.0 - 0.8).abs() < tolerance, "{inside}");
        }
    }
}
