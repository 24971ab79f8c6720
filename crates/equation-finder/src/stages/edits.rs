//! Small changes to a form that need no search.

use formula::Function::{self, Acos, Asin, Atan, Exp, Log, Sin, Tan, Tanh};
use formula::normal::{Base, Factor, Number, Sum, Term};

use crate::rewrite::{at_each_factor, at_each_sum, prunings};

/// The forms one edit away.
pub(super) fn edits(sum: &Sum) -> Vec<Sum> {
    let mut all =
        [prunings(sum), at_each_factor(sum, other_factors), at_each_sum(sum, other_sums)].concat();
    all = all.into_iter().map(Sum::simplified).filter(|sum| !sum.0.is_empty()).collect();
    all.sort();
    all.dedup();
    all
}

fn call(function: Function, sum: Sum) -> Factor {
    Base::Call(function, sum).to(1.0)
}

/// The factor unwrapped, or with a function or power that behaves much like its own.
fn other_factors(factor: &Factor) -> Vec<Factor> {
    let with = |base| Factor { base, power: factor.power };
    let mut others = Vec::new();
    match &factor.base {
        Base::Variable(_) => {}
        Base::Call(function, inner) => {
            let kin: &[_] = match function {
                Sin | Tanh | Atan => &[Sin, Tanh, Atan],
                Asin | Tan => &[Asin, Tan],
                _ => &[],
            };
            let kin = kin.iter().filter(|&other| other != function);
            others.extend(kin.map(|&other| with(Base::Call(other, inner.clone()))));
            let one = Term::new(Number::ONE, []);
            let near_zero =
                if *function == Exp { Sum([&inner.0[..], &[one]].concat()) } else { inner.clone() };
            others.push(with(Base::Group(near_zero)));
        }
        Base::Group(inner) => {
            // (1 + u)^p is nearly (1 + u·p/q)^q, and nearly exp(p·u), while u is small.
            if let Some((Term { factors, coefficient }, rest)) = inner.0.split_first()
                && factors.is_empty()
            {
                let small = |power: f64| {
                    Sum(rest.to_vec())
                        .times(Number::free(factor.power.value / power / coefficient.value))
                };
                let binomial = |power: f64| {
                    Base::Group(Sum([vec![Term::new(Number::ONE, [])], small(power).0].concat()))
                        .to(power)
                };
                others.extend([-2.0, -1.0, -0.5, 0.5, 1.0, 2.0].map(binomial));
                others.push(call(Exp, small(1.0)));
            }
        }
    }
    others
}

/// The sum within a function that starts as a straight line, or multiplied out.
fn other_sums(sum: &Sum) -> Vec<Sum> {
    let wrapped = [Asin, Sin, Tanh, Atan, Acos, Log]
        .map(|function| Sum::from(Term::new(Number::free(1.0), [call(function, sum.clone())])));
    let opened = sum.0.iter().enumerate().flat_map(|(at, term)| {
        (0..term.factors.len()).filter_map(move |place| {
            let Factor { base: Base::Group(inner), power } = &term.factors[place] else {
                return None;
            };
            let rest = [&term.factors[..place], &term.factors[place + 1..]].concat();
            let spread = |part: &Term| {
                Term::new(part.coefficient * term.coefficient, [&rest[..], &part.factors].concat())
            };
            let terms = inner.0.iter().map(spread).collect();
            power
                .is(1.0)
                .then(|| Sum([sum.0[..at].to_vec(), terms, sum.0[at + 1..].to_vec()].concat()))
        })
    });
    wrapped.into_iter().chain(opened).collect()
}
