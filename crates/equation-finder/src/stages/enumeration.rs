//! Every small form, with one kept of those that have the same values.

use std::collections::BTreeSet;

use formula::normal::{Base, Number, Sum, Term};
use formula::{Formula, Function, Op};

use super::Context;
use super::products::LogSpace;
use super::sums::{Target, sparse_sums};
use crate::judge::Sample;
use crate::screen::Atom;

/// The rows on which forms are compared.
const PROBE_ROWS: usize = 12;
/// The largest form, in nodes.
const MAX_SIZE: usize = 9;
/// About what a node costs to state.
const NODE: f64 = 2.5;

const FUNCTIONS: [Function; 5] = {
    use Function::{Cos, Exp, Log, Sin, Sqrt};
    [Sqrt, Exp, Log, Sin, Cos]
};

/// Forms by their number of nodes.
struct Enumeration {
    probe: Sample,
    by_size: Vec<Vec<Formula>>,
    fingerprints: BTreeSet<u64>,
}

impl Enumeration {
    /// Whether `form` is finite and has values that no earlier form has.
    fn is_new(&mut self, form: &Formula) -> bool {
        let values = form.evaluate(self.probe.columns(), self.probe.rows());
        // Dropping the last bits hides the order in which a form does its arithmetic.
        let mix = |hash: u64, value: &f64| {
            evo_engine::derive_seed(hash, (value.to_bits() + (1 << 19)) >> 20)
        };
        values.iter().all(|value| value.is_finite())
            && self.fingerprints.insert(values.iter().fold(0, mix))
    }

    /// Lists the forms of the next size, until there are `count` in all.
    fn grow(&mut self, count: usize) {
        let smaller = std::mem::take(&mut self.by_size);
        let size = smaller.len();
        let pairs = (1..size - 1).flat_map(|left| {
            let (a, b) = (&smaller[left], &smaller[size - 1 - left]);
            a.iter().flat_map(move |a| b.iter().map(move |b| (a, b)))
        });
        let joined = pairs.flat_map(|(a, b)| {
            [Op::Add, Op::Subtract, Op::Multiply, Op::Divide]
                .map(|op| Formula(a.0.clone().under(op, [b.0.clone()])))
        });
        let called = smaller[size - 1].iter().flat_map(|form| {
            let square = form.clone().power(Formula::leaf(Op::Number(2.0)));
            FUNCTIONS.map(|function| form.clone().call(function)).into_iter().chain([square])
        });
        let room = count.saturating_sub(self.fingerprints.len());
        let forms = joined.chain(called).filter(|form| self.is_new(form)).take(room).collect();
        self.by_size = smaller;
        self.by_size.push(forms);
    }
}

fn small_forms(sample: &Sample, count: usize) -> Vec<Formula> {
    let probe = sample.head(PROBE_ROWS);
    let mut all = Enumeration { probe, by_size: vec![Vec::new()], fingerprints: BTreeSet::new() };
    let variables = sample.active.iter().map(|&variable| Op::Variable(variable as u16));
    let leaves = [Op::Number(1.0)].into_iter().chain(variables).map(Formula::leaf);
    let leaves = leaves.filter(|leaf| all.is_new(leaf)).collect();
    all.by_size.push(leaves);
    while all.by_size.len() <= MAX_SIZE && all.fingerprints.len() < count {
        all.grow(count);
    }
    all.by_size.concat()
}

/// A small form or two, times a monomial or added together.
pub(super) fn propose(context: Context) -> Vec<Sum> {
    let sample = context.sample;
    let forms = small_forms(sample, context.blocks(30_000));
    let atom = |(family, form): (usize, &Formula)| Atom {
        family,
        length: 4.0 + NODE * form.size() as f64,
    };
    let atoms: Vec<_> = forms.iter().enumerate().map(atom).collect();
    let values = |form: usize| forms[form].evaluate(sample.columns(), sample.rows());

    let space = LogSpace::new(sample);
    let product = |set: Vec<usize>| {
        space.product(set.iter().map(|&f| forms[f].normal_form()).collect(), false)
    };

    let target = Target { values: sample.target.clone(), weights: sample.weights.clone() };
    let term = |(form, coefficient): (usize, f64)| {
        Term::new(Number::free(coefficient), [Base::Group(forms[form].normal_form()).to(1.0)])
    };
    let (sets, sums) = rayon::join(
        || space.pursue(context, atoms.clone(), 2, values),
        || sparse_sums(context, &target, atoms.clone(), 3, values),
    );
    let sums = sums.into_iter().map(|set| Sum(set.into_iter().map(term).collect()).simplified());
    sets.into_iter().filter_map(product).chain(sums).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Observations;

    #[test]
    fn forms_with_the_same_values_are_listed_once() {
        let columns = vec![vec![0.3, 0.7, 1.9], vec![1.1, 0.2, 2.3]];
        let rows = Observations::new(columns, vec![1.0, 2.0, 4.0], None).unwrap();
        let forms =
            small_forms(&Sample::new(&rows, vec![1.0; 3], &control::Monitor::default()), 2000);
        let is_sum = |form: &&Formula| {
            let values = form.evaluate(rows.columns(), 3);
            values.iter().zip([1.4, 0.9, 4.2]).all(|(value, sum)| (value - sum).abs() < 1e-12)
        };
        assert_eq!(forms.iter().filter(is_sum).map(Formula::size).collect::<Vec<_>>(), [3]);
    }
}
