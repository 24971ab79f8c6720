//! A beam search for conjunctions that pick out one category.

use std::borrow::Cow;

use control::Monitor;
use fearless_simd::{Level, dispatch};
use numerics::bits::{self, Bits};

use super::expr::{ConceptExpr, Literal};
use crate::construction::Given;
use crate::domain::Evaluator;
use crate::table::{Comparison, Table, Test};

/// The most literals in a conjunction.
const DEPTH: usize = 6;

/// How many members of the category, and how many other entities, something holds of.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Hits {
    pub(super) members: usize,
    pub(super) others: usize,
}

#[derive(Clone)]
pub(super) struct Clause<'a> {
    literals: Vec<Cow<'a, Literal>>,
    pub(super) table: Bits,
    pub(super) size: usize,
    pub(super) hits: Hits,
}

impl Clause<'_> {
    pub(super) fn expr(&self) -> ConceptExpr {
        match &self.literals[..] {
            [only] => only.expr.clone(),
            all => ConceptExpr::All(all.iter().map(|literal| literal.expr.clone()).collect()),
        }
    }
}

/// A search among literals about entities, or about parts. A clause about parts holds of an entity
/// if it holds of some part.
pub(super) struct Beam<'a> {
    evaluator: &'a Evaluator<'a>,
    table: Option<&'a Table>,
    /// 1 for entities, or 2 for parts.
    arity: usize,
    /// A bit at the last row of every entity, then of each member, then of each other entity.
    ends: [Bits; 3],
    total: Hits,
    level: Level,
}

impl<'a> Beam<'a> {
    pub(super) fn new(
        evaluator: &'a Evaluator<'a>,
        table: Option<&'a Table>,
        arity: usize,
        [members, others]: [&[u64]; 2],
    ) -> Self {
        let world = &evaluator.world;
        let mut ends = [(); 3].map(|()| vec![0; bits::words(world.length(arity))]);
        for entity in 0..world.entities() {
            let marks = [true, bits::get(members, entity), bits::get(others, entity)];
            for (bits, _) in ends.iter_mut().zip(marks).filter(|(_, is_marked)| *is_marked) {
                bits::set(bits, world.block(arity, entity).end - 1);
            }
        }
        let total = Hits { members: bits::count(members), others: bits::count(others) };
        Self { evaluator, table, arity, ends, total, level: numerics::simd::level() }
    }

    /// The `width` most promising clauses of each length, up to `max_size`. Literals of one family
    /// are so alike that only the best of them extends a clause.
    pub(super) fn search<'b>(
        &self,
        families: &[&'b [Literal]],
        width: usize,
        max_size: usize,
        monitor: &Monitor,
    ) -> Vec<Clause<'b>> {
        let (mut found, mut parents) = (Vec::new(), vec![self.clause(Vec::new())]);
        for depth in 0..DEPTH {
            let mut options = Vec::new();
            let parents_in_time =
                parents.iter().take_while(|_| depth == 0 || !monitor.is_overdue());
            for parent in parents_in_time.filter(|parent| parent.hits.others > 0) {
                let room = max_size.saturating_sub(parent.size + parent.literals.len().min(1));
                let best = |family: &&'b [Literal]| self.best_of(family, parent, room);
                options.extend(families.iter().filter_map(best).map(|option| (option, parent)));
            }
            options.sort_by(|(a, of_a), (b, of_b)| {
                b.0.total_cmp(&a.0).then((a.1.size + of_a.size).cmp(&(b.1.size + of_b.size)))
            });
            let mut children: Vec<Clause> = Vec::new();
            for ((_, literal), parent) in options.into_iter().take(4 * width) {
                let child = self.clause([&parent.literals[..], &[Cow::Borrowed(literal)]].concat());
                if children.len() < width && children.iter().all(|kept| kept.table != child.table) {
                    children.push(child);
                }
            }
            children.iter_mut().for_each(|child| self.refine(child, |hits| self.promise(hits)));
            found.append(&mut parents);
            parents = children;
        }
        found.into_iter().skip(1).chain(parents).collect()
    }

    fn best_of<'b>(
        &self,
        family: &'b [Literal],
        parent: &Clause,
        room: usize,
    ) -> Option<(f64, &'b Literal)> {
        let mut best = None;
        for literal in family.iter().filter(|literal| literal.size <= room) {
            let hits = self.hits(&parent.table, &literal.table);
            let is_progress = hits.members > 0 && hits.others < parent.hits.others;
            if is_progress && best.is_none_or(|(promise, _)| self.promise(hits) > promise) {
                best = Some((self.promise(hits), literal));
            }
        }
        best
    }

    /// The correlation of holding with being a member, up to a constant factor.
    fn promise(&self, hits: Hits) -> f64 {
        let [p, n, all_p, all_n] =
            [hits.members, hits.others, self.total.members, self.total.others].map(|c| c as f64);
        (p * all_n - n * all_p) / ((p + n) * (all_p + all_n - p - n)).max(1.0).sqrt()
    }

    fn clause<'b>(&self, literals: Vec<Cow<'b, Literal>>) -> Clause<'b> {
        let table = self.conjunction(literals.iter().map(|literal| &**literal));
        let size = literals.iter().map(|literal| literal.size + 1).sum::<usize>().saturating_sub(1);
        Clause { hits: self.hits(&table, &table), literals, table, size }
    }

    fn conjunction<'b>(&self, literals: impl Iterator<Item = &'b Literal>) -> Bits {
        let mut table = bits::full(self.evaluator.world.length(self.arity));
        for literal in literals {
            table.iter_mut().zip(&literal.table).for_each(|(word, other)| *word &= other);
        }
        table
    }

    /// What the conjunction of two tables holds of. It is compiled for each processor, since the
    /// oldest have no instruction that counts bits.
    fn hits(&self, a: &[u64], b: &[u64]) -> Hits {
        dispatch!(self.level, _ => match self.arity {
            1 => self.count(a.iter().zip(b).map(|(a, b)| a & b)),
            _ => {
                // Adding ones to an entity's earlier rows carries into its last if any is set.
                let mut carry = false;
                self.count(a.iter().zip(b).zip(&self.ends[0]).map(|((a, b), ends)| {
                    let sum;
                    (sum, carry) = (a & b & !ends).carrying_add(!ends, carry);
                    sum | (a & b)
                }))
            }
        })
    }

    #[inline(always)]
    fn count(&self, words: impl Iterator<Item = u64>) -> Hits {
        let mut hits = Hits::default();
        for ((word, members), others) in words.zip(&self.ends[1]).zip(&self.ends[2]) {
            hits.members += (word & members).count_ones() as usize;
            hits.others += (word & others).count_ones() as usize;
        }
        hits
    }

    /// Moves each threshold in turn from its quantile to the cut with the most `merit`.
    pub(super) fn refine(&self, clause: &mut Clause, merit: impl Fn(Hits) -> f64) {
        for at in (0..clause.literals.len()).rev() {
            let ConceptExpr::Given(Given::OfEntity(test) | Given::OfPart(test)) =
                clause.literals[at].expr
            else {
                continue;
            };
            let better =
                self.cuts(clause, at, test).into_iter().fold(None, |best, (level, hits)| {
                    let bar = best.map_or_else(|| merit(clause.hits), |(_, merit)| merit);
                    Some((level, merit(hits))).filter(|cut| cut.1 > bar).or(best)
                });
            if let Some((level, _)) = better {
                let place = if self.arity == 1 { Given::OfEntity } else { Given::OfPart };
                let given = place(Test { level, ..test });
                let literal = Literal::new(ConceptExpr::Given(given), self.evaluator.given(given));
                clause.literals[at] = Cow::Owned(literal);
                *clause = self.clause(std::mem::take(&mut clause.literals));
            }
        }
    }

    /// What `clause` would hold of, for each level at which its literal `at` takes in a member.
    fn cuts(&self, clause: &Clause, at: usize, test: Test) -> Vec<(u32, Hits)> {
        let attribute = self.table.map(|table| &table.attributes[usize::from(test.attribute)]);
        let Some(attribute) = attribute.filter(|own| own.is_coarsely_cut()) else {
            return Vec::new();
        };
        let others = clause.literals.iter().enumerate().filter(|(other, _)| *other != at);
        let (rest, world) = (self.conjunction(others.map(|(_, l)| &**l)), &self.evaluator.world);
        // Ranks count inwards from the side that passes.
        let (last, is_above) =
            (attribute.levels.len() as u32 - 1, test.comparison == Comparison::Above);
        let rank = |code: u32| if is_above { last - code } else { code };
        let mut joining = vec![[0_u32; 2]; last as usize + 1];
        for rows in (0..world.entities()).map(|entity| world.block(self.arity, entity)) {
            let codes =
                rows.clone().filter(|&row| bits::get(&rest, row)).map(|row| attribute.codes[row]);
            if let Some(first) = codes.flatten().map(rank).min() {
                for (count, marks) in joining[first as usize].iter_mut().zip(&self.ends[1..]) {
                    *count += u32::from(bits::get(marks, rows.end - 1));
                }
            }
        }
        let mut hits = Hits::default();
        let cut = |(step, [members, others]): (u32, [u32; 2])| {
            hits.members += members as usize;
            hits.others += others as usize;
            (members > 0).then_some((rank(step) - u32::from(is_above), hits))
        };
        (0..last).zip(joining).filter_map(cut).collect()
    }
}
