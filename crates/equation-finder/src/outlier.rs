//! Single rows that no simple law explains, such as a slipped decimal point.
//!
//! Left in, such a row buys a term with a pole beside it, which fits and predicts nonsense.

use crate::judge::{Candidate, SEARCH, Sample};
use crate::screen::{Span, times};

/// With fewer rows, a lone one may be the only witness of a real effect.
pub(crate) const MIN_ROWS: usize = 12;
/// The most rows that are set aside.
pub(crate) const MAX_OUTLIERS: usize = 3;
/// The nats that it costs to call some row an outlier, beside saying which and by how much.
const PRICE: f64 = 7.0;

/// The row without which one of `forms` would rank better than any of them does with it.
pub(crate) fn suspect<'a>(
    sample: &Sample,
    forms: impl Iterator<Item = &'a Candidate>,
) -> Option<usize> {
    let fitted: Vec<_> = forms.filter_map(|form| sample.judge(form.sum.clone(), SEARCH)).collect();
    let best = fitted.iter().map(Candidate::rank).fold(f64::MAX, f64::min);
    let without = fitted.iter().filter_map(|candidate| {
        let (row, gain) = most_discordant(sample, candidate)?;
        let mut fit = candidate.fit.clone();
        fit.chi_square = (fit.chi_square - gain).max(0.0);
        let size = libm::log1p(gain.sqrt() / sample.scale(&fit));
        let price = PRICE + libm::log(sample.rows() as f64) + size;
        Some((sample.misfit(&fit) + candidate.length + price, row))
    });
    without.filter(|&(rank, _)| rank < best).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
}

/// The row whose removal would lower chi-square most, and by how much: its residual squared, over
/// one less its leverage.
fn most_discordant(sample: &Sample, candidate: &Candidate) -> Option<(usize, f64)> {
    let span = Span::of(candidate.fit.formula.differentiate(sample.columns(), &sample.weights));
    let residuals = times(&sample.misses(&candidate.sum), &sample.weights);
    let gain = |(row, residual): (usize, f64)| {
        (row, residual * residual / (1.0 - span.leverage(row)).max(1e-3))
    };
    residuals.into_iter().enumerate().map(gain).max_by(|a, b| a.1.total_cmp(&b.1))
}
