//! One perceptron over all rows, in vector lanes.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use numerics::bits::{Bits, WORD};

use crate::columns::Block;
use crate::{Columns, MAX_INPUTS, Perceptron};

/// A weight with its column, in words.
type Term<'a> = (i16, &'a [Block]);

impl Columns {
    /// The rows on which `test` fires.
    ///
    /// # Panics
    ///
    /// If it weighs an input that has no column.
    pub fn evaluate(&self, test: &Perceptron) -> Bits {
        let (mut terms, mut count) = ([Term::default(); MAX_INPUTS], 0);
        for (input, weight) in test.terms() {
            terms[count] = (weight, &self.columns[input].blocks);
            count += 1;
        }
        // No sum lies outside the bound, so a threshold beyond it can be brought to its edge.
        let (terms, bound) = (&terms[..count], self.bound(test));
        let threshold = test.threshold.clamp(-bound - 1, bound);
        let mut bits = vec![if test.negated { !0 } else { 0 }; self.rows().div_ceil(WORD)];
        if bound <= i16::MAX.into() {
            dispatch!(numerics::simd::level(), simd => narrow(simd, terms, threshold as i16, &mut bits));
        } else {
            dispatch!(numerics::simd::level(), simd => wide(simd, terms, threshold as i32, &mut bits));
        }
        let padding = bits.len() * WORD - self.rows();
        *bits.last_mut().expect("there are rows") &= !0 >> padding;
        bits
    }
}

/// The most vectors in a word, at the narrowest level.
const MAX_VECTORS: usize = WORD / 8;

/// Flips the bit of each row whose sum passes `threshold`, where all sums fit in 16 bits.
#[inline(always)]
fn narrow<S: Simd>(simd: S, terms: &[Term], threshold: i16, bits: &mut [u64]) {
    let lanes = S::i16s::LEN;
    for (at, word) in bits.iter_mut().enumerate() {
        let mut sums = [S::i16s::splat(simd, 0); MAX_VECTORS];
        for &(weight, column) in terms {
            for (sum, values) in sums.iter_mut().zip(column[at].0.chunks_exact(lanes)) {
                *sum += S::i16s::from_slice(simd, values) * weight;
            }
        }
        for (vector, sum) in sums[..WORD / lanes].iter().enumerate() {
            *word ^= sum.simd_gt(threshold).to_bitmask() << (vector * lanes);
        }
    }
}

/// The same with 32-bit sums. Even and odd rows are summed apart, which needs no shuffle.
#[inline(always)]
fn wide<S: Simd>(simd: S, terms: &[Term], threshold: i32, bits: &mut [u64]) {
    let lanes = S::i16s::LEN;
    let parities = [0, 1].map(|odd| S::i16s::from_fn(simd, |lane| i16::from(lane % 2 == odd)));
    let mut weights = [parities; MAX_INPUTS];
    for (weights, &(weight, _)) in weights.iter_mut().zip(terms) {
        *weights = [parities[0] * weight, parities[1] * weight];
    }
    let is_odd = parities[1].simd_gt(0);

    for (at, word) in bits.iter_mut().enumerate() {
        let mut sums = [[S::i32s::splat(simd, 0); 2]; MAX_VECTORS];
        for (&(_, column), weights) in terms.iter().zip(&weights) {
            for (sum, values) in sums.iter_mut().zip(column[at].0.chunks_exact(lanes)) {
                let values = S::i16s::from_slice(simd, values);
                sum[0] += values.pairwise_dot_product(weights[0]);
                sum[1] += values.pairwise_dot_product(weights[1]);
            }
        }
        for (vector, [even, odd]) in sums[..WORD / lanes].iter().enumerate() {
            let even: S::i16s = even.simd_gt(threshold).to_vector().bitcast();
            let odd: S::i16s = odd.simd_gt(threshold).to_vector().bitcast();
            *word ^= is_odd.select(odd, even).simd_lt(0).to_bitmask() << (vector * lanes);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::MAX_WEIGHT;

    /// Numbers within ±`reach`, often at its very ends.
    fn within(reach: i16) -> impl Strategy<Value = i16> {
        let least = if reach == i16::MAX { i16::MIN } else { -reach };
        prop_oneof![Just(least), Just(reach), least..=reach]
    }

    fn cases() -> impl Strategy<Value = (Vec<i16>, Vec<Vec<i16>>)> {
        let reaches = prop::sample::select(vec![(9, 99), (3, 5461), (MAX_WEIGHT, i16::MAX)]);
        (1..=MAX_INPUTS, 1..200_usize, reaches).prop_flat_map(|(inputs, rows, (weight, value))| {
            let columns = prop::collection::vec(prop::collection::vec(within(value), rows), inputs);
            (prop::collection::vec(within(weight), inputs), columns)
        })
    }

    fn check(weights: &[i16], values: &[Vec<i16>], threshold: impl Fn(i64) -> i64) {
        let weights: Vec<i64> = weights.iter().map(|&weight| weight.into()).collect();
        let sum = |row: usize| weights.iter().zip(values).map(|(w, v)| w * i64::from(v[row])).sum();
        let (threshold, columns) = (threshold(sum(0)), Columns::new(values.to_vec()));
        let Some(test) = Perceptron::new(&weights, threshold) else { return };
        let mut expected = vec![0_u64; columns.rows().div_ceil(WORD)];
        for row in (0..columns.rows()).filter(|&row| sum(row) > threshold) {
            expected[row / WORD] |= 1 << (row % WORD);
        }
        for bits in numerics::simd::at_each_level(|| columns.evaluate(&test)) {
            assert_eq!(bits, expected, "{test:?}");
        }
    }

    #[test]
    fn the_greatest_sums_of_each_width_do_not_wrap() {
        let mut weights = [MAX_WEIGHT; MAX_INPUTS];
        weights[0] -= 1;
        for slack in [-1, 0] {
            check(&weights, &vec![vec![i16::MIN, i16::MAX]; MAX_INPUTS], |sum| sum + slack);
            check(&[1], &[vec![-i16::MAX, i16::MAX]], |sum| sum + slack);
            check(&[1], &[vec![i16::MIN, i16::MAX]], |sum| sum + slack);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn every_level_equals_wide_integer_arithmetic(
            (weights, values) in cases(),
            slack in prop_oneof![-1..=1_i64, -99_999..99_999_i64, Just(1 << 40), Just(-1 << 40)],
        ) {
            check(&weights, &values, |sum| sum + slack);
        }
    }
}
