//! Moving factors in and out of brackets, to state the same function more briefly.

use formula::normal::{Base, Factor, Number, Sum, Term};

use super::{Sample, length};

/// Sizes within this share of each other may be the same constant.
const ALIKE: f64 = 0.05;

impl Sample {
    pub(super) fn regroup(&self, mut sum: Sum) -> Sum {
        sum.for_each_sum(&mut |sum| {
            sum.0.iter_mut().for_each(|term| self.arrange_brackets(term));
            *sum = std::mem::take(sum).simplified();
            while let Some(shorter) = self.factor_out(sum) {
                *sum = shorter;
            }
        });
        sum.simplified()
    }

    fn length(&self, sum: &Sum) -> f64 {
        length::unfitted(sum, self.active.len())
    }

    fn arrange_brackets(&self, term: &mut Term) {
        while let Some(shorter) = self.shift(term) {
            *term = shorter;
        }
        for place in 0..term.factors.len() {
            set_pivot(term, place);
        }
    }

    /// The shortest of the ways to take one factor out of one bracket, if it is shorter.
    fn shift(&self, term: &Term) -> Option<Term> {
        let shifts = term.factors.iter().enumerate().flat_map(|(place, outer)| {
            let inner = match &outer.base {
                Base::Group(inner) if !outer.power.free => &inner.0[..],
                _ => &[],
            };
            let is_positive =
                |base: &Base| matches!(*base, Base::Variable(v) if self.is_positive(v));
            let movable = inner.iter().flat_map(|term| &term.factors).filter(move |factor| {
                !factor.power.free && (outer.power.is_integer() || is_positive(&factor.base))
            });
            movable.filter_map(move |factor| taken_out(term, place, factor))
        });
        let priced = shifts.map(|term| (self.length(&term.clone().into()), term));
        let (least, best) = priced.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (least < self.length(&term.clone().into()) - 1e-9).then_some(best)
    }

    /// The shortest of the ways to bracket the terms that share a factor or the size of a
    /// coefficient, if it is shorter.
    fn factor_out(&self, sum: &Sum) -> Option<Sum> {
        let has = |base: &Base| -> Vec<_> {
            sum.0.iter().map(|term| term.factors.iter().any(|f| f.base == *base)).collect()
        };
        let bases = sum.0.iter().flat_map(|term| &term.factors).map(|factor| has(&factor.base));
        let mut choices: Vec<_> = bases.chain([vec![true; sum.0.len()]]).collect();
        choices.retain(|chosen| chosen.iter().filter(|&&is_chosen| is_chosen).count() > 1);
        choices.sort();
        choices.dedup();
        let bracketed = choices.into_iter().map(|chosen| {
            let pick = |wanted| sum.0.iter().zip(&chosen).filter(move |&(_, &is)| is == wanted);
            let inner = Sum(pick(true).map(|(term, _)| term.clone()).collect());
            let mut term = Term::new(Number::ONE, [Base::Group(inner).to(1.0)]);
            set_pivot(&mut term, 0);
            self.arrange_brackets(&mut term);
            Sum(pick(false).map(|(term, _)| term.clone()).chain([term]).collect()).simplified()
        });
        // A constant that the bracket turns into a ratio near 1 will probably be snapped away.
        let price = |sum: &Sum| self.length(sum) - 6.0 * near_units(sum) as f64;
        let (least, best) =
            bracketed.map(|sum| (price(&sum), sum)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (least < price(sum) - 1e-9).then_some(best)
    }
}

fn near_units(sum: &Sum) -> usize {
    sum.numbers().iter().filter(|(number, _)| number.free && is_near_unit(number.value)).count()
}

fn is_near_unit(value: f64) -> bool {
    (value.abs() - 1.0).abs() < ALIKE
}

/// `term` with `factor` divided out of its bracket at `place`.
fn taken_out(term: &Term, place: usize, factor: &Factor) -> Option<Term> {
    let mut term = term.clone();
    let outer = term.factors[place].power;
    let inverse = factor.base.clone().to(-factor.power.value);
    for inner in &mut term.factors[place].base.inner_mut()?.0 {
        inner.factors.push(inverse.clone());
    }
    term.factors.push(Factor { base: factor.base.clone(), power: factor.power * outer });
    <[Term; 1]>::try_from(Sum::from(term).simplified().0).ok().map(|[term]| term)
}

/// Divides the bracket at `place` by the size of one of its coefficients, since only their ratios
/// matter, and turns it round if that makes the term's own coefficient positive.
fn set_pivot(term: &mut Term, place: usize) {
    let Factor { base: Base::Group(inner), power } = &mut term.factors[place] else { return };
    let fixed = inner.0.iter().filter(|term| !term.coefficient.free).count();
    if fixed == 0 || (fixed == 1 && term.coefficient.free) {
        let scale = |inner: &Term| Number::free(inner.coefficient.value.abs());
        let outside = |inner: &Term| term.coefficient * scale(inner).pow(*power);
        // Best is a pivot that leaves 1 outside; then a bare variable, as in K + x; then a number.
        let merit = |inner: &Term| {
            let is_bare = matches!(&inner.factors[..], [f] if f.base.inner().is_none() && f.power.value > 0.0);
            (is_near_unit(outside(inner).value), is_bare, inner.factors.is_empty())
        };
        let Some(pivot) = (0..inner.0.len()).rev().max_by_key(|&at| merit(&inner.0[at])) else {
            return;
        };
        let (divisor, coefficient) = (scale(&inner.0[pivot]), outside(&inner.0[pivot]));
        *inner = std::mem::take(inner).times(divisor.pow(Number::fixed(-1.0)));
        inner.0[pivot].coefficient = Number::fixed(inner.0[pivot].coefficient.value.signum());
        term.coefficient = coefficient;
    }
    let is_negative = |term: &Term| term.coefficient.value < 0.0;
    let (minus, is_odd) = (Number::fixed(-1.0), power.value % 2.0 != 0.0);
    let is_backward = is_odd && term.coefficient.value < 0.0 && inner.0.iter().any(is_negative);
    if power.is_integer() && (is_backward || inner.0.iter().all(is_negative)) {
        *inner = std::mem::take(inner).times(minus);
        term.coefficient = term.coefficient * minus.pow(*power);
    }
}
