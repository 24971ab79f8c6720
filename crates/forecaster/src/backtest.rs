//! Forecasts of points that the parts had not seen.

use std::ops::Range;

use classical::Method;
use control::Monitor;

use crate::bands::{self, Miss, Setting};
use crate::component::{Cursor, Ensemble};
use crate::counts::{self, Outcome};
use crate::error_scale::ErrorScale;
use crate::history::History;
use crate::parts::{DIRECT, Parts, SLOTS};
use crate::weights::{self, Case, Weights};

/// The most steps ahead that are tested.
pub(crate) const MAX_STEPS: usize = 400;
/// The fewest values that anything is fitted to.
const MIN_FIT: usize = 6;
/// About the most forecasts of more than one step in a fold.
const MAX_CASES: usize = 2000;

/// About how many coefficients a blend estimates, each of which adds to its error on few values.
const COEFFICIENTS: f64 = 9.0;

/// The parts as fitted to the start of a series, tested on the stretch that follows.
#[derive(Debug, Clone)]
pub(crate) struct Fold {
    pub(crate) present: [bool; SLOTS],
    pub(crate) cases: Vec<Case>,
    /// How many values the parts were fitted to.
    pub(crate) fitted: usize,
}

/// The stretches to test on, in order. The last is the one that shared machines must not see.
pub(crate) fn stretches(points: usize, horizon: usize, thorough: bool) -> Vec<Range<usize>> {
    let last = (points * 3 / 4).min(points.saturating_sub(horizon)).max(points / 2);
    let earlier = if thorough { &[30, 45, 60][..] } else { &[40] };
    let mut cuts: Vec<_> =
        earlier.iter().map(|percent| points * percent / 100).filter(|&cut| cut < last).collect();
    cuts.push(last);
    cuts.retain(|&cut| cut >= MIN_FIT);
    cuts.push(points);
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

impl Fold {
    /// Forecasts up to `steps` ahead from each origin, for the points within `stretch`.
    pub(crate) fn new(
        history: &History,
        parts: &Parts,
        shared: &Ensemble,
        stretch: Range<usize>,
        steps: usize,
        monitor: &Monitor,
    ) -> Self {
        let scale_model = parts.scale_model();
        let stand_in = scale_model.map_or(Method::LastValue as usize, |(slot, _)| *slot);
        let mut scale =
            ErrorScale::new(history, scale_model.map(|own| &own.1), stretch.start, steps);
        let stride = history.stride((stretch.len() * steps).div_ceil(MAX_CASES.max(12 * steps)));
        let components = parts.components.iter().map(|(_, component)| component);
        let mut cursor = Cursor::new(history, components, parts.seasonal.as_ref(), shared);
        history.values[..stretch.start].iter().for_each(|&value| cursor.observe(value));
        let (mut present, mut cases) = ([false; SLOTS], Vec::new());
        let mut forecasts = vec![vec![0.0; steps]; SLOTS];
        for known in stretch.clone() {
            if known > stretch.start {
                cursor.observe(history.values[known - 1]);
                scale.advance();
            }
            if cases.len() > MAX_CASES && monitor.is_overdue() {
                break;
            } else if !history.observed[known - 1] {
                continue;
            }
            let ahead =
                if known.is_multiple_of(stride) { steps.min(stretch.end - known) } else { 1 };
            for (place, &(slot, _)) in parts.components.iter().enumerate() {
                cursor.forecast(place, &mut forecasts[slot][..ahead]);
                present[slot] = true;
            }
            let level = bands::level(&history.values[..known], history.season) as f32;
            let units = scale.sizes().take(ahead).enumerate();
            for (step, unit) in
                units.filter(|&(at, unit)| history.observed[known + at] && unit > 0.0)
            {
                let error = |slot: usize| {
                    let forecast = forecasts[if present[slot] { slot } else { stand_in }][step];
                    ((forecast - history.values[known + step]) / unit).clamp(-1e6, 1e6) as f32
                };
                cases.push(Case {
                    known: known as u32,
                    step: step as u32 + 1,
                    stands_for: if step == 0 { 1 } else { stride as u32 },
                    unit,
                    level,
                    errors: std::array::from_fn(error),
                });
            }
        }
        Self { present, cases, fitted: stretch.start }
    }

    /// Whether its parts had the two cycles that it takes to fit a season.
    pub(crate) fn can_judge(&self, season: usize) -> bool {
        self.fitted >= 2 * season
    }

    /// A blend's error on each case, as it would be after a fit to all of `history`
    /// but without its seasonal [`optimism`].
    pub(crate) fn misses<'a>(
        &'a self,
        weights: &'a Weights,
        history: &'a History,
    ) -> impl Iterator<Item = Miss> + use<'a> {
        let inflation = |fitted: usize| 1.0 + COEFFICIENTS / fitted as f64;
        let ratio = inflation(history.len())
            / inflation(self.fitted)
            / optimism(self.fitted, history.season);
        // A fold that could not fit the season says nothing about a blend that can.
        let is_alike = self.can_judge(history.season) || history.len() < 2 * history.season;
        self.cases.iter().filter(move |_| is_alike).map(move |case| {
            let (known, step, error) =
                (case.known as usize, case.step as usize, weights::error(weights, case));
            let forecast = history.values[known + step - 1] + case.unit * error;
            let setting = Setting::new(history, known, step, forecast, case.level.into());
            Miss { step: case.step, error: -ratio * error, setting }
        })
    }

    /// How each forecast of a count in `history` turned out.
    pub(crate) fn outcomes<'a>(&'a self, history: &'a History) -> impl Iterator<Item = Outcome> {
        let dispersion = counts::dispersion(&history.values[..self.fitted], history.season);
        self.cases.iter().map(move |case| {
            let count = history.values[(case.known + case.step - 1) as usize];
            let rate = count + case.unit * f64::from(case.errors[DIRECT]);
            Outcome { step: case.step, rate, count, dispersion }
        })
    }
}

/// How much seasonal indices flatter errors on the values that they were `fitted` to. Indices from two
/// cycles fit half of the values exactly.
pub(crate) fn optimism(fitted: usize, season: usize) -> f64 {
    prediction_error(fitted, if fitted >= 2 * season { season - 1 } else { 0 })
}

/// The error on new values over that on the `fitted` ones, by Akaike's final prediction error.
pub(crate) fn prediction_error(fitted: usize, coefficients: usize) -> f64 {
    ((fitted + coefficients) as f64 / (fitted - coefficients) as f64).sqrt()
}
