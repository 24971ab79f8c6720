//! Single rows that no simple law explains, such as a slipped decimal point.
//!
//! Left in, such a row buys a term with a pole beside it, which fits and predicts nonsense.

use std::collections::BTreeSet;

use control::Monitor;
use formula::normal::Sum;
use numerics::Span;

use crate::judge::{Candidate, RANKING_FIT, Sample, loosen};
use crate::rewrite::prunings;
use crate::screen::times;
use crate::search::rough_weights;
use crate::{Observations, Sigma};

/// With fewer rows, a lone one may be the only witness of a real effect.
const MIN_ROWS: usize = 12;
/// The most rows that are set aside.
pub(crate) const MAX_OUTLIERS: usize = 3;
/// The nats that it costs to call some row an outlier, beside saying which and by how much.
const PRICE: f64 = 5.0;

/// A row is looked into if its deleted residual is this many times the largest that chance
/// usually gives, or if its leverage is this high.
const DISCORDANT: f64 = 1.2;
const PIVOTAL: f64 = 0.8;

/// The row without which the leader, a part of it, or one of the `simpler` forms would rank better
/// than any of them does with it. A leader that is bent around a row may hide the plain law, so
/// `search_without` that row gives one more form.
pub(crate) fn suspect(
    rows: &Observations,
    sigma: &Sigma,
    leader: &Candidate,
    simpler: &[Candidate],
    search_without: impl Fn(usize) -> Sum,
    monitor: &Monitor,
) -> Option<usize> {
    if rows.rows() < MIN_ROWS || monitor.is_halted() {
        return None;
    }
    let sample = &Sample::new(
        rows,
        rough_weights(&rows.noise.sigma_like(sigma, &rows.target), &rows.target),
        monitor,
    );
    let forms = [leader].into_iter().chain(simpler).map(|form| form.sum.clone());
    let fitted: Vec<_> = forms
        .take_while(|_| !monitor.is_halted())
        .filter_map(|sum| sample.judge(sum, RANKING_FIT))
        .collect();
    let best = fitted.iter().map(Candidate::rank).fold(f64::MAX, f64::min);
    let leaders_own =
        BTreeSet::from_iter(fitted.iter().take(1).flat_map(|fit| notable_rows(sample, fit)));
    let rows = BTreeSet::from_iter(fitted.iter().flat_map(|fit| notable_rows(sample, fit)));
    let forms =
        fitted.into_iter().map(|fit| fit.sum).chain(prunings(&leader.sum).into_iter().map(loosen));
    let forms: Vec<_> = forms.chain(leaders_own.into_iter().map(search_without)).collect();
    let ranked = rows.into_iter().map(|row| (rank_without(sample, row, &forms), row));
    ranked.filter(|&(rank, _)| rank < best).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
}

/// The row that a form misses by most, and the one on which it leans most, if either stands out.
fn notable_rows(sample: &Sample, candidate: &Candidate) -> impl Iterator<Item = usize> + use<> {
    let span = Span::of(candidate.fit.formula.differentiate(sample.columns(), &sample.weights));
    let residuals = times(&sample.misses(&candidate.sum), &sample.weights);
    let scale = sample.scale(&candidate.fit);
    let deleted = |row: usize| residuals[row].abs() / (1.0 - span.leverage(row)).max(1e-3).sqrt();
    let greatest = |size: &dyn Fn(usize) -> f64, least: f64| {
        (0..sample.rows())
            .max_by(|&a, &b| size(a).total_cmp(&size(b)))
            .filter(|&row| size(row) > least)
    };
    let bound = (2.0 * libm::log(sample.rows() as f64)).sqrt() * DISCORDANT;
    [greatest(&deleted, bound * scale), greatest(&|row| span.leverage(row), PIVOTAL)]
        .into_iter()
        .flatten()
}

/// The best rank of `forms` if `row` is an outlier, with the price of saying so.
fn rank_without(sample: &Sample, row: usize, forms: &[Sum]) -> f64 {
    let mut others = sample.clone();
    let weight = std::mem::take(&mut others.weights[row]);
    let rank = |candidate: Candidate| {
        let size = sample.misses(&candidate.sum)[row].abs() * weight / others.scale(&candidate.fit);
        candidate.rank() + PRICE + libm::log(sample.rows() as f64) + libm::log1p(size)
    };
    forms
        .iter()
        .take_while(|_| !sample.monitor.is_halted())
        .filter_map(|sum| others.judge(sum.clone(), RANKING_FIT))
        .map(rank)
        .fold(f64::MAX, f64::min)
}
