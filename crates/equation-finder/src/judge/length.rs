//! Description length, in nats: minus the log of how likely a form is before any data is seen.
//!
//! A fitted constant costs the digits that the data fix in it. A simple number costs a flat
//! price, so snapping pays only where the match is too close for chance.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use formula::normal::{Base, Factor, Number, Role, Sum, Term};
use formula::{Function, Simple};

use super::relax::for_each_movable;

const TERM: f64 = 1.0;
const FACTOR: f64 = 0.7;
const GROUP: f64 = 1.2;
const NATURAL_UNITS: f64 = 3.0;
/// The price of saying that a coefficient is free, and that a power is.
const FREE: [f64; 2] = [1.6, 3.5];
/// The least price of a simple coefficient other than 1, and of an unusual power.
const SIMPLE: [f64; 2] = [2.5, 1.9];
/// The spread of a free coefficient's logarithm, and of a free power, before any data is seen.
const SPREAD: [f64; 2] = [14.0, 4.0];
/// What a free number usually costs, for comparing forms without a fit.
const USUAL: f64 = 8.0;

/// A constant that only repeats others may hide their price, so it costs more than any of them.
const REDUNDANT: f64 = 40.0;

/// The form with its fixed numbers, but without its free ones.
pub(crate) fn of_structure(sum: &Sum, variables: usize) -> f64 {
    walk(sum, libm::log(variables.max(1) as f64), 0.0)
}

/// The price of holding only in the units of these columns, as `x - 1` and `sin(x)` do. It is paid
/// once, since data that suit one such coincidence are probably in natural units throughout.
pub(crate) fn of_units(sum: &Sum) -> f64 {
    let fixed = sum.0.iter().filter(|term| !term.coefficient.free).count();
    let mut is_natural = fixed > 0;
    for_each_movable(&mut sum.clone(), false, &mut |term| {
        is_natural |=
            !term.coefficient.free && term.factors.iter().any(|f| f.base.inner().is_none());
    });
    // A free coefficient beside a fixed one says that the units are not natural after all.
    let is_mixed = (1..sum.0.len()).contains(&fixed);
    NATURAL_UNITS * f64::from(u8::from(is_natural) + u8::from(is_mixed))
}

/// The form with a usual price for each free number.
pub(crate) fn unfitted(sum: &Sum, variables: usize) -> f64 {
    walk(sum, libm::log(variables.max(1) as f64), USUAL)
}

fn walk(sum: &Sum, variable: f64, free: f64) -> f64 {
    let number =
        |number: Number, role| if number.free { free } else { of_fixed(number.value, role) };
    let base = |base: &Base| match base {
        Base::Variable(_) => variable,
        Base::Group(inner) => GROUP + walk(inner, variable, free),
        Base::Call(function, inner) => of_call(*function) + walk(inner, variable, free),
    };
    let terms = sum.0.iter().map(|term| {
        let factors =
            term.factors.iter().map(|f| FACTOR + base(&f.base) + number(f.power, Role::Power));
        TERM + number(term.coefficient, Role::Coefficient) + factors.sum::<f64>()
    });
    terms.sum()
}

/// What a form saves by having a centre within the range of its variable, as `(x - 640)^2` has. The
/// prior of such a constant is that range, which is far narrower than that of any number at all.
pub(crate) fn saved_by_centres(sum: &Sum, ranges: &[[f64; 2]]) -> f64 {
    let saving = |factor: &Factor| {
        let Base::Group(Sum(terms)) = &factor.base else { return None };
        let [number, Term { factors, coefficient }] = &terms[..] else { return None };
        let [Factor { base: Base::Variable(variable), power }] = factors[..] else { return None };
        let ([low, high], centre) =
            (*ranges.get(variable)?, -number.coefficient.value / coefficient.value);
        let is_centre = number.factors.is_empty() && number.coefficient.free && power.is(1.0);
        (is_centre && factor.power.is(2.0) && (low..high).contains(&centre))
            .then(|| libm::log(SPREAD[0] * centre.abs() / (high - low)).max(0.0))
    };
    let within =
        |factor: &Factor| factor.base.inner().map_or(0.0, |inner| saved_by_centres(inner, ranges));
    sum.0
        .iter()
        .flat_map(|term| &term.factors)
        .map(|f| saving(f).unwrap_or_else(|| within(f)))
        .sum()
}

fn of_call(function: Function) -> f64 {
    match function {
        Function::Exp | Function::Log | Function::Sqrt => 2.5,
        Function::Sin | Function::Cos => 3.0,
        _ => 5.0,
    }
}

/// A constant known to within `error`.
pub(crate) fn of_free(value: f64, role: Role, error: f64) -> f64 {
    if error.is_infinite() {
        return REDUNDANT;
    }
    // A power's prior has Cauchy's tails, so a vast one is dear.
    let stretch = if role == Role::Power { 1.0 + value * value / 9.0 } else { value.abs() };
    let spread = SPREAD[role as usize] * stretch;
    FREE[role as usize] + libm::log(2.0 + spread / (error * TAU.sqrt()))
}

pub(crate) fn of_fixed(value: f64, role: Role) -> f64 {
    let sign = if value < 0.0 { 0.3 } else { 0.0 };
    sign + match (value.abs(), role) {
        (1.0, _) => 0.3,
        (2.0, Role::Power) => 1.4,
        (0.5, Role::Power) => 1.9,
        (size, _) => {
            Simple::of(size).map_or(2.0 * USUAL, |Simple { numerator, denominator, pi }| {
                let digits = libm::log(f64::from(numerator) * f64::from(denominator));
                SIMPLE[role as usize] + 1.3 * digits + 2.0 * f64::from(pi.abs())
            })
        }
    }
}

/// The sizes that a number may be snapped to, with the price of each.
pub(crate) fn simple_sizes(role: Role) -> &'static [(f64, f64)] {
    static SIZES: LazyLock<[Vec<(f64, f64)>; 2]> = LazyLock::new(|| {
        let over = |denominators: &'static [u8], most: u8| {
            let fractions =
                move |n: u8| denominators.iter().map(move |&d| f64::from(n) / f64::from(d));
            (1..=most).flat_map(fractions)
        };
        // The more numbers there are to match, the more often a measured one would by chance.
        let is_short =
            |&size: &f64| Simple::of(size).is_some_and(|s| s.numerator * s.denominator <= 12);
        let plain = over(&[1, 2, 3, 4, 5, 6, 8, 10], 10).filter(is_short);
        let turns = [1.0, 2.0, 4.0, 8.0, 0.5, 0.25, 4.0 / 3.0];
        let with_pi = turns.into_iter().flat_map(|size| [size * PI, 1.0 / (size * PI)]);
        let priced = |mut sizes: Vec<f64>, role| {
            sizes.sort_by(f64::total_cmp);
            sizes.dedup();
            sizes.into_iter().map(|size| (size, of_fixed(size, role))).collect()
        };
        let powers = over(&[1, 2, 3, 4, 5], 12).chain(over(&[10], 32)).collect();
        [priced(plain.chain(with_pi).collect(), Role::Coefficient), priced(powers, Role::Power)]
    });
    &SIZES[role as usize]
}
