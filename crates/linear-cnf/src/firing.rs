use std::sync::Arc;

use crate::{Bits, Columns, Form, Perceptron, Rule};

/// Words combined at a time, so that a clause needs no buffer on the heap.
const BATCH: usize = 128;

/// Where each perceptron of a rule fires on one set of [`Columns`].
///
/// A copy shares the bits, so the child of a rule pays only for the perceptrons that differ.
#[derive(Debug, Clone, Default)]
pub struct Firing {
    /// In the order of [`Rule::perceptrons`].
    tests: Vec<(Perceptron, Arc<Bits>)>,
}

impl Firing {
    /// Follows a change of rule over the same columns. Returns how many perceptrons it evaluated.
    pub fn update(&mut self, rule: &Rule, columns: &Columns) -> usize {
        let (stale, mut evaluated) = (self.tests.len(), 0);
        for &test in rule.perceptrons() {
            let known = self.tests.iter().find(|(known, _)| *known == test);
            let bits = known.map(|(_, bits)| Arc::clone(bits)).unwrap_or_else(|| {
                evaluated += 1;
                Arc::new(columns.evaluate(&test))
            });
            self.tests.push((test, bits));
        }
        self.tests.drain(..stale);
        evaluated
    }

    /// Fills `bits` with the rows on which `rule` fires. The last update must have been to `rule`.
    pub fn combine(&self, rule: &Rule, bits: &mut Bits) {
        // As in simplifying, a DNF is the negated CNF of negated perceptrons.
        let flip = if rule.form() == Form::Dnf { !0 } else { 0 };
        bits.clear();
        bits.resize(self.tests[0].1.len(), !flip);
        for (first, all) in (0..).step_by(BATCH).zip(bits.chunks_mut(BATCH)) {
            let mut tests = self.tests.iter();
            for clause in rule.clauses() {
                let mut any = [0; BATCH];
                for (_, test) in tests.by_ref().take(clause.len()) {
                    any.iter_mut().zip(&test[first..]).for_each(|(any, word)| *any |= word ^ flip);
                }
                all.iter_mut().zip(any).for_each(|(all, any)| *all = (*all ^ flip) & any ^ flip);
            }
        }
    }
}
