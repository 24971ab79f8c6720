//! Rows that follow one another. Any two series that wander resemble each other, so an equation
//! must explain more than the target's own earlier rows do.

use metrics::Sample;
use numerics::Span;

use super::{Fitted, likelihood};

/// The most earlier rows that are regressed on, and the rows that it takes to afford each.
const MAX_LAGS: usize = 4;
const ROWS_PER_LAG: usize = 30;
/// The nats by which independent rows are likelier beforehand, if they are sorted by an input that
/// is no clock, or if the residuals show no order.
const MERELY_SORTED: f64 = 5.0;
/// Steps are regular if most of them grow by the usual factor, to within this share.
const REGULAR: f64 = 0.15;

/// What the order of some rows seems to be.
enum Order {
    /// It tells nothing about the target, or they are sorted by that.
    Immaterial,
    /// They are sorted by an input, and are probably independent.
    Sorted,
    /// They are evenly spaced in an input, such as time.
    Clocked,
    /// They follow one another, and the inputs wander as the target does.
    Serial,
}

impl Fitted {
    /// The nats by which the equation beats the target's own past, if that tells anything.
    pub(super) fn gain_over_past(&self) -> Option<f64> {
        let lags = (self.target.len() / ROWS_PER_LAG).clamp(1, MAX_LAGS);
        // Rows in order of an input must trend if there is a law, so a trend cannot be put down to
        // their order.
        match self.order() {
            Order::Immaterial => None,
            Order::Sorted => Some(MERELY_SORTED + self.with_equation(1) - self.without_trend()),
            Order::Clocked => Some(self.with_equation(1) - self.without_trend()),
            Order::Serial => Some(self.with_equation(lags) - self.regressed(lags, &[])),
        }
    }

    fn order(&self) -> Order {
        let sorted_by: Vec<_> = self.inputs.iter().filter(|input| is_sorted(input)).collect();
        let turns = reversals(&self.target).len();
        // An irregular clock neither repeats nor starts afresh, as a setting does.
        let is_setting = |input: &&Vec<f64>| {
            !reversals(input).is_empty() || input.windows(2).any(|pair| pair[0] == pair[1])
        };
        if !is_serial(&self.target, 1.0) || sorted_by.is_empty() && turns == 0 {
            Order::Immaterial
        } else if !sorted_by.is_empty() && !is_serial(&self.residuals(), 1.645) {
            Order::Sorted
        } else if sorted_by.iter().any(|input| is_regular(input)) {
            Order::Clocked
        } else if sorted_by.iter().any(is_setting) && turns > self.target.len() / 10 {
            // Totals that only grow are sorted too, but then so is the target.
            Order::Sorted
        } else {
            Order::Serial
        }
    }

    /// The log-likelihood of the rows after the first `lags`, given the equation: alone, or beside
    /// its own earlier values and the target's.
    fn with_equation(&self, lags: usize) -> f64 {
        let rows = self.values.len();
        let values: Vec<_> = (0..=lags).map(|lag| &self.values[lags - lag..rows - lag]).collect();
        let alone =
            likelihood::weighted(&self.residuals()[lags..], &self.weights[lags..], self.least);
        alone.max(self.regressed(lags, &values) + self.price(1))
    }

    /// The same for a regression on the target's earlier values and on `others`, less its price.
    fn regressed(&self, lags: usize, others: &[&[f64]]) -> f64 {
        let rows = self.target.len();
        let earlier = (1..=lags).map(|lag| &self.target[lags - lag..rows - lag]);
        let columns = earlier.chain(others.iter().copied()).map(<[f64]>::to_vec);
        let span = Span::of([vec![1.0; rows - lags]].into_iter().chain(columns));
        likelihood::of(&span.reject(self.target[lags..].to_vec()), self.least)
            - self.price(lags + others.len())
    }

    /// The same for a target that is pulled to its mean, or wanders, but has no trend.
    fn without_trend(&self) -> f64 {
        let (mean, rows) = (metrics::mean(&self.target).unwrap_or(0.0), self.target.len());
        let kept = likelihood::correlation(&self.target[1..], &self.target[..rows - 1]);
        let surprises = self.target.windows(2).map(|pair| pair[1] - mean - kept * (pair[0] - mean));
        // Beside their mirror images, the surprises have no mean to be fitted.
        let mirrored: Vec<_> = surprises.flat_map(|surprise| [surprise, -surprise]).collect();
        likelihood::of(&mirrored, self.least) / 2.0 - self.price(1)
    }

    /// Schwarz's price for so many coefficients.
    fn price(&self, coefficients: usize) -> f64 {
        coefficients as f64 * libm::log(self.target.len() as f64) / 2.0
    }
}

/// Whether each value is like the one before, by so many standard errors.
fn is_serial(values: &[f64], errors: f64) -> bool {
    let ranks = likelihood::ranks(values);
    likelihood::correlation(&ranks[1..], &ranks[..ranks.len() - 1]) * (ranks.len() as f64).sqrt()
        > errors
}

/// The sizes of the steps that go against most of them.
fn reversals(values: &[f64]) -> Vec<f64> {
    let steps = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step != 0.0);
    let (rises, falls): (Vec<_>, Vec<_>) = steps.partition(|&step| step > 0.0);
    if rises.len() < falls.len() { rises } else { falls.into_iter().map(f64::abs).collect() }
}

/// Whether `values` are in order, as a whole or in groups that each start afresh.
fn is_sorted(values: &[f64]) -> bool {
    let (reversals, [low, high]) = (reversals(values), metrics::range(values.iter().copied()));
    reversals.len() <= values.len() / 5 && reversals.iter().all(|&size| size > (high - low) / 3.0)
}

/// Whether sorted values are evenly spaced, or evenly in logarithms.
fn is_regular(values: &[f64]) -> bool {
    let steps = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step != 0.0);
    let growth: Sample = steps.clone().zip(steps.skip(1)).map(|(step, next)| next / step).collect();
    let [low, high] = growth.central(0.5);
    low.zip(high).is_none_or(|(low, high)| high <= low * (1.0 + REGULAR))
}
