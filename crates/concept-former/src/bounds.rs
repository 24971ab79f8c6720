//! What a concept must hold of, and what it may, where some cells are unknown. This is Kleene's
//! logic of three values, so a cell matters only where the others leave the answer open.

use numerics::bits::{self, Bits};

use crate::construction::{Constructions, Id, Step};
use crate::domain::Evaluator;
use crate::rules::{Binary, Unary};

impl Evaluator<'_> {
    /// Each entity's key for a concept, unless it depends on a cell that is unknown.
    pub(crate) fn known_keys(&self, steps: &Constructions, id: Id) -> Vec<Option<u64>> {
        let ([must, may], shape) = (self.bounds(steps, id), steps.shape(id));
        let keys = self.keys(shape, &must).zip(self.keys(shape, &may));
        keys.map(|(must, may)| (must == may).then_some(must)).collect()
    }

    fn bounds(&self, steps: &Constructions, id: Id) -> [Bits; 2] {
        match steps.step(id) {
            Step::Given(given) => {
                let (must, mut may) = (self.given(given), self.unknown(given));
                may.iter_mut().zip(&must).for_each(|(may, must)| *may |= must);
                [must, may]
            }
            Step::Unary(rule, of) => {
                let before = self.bounds(steps, of);
                let [must, may] =
                    before.each_ref().map(|table| self.step(steps, steps.step(id), |_| table));
                match rule {
                    Unary::Negate => [may, must],
                    Unary::Size(_) => self.count_bounds(steps.shape(id).arity(), [must, may]),
                    _ => [must, may],
                }
            }
            step @ Step::Binary(rule, left, right) => {
                let (mut lefts, rights) = (self.bounds(steps, left), self.bounds(steps, right));
                // The fewer rows that must satisfy something, the more surely all do.
                if matches!(rule, Binary::Forall(_)) {
                    lefts.reverse();
                }
                let operand =
                    |side: usize, id| if id == left { &lefts[side] } else { &rights[side] };
                [0, 1].map(|side| self.step(steps, step, |id| operand(side, id)))
            }
        }
    }

    /// From the counts of the rows that must hold and that may. Where they differ, it may be any.
    fn count_bounds(&self, arity: usize, [mut must, mut may]: [Bits; 2]) -> [Bits; 2] {
        let mut open = vec![0; must.len()];
        for entity in 0..self.world.entities() {
            if self.world.key(arity, &must, entity) != self.world.key(arity, &may, entity) {
                self.world.block(arity, entity).for_each(|row| bits::set(&mut open, row));
            }
        }
        must = bits::without(&must, &open);
        may.iter_mut().zip(open).for_each(|(may, open)| *may |= open);
        [must, may]
    }
}
