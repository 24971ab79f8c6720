//! How large errors have lately been, for each step ahead.
//!
//! Errors are counted in these units, so that calm and wild spells, near and far steps, and
//! different series can all be weighed and calibrated together.

use classical::{Filter, Method, Model};

use crate::history::History;

/// The method whose errors are measured. It is quick, and follows both trend and season.
pub(crate) const METHOD: Method = Method::DynamicTheta;
/// How much of its weight an error keeps with each newer one.
const MEMORY: f64 = 0.9;
/// The share of the size that comes from all errors alike, so that a calm spell is not overtrusted.
const LONG_RUN: f64 = 0.4;
/// The independent errors that a random walk's growth, the root of the steps, counts as.
const PRIOR: f64 = 2.0;
/// The least size as a share of the latest error. After a shock, nobody knows yet whether it will
/// last, so a 95% band of nearly three sizes should reach both where the series was and where it
/// is.
const SHOCK: f64 = 0.4;
/// The most origins before the first wanted that are measured.
const LEAD_IN: usize = 1000;

#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    latest: f64,
    recent: f64,
    recent_weight: f64,
    total: f64,
    count: f64,
}

impl Tally {
    fn add(&mut self, error: f64) {
        self.latest = error;
        (self.recent, self.recent_weight) =
            (MEMORY * self.recent + error, MEMORY * self.recent_weight + 1.0);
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
    filter: Option<Filter<'a>>,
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
        model: Option<&'a Model>,
        known: usize,
        steps: usize,
    ) -> Self {
        let mut scale = Self {
            history,
            filter: model.map(Model::filter),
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
        self.filter.iter_mut().for_each(|filter| filter.observe(value));
        if now < self.first {
            return;
        }
        for (ahead, tally) in self.tallies.iter_mut().enumerate().take(now) {
            let forecast = self.made[(now - 1 - ahead) % steps * steps + ahead];
            if self.history.observed[now] && !forecast.is_nan() {
                tally.add((value - forecast).abs());
            }
        }
        let forecasts = &mut self.made[now % steps * steps..][..steps];
        match &self.filter {
            Some(filter) => filter.forecast(forecasts),
            None => forecasts.fill(value),
        }
    }

    /// The size at each step, from 1.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = f64> {
        (1..).zip(&self.tallies).map(|(step, tally)| {
            let (next, step) = (&self.tallies[0], f64::from(step));
            let (independent, walk) = (tally.count / step, next.size() * step.sqrt());
            ((independent * tally.size() + PRIOR * walk) / (independent + PRIOR))
                .max(SHOCK * next.latest)
        })
    }
}
