//! Copies of a form that each differ from it in one place.

use formula::normal::{Base, Factor, Number, Sum, Term};

/// A term that marks where another is to go.
pub(crate) fn hole() -> Term {
    Term::new(Number::ONE, [Base::Variable(usize::MAX).to(1.0)])
}

/// `site` with `term` in its hole.
pub(crate) fn fill(site: &Sum, term: &Term) -> Sum {
    let (mut sum, hole) = (site.clone(), hole());
    sum.for_each_sum(&mut |sum| {
        sum.0.iter_mut().filter(|old| **old == hole).for_each(|old| old.clone_from(term));
    });
    sum
}

/// One copy of `sum` for each variant that `variants` gives of each sum within it.
pub(crate) fn at_each_sum(sum: &Sum, variants: impl Fn(&Sum) -> Vec<Sum>) -> Vec<Sum> {
    let mut all = Vec::new();
    sum.clone().for_each_sum(&mut |inner| all.push(variants(inner)));
    let replace = |site: usize, variant: Sum| {
        let (mut copy, mut sites) = (sum.clone(), 0..);
        copy.for_each_sum(&mut |inner| {
            if sites.next() == Some(site) {
                inner.clone_from(&variant);
            }
        });
        copy
    };
    let sites = all.into_iter().enumerate();
    sites
        .flat_map(|(site, all)| all.into_iter().map(move |variant| replace(site, variant)))
        .collect()
}

/// One copy of `items` for each variant that `variants` gives of each item.
fn at_each<T: Clone>(items: &[T], variants: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let replace =
        |place: usize, variant| [&items[..place], &[variant], &items[place + 1..]].concat();
    let places = items.iter().enumerate();
    places
        .flat_map(|(place, item)| variants(item).into_iter().map(move |v| replace(place, v)))
        .collect()
}

pub(crate) fn at_each_term(sum: &Sum, variants: impl Fn(&Term) -> Vec<Term>) -> Vec<Sum> {
    at_each_sum(sum, |sum| at_each(&sum.0, &variants).into_iter().map(Sum).collect())
}

pub(crate) fn at_each_factor(sum: &Sum, variants: impl Fn(&Factor) -> Vec<Factor>) -> Vec<Sum> {
    at_each_term(sum, |term| {
        let changed = at_each(&term.factors, &variants).into_iter();
        changed.map(|factors| Term::new(term.coefficient, factors)).collect()
    })
}

/// The form without each of its terms and factors in turn, simplified.
pub(crate) fn prunings(sum: &Sum) -> Vec<Sum> {
    let without_term = at_each_term(sum, |_| vec![Term::new(Number::fixed(0.0), [])]);
    let without_factor = at_each_factor(sum, |factor| vec![factor.base.clone().to(0.0)]);
    without_term.into_iter().chain(without_factor).map(Sum::simplified).collect()
}
