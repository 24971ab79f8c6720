//! Sparse sums of terms, for the target and for simple functions of it, and ratios of such sums.

use formula::Function;
use formula::normal::{Base, Factor, Number, Sum, Term};
use numerics::Span;
use rayon::prelude::*;

use super::Context;
use crate::screen::factors::Factors;
use crate::screen::terms::Terms;
use crate::screen::{Atom, Library, Pursuit, regress, times};

/// Terms, and after them some factors g(term), as one list of things to add.
pub(super) struct Summands<'a> {
    terms: &'a Terms,
    factors: Factors<'a>,
}

impl<'a> Summands<'a> {
    pub(super) fn new(terms: &'a Terms) -> Self {
        Self { terms, factors: Factors::new(terms, terms.len() / 4 + 500, 17) }
    }

    pub(super) fn atoms(&self) -> Vec<Atom> {
        let after_terms =
            |atom: Atom| Atom { family: self.terms.len() + atom.family, length: atom.length + 3.0 };
        let factors = (0..self.factors.len()).map(|factor| after_terms(self.factors.atom(factor)));
        (0..self.terms.len()).map(|term| self.terms.atom(term)).chain(factors).collect()
    }

    pub(super) fn values(&self, atom: usize) -> Vec<f64> {
        let factor = atom.checked_sub(self.terms.len());
        factor.map_or_else(|| self.terms.values(atom), |factor| self.factors.values(factor))
    }

    fn sum(&self, set: Vec<(usize, f64)>) -> Sum {
        Sum(set.into_iter().map(|(atom, coefficient)| self.term(atom, coefficient)).collect())
    }

    pub(super) fn term(&self, atom: usize, coefficient: f64) -> Term {
        let coefficient = Number::free(coefficient);
        match atom.checked_sub(self.terms.len()) {
            Some(factor) => Term::new(coefficient, [Base::Group(self.factors.sum(factor)).to(1.0)]),
            None => self.terms.term(atom, coefficient),
        }
    }
}

/// A function of the target that may be a sum.
#[derive(Debug, Clone, Copy)]
enum Transform {
    Power(f64),
    Log,
}

const TRANSFORMS: [Transform; 5] = {
    use Transform::{Log, Power};
    [Power(1.0), Power(-1.0), Power(2.0), Power(-2.0), Log]
};

/// Values to be matched, with one over the error of each.
#[derive(Clone)]
pub(super) struct Target {
    pub(super) values: Vec<f64>,
    pub(super) weights: Vec<f64>,
}

impl Transform {
    /// The transformed target with its propagated error, and the sign that was taken off it.
    fn apply(self, target: &Target) -> Option<(Target, f64)> {
        let is_odd = matches!(self, Self::Power(1.0 | -1.0));
        let sign = if is_odd { 1.0 } else { metrics::sum(&target.values).signum() };
        let rows = target.values.iter().zip(&target.weights).map(|(y, weight)| {
            let (y, size) = (sign * y, y.abs() * weight);
            match self {
                Self::Power(1.0) => Some((y, *weight)),
                _ if y < 0.0 && !is_odd => None,
                _ if y == 0.0 => Some((0.0, 0.0)),
                Self::Power(power) => {
                    let value = libm::pow(y, power);
                    Some((value, size / (power * value).abs()))
                }
                Self::Log => Some((libm::log(y), size)),
            }
        });
        let (values, weights) = rows.collect::<Option<_>>()?;
        Some((Target { values, weights }, sign))
    }

    fn undo(self, sum: Sum) -> Factor {
        match self {
            Self::Power(power) => Base::Group(sum).to(power.recip()),
            Self::Log => Base::Call(Function::Exp, sum).to(1.0),
        }
    }
}

/// The best sets of atoms to add, each atom with its coefficient.
pub(super) fn sparse_sums(
    context: Context,
    target: &Target,
    atoms: Vec<Atom>,
    depth: usize,
    values: impl Fn(usize) -> Vec<f64> + Sync,
) -> Vec<Vec<(usize, f64)>> {
    let column = |atom| times(&values(atom), &target.weights);
    let pursuit = Pursuit {
        library: &Library::new(atoms, target.values.len(), &Span::default(), column),
        target: &times(&target.values, &target.weights),
        least_scale: context.sample.least_scale,
        width: context.forms(24),
        depth,
    };
    let with_coefficients = |set: Vec<usize>| {
        let columns: Vec<_> = set.iter().map(|&atom| values(atom)).collect();
        Some(set.into_iter().zip(regress(&columns, &target.values, &target.weights)?).collect())
    };
    pursuit
        .run(context.contenders(4), context.monitor)
        .into_iter()
        .filter_map(with_coefficients)
        .collect()
}

pub(super) fn propose(context: Context) -> Vec<Sum> {
    let (common, rest) = separable(context);
    let is_separable = !common.is_empty() && !rest.is_empty();
    let (whole, part) = rayon::join(
        || beside(context, &[], &context.sample.active),
        || is_separable.then(|| beside(context, &common, &rest)),
    );
    [whole, part.unwrap_or_default()].concat()
}

/// Sums of the very simplest summands, with a wide beam. Two that each have a rate to be guessed,
/// such as two exponentials, look poor until they are fitted, and would drown among thousands.
pub(super) fn plain_sums(context: Context) -> Vec<Sum> {
    let sample = context.sample;
    let terms = context.terms(&sample.active, 1 + 2 * sample.active.len(), 4);
    let summands = Summands::new(&terms);
    let target = Target { values: sample.target.clone(), weights: sample.weights.clone() };
    let context = Context { effort: context.effort.times(16.0), ..context };
    let sets = sparse_sums(context, &target, summands.atoms(), 3, |atom| summands.values(atom));
    sets.into_iter().map(|set| summands.sum(set).simplified()).collect()
}

/// The variables that act only as a power of the whole, judging by the leader, and the others.
fn separable(context: Context) -> (Vec<Factor>, Vec<usize>) {
    let leader = context.archive.leader();
    let mut common = match &leader.sum.0[..] {
        [term] => term.factors.clone(),
        _ => Vec::new(),
    };
    let uses = |variable| leader.fit.formula.variables().filter(|&used| used == variable).count();
    common.retain_mut(|factor| {
        let half = (2.0 * factor.power.value).round() / 2.0;
        let is_clean = (factor.power.value - half).abs() < 0.1;
        factor.power = Number::fixed(half);
        is_clean && matches!(factor.base, Base::Variable(variable) if uses(variable) == 1)
    });
    let mut rest = context.sample.active.clone();
    rest.retain(|&variable| common.iter().all(|factor| factor.base != Base::Variable(variable)));
    (common, rest)
}

/// Forms that are `common` times a function of `variables`.
pub(super) fn beside(context: Context, common: &[Factor], variables: &[usize]) -> Vec<Sum> {
    let sample = context.sample;
    let divisor = sample.evaluate(&Term::new(Number::ONE, common.to_vec()).into());
    let divided = |(y, by): (&f64, &f64)| if *by == 0.0 { 0.0 } else { y / by };
    let target = Target {
        values: sample.target.iter().zip(&divisor).map(divided).collect(),
        weights: sample
            .weights
            .iter()
            .zip(&divisor)
            .map(|(weight, by)| weight * by.abs())
            .collect(),
    };
    let product = |sign, factors: Vec<Factor>| {
        Sum::from(Term::new(Number::fixed(sign), [common, &factors].concat())).simplified()
    };
    let terms = context.terms(variables, context.blocks(12_000), 26);
    let summands = Summands::new(&terms);
    let sums = |transform: Transform| {
        let (target, sign) = transform.apply(&target)?;
        let sets = sparse_sums(context, &target, summands.atoms(), 5, |atom| summands.values(atom));
        let form = |set| product(sign, vec![transform.undo(summands.sum(set))]);
        Some(Vec::from_iter(sets.into_iter().map(form)))
    };
    let (mut forms, ratios): (Vec<_>, _) = rayon::join(
        || TRANSFORMS.into_par_iter().filter_map(sums).flatten_iter().collect(),
        || ratios(context, &terms, &target),
    );
    forms.extend(ratios.into_iter().map(|ratio| product(1.0, ratio.into())));
    forms
}

/// y = N / (1 + D) is linear in N and D when written as y = N − y × D.
fn ratios(context: Context, terms: &Terms, target: &Target) -> Vec<[Factor; 2]> {
    let count = terms.len().min(context.blocks(2500));
    let term_of = |atom: usize| if atom < count { atom } else { atom - count + 1 };
    let atoms = (0..2 * count - 1).map(|atom| Atom { family: atom, ..terms.atom(term_of(atom)) });
    let values = |atom| match terms.values(term_of(atom)) {
        values if atom < count => values,
        values => times(&values, &target.values),
    };
    let ratio = |set: Vec<(usize, f64)>| {
        let (mut above, mut below) = (Sum::default(), Sum::from(Number::ONE));
        for (atom, coefficient) in set {
            let (side, sign) = if atom < count { (&mut above, 1.0) } else { (&mut below, -1.0) };
            side.0.push(terms.term(term_of(atom), Number::free(sign * coefficient)));
        }
        (!above.0.is_empty()).then(|| [Base::Group(above).to(1.0), Base::Group(below).to(-1.0)])
    };
    sparse_sums(context, target, atoms.collect(), 5, values).into_iter().filter_map(ratio).collect()
}
