//! Rewrites that keep a formula's value wherever it has one.

use super::{Base, Factor, Number, Sum, Term};
use crate::Function;

const MINUS_ONE: Number = Number::fixed(-1.0);

impl Sum {
    /// Folds numbers, collects like terms and powers, drops needless brackets, and sorts.
    pub fn simplified(self) -> Self {
        let mut terms: Vec<_> = self.0.into_iter().flat_map(Term::simplified).collect();
        terms.sort();
        terms.dedup_by(|next, kept| {
            let is_like = next.factors == kept.factors;
            if is_like {
                kept.coefficient = kept.coefficient + next.coefficient;
            }
            is_like
        });
        terms.retain(|term| !term.coefficient.is(0.0));
        Self(terms)
    }

    /// The number that the sum is, if it holds no variable. It must be simplified.
    pub(super) fn as_number(&self) -> Option<Number> {
        match &self.0[..] {
            [] => Some(Number::fixed(0.0)),
            [term] if term.factors.is_empty() => Some(term.coefficient),
            _ => None,
        }
    }
}

/// A product under construction. Exponentials are gathered into one.
struct Product {
    term: Term,
    exponent: Sum,
}

impl Term {
    /// One term, or several where brackets fall away.
    fn simplified(self) -> Vec<Self> {
        let mut product =
            Product { term: Self::new(self.coefficient, []), exponent: Sum::default() };
        for mut factor in self.factors {
            if let Some(inner) = factor.base.inner_mut() {
                *inner = std::mem::take(inner).simplified();
            }
            product.multiply(factor);
        }
        let term = product.finish();
        match &term.factors[..] {
            // Spreading a free coefficient over fixed ones would untie them.
            [Factor { base: Base::Group(sum), power }]
                if power.is(1.0)
                    && (term.coefficient.is(1.0)
                        || term.coefficient.is(-1.0)
                        || sum.0.iter().all(|term| term.coefficient.free)) =>
            {
                sum.clone().times(term.coefficient).0
            }
            _ => vec![term],
        }
    }

    /// Whether (c × a × b)^power = c^power × a^power × b^power wherever the left side exists.
    fn spreads(&self, power: Number) -> bool {
        let is_even = |power: Number| (power * Number::fixed(0.5)).is_integer();
        let may_be_negative = |factor: &&Factor| {
            factor.power.is_integer() && !matches!(factor.base, Base::Call(Function::Exp, _))
        };
        let mut signed = self.factors.iter().filter(may_be_negative);
        let is_safe = signed.next().is_none_or(|only| !is_even(only.power) && signed.count() == 0);
        power.is_integer() || (self.coefficient.value > 0.0 && is_safe)
    }
}

impl Product {
    fn scale(&mut self, number: Number) {
        self.term.coefficient = self.term.coefficient * number;
    }

    /// Takes in a factor whose inner sum is simplified.
    fn multiply(&mut self, Factor { base, power }: Factor) {
        use Function::{Abs, Asin, Atan, Cos, Exp, Log, Sin, Sqrt, Tan, Tanh};
        match (base.inner().and_then(Sum::as_number), base) {
            _ if power.is(0.0) => {}
            (Some(number), Base::Call(function, _)) => {
                self.scale(Number { value: function.at(number.value), ..number }.pow(power));
            }
            (Some(number), _) => self.scale(number.pow(power)),
            (_, Base::Call(Sqrt, sum)) => {
                self.multiply(Factor { base: Base::Group(sum), power: power * Number::fixed(0.5) });
            }
            (_, Base::Call(Exp, sum)) => self.exponent.0.extend(sum.times(power).0),
            (_, Base::Call(Log, ref sum)) if let Some(inner) = lone_call(sum, Exp) => {
                self.multiply(Factor { base: Base::Group(inner.clone()), power });
            }
            (_, Base::Call(function @ (Sin | Tan | Tanh | Asin | Atan | Cos | Abs), sum))
                if sum.0.iter().all(|term| term.coefficient.value < 0.0)
                    && (power.is_integer() || matches!(function, Cos | Abs)) =>
            {
                if !matches!(function, Cos | Abs) {
                    self.scale(MINUS_ONE.pow(power));
                }
                let base = Base::Call(function, sum.times(MINUS_ONE));
                self.term.factors.push(Factor { base, power });
            }
            (_, Base::Group(Sum(mut terms))) if terms.len() == 1 && terms[0].spreads(power) => {
                let term = terms.remove(0);
                self.scale(term.coefficient.pow(power));
                for factor in term.factors {
                    self.multiply(Factor { power: factor.power * power, ..factor });
                }
            }
            (_, base) => self.term.factors.push(Factor { base, power }),
        }
    }

    fn finish(mut self) -> Term {
        let mut exponent = Vec::new();
        for term in std::mem::take(&mut self.exponent).simplified().0 {
            match &term.factors[..] {
                [] => self.scale(Number::fixed(std::f64::consts::E).pow(term.coefficient)),
                [Factor { base: Base::Call(Function::Log, sum), power }] if power.is(1.0) => {
                    self.multiply(Factor {
                        base: Base::Group(sum.clone()),
                        power: term.coefficient,
                    });
                }
                _ => exponent.push(term),
            }
        }
        exponent.append(&mut self.exponent.0);
        let factors = &mut self.term.factors;
        if !exponent.is_empty() {
            factors.push(Base::Call(Function::Exp, Sum(exponent)).to(1.0));
        }
        factors.sort();
        factors.dedup_by(|next, kept| {
            let is_like = next.base == kept.base;
            if is_like {
                kept.power = kept.power + next.power;
            }
            is_like
        });
        factors.retain(|factor| !factor.power.is(0.0));
        self.term
    }
}

/// The argument, if `sum` is just one call of `function`.
fn lone_call(sum: &Sum, function: Function) -> Option<&Sum> {
    let [Term { factors, coefficient }] = &sum.0[..] else { return None };
    let [Factor { base: Base::Call(called, inner), power }] = &factors[..] else { return None };
    (*called == function && coefficient.is(1.0) && power.is(1.0)).then_some(inner)
}
