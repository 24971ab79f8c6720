//! Motifs: the parts of the best forms so far, as building blocks for better ones.
//!
//! A form that only approximates a law often has the right argument within the wrong function.
//! That argument may be too complex for a library to list, but with it as one block the right
//! function is a short step away.

use std::collections::BTreeSet;

use formula::normal::{Base, Factor, Number, Sum, Term};

use crate::judge::{Archive, shape};

/// How many of the best forms are taken apart, and how many motifs are kept.
const FORMS: usize = 8;
const MOTIFS: usize = 6;
/// A power below this share of a monomial's largest is taken for an artefact of the fit.
const FAINT: f64 = 0.2;

/// The motifs of the best forms, the best form's first.
pub(crate) fn motifs(archive: &Archive) -> Vec<Sum> {
    let mut found = Vec::new();
    for candidate in archive.all().iter().take(FORMS) {
        let mut brackets = Vec::new();
        candidate.sum.clone().for_each_sum(&mut |sum| {
            let is_whole = *sum == candidate.sum;
            for (place, term) in sum.0.iter().enumerate() {
                found.extend(sum.0[..place].iter().filter_map(|other| ratio(term, &other.factors)));
                found.extend(ratio(term, &[]).filter(|_| !is_whole));
            }
            brackets.extend((!is_whole && is_plain_bracket(sum)).then(|| sum.clone()));
        });
        found.extend(brackets);
    }
    let mut shapes = BTreeSet::new();
    found.into_iter().filter(|motif| shapes.insert(shape(motif))).take(MOTIFS).collect()
}

/// Whether it adds up monomials with whole powers.
fn is_plain_bracket(sum: &Sum) -> bool {
    let is_plain = |factor: &Factor| factor.base.inner().is_none() && factor.power.is_integer();
    sum.0.len() > 1 && sum.0.iter().flat_map(|term| &term.factors).all(is_plain)
}

/// The variables of `term` over those of `divisor`, with their powers scaled to small whole
/// numbers, if more than one is left.
fn ratio(term: &Term, divisor: &[Factor]) -> Option<Sum> {
    let signed = term.factors.iter().map(|f| (f, 1.0)).chain(divisor.iter().map(|f| (f, -1.0)));
    let variables = signed.filter(|(factor, _)| factor.base.inner().is_none());
    let variables =
        variables.map(|(factor, sign)| factor.base.clone().to(sign * factor.power.value));
    let mut factors = Sum::from(Term::new(Number::ONE, variables)).simplified().0.pop()?.factors;
    let size = |factor: &Factor| factor.power.value.abs();
    let largest = factors.iter().map(size).fold(0.0, f64::max);
    factors.retain(|factor| size(factor) > FAINT * largest);
    let unit =
        factors.iter().map(size).fold(largest, f64::min).copysign(factors.first()?.power.value);
    let whole = |Factor { base, power }| Base::to(base, (power.value / unit).round());
    (factors.len() > 1).then(|| Term::new(Number::ONE, factors.into_iter().map(whole)).into())
}

#[test]
fn a_ratio_has_small_whole_powers_and_no_faint_ones() {
    let monomial = |powers: [f64; 4]| {
        let factors = (0..).zip(powers).map(|(column, power)| Base::Variable(column).to(power));
        Term::new(Number::ONE, factors.filter(|factor| !factor.power.is(0.0)))
    };
    let found = ratio(&monomial([-1.14, 2.3, 0.05, 1.0]), &monomial([0.0, 0.0, 0.0, 1.0]).factors);
    assert_eq!(found, Some(monomial([1.0, -2.0, 0.0, 0.0]).into()));
}
