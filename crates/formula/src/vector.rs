//! Elementary functions over slices.
//!
//! Each is a series without branches, which the compiler spreads over vector lanes. They use only
//! IEEE operations, never fused, so every processor gives the same bits. `libm`, which has that
//! property but no vectors, takes the arguments that lie outside a series' range.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

/// Compiles an expression for each vector level, and runs the widest that the processor has.
macro_rules! widest {
    ($work:expr) => {
        fearless_simd::dispatch!(numerics::simd::level(), _simd => $work)
    };
}
pub(crate) use widest;

/// Adding this rounds a small number to an integer, which is left in the sum's low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
const MANTISSA_BITS: u32 = 52;
const ONE: u64 = 1.0_f64.to_bits();

/// Constants in parts so short that their products with an integer are exact.
const LN_2_PARTS: [f64; 3] = split(LN_2, 2.319_046_813_846_299_6e-17);
const PI_PARTS: [f64; 3] = split(PI, 1.224_646_799_147_353_2e-16);

const fn split(value: f64, rounding_error: f64) -> [f64; 3] {
    let head = value as f32 as f64;
    [head, value - head, rounding_error]
}

/// 1/first!, 1/(first + step)!, …
const fn inverse_factorials<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let (mut terms, mut factorial, mut n) = ([0.0; N], 1.0, 0);
    while n < first + N * step {
        if n >= first && (n - first).is_multiple_of(step) {
            terms[(n - first) / step] = 1.0 / factorial;
        }
        n += 1;
        factorial *= n as f64;
    }
    terms
}

/// A polynomial with an even number of coefficients. Two chains of products overlap in time.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: [f64; N], x: f64) -> f64 {
    let (square, mut even, mut odd) = (x * x, coefficients[N - 2], coefficients[N - 1]);
    for pair in (0..N / 2 - 1).rev() {
        even = even * square + coefficients[2 * pair];
        odd = odd * square + coefficients[2 * pair + 1];
    }
    even + odd * x
}

#[inline(always)]
fn reduce(x: f64, multiple: f64, [head, middle, tail]: [f64; 3]) -> f64 {
    x - multiple * head - multiple * middle - multiple * tail
}

#[inline(always)]
pub(crate) fn map(xs: &[f64], out: &mut [f64], f: impl Fn(f64) -> f64) {
    for (out, &x) in out.iter_mut().zip(xs) {
        *out = f(x);
    }
}

#[inline(always)]
pub(crate) fn zip(xs: &[f64], ys: &[f64], out: &mut [f64], f: impl Fn(f64, f64) -> f64) {
    for ((out, &x), &y) in out.iter_mut().zip(xs).zip(ys) {
        *out = f(x, y);
    }
}

#[inline(always)]
fn mend(xs: &[f64], out: &mut [f64], is_outside: impl Fn(f64) -> bool, exact: fn(f64) -> f64) {
    if xs.iter().fold(false, |any, &x| any | is_outside(x)) {
        for (out, &x) in out.iter_mut().zip(xs).filter(|&(_, &x)| is_outside(x)) {
            *out = exact(x);
        }
    }
}

#[inline(always)]
pub(crate) fn exp(xs: &[f64], out: &mut [f64]) {
    for (out, &x) in out.iter_mut().zip(xs) {
        let rounded = x * LOG2_E + ROUNDER;
        let rest = reduce(x, rounded - ROUNDER, LN_2_PARTS);
        let power_of_two = f64::from_bits((rounded.to_bits() << MANTISSA_BITS).wrapping_add(ONE));
        *out = polynomial(const { inverse_factorials::<14>(0, 1) }, rest) * power_of_two;
    }
    mend(xs, out, |x| x.abs() > 700.0, libm::exp);
}

#[inline(always)]
pub(crate) fn log(xs: &[f64], out: &mut [f64]) {
    let inverse_odds: [f64; 10] = std::array::from_fn(|k| 2.0 / (2 * k + 1) as f64);
    for (out, &x) in out.iter_mut().zip(xs) {
        // x = 2^exponent × mantissa, with the mantissa between √½ and √2.
        let biased = x.to_bits().wrapping_add(ONE - FRAC_1_SQRT_2.to_bits()) >> MANTISSA_BITS;
        let exponent = f64::from_bits(ROUNDER.to_bits() | biased) - (ROUNDER + 1023.0);
        let mantissa =
            f64::from_bits(x.to_bits().wrapping_sub(biased << MANTISSA_BITS).wrapping_add(ONE));
        let ratio = (mantissa - 1.0) / (mantissa + 1.0);
        *out = exponent * LN_2 + ratio * polynomial(inverse_odds, ratio * ratio);
    }
    mend(xs, out, |x| !(f64::MIN_POSITIVE..=f64::MAX).contains(&x), libm::log);
}

/// sin(x + `half_turns` × π)
#[inline(always)]
fn shifted_sin(xs: &[f64], out: &mut [f64], half_turns: f64, exact: fn(f64) -> f64) {
    for (out, &x) in out.iter_mut().zip(xs) {
        let rounded = x * FRAC_1_PI + half_turns + ROUNDER;
        let rest = reduce(x, rounded - ROUNDER - half_turns, PI_PARTS);
        // What is left of π × n is the rounding of the argument, and a fit must not build on it.
        let rest = if rest.abs() < 1e-15 * x.abs() { 0.0 } else { rest };
        let sine = rest * polynomial(const { inverse_factorials::<12>(1, 2) }, -rest * rest);
        *out = f64::from_bits(sine.to_bits() ^ rounded.to_bits() << 63);
    }
    mend(xs, out, |x| x.abs() > 1e6, exact);
}

#[inline(always)]
pub(crate) fn sin(xs: &[f64], out: &mut [f64]) {
    shifted_sin(xs, out, 0.0, libm::sin);
}

#[inline(always)]
pub(crate) fn cos(xs: &[f64], out: &mut [f64]) {
    shifted_sin(xs, out, 0.5, libm::cos);
}

/// Each base to its exponent.
#[inline(always)]
pub(crate) fn power(bases: &[f64], exponents: &[f64], out: &mut [f64], spare: &mut [f64]) {
    log(bases, out);
    zip(out, exponents, spare, |log, exponent| log * exponent);
    exp(spare, out);
    if bases.iter().fold(false, |any, &base| any | (base <= 0.0)) {
        for ((out, &base), &exponent) in out.iter_mut().zip(bases).zip(exponents) {
            *out = if base <= 0.0 { libm::pow(base, exponent) } else { *out };
        }
    }
}

/// Each base to the power `halves` / 2, by products and a root.
#[inline(always)]
pub(crate) fn half_power(bases: &[f64], halves: i32, out: &mut [f64]) {
    if halves % 2 == 0 {
        out.fill(1.0);
    } else {
        map(bases, out, f64::sqrt);
    }
    for _ in 0..halves.abs() / 2 {
        out.iter_mut().zip(bases).for_each(|(out, base)| *out *= base);
    }
    if halves < 0 {
        out.iter_mut().for_each(|out| *out = out.recip());
    }
}

#[cfg(test)]
mod tests {
    use crate::Function;

    #[test]
    fn the_series_match_libm_to_a_few_units_in_the_last_place() {
        let edges = [0.0, 1e-310, 1e300, -1e300, 709.0, -745.0, f64::INFINITY, f64::NAN];
        let sizes = (-4000..4000).map(|n| libm::pow(1.004, n.into()));
        let xs: Vec<_> = sizes.flat_map(|x| [x, -x]).chain(edges).collect();
        let exact = [libm::exp, libm::log, libm::sin, libm::cos];
        let functions = [Function::Exp, Function::Log, Function::Sin, Function::Cos];
        for (function, exact) in functions.into_iter().zip(exact) {
            for (&x, value) in xs.iter().zip(function.over(&xs)) {
                let exact = exact(x);
                let same = value == exact || (value.is_nan() && exact.is_nan());
                assert!(same || (value / exact - 1.0).abs() < 1e-15, "{function:?}({x})");
                assert!(value.is_nan() || value == function.at(x), "lanes differ at {x}");
            }
        }
    }
}
