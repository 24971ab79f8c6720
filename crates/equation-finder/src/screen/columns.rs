//! Arithmetic on a few short columns.

use formula::normal::{Base, Number, Sum, Term};
use formula::{Data, Patience};

/// Two columns multiplied row by row.
pub(crate) fn times(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// The weighted least-squares coefficients of `columns`.
pub(crate) fn regress(columns: &[Vec<f64>], target: &[f64], weights: &[f64]) -> Option<Vec<f64>> {
    let term = |column| Term::new(Number::free(1.0), [Base::Variable(column).to(1.0)]);
    let line = Sum((0..columns.len()).map(term).collect()).formula();
    let fit = line.fit(Data { columns, target, weights }, Patience { trials: 0, tolerance: 1.0 });
    Some(fit.ok()?.formula.constants())
}
