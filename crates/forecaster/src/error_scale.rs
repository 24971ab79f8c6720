//! How large errors have lately been, for each step ahead.
//!
//! Errors are counted in these units, so that calm and wild spells, near and far steps, and
//! different series can all be weighed and calibrated together.

use std::sync::LazyLock;

use classical::Method;

use crate::component::{Component, Cursor, Ensemble};
use crate::history::History;

/// The method whose errors are measured, where there is no direct regression. It is quick, and follows
/// both trend and season.
pub(crate) const METHOD: Method = Method::DynamicTheta;
/// The latest errors that count as recent, or the days if there are more steps in those. Fewer would
/// be those of one time of day.
const RECENT: (usize, usize) = (10, 3);
/// The share of the size that comes from all errors alike, so that a calm spell is not overtrusted.
const LONG_RUN: f64 = 0.4;
/// The independent errors that a random walk's growth, the root of the steps, counts as.
const PRIOR: f64 = 2.0;
/// The least size as a share of the latest error. After a shock, nobody knows yet whether it will
/// last, so a 95% band of nearly three sizes should reach both where the series was and where it
/// is.
const SHOCK: f64 = 0.4;
/// An error counts for at most this many sizes, once there have been so many. Otherwise one spike in
/// a price would widen the bands for days.
const SPIKE: (f64, f64) = (3.0, 100.0);
/// The most origins before the first wanted that are measured.
const LEAD_IN: usize = 1000;
/// About the most steps for each origin that a direct regression is asked for, since each costs more.
const DIRECT_STEPS: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    latest: f64,
    recent: f64,
    recent_weight: f64,
    total: f64,
    count: f64,
}

impl Tally {
    fn add(&mut self, error: f64, memory: f64) {
        self.latest = error;
        let is_settled = self.count >= SPIKE.1 && self.total > 0.0;
        let error = if is_settled { error.min(SPIKE.0 * self.size()) } else { error };
        (self.recent, self.recent_weight) =
            (memory * self.recent + error, memory * self.recent_weight + 1.0);
        (self.total, self.count) = (self.total + error, self.count + 1.0);
    }

    fn size(&self) -> f64 {
        match self.count {
            0.0 => 0.0,
            _ => {
                LONG_RUN * self.total / self.count
                    + (1.0 - LONG_RUN) * self.recent / self.recent_weight
            }
        }
    }
}

/// The usual size of an error at each step ahead, from the values so far alone.
pub(crate) struct ErrorScale<'a> {
    history: &'a History,
    cursor: Option<Cursor<'a>>,
    /// Far steps are forecast from one origin in this many.
    stride: usize,
    /// How many values it has seen.
    known: usize,
    /// The first origin that is measured.
    first: usize,
    tallies: Vec<Tally>,
    /// The forecasts from each of the latest origins, by the origin's remainder.
    made: Vec<f64>,
}

impl<'a> ErrorScale<'a> {
    /// The scale for up to `steps` ahead, once `known` values are. The errors are `model`'s, or
    /// else the last value's.
    pub(crate) fn new(
        history: &'a History,
        model: Option<&'a Component>,
        known: usize,
        steps: usize,
    ) -> Self {
        static NONE: LazyLock<Ensemble> = LazyLock::new(Ensemble::default);
        let is_direct = matches!(model, Some(Component::Direct(_)));
        let mut scale = Self {
            history,
            cursor: model.map(|own| Cursor::new(history, [own].into_iter(), None, &NONE)),
            stride: if is_direct { history.stride(steps.div_ceil(DIRECT_STEPS)) } else { 1 },
            known: 0,
            first: known.saturating_sub(LEAD_IN),
            tallies: vec![Tally::default(); steps],
            made: vec![f64::NAN; steps * steps],
        };
        (0..known).for_each(|_| scale.advance());
        scale
    }

    /// Takes in the next value.
    pub(crate) fn advance(&mut self) {
        let (now, steps, value) = (self.known, self.tallies.len(), self.history.values[self.known]);
        self.known += 1;
        self.cursor.iter_mut().for_each(|cursor| cursor.observe(value));
        if now < self.first {
            return;
        }
        let day = self.history.week.map_or(1, |week| week.steps_a_day);
        let memory = 1.0 - 1.0 / RECENT.0.max(RECENT.1 * day).min(LEAD_IN / 4) as f64;
        let far_memory = (1..self.stride).fold(memory, |kept, _| kept * memory);
        for (ahead, tally) in self.tallies.iter_mut().enumerate().take(now) {
            let forecast = self.made[(now - 1 - ahead) % steps * steps + ahead];
            if self.history.observed[now] && !forecast.is_nan() {
                tally.add((value - forecast).abs(), if ahead == 0 { memory } else { far_memory });
            }
        }
        let forecasts = &mut self.made[now % steps * steps..][..steps];
        let (forecasts, skipped) =
            forecasts.split_at_mut(if now.is_multiple_of(self.stride) { steps } else { 1 });
        skipped.fill(f64::NAN);
        match &mut self.cursor {
            Some(cursor) => cursor.forecast(0, forecasts),
            None => forecasts.fill(value),
        }
    }

    /// The size at each step, from 1.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = f64> {
        (1..).zip(&self.tallies).map(|(step, tally)| {
            let (next, step) = (&self.tallies[0], f64::from(step));
            let (independent, walk) =
                (tally.count * (self.stride as f64).min(step) / step, next.size() * step.sqrt());
            ((independent * tally.size() + PRIOR * walk) / (independent + PRIOR))
                .max(SHOCK * next.latest)
        })
    }
}
