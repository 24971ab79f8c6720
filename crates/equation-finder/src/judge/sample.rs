//! Rows with fixed weights, on which forms can be compared.

use control::Monitor;
use formula::normal::Sum;
use formula::{Data, Fit};

use crate::Observations;
use crate::deviation::dependences;
use crate::noise::{Noise, ROUNDING, last_digit, settings_of};

/// More settings than any form has constants.
const PLENTY: usize = 128;
/// The nats that it costs to say that a stated error is too small.
const DISTRUST: f64 = 14.0;
/// The most variables that are searched at once.
const MAX_ACTIVE: usize = 14;

/// The variables that vary. Of many, those on which the target's rank depends most.
fn active(rows: &Observations) -> Vec<usize> {
    let varies =
        |&column: &usize| rows.columns[column].iter().any(|&x| x != rows.columns[column][0]);
    let mut active: Vec<_> = (0..rows.columns.len()).filter(varies).collect();
    if active.len() > MAX_ACTIVE {
        let ranks = settings_of(&[&rows.target], rows.rows()).into_iter().map(|rank| rank as f64);
        let strongest = dependences(&rows.columns, &Vec::from_iter(ranks), false, 0.0);
        active = strongest.iter().map(|found| found.column).take(MAX_ACTIVE).collect();
        active.sort_unstable();
    }
    active
}

#[derive(Debug, Clone)]
pub(crate) struct Sample {
    /// The variables, then each again in units of its typical size.
    columns: Vec<Vec<f64>>,
    pub(crate) target: Vec<f64>,
    pub(crate) weights: Vec<f64>,
    /// Each variable's typical size.
    pub(crate) units: Vec<f64>,
    /// The least and the greatest value of each.
    pub(crate) ranges: Vec<[f64; 2]>,
    /// The variables that forms may use.
    pub(crate) active: Vec<usize>,
    /// The number of distinct settings, up to a number that is plenty.
    pub(crate) settings: usize,
    /// Whether the weights give the error's size as well as its shape.
    is_stated: bool,
    /// The least error that the residuals may suggest, in the weights' unit.
    pub(crate) least_scale: f64,
    /// The error of the arithmetic itself, in the same unit.
    pub(crate) rounding: f64,
    /// Once it is overdue, fits take no more steps.
    pub(crate) monitor: Monitor,
}

impl Sample {
    pub(crate) fn new(rows: &Observations, weights: Vec<f64>, monitor: &Monitor) -> Self {
        let units: Vec<_> =
            rows.columns.iter().map(|column| metrics::typical_size(column)).collect();
        let scaled =
            rows.columns.iter().zip(&units).map(|(xs, unit)| xs.iter().map(|x| x / unit).collect());
        let is_stated = matches!(rows.noise, Noise::Stated(_));
        let squares = numerics::sum_pairs(&rows.target, &weights, |y, w| (y * w) * (y * w));
        let rounding = (ROUNDING * (squares / weights.len() as f64).sqrt()).max(1e-100);
        // A form cannot be told to fit better than the target is written down.
        let written = last_digit(&rows.target) / 8.0 * metrics::typical_size(&weights);
        Self {
            columns: rows.columns.iter().cloned().chain(scaled).collect(),
            target: rows.target.clone(),
            ranges: rows.columns.iter().map(|xs| metrics::range(xs.iter().copied())).collect(),
            settings: rows.settings(PLENTY),
            active: active(rows),
            least_scale: rounding.max(if is_stated { 1.0 } else { written }),
            rounding,
            weights,
            units,
            is_stated,
            monitor: monitor.muted(),
        }
    }

    /// The first `rows` rows.
    pub(crate) fn head(&self, rows: usize) -> Self {
        let head = |values: &Vec<f64>| values[..rows.min(values.len())].to_vec();
        Self {
            columns: self.columns.iter().map(head).collect(),
            target: head(&self.target),
            weights: head(&self.weights),
            units: self.units.clone(),
            active: self.active.clone(),
            ranges: self.ranges.clone(),
            settings: self.settings.min(rows),
            monitor: self.monitor.clone(),
            ..*self
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.target.len()
    }

    /// Whether a variable is never negative, so that it can take any power.
    pub(crate) fn is_positive(&self, variable: usize) -> bool {
        self.ranges[variable][0] >= 0.0
    }

    pub(crate) fn variables(&self) -> usize {
        self.units.len()
    }

    pub(crate) fn columns(&self) -> &[Vec<f64>] {
        &self.columns[..self.variables()]
    }

    pub(crate) fn data(&self) -> Data<'_> {
        Data { columns: &self.columns, target: &self.target, weights: &self.weights }
    }

    pub(crate) fn evaluate(&self, sum: &Sum) -> Vec<f64> {
        sum.formula().evaluate(&self.columns, self.rows())
    }

    /// What is left of the target.
    pub(crate) fn misses(&self, sum: &Sum) -> Vec<f64> {
        self.target.iter().zip(self.evaluate(sum)).map(|(y, fitted)| y - fitted).collect()
    }

    /// The error that a fit's residuals suggest, in the weights' unit.
    ///
    /// It may exceed a stated error. Otherwise too small a stated error would buy needless terms.
    pub(crate) fn scale(&self, fit: &Fit) -> f64 {
        let spent = if self.is_stated { 0 } else { fit.precisions().count() };
        (fit.chi_square / (self.rows() - spent) as f64).sqrt().max(self.least_scale)
    }

    /// Minus the log-likelihood at that error, but for a constant.
    pub(crate) fn misfit(&self, fit: &Fit) -> f64 {
        let scale = self.scale(fit);
        let at = |scale: f64| {
            self.rows() as f64 * libm::log(scale) + fit.chi_square / (2.0 * scale * scale)
        };
        if self.is_stated { at(self.least_scale).min(at(scale) + DISTRUST) } else { at(scale) }
    }
}
