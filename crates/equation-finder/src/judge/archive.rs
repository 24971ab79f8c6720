//! The best forms so far.

use std::collections::BTreeSet;

use formula::normal::{Number, Role, Sum};

use super::Candidate;
use crate::rewrite::prunings;

/// How many forms are kept for their rank, beside the best of each size.
const KEPT: usize = 60;

/// Distinct forms, best first.
#[derive(Debug, Default)]
pub(crate) struct Archive(Vec<Candidate>);

/// The form without the values of its constants.
pub(crate) fn shape(sum: &Sum) -> Sum {
    let mut shape = sum.clone();
    shape.for_each_constant(|_, number, _| number.value = 1.0);
    shape
}

impl Candidate {
    pub(crate) fn shape(&self) -> Sum {
        shape(&self.sum)
    }

    /// Whether it is `other` with some numbers changed, or with a term or a factor more.
    fn elaborates(&self, other: &Self) -> bool {
        let halves = |power: f64| (2.0 * power).round();
        let is_other = |sum| skeleton(sum, halves) == skeleton(other.sum.clone(), halves);
        skeleton(self.sum.clone(), f64::signum) == skeleton(other.sum.clone(), f64::signum)
            || prunings(&self.sum).into_iter().any(is_other)
    }
}

/// The form without its coefficients, and with its powers made `coarse`.
fn skeleton(mut sum: Sum, coarse: fn(f64) -> f64) -> Sum {
    sum.for_each_number(&mut |number, role| {
        *number = Number::free(if role == Role::Power { coarse(number.value) } else { 1.0 });
    });
    sum.for_each_sum(&mut |sum| sum.0.sort());
    sum
}

impl Archive {
    pub(crate) fn extend(&mut self, candidates: impl IntoIterator<Item = Candidate>) {
        self.0.extend(candidates);
        self.0.sort_by(Candidate::by_rank);
        let (mut shapes, mut sizes) = (BTreeSet::new(), BTreeSet::new());
        self.0.retain(|candidate| {
            shapes.insert(candidate.shape())
                && (sizes.insert(candidate.fit.formula.size()) || shapes.len() <= KEPT)
        });
    }

    pub(crate) fn all(&self) -> &[Candidate] {
        &self.0
    }

    /// The best. The first stage always leaves one.
    pub(crate) fn leader(&self) -> &Candidate {
        &self.0[0]
    }

    /// Drops the forms that rank above the best of the others that are not constant, counting misfit
    /// for half. Says whether there was one.
    pub(crate) fn lead_with_plainer(&mut self) -> bool {
        let tempered = |&at: &usize| self.0[at].misfit / 2.0 + self.0[at].length;
        let others =
            (1..self.0.len()).filter(|&at| self.0[at].fit.formula.variables().next().is_some());
        let plainer = others.min_by(|a, b| tempered(a).total_cmp(&tempered(b)));
        self.0.drain(..plainer.unwrap_or(0));
        plainer.is_some()
    }

    /// The leader, then the forms of other kinds that rank within `nats` of it, at most `count`.
    pub(crate) fn contenders(&self, nats: f64, count: usize) -> Vec<&Candidate> {
        let mut contenders = Vec::<&Candidate>::new();
        for candidate in self.0.iter().take_while(|c| c.rank() <= self.leader().rank() + nats) {
            let repeats = |other: &&Candidate| {
                let (a, b) = (candidate.fit.chi_square, other.fit.chi_square);
                (a - b).abs() <= 1e-4 * b || candidate.elaborates(other)
            };
            if contenders.len() < count && !contenders.iter().any(repeats) {
                contenders.push(candidate);
            }
        }
        contenders
    }

    /// Each form that fits better than every smaller one, smallest first.
    pub(crate) fn front(&self) -> Vec<&Candidate> {
        let mut by_size: Vec<_> = self.0.iter().collect();
        by_size.sort_by_key(|candidate| candidate.fit.formula.size());
        by_size.dedup_by_key(|candidate| candidate.fit.formula.size());
        let mut least = f64::INFINITY;
        by_size.retain(|candidate| {
            let is_better = candidate.fit.chi_square < least;
            least = least.min(candidate.fit.chi_square);
            is_better
        });
        by_size
    }
}
