//! Running a model over a series.

use crate::model::Form;
use crate::naive::{self, Lags};
use crate::{Model, Seasonal, autoregression, smoothing, theta};

/// The logarithm of the most that growth may multiply the last value by, which is about 55.
const MAX_GROWTH: f64 = 4.0;

/// A model part of the way through a series. Neither observing nor forecasting allocates.
#[derive(Debug, Clone)]
pub struct Filter<'a> {
    adjustment: Option<&'a Seasonal>,
    state: State<'a>,
    seen: usize,
    /// The first and last values, seasonally adjusted.
    first: f64,
    last: f64,
    /// The last value as it was given.
    fallback: f64,
}

#[derive(Debug, Clone)]
enum State<'a> {
    LastValue,
    Drift,
    SeasonalNaive(Lags),
    Theta(theta::State),
    Smoothing(smoothing::State<'a>),
    Autoregression(autoregression::State<'a>),
    /// With the logarithm of the last positive value.
    Growth(smoothing::State<'a>, f64),
}

impl Model {
    /// A filter at the start of a series.
    pub fn filter(&self) -> Filter<'_> {
        Filter::new(self)
    }
}

impl<'a> Filter<'a> {
    fn new(model: &'a Model) -> Self {
        let state = match &model.form {
            Form::LastValue => State::LastValue,
            Form::Drift => State::Drift,
            Form::SeasonalNaive(season) => State::SeasonalNaive(Lags::new(*season)),
            Form::Theta(form) => State::Theta(theta::State::new(*form)),
            Form::Smoothing(form) => State::Smoothing(smoothing::State::new(form)),
            Form::Growth(form) => State::Growth(smoothing::State::new(form), 0.0),
            Form::Autoregression(form) => State::Autoregression(autoregression::State::new(form)),
        };
        let adjustment = model.adjustment.as_ref();
        Self { adjustment, state, seen: 0, first: 0.0, last: 0.0, fallback: 0.0 }
    }

    /// Takes the next value of the series.
    pub fn observe(&mut self, value: f64) {
        self.fallback = value;
        let value = self.adjustment.map_or(value, |seasonal| seasonal.remove(self.seen, value));
        if self.seen == 0 {
            (self.first, self.last) = (value, value);
        }
        match &mut self.state {
            State::LastValue | State::Drift => {}
            State::SeasonalNaive(cycle) => cycle.push(value),
            State::Theta(state) => state.observe(value - self.first),
            State::Smoothing(state) => state.observe(self.seen, value),
            State::Growth(state, last) => {
                *last = if value > 0.0 { libm::log(value) } else { *last };
                state.observe(self.seen, *last);
            }
            State::Autoregression(state) => state.observe(self.last, value),
        }
        self.last = value;
        self.seen += 1;
    }

    /// Fills `out` with the forecasts 1, 2, … steps past the values observed, of which there
    /// should be at least one. The last value replaces a forecast that overflows.
    pub fn forecast(&self, out: &mut [f64]) {
        match &self.state {
            State::LastValue => out.fill(self.last),
            State::Drift => naive::drift(self.first, self.last, self.seen, out),
            State::SeasonalNaive(cycle) => naive::repeat(cycle, self.seen, out),
            State::Theta(state) => state.forecast(self.first, out),
            State::Smoothing(state) => state.forecast(self.seen, out),
            State::Growth(state, last) => {
                state.forecast(self.seen, out);
                out.iter_mut().for_each(|log| *log = libm::exp(log.min(last + MAX_GROWTH)));
            }
            State::Autoregression(state) => state.forecast(self.last, out),
        }
        for (forecast, time) in out.iter_mut().zip(self.seen..) {
            let value = self.adjustment.map_or(*forecast, |season| season.restore(time, *forecast));
            *forecast = if value.is_finite() { value } else { self.fallback };
        }
    }
}
