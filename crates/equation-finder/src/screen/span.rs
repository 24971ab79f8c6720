//! Linear algebra on a few short columns.

use formula::normal::{Base, Number, Sum, Term};
use formula::{Data, Patience};

/// A column adds nothing when less than this share of its square lies outside a span.
const NOTHING_NEW: f64 = 1e-12;

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    metrics::sum_pairs(a, b, |a, b| a * b)
}

/// Two columns multiplied row by row.
pub(crate) fn times(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// An orthonormal basis.
#[derive(Debug, Clone, Default)]
pub(crate) struct Span(pub(super) Vec<Vec<f64>>);

impl Span {
    pub(crate) fn of(columns: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let mut span = Self::default();
        for column in columns {
            span.0.extend(span.direction(column));
        }
        span
    }

    /// The share of a row's own value in what a fit within the span gives it.
    pub(crate) fn leverage(&self, row: usize) -> f64 {
        self.0.iter().map(|unit| unit[row] * unit[row]).sum()
    }

    /// The part of `column` outside the span.
    #[inline(always)]
    pub(crate) fn reject(&self, mut column: Vec<f64>) -> Vec<f64> {
        for unit in &self.0 {
            let along = dot(unit, &column);
            column.iter_mut().zip(unit).for_each(|(x, unit)| *x -= along * unit);
        }
        column
    }

    /// That part with length 1, unless there is none or it is not finite.
    pub(crate) fn direction(&self, mut column: Vec<f64>) -> Option<Vec<f64>> {
        let shrink = metrics::sum_pairs(&column, &column, |x, _| x.abs()).recip();
        column.iter_mut().for_each(|x| *x *= shrink);
        let whole = dot(&column, &column);
        let mut column = self.reject(column);
        let square = dot(&column, &column);
        let shrink = square.sqrt().recip();
        column.iter_mut().for_each(|x| *x *= shrink);
        (square > NOTHING_NEW * whole).then_some(column)
    }
}

/// The weighted least-squares coefficients of `columns`.
pub(crate) fn regress(columns: &[Vec<f64>], target: &[f64], weights: &[f64]) -> Option<Vec<f64>> {
    let term = |column| Term::new(Number::free(1.0), [Base::Variable(column).to(1.0)]);
    let line = Sum((0..columns.len()).map(term).collect()).formula();
    let fit = line.fit(Data { columns, target, weights }, Patience { trials: 0, tolerance: 1.0 });
    Some(fit.ok()?.formula.constants())
}
