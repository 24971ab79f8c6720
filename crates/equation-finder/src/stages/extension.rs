//! Extending a form by one term, anywhere within it.
//!
//! At each site, the derivative by the new term's coefficient is the form's sensitivity there times
//! the term. So one scan of a library scores every term at that site, without a fit (Rao's score
//! test).

use formula::Function;
use formula::normal::{Base, Factor, Number, Sum, Term};
use numerics::Span;
use rayon::prelude::*;

use super::Context;
use super::edits::edits;
use super::sums::Summands;
use crate::judge::{Candidate, Sample, loosen};
use crate::rewrite::{at_each_factor, at_each_sum, at_each_term, fill, hole};
use crate::screen::terms::Terms;
use crate::screen::{Library, Query, times};

/// The values that a library of extensions may hold.
const CELLS: usize = 1_200_000;
/// The most nodes in a form that is extended.
const MAX_SIZE: usize = 60;

/// The terms that a form may be extended by, with their values on a sample.
pub(crate) struct Extensions {
    terms: Terms,
}

/// The same, ready to be scanned.
pub(crate) struct Extender<'a> {
    summands: Summands<'a>,
    library: Library,
}

impl Extensions {
    pub(crate) fn new(context: Context) -> Self {
        let count = context.blocks(2400).min(CELLS / context.sample.rows()).max(40);
        Self { terms: context.terms(&context.sample.active, count, 20) }
    }

    pub(crate) fn extender(&self, rows: usize) -> Extender<'_> {
        let summands = Summands::new(&self.terms);
        let library =
            Library::new(summands.atoms(), rows, &Span::default(), |atom| summands.values(atom));
        Extender { summands, library }
    }
}

/// Copies of `sum`, each with a hole that changes nothing while it is zero.
fn sites(sum: &Sum) -> Vec<Sum> {
    let plus_hole = |sum: Sum| Sum([sum.0, vec![hole()]].concat());
    let added = at_each_sum(sum, |sum| vec![plus_hole(sum.clone())]);
    let multiplied = at_each_term(sum, |term| {
        let factor = Base::Group(plus_hole(Number::ONE.into())).to(1.0);
        vec![Term::new(term.coefficient, term.factors.iter().cloned().chain([factor]))]
    });
    let shifted = at_each_factor(sum, |Factor { base, power }| match base {
        Base::Group(_) => Vec::new(),
        _ => vec![Factor {
            base: Base::Group(plus_hole(base.clone().to(1.0).into())),
            power: *power,
        }],
    });
    [added, multiplied, shifted].concat()
}

impl Extender<'_> {
    /// The forms one edit away from `from`, and its most promising `count` extensions.
    pub(crate) fn neighbours(&self, sample: &Sample, from: &Candidate, count: usize) -> Vec<Sum> {
        let mut forms = edits(&from.sum);
        if from.fit.formula.size() <= MAX_SIZE {
            forms.extend(self.grafts(sample, from, count));
        }
        forms
    }

    fn grafts(&self, sample: &Sample, from: &Candidate, count: usize) -> Vec<Sum> {
        let slopes = |sum: &Sum| sum.formula().differentiate(sample.columns(), &sample.weights);
        let span = Span::of(slopes(&loosen(from.sum.clone())));
        let residual = span.reject(times(&sample.misses(&from.sum), &sample.weights));
        let query = |site: &Sum| {
            let sensitivity = slopes(&fill(site, &Term::new(Number::free(0.0), []))).remove(0);
            Query::new(&span, &residual, Some(&sensitivity))
        };
        let (queries, sites) =
            (Vec::from_par_iter(sites(&from.sum.frozen()).par_iter().map(query)), sites(&from.sum));
        let matches = self.library.scan(&queries, 3).into_iter().enumerate();
        let mut best: Vec<_> =
            matches.flat_map(|(site, all)| all.into_iter().map(move |m| (m, site))).collect();
        best.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let grafted = best
            .into_iter()
            .take(count)
            .map(|((_, atom), site)| fill(&sites[site], &self.summands.term(atom, 0.0)));
        // An offset is so cheap that it is tried at every site.
        let offset = sites.iter().map(|site| fill(site, &Term::new(Number::free(0.0), [])));
        grafted.flat_map(bent).chain(offset).collect()
    }
}

/// A form with a new factor 1 + u, and the same with 1/(1 + u) and exp(u), which begin alike.
fn bent(sum: Sum) -> Vec<Sum> {
    let others = at_each_factor(&sum, |factor| match &factor.base {
        Base::Group(Sum(terms))
            if let [one, new] = &terms[..]
                && one.factors.is_empty()
                && new.coefficient.value == 0.0 =>
        {
            vec![
                factor.base.clone().to(-1.0),
                Base::Call(Function::Exp, new.clone().into()).to(1.0),
            ]
        }
        _ => Vec::new(),
    });
    [vec![sum], others].concat()
}
