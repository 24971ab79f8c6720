//! Searching afresh for one part of a form, while the rest stays.
//!
//! The residuals, carried back to the part, say what its values should have been and how much each
//! row cares. That is a smaller problem of the same kind, often in fewer variables.

use formula::normal::{Base, Number, Sum, Term};
use rayon::prelude::*;

use super::{Context, products, sums};
use crate::judge::Sample;
use crate::rewrite::{at_each_sum, fill, hole};

/// The most parts of a form that are reworked.
const PARTS: usize = 8;
/// The most, as a logarithm, by which a row may ask the part to change. Beyond it the linear model
/// says little.
const REACH: f64 = 0.5;

/// Forms that differ from the leader in one bracket, argument or term.
pub(super) fn propose(context: Context) -> Vec<Sum> {
    let leader = &context.archive.leader().sum;
    let rework = |(site, part): (Sum, Sum)| {
        let sample = &wanted(context.sample, &site, &part);
        let context = Context { sample, motifs: &[], ..context };
        let parts = [products::propose(context), sums::beside(context, &[], &sample.active)];
        let whole = move |part: Sum| fill(&site, &bracket(Number::ONE, part)).simplified();
        parts.into_iter().flatten().map(whole)
    };
    parts(leader).into_par_iter().take(PARTS).flat_map_iter(rework).collect()
}

fn bracket(coefficient: Number, sum: Sum) -> Term {
    Term::new(coefficient, [Base::Group(sum).to(1.0)])
}

/// Copies of `whole` with a hole, each with the part that was there. The largest parts come first,
/// and monomials are left out, since relaxing moves those.
fn parts(whole: &Sum) -> Vec<(Sum, Sum)> {
    let splits = |sum: &Sum| {
        let without = |at: usize| Sum([&sum.0[..at], &sum.0[at + 1..], &[hole()]].concat());
        let terms = (0..sum.0.len()).map(|at| (without(at), Sum::from(sum.0[at].clone())));
        let all = (sum != whole).then(|| (hole().into(), sum.clone()));
        let mut splits = Vec::from_iter(terms.filter(|_| sum.0.len() > 1).chain(all));
        splits.retain(|(_, part)| !part.is_monomial());
        splits
    };
    let sites = at_each_sum(whole, |sum| splits(sum).into_iter().map(|split| split.0).collect());
    let mut parts = Vec::new();
    whole
        .clone()
        .for_each_sum(&mut |sum| parts.extend(splits(sum).into_iter().map(|split| split.1)));
    let mut all: Vec<_> = sites.into_iter().zip(parts).collect();
    all.sort_by_cached_key(|(_, part)| std::cmp::Reverse(part.formula().size()));
    all
}

/// The values that the rows want of `part`, over the variables that it uses.
fn wanted(sample: &Sample, site: &Sum, part: &Sum) -> Sample {
    let whole = fill(&site.frozen(), &bracket(Number::free(1.0), part.frozen()));
    let log_slopes = whole.formula().differentiate(sample.columns(), &sample.weights).remove(0);
    let (misses, values) = (sample.misses(&whole), sample.evaluate(part));
    let row = |row: usize| {
        let miss = misses[row] * sample.weights[row];
        let change = libm::exp((miss / log_slopes[row]).clamp(-REACH, REACH));
        let (value, weight) = (values[row] * change, (log_slopes[row] / values[row]).abs());
        if (value * weight).is_finite() { (value, weight) } else { (0.0, 0.0) }
    };
    let mut wanted = sample.clone();
    (wanted.target, wanted.weights) = (0..sample.rows()).map(row).unzip();
    let formula = part.formula();
    wanted.active.retain(|&variable| formula.uses(variable));
    wanted
}
