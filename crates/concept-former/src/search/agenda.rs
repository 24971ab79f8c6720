//! Which rules to try on which concepts, to make those of the next size.

use std::ops::Range;

use crate::construction::Id;
use crate::rules::{Binary, Shape, Unary};

/// About how many evaluations make one parallel task.
const TASK: usize = 8192;
/// A pair that meets on three columns gets this much less effort than others, as it costs more
/// and leads to fewer categorisations.
const WIDE_DISCOUNT: usize = 3;

/// The ids of the concepts picked for development, by size and then shape, the best first.
pub(super) type Picked = [[Range<u32>; Shape::ALL.len()]];

/// A rule on two concepts, named by their ranks.
#[derive(Clone)]
pub(super) struct Pairing {
    pub(super) rule: Binary,
    pub(super) shape: Shape,
    lefts: Range<u32>,
    rights: Range<u32>,
}

impl Pairing {
    /// Each second concept with its partners. The product of their ranks is at most `reach`, so
    /// the best concepts meet nearly all others and the worst meet only the best.
    fn pairs(&self, reach: usize) -> impl Iterator<Item = (Id, Range<u32>)> {
        let is_wide = self.rule.joint(self.shape).arity() == 3;
        let reach = if is_wide { reach / WIDE_DISCOUNT } else { reach };
        self.rights.clone().zip(1..=reach).map(move |(right, rank)| {
            let partners = self.lefts.len().min(reach / rank) as u32;
            (Id(right), self.lefts.start..self.lefts.start + partners)
        })
    }
}

pub(super) enum Task {
    Unary(Unary, Shape, Range<u32>),
    Binary(Binary, Shape, Vec<(Id, Range<u32>)>),
}

impl Task {
    pub(super) fn evaluations(&self) -> usize {
        match self {
            Self::Unary(_, _, concepts) => concepts.len(),
            Self::Binary(_, _, pairs) => pairs.iter().map(|(_, lefts)| lefts.len()).sum(),
        }
    }
}

/// The tasks that make concepts of `size`, with at most `budget` pairs among them.
pub(super) fn tasks(picked: &Picked, size: usize, budget: usize) -> Vec<Task> {
    let mut tasks = Vec::new();
    for (shape, concepts) in Shape::ALL.into_iter().zip(&picked[size - 1]) {
        for rule in Unary::all(shape) {
            tasks.extend(chunks(concepts.clone()).map(|chunk| Task::Unary(rule, shape, chunk)));
        }
    }
    let pairings = pairings(picked, size);
    let reach = widest_reach(&pairings, budget);
    for pairing in &pairings {
        let (mut batch, mut load) = (Vec::new(), 0);
        let task = |batch| Task::Binary(pairing.rule, pairing.shape, batch);
        for (right, lefts) in pairing.pairs(reach) {
            for chunk in chunks(lefts) {
                load += chunk.len();
                batch.push((right, chunk));
                if load >= TASK {
                    tasks.push(task(std::mem::take(&mut batch)));
                    load = 0;
                }
            }
        }
        tasks.extend((load > 0).then(|| task(batch)));
    }
    tasks
}

fn chunks(ids: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    ids.clone().step_by(TASK).map(move |start| start..ids.end.min(start + TASK as u32))
}

fn pairings(picked: &Picked, size: usize) -> Vec<Pairing> {
    let groups = |size: usize| Shape::ALL.into_iter().zip(&picked[size]);
    let mut pairings = Vec::new();
    for left_size in 1..size - 1 {
        let right_size = size - 1 - left_size;
        for (shape, lefts) in groups(left_size) {
            for (other, rights) in groups(right_size) {
                let is_mirrored = |rule: Binary| {
                    let in_order = rule.binding().columns().iter().copied().eq(0..shape.arity());
                    matches!(rule, Binary::Conjoin(_)) && in_order && left_size > right_size
                };
                let rules = Binary::all(shape, other).iter().filter(|&&rule| !is_mirrored(rule));
                let pairing =
                    |&rule| Pairing { rule, shape, lefts: lefts.clone(), rights: rights.clone() };
                pairings.extend(rules.map(pairing));
            }
        }
    }
    pairings.retain(|pairing| !pairing.lefts.is_empty());
    pairings
}

/// The largest reach, to within a tenth, that keeps within `budget`.
fn widest_reach(pairings: &[Pairing], budget: usize) -> usize {
    let fits = |reach| {
        let pairs = pairings.iter().flat_map(|pairing| pairing.pairs(reach));
        pairs.map(|(_, lefts)| lefts.len()).sum::<usize>() <= budget
    };
    let mut reach = 1;
    while reach <= budget * WIDE_DISCOUNT && fits(reach * 2) {
        reach *= 2;
    }
    (1..10)
        .map(|tenths| reach + reach * tenths / 10)
        .take_while(|&r| fits(r))
        .last()
        .unwrap_or(reach)
}
