//! Joins concepts into a short rule for one category.

use control::{Effort, Monitor};
use numerics::bits::{self, Bits};
use rayon::prelude::*;

use super::beam::{Beam, Clause, Hits};
use super::expr::{ConceptExpr, Literal};
use super::risk::{self, Rate};
use crate::Theory;
use crate::construction::{Given, Id, MAX_SIZE, Step};
use crate::domain::Evaluator;
use crate::rules::{Shape, Unary};
use crate::table::{Comparison, Table};

/// How many of the theory's clearest properties a rule may use.
const PROPERTIES: usize = 128;

/// How far to look for a rule.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) size: usize,
    /// The most conjunctions to join with "or".
    clauses: usize,
    /// The conjunctions of each length that are extended.
    width: usize,
}

impl Limits {
    /// A greedy look, to judge how easy a category is.
    pub(super) const GREEDY: Self = Self { size: 11, clauses: 1, width: 1 };

    /// For an explanation's rules.
    pub(super) fn full(effort: Effort) -> Self {
        Self { size: MAX_SIZE, clauses: 4, width: effort.scale(8).clamp(3, 32) }
    }

    /// For one conjunction of up to four tests.
    pub(super) fn short(self) -> Self {
        Self { width: self.width, ..Self::GREEDY }
    }
}

/// What an explanation costs, and then its size to break ties. An exact one costs nothing. In any
/// other, a node must pay for itself, and more dearly where the exceptions leave more to chance.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Cost(f64, usize);

impl Cost {
    pub(super) const ENDLESS: Self = Self(f64::INFINITY, usize::MAX);

    pub(super) fn new(exceptions: usize, size: usize) -> Self {
        let exceptions = exceptions as f64;
        Self(exceptions + 0.25 * size as f64 * exceptions.sqrt(), size)
    }

    pub(super) fn is_exact(self) -> bool {
        self.0 == 0.0
    }

    pub(super) fn size(self) -> usize {
        self.1
    }

    /// The largest rule that can cost no more than this.
    pub(super) fn room(self) -> usize {
        if self.is_exact() { self.1 } else { usize::MAX }
    }
}

pub(super) struct Learner<'a> {
    evaluator: &'a Evaluator<'a>,
    table: Option<&'a Table>,
    pub(super) monitor: &'a Monitor,
    /// Families of literals about entities, and about parts.
    families: [Vec<Vec<Literal>>; 2],
}

impl<'a> Learner<'a> {
    /// `concepts` are those of the theory that do not read `target`.
    pub(super) fn new(
        theory: &'a Theory,
        evaluator: &'a Evaluator<'a>,
        concepts: &[Id],
        target: Option<usize>,
        monitor: &'a Monitor,
    ) -> Self {
        let (world, steps) = (&evaluator.world, &theory.steps);
        let background = theory.domain.background(target);
        let tests = |shape: Shape| -> Vec<Vec<Literal>> {
            let is_test = |given: &&Given| given.shape() == shape && given.attribute().is_some();
            let givens: Vec<_> = background.iter().filter(is_test).copied().collect();
            let columns = givens.par_chunk_by(|a, b| a.attribute() == b.attribute());
            columns.flat_map_iter(|column| families_of(evaluator, column)).collect()
        };
        let mut families = [tests(Shape::Property), tests(Shape::Parts)];
        // The beam search makes plain conjunctions of tests for itself.
        let is_new = |&&id: &&Id| {
            let is_plain = steps.givens(id).iter().all(|given| matches!(given, Given::OfEntity(_)));
            let is_negation = matches!(steps.step(id), Step::Unary(Unary::Negate, _));
            steps.shape(id) == Shape::Property && !is_plain && !is_negation
        };
        let properties: Vec<_> = concepts.iter().filter(is_new).take(PROPERTIES).collect();
        families[0].par_extend(properties.into_par_iter().map(|&id| {
            let known =
                Literal::new(ConceptExpr::Known(id, steps.size(id)), evaluator.concept(steps, id));
            vec![known.negated(world.entities()), known]
        }));
        Self { evaluator, table: theory.domain.table(), monitor, families }
    }

    /// The words in all its literals, which sets the time that a rule takes.
    pub(super) fn words(&self) -> usize {
        self.families.iter().flatten().flatten().map(|literal| literal.table.len()).sum()
    }

    /// The cheapest rule found for `members` against `others`, unless none beats "never".
    pub(super) fn rule(&self, members: &Bits, others: &Bits, limits: Limits) -> Option<Literal> {
        let (mut best, mut bar) = (None, Cost::new(bits::count(members), 0));
        let (mut kept, mut intruders) = (Vec::new(), 0);
        let mut uncovered = bits::full(self.evaluator.world.entities());
        for _ in 0..limits.clauses {
            let (members, others) =
                (bits::both(members, &uncovered), bits::both(others, &uncovered));
            let spent = kept.iter().map(|clause: &ConceptExpr| clause.size() + 2).sum::<usize>();
            let overhead = if kept.is_empty() { 0 } else { spent + 2 };
            let room = limits.size.saturating_sub(overhead);
            let about_parts = self.about_parts([&members, &others], limits.width, room);
            let beam = Beam::new(self.evaluator, self.table, 1, [&members, &others]);
            let clauses = beam.search(&self.with(&about_parts), limits.width, room, self.monitor);

            let missed = bits::count(&members);
            let cheapest = |weight: usize| {
                let wrong = |hits: Hits| missed - hits.members + weight * hits.others;
                let cost = |clause: &Clause| Cost::new(wrong(clause.hits), overhead + clause.size);
                let mut clause =
                    clauses.iter().reduce(|a, b| if cost(b) < cost(a) { b } else { a })?.clone();
                beam.refine(&mut clause, |hits| -(wrong(hits) as f64));
                Some(clause)
            };
            // A later clause can take in missed members but cannot put others out, so a clause to
            // build on is held to a stricter standard than the last one.
            let (Some(last), Some(strict)) = (cheapest(1), cheapest(4)) else { break };
            let mut table = bits::without(&uncovered, &last.table);
            bits::negate(&mut table, self.evaluator.world.entities());
            let rule = Literal::new(ConceptExpr::any([&kept[..], &[last.expr()]].concat()), table);
            let wrong = missed - last.hits.members + last.hits.others + intruders;
            if Cost::new(wrong, rule.size) >= bar {
                break;
            }
            (bar, best) = (Cost::new(wrong, rule.size), Some(rule));
            if wrong == 0 || self.monitor.is_overdue() {
                break;
            }
            intruders += strict.hits.others;
            uncovered = bits::without(&uncovered, &strict.table);
            kept.push(strict.expr());
        }
        best
    }

    /// The conjunction with most evidence of raising the rate of `members`, and that evidence.
    pub(super) fn risk(&self, members: &Bits, others: &Bits) -> Option<(Literal, f64)> {
        let Limits { size, width, .. } = Limits::GREEDY;
        let about_parts = self.about_parts([members, others], width, size);
        let beam = Beam::new(self.evaluator, self.table, 1, [members, others]);
        let literals = self.families.iter().flatten().map(Vec::len).sum();
        let rate = |Hits { members, others }| Rate { members, entities: members + others };
        let all = rate(Hits { members: bits::count(members), others: bits::count(others) });
        let clauses = beam.search(&self.with(&about_parts), width, size, self.monitor);
        let raising = clauses.into_iter().filter(|clause| rate(clause.hits).share() > all.share());
        let (evidence, clause) = raising
            .map(|clause| (risk::evidence(rate(clause.hits), all, clause.size, literals), clause))
            .reduce(|a, b| if b.0 > a.0 { b } else { a })?;
        Some((Literal::new(clause.expr(), clause.table), evidence))
    }

    /// The families of literals about entities, with one for each of `more`.
    fn with<'b>(&'b self, more: &'b [Literal]) -> Vec<&'b [Literal]> {
        self.families[0].iter().map(Vec::as_slice).chain(more.chunks(1)).collect()
    }

    /// Literals of the forms "some part is so" and "no part is so" that favour the members.
    fn about_parts(
        &self,
        [members, others]: [&Bits; 2],
        width: usize,
        max_size: usize,
    ) -> Vec<Literal> {
        let families: Vec<_> = self.families[1].iter().map(Vec::as_slice).collect();
        if families.is_empty() {
            return Vec::new();
        }
        let world = &self.evaluator.world;
        let search = |sides: [&[u64]; 2], room| {
            let beam = Beam::new(self.evaluator, self.table, 2, sides);
            beam.search(&families, width, room, self.monitor).into_iter().map(|clause| {
                let mut table = Vec::new();
                world.unary(Unary::Exists(1), Shape::Parts, &clause.table, &mut table);
                Literal::new(ConceptExpr::Exists(clause.expr().into()), table)
            })
        };
        let none = search([others, members], max_size.saturating_sub(2));
        let some = search([members, others], max_size.saturating_sub(1));
        some.chain(none.map(|literal| literal.negated(world.entities()))).collect()
    }
}

/// The tests of one column: each value with its negation, and the cuts in each direction.
fn families_of(evaluator: &Evaluator, column: &[Given]) -> Vec<Vec<Literal>> {
    let (mut families, mut at_most, mut above) = (Vec::new(), Vec::new(), Vec::new());
    for &given in column {
        let (Given::OfEntity(test) | Given::OfPart(test)) = given else { continue };
        let literal = Literal::new(ConceptExpr::Given(given), evaluator.given(given));
        match test.comparison {
            Comparison::AtMost => at_most.push(literal),
            Comparison::Above => above.push(literal),
            Comparison::Is => {
                let negation = literal.negated(evaluator.world.length(given.shape().arity()));
                families.push(vec![literal, negation]);
            }
        }
    }
    // Ties go to the earlier family, and `legs = 0` reads better than `legs ≤ 1`.
    families.extend([at_most, above].into_iter().filter(|cuts| !cuts.is_empty()));
    families
}
