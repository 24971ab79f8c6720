//! Products of powers, found as sums of logarithms.

use formula::Function;
use formula::normal::{Base, Factor, Number, Sum, Term};
use numerics::Span;
use rayon::prelude::*;

use super::Context;
use crate::judge::Sample;
use crate::screen::factors::Factors;
use crate::screen::{Atom, Library, Pursuit, regress, times};

/// log|y| as a linear problem in the logarithms of the variables and of further factors.
pub(super) struct LogSpace<'a> {
    sample: &'a Sample,
    target: Vec<f64>,
    /// The error of log|y| is that of y over |y|.
    weights: Vec<f64>,
    /// 1, then each variable's logarithm.
    columns: Vec<Vec<f64>>,
}

/// log|x|. A zero counts as a little smaller than any other value.
fn logs(mut values: Vec<f64>) -> Vec<f64> {
    values.iter_mut().for_each(|x| *x = x.abs());
    if values.contains(&0.0) {
        let least = values.iter().copied().filter(|&x| x > 0.0).fold(1e300, f64::min);
        values.iter_mut().filter(|x| **x == 0.0).for_each(|x| *x = least / 10.0);
    }
    Function::Log.over(&values)
}

impl<'a> LogSpace<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        let variables = sample.active.iter().map(|&v| logs(sample.columns()[v].clone()));
        Self {
            sample,
            target: logs(sample.target.clone()),
            weights: sample.target.iter().zip(&sample.weights).map(|(y, w)| y.abs() * w).collect(),
            columns: [vec![1.0; sample.rows()]].into_iter().chain(variables).collect(),
        }
    }

    /// The best sets of atoms to multiply a monomial by.
    pub(super) fn pursue(
        &self,
        context: Context,
        atoms: Vec<Atom>,
        depth: usize,
        values: impl Fn(usize) -> Vec<f64> + Sync,
    ) -> Vec<Vec<usize>> {
        let span = Span::of(self.columns.iter().map(|column| times(column, &self.weights)));
        let column = |atom| times(&logs(values(atom)), &self.weights);
        let pursuit = Pursuit {
            library: &Library::new(atoms, self.sample.rows(), &span, column),
            target: &span.reject(times(&self.target, &self.weights)),
            least_scale: self.sample.least_scale,
            width: context.forms(48),
            depth,
        };
        pursuit.run(context.forms(32), context.monitor)
    }

    /// The variables and `factors`, each to its best power. The powers are free, or if `round` are
    /// the nearest halves.
    pub(super) fn product(&self, factors: Vec<Sum>, round: bool) -> Option<Sum> {
        let further: Vec<_> = factors.iter().map(|factor| self.sample.evaluate(factor)).collect();
        let columns = self.columns.iter().cloned().chain(further.iter().cloned().map(logs));
        let powers = regress(&Vec::from_iter(columns), &self.target, &self.weights)?;
        let variables = self.sample.active.iter().map(|&v| Base::Variable(v).to(1.0).into());
        let values = self.sample.active.iter().map(|&v| &self.sample.columns()[v]).chain(&further);
        let raised = variables.chain(factors).zip(values).zip(&powers[1..]);
        let factors = raised.map(|((base, values), &power)| raise(base, values, power, round));
        Some(Sum::from(Term::new(Number::free(1.0), factors)).simplified())
    }
}

/// `base` to about `power`, in a way that is defined at all its `values`.
fn raise(base: Sum, values: &[f64], power: f64, round: bool) -> Factor {
    let is_exp = matches!(&base.0[..], [term] if matches!(term.factors[..], [Factor { base: Base::Call(Function::Exp, _), .. }]));
    let is_negative = values.iter().all(|&x| x < 0.0) && base.0.len() > 1;
    let power = if values.contains(&0.0) && power < 0.25 {
        Number::fixed(0.0)
    } else if !is_negative && values.iter().any(|&x| x < 0.0) {
        Number::fixed(power.round())
    } else if round && !is_exp {
        Number::fixed((2.0 * power).round() / 2.0)
    } else {
        Number::free(power)
    };
    let sign = Number::fixed(if is_negative { -1.0 } else { 1.0 });
    Factor { base: Base::Group(base.times(sign)), power }
}

/// A constant, and the best product of powers of the variables.
pub(super) fn monomials(sample: &Sample) -> Vec<Sum> {
    let space = LogSpace::new(sample);
    let monomials = [true, false].into_iter().filter_map(|round| space.product(Vec::new(), round));
    monomials.chain([Number::free(0.0).into()]).collect()
}

pub(super) fn propose(context: Context) -> Vec<Sum> {
    let terms = context.terms(&context.sample.active, context.blocks(12_000), 22);
    let factors = Factors::new(&terms, context.blocks(60_000), 24);
    let space = LogSpace::new(context.sample);
    let atoms = (0..factors.len()).into_par_iter().map(|factor| factors.atom(factor)).collect();
    let sets = space.pursue(context, atoms, 3, |factor| factors.values(factor));
    let both = |set: &Vec<usize>| {
        [true, false]
            .map(|round| space.product(set.iter().map(|&f| factors.sum(f)).collect(), round))
    };
    sets.par_iter().flat_map_iter(both).flatten().collect()
}
