//! How far the truth may lie from a forecast.

use metrics::Sample;
use numerics::NormalEquations;
use serde::{Deserialize, Serialize};

use crate::history::History;

/// The two shares through whose quantiles the errors' distribution is drawn.
const ANCHORS: [f64; 2] = [0.8, 0.95];
/// Those quantiles over the mean size, before any evidence: between the normal's and Laplace's.
const PRIOR_SHAPE: [f64; 2] = [1.6, 2.75];
/// The independent errors that the prior shape counts as.
const SHAPE_PRIOR: f64 = 60.0;
/// The same for errors that are as large on either side.
const SKEW_PRIOR: f64 = 200.0;
/// An unseen point's mean error in error scales, before any evidence, and the errors that it counts
/// as.
const PRIOR_SIZE: (f64, f64) = (1.15, 10.0);
/// The errors that count for a phase of the season being no harder than another.
const PHASE_PRIOR: f64 = 40.0;
/// The most parts of a season that are told apart.
const MAX_PHASES: usize = 24;
/// The inverse of the prior variance of a sign's slope.
const SLOPE_PRIOR: f64 = 4.0;

/// About the Weibull scale of normal errors, in standard deviations.
pub(crate) const NORMAL_SCALE: f64 = 0.9;

/// Errors past this many error scales count no more. The first jump of a quiet series can be
/// millions.
const ERROR_CAP: f64 = 20.0;

/// A blend's error on an unseen point.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Miss {
    pub(crate) step: u32,
    /// The value less the forecast, in error scales.
    pub(crate) error: f64,
    pub(crate) setting: Setting,
}

/// What is known of a forecast that may make it harder than usual.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Setting {
    /// The point's phase of the season.
    pub(crate) phase: usize,
    /// The logarithm of the forecast's size over that of the latest values; and whether it is for
    /// another day than its origin, as prices and plans are set a day at a time.
    pub(crate) signs: [f64; 2],
}

impl Setting {
    /// That of a `forecast` so many `steps` past the first `known` values, which have this [`level`].
    pub(crate) fn new(
        history: &History,
        known: usize,
        steps: usize,
        forecast: f64,
        level: f64,
    ) -> Self {
        let height =
            if level > 0.0 { (0.05 + forecast.abs() / level).min(5.0) / 1.05 } else { 1.0 };
        let overnight = history.week.map_or(0.0, |week| week.overnight(known - 1, steps));
        Self { phase: (known + steps - 1) % history.season, signs: [libm::log(height), overnight] }
    }
}

/// The distribution of a blend's errors: a Weibull size in error scales, on either side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// The Weibull scale at each step ahead.
    pub(crate) scales: Vec<f64>,
    /// The inverse of the Weibull shape: about 0.7 for normal errors, 1 for Laplace's.
    pub(crate) tail: f64,
    /// The share by which errors above the forecast are larger than that, and those below smaller.
    pub(crate) skew: f64,
    /// How the logarithm of an error's size rises with each of the signs of a [`Setting`].
    pub(crate) slopes: [f64; 2],
    /// How hard each part of the season is. If empty, all are alike.
    pub(crate) phases: Vec<f64>,
}

/// The mean size of the latest cycle of `values`, or of the latest few.
pub(crate) fn level(values: &[f64], season: usize) -> f64 {
    let latest = &values[values.len().saturating_sub(season.clamp(8, 1500))..];
    numerics::sum_pairs(latest, latest, |value, _| value.abs()) / latest.len() as f64
}

impl Calibration {
    /// From the errors of unseen points, on a series of `points` values with this `season`.
    pub(crate) fn new(misses: &[Miss], steps: usize, points: usize, season: usize) -> Self {
        let mut misses = misses.to_vec();
        misses.iter_mut().for_each(|miss| miss.error = miss.error.clamp(-ERROR_CAP, ERROR_CAP));
        let relative = |misses: &[Miss]| {
            let sizes = sizes(misses, steps);
            Vec::from_iter(misses.iter().map(|miss| miss.error / sizes[miss.step as usize - 1]))
        };
        let errors = relative(&misses);
        let slopes = [0, 1].map(|sign| slope(&misses, &errors, sign));
        misses.iter_mut().for_each(|miss| miss.error /= of_signs(&slopes, miss.setting));
        let phases = phases(&misses, &relative(&misses), season);
        misses
            .iter_mut()
            .for_each(|miss| miss.error /= of_phase(&phases, miss.setting.phase, season));

        let (errors, count) =
            (relative(&misses), misses.iter().filter(|miss| miss.step == 1).count() as f64);
        let skew = skew(&errors) * count / (count + SKEW_PRIOR);
        let shapes = Sample::from_iter(
            errors.iter().map(|error| error.abs() / (1.0 + skew * error.signum())),
        );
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
        let scales = sizes(&misses, steps).iter().map(|size| size * scale).collect();
        Self { scales, tail, skew, slopes, phases }
    }

    pub(crate) fn times(mut self, factor: f64) -> Self {
        self.scales.iter_mut().for_each(|scale| *scale *= factor);
        self
    }

    pub(crate) fn is_valid(&self) -> bool {
        (1..=crate::backtest::MAX_STEPS).contains(&self.scales.len())
            && self.tail > 0.0
            && self.skew.abs() < 1.0
            && self.slopes.iter().all(|slope| (0.0..=1.0).contains(slope))
    }

    /// The Weibull scale of the error at `step`, from 0, given the error scales of the steps that
    /// were tested. Past those, errors are taken to grow as a random walk's do.
    pub(crate) fn spread(&self, error_scales: &[f64], step: usize) -> f64 {
        let tested = step.min(self.scales.len() - 1);
        self.scales[tested]
            * error_scales[tested]
            * ((step + 1) as f64 / (tested + 1) as f64).sqrt()
    }

    /// How much harder than usual a forecast is in this `setting`.
    pub(crate) fn difficulty(&self, setting: Setting, season: usize) -> f64 {
        of_signs(&self.slopes, setting) * of_phase(&self.phases, setting.phase, season)
    }
}

/// Errors of far steps overlap, and so are worth less.
fn worth(miss: &Miss) -> f64 {
    1.0 / f64::from(miss.step)
}

/// The mean size of an error at each step, drawn towards that of the step before.
fn sizes(misses: &[Miss], steps: usize) -> Vec<f64> {
    let mut tallies = vec![(0.0, 0.0); steps];
    for miss in misses {
        let tally = &mut tallies[miss.step as usize - 1];
        *tally = (tally.0 + worth(miss) * miss.error.abs(), tally.1 + worth(miss));
    }
    let shrunk = |size: &mut f64, (total, count): (f64, f64)| {
        *size = (total + PRIOR_SIZE.1 * *size) / (count + PRIOR_SIZE.1);
        Some(*size)
    };
    tallies.into_iter().scan(PRIOR_SIZE.0, shrunk).collect()
}

/// The slope of the `errors`' sizes on one of the signs.
fn slope(misses: &[Miss], errors: &[f64], sign: usize) -> f64 {
    let mut equations = NormalEquations::new(2);
    for (miss, error) in misses.iter().zip(errors) {
        let row = [1.0, miss.setting.signs[sign], error.abs().min(6.0) - 1.0];
        equations.add(&row.map(|cell| cell * worth(miss).sqrt()));
    }
    equations.solve_about(&[0.0; 2], SLOPE_PRIOR)[1].clamp(0.0, 1.0)
}

/// The mean size of the `errors` in each part of the season. In a long season, neighbours share.
fn phases(misses: &[Miss], errors: &[f64], season: usize) -> Vec<f64> {
    let count = if season > 1 { season.min(MAX_PHASES) } else { return Vec::new() };
    let mut tallies = vec![[0.0; 2]; count];
    let shares = if season > 12 { [0.25, 0.5, 0.25] } else { [0.0, 1.0, 0.0] };
    for (miss, error) in misses.iter().zip(errors) {
        let own = miss.setting.phase * count / season;
        for (share, at) in shares.into_iter().zip(own + count - 1..) {
            let [total, weight] = &mut tallies[at % count];
            // One phase's errors from one origin are a cycle apart, so they overlap less.
            let worth = share / (1.0 + f64::from(miss.step - 1) / 4.0);
            (*total, *weight) = (*total + worth * error.abs().min(6.0), *weight + worth);
        }
    }
    let [total, weight] = tallies.iter().fold([1e-9; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    let factor =
        |[own, count]: [f64; 2]| (own * weight / total + PHASE_PRIOR) / (count + PHASE_PRIOR);
    tallies.into_iter().map(factor).collect()
}

fn of_signs(slopes: &[f64; 2], Setting { signs, .. }: Setting) -> f64 {
    libm::exp(slopes[0] * signs[0] + slopes[1] * signs[1])
}

fn of_phase(phases: &[f64], phase: usize, season: usize) -> f64 {
    phases.get(phase * phases.len() / season).copied().unwrap_or(1.0)
}

/// How much further the `errors` reach above their median than below it. A bias that has been is no
/// reason to expect another, so it does not count.
fn skew(errors: &[f64]) -> f64 {
    let errors = Sample::from_iter(errors.iter().copied());
    let [low, middle, high] = [0.06, 0.5, 0.94].map(|share| errors.quantile(share).unwrap_or(0.0));
    ((high + low - 2.0 * middle) / (high - low).max(f64::MIN_POSITIVE)).clamp(-0.7, 0.7)
}

pub(crate) fn hazard(share: f64) -> f64 {
    -libm::log1p(-share)
}

#[test]
fn a_known_skew_power_and_hard_phase_are_recovered() {
    // Laplace's errors, half as large again above as in the mean and twice as large at one phase.
    let miss = |at: u32| {
        let side = if (at / 4).is_multiple_of(2) { 1.5 } else { -0.5 };
        let (size, height) =
            (hazard(f64::from(at * 7919 % 10_007) / 10_007.0), f64::from(at % 3) / 2.0 - 0.5);
        let error = side * size * libm::exp(0.5 * height) * if at % 4 == 1 { 2.0 } else { 1.0 };
        Miss { step: 1, error, setting: Setting { phase: at as usize % 4, signs: [height, 0.0] } }
    };
    let found = Calibration::new(&Vec::from_iter((0..40_000).map(miss)), 1, 40_000, 4);
    assert!((found.skew - 0.5).abs() < 0.03 && (found.slopes[0] - 0.5).abs() < 0.1, "{found:?}");
    assert!((found.phases[1] / found.phases[0] - 2.0).abs() < 0.2, "{found:?}");
}
