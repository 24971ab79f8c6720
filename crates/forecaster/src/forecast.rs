//! The distribution of a series' next values.

use rand::{Rng, RngExt};

use crate::bands::hazard;
use crate::counts::NegativeBinomial;
use crate::{Outlier, Screening};

/// The chance that a last value which looks like an outlier is the start of a new level.
const NEW_LEVEL: f64 = 0.25;

/// The forecast past the last value, with its uncertainty. Steps count from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Forecast {
    /// The place on the series' grid of the first step.
    pub start: usize,
    /// The forecast for each step.
    pub values: Vec<f64>,
    /// What was mended in the series before it was forecast.
    pub screening: Screening,
    pub(crate) last: f64,
    /// How often the last value has been followed by itself, as a count of zero often is.
    pub(crate) stickiness: f64,
    pub(crate) spreads: Vec<f64>,
    pub(crate) tail: f64,
    pub(crate) skew: f64,
    /// The distribution of each step of a count, which replaces the spreads. Otherwise empty.
    pub(crate) counts: Vec<NegativeBinomial>,
    /// The least possible value.
    pub(crate) floor: f64,
}

impl Forecast {
    /// The band that should hold the value at `step` with this chance. That of a count includes its
    /// ends, and has at least this chance.
    pub fn band(&self, step: usize, chance: f64) -> [f64; 2] {
        if let Some(count) = self.counts.get(step) {
            return [1.0 - chance, 1.0 + chance].map(|twice| count.quantile(twice / 2.0));
        }
        let (value, reach) =
            (self.values[step], self.spreads[step] * libm::pow(hazard(chance), self.tail));
        let mut band = [-reach, reach].map(|reach| value + self.skewed(reach));
        if let Some(shift) = self.new_level(step) {
            let (side, sign) = if shift > 0.0 { (1, 1.0) } else { (0, -1.0) };
            let (mut near, mut far) = (band[side], band[side] + shift);
            for _ in 0..40 {
                let middle = near.midpoint(far);
                let is_inside = sign * (0.5 - self.chance_above(step, middle)) < chance / 2.0;
                *if is_inside { &mut near } else { &mut far } = middle;
            }
            band[side] = near;
        }
        [band[0].max(self.floor), band[1]]
    }

    /// The chance that the value at `step` is above the last one observed.
    pub fn p_up(&self, step: usize) -> f64 {
        if let Some(count) = self.counts.get(step) {
            return count.chance_above(self.last);
        }
        // A forecast within its spread of a sticky value mostly stands for that value itself.
        let is_near = (self.values[step] - self.last).abs() < self.spreads[step];
        (1.0 - if is_near { self.stickiness } else { 0.0 }) * self.chance_above(step, self.last)
    }

    /// The last value, if it is an outlier. Only later ones can show whether it starts a new level.
    pub fn doubted(&self) -> Option<&Outlier> {
        self.screening.outliers.last().filter(|outlier| outlier.at + 1 == self.start)
    }

    /// How far the value at `step` would move if a doubted last value did start a new level.
    fn new_level(&self, step: usize) -> Option<f64> {
        let Outlier { value, expected, .. } = self.doubted()?;
        let is_proportional = self.floor == 0.0 && *expected > self.spreads[0];
        Some((value - expected) * if is_proportional { self.values[step] / expected } else { 1.0 })
    }

    /// An error of a symmetric distribution, as the side that it is on stretches it.
    fn skewed(&self, error: f64) -> f64 {
        error * (1.0 + self.skew * error.signum())
    }

    fn chance_above(&self, step: usize, bound: f64) -> f64 {
        let about = |centre: f64| {
            let (rise, spread) = (centre - bound, self.spreads[step]);
            if spread == 0.0 {
                return f64::from(rise > 0.0);
            }
            let beyond = 0.5
                * libm::exp(-libm::pow(
                    rise / -self.skewed(-spread.copysign(rise)),
                    1.0 / self.tail,
                ));
            if rise > 0.0 { 1.0 - beyond } else { beyond }
        };
        let usual = about(self.values[step]);
        self.new_level(step).map_or(usual, |shift| {
            (1.0 - NEW_LEVEL) * usual + NEW_LEVEL * about(self.values[step] + shift)
        })
    }

    /// Whether it is a distribution on whole numbers.
    pub fn is_count(&self) -> bool {
        !self.counts.is_empty()
    }

    /// The usual size of an error one step ahead.
    pub fn spread(&self) -> f64 {
        self.spreads[0]
    }

    /// One possible future. Each step adds an error like the first step's to as much of the error
    /// so far as keeps the spread right. Counts are drawn one by one.
    pub fn path(&self, rng: &mut impl Rng) -> Vec<f64> {
        if self.is_count() {
            return self.counts.iter().map(|count| count.quantile(rng.random())).collect();
        }
        let (mut error, mut before) = (0.0, f64::INFINITY);
        let has_new_level = self.doubted().is_some() && rng.random_bool(NEW_LEVEL);
        let step = |(step, (value, &spread)): (usize, (&f64, &f64))| {
            let shift = self.new_level(step).filter(|_| has_new_level).unwrap_or(0.0);
            let fresh = spread.min(self.spreads[0]);
            let kept = ((spread - fresh) / before * ((spread + fresh) / before)).sqrt();
            let shock = fresh * libm::pow(hazard(rng.random()), self.tail);
            error = kept * error + if rng.random() { shock } else { -shock };
            before = spread.max(f64::MIN_POSITIVE);
            (value + shift + self.skewed(error)).max(self.floor)
        };
        self.values.iter().zip(&self.spreads).enumerate().map(step).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bands::{Calibration, Miss, Setting};

    /// Calibrated on the exact quantiles of a Laplace distribution of mean size 2.
    fn laplace() -> Forecast {
        let miss = |at: u32, side: f64| Miss {
            step: 1,
            error: side * hazard(f64::from(at) / 10_000.0),
            setting: Setting::default(),
        };
        let misses = (0..10_000).flat_map(|at| [miss(at, -2.0), miss(at, 2.0)]);
        let calibration = Calibration::new(&Vec::from_iter(misses), 1, 100, 1);
        let spreads = (0..4).map(|step| calibration.spread(&[1.0], step)).collect();
        let values = vec![10.0; 4];
        Forecast {
            start: 0,
            screening: Screening::default(),
            values,
            last: 8.0,
            stickiness: 0.0,
            spreads,
            tail: calibration.tail,
            skew: calibration.skew,
            counts: Vec::new(),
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
    fn a_doubted_last_value_widens_the_band_on_its_own_side() {
        let mut forecast = Forecast { start: 1, ..laplace() };
        forecast.screening.outliers.push(Outlier { at: 0, value: 100.0, expected: 10.0 });
        // The top 2.5% are the top tenth of the quarter that lies about 100: 100 + 2 ln 5.
        let [low, high] = forecast.band(0, 0.95);
        assert!(low == laplace().band(0, 0.95)[0] && (high - 103.22).abs() < 0.03, "{high}");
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
