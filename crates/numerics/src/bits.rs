//! Sets as bits in words. Bits past a set's length are always 0.

/// The bits in a word.
pub const WORD: usize = 64;

/// One bit for each place, lowest bit first.
pub type Bits = Vec<u64>;

/// The words that a set of `length` bits takes.
pub fn words(length: usize) -> usize {
    length.div_ceil(WORD)
}

/// The set of the places whose flags are true.
pub fn collect(flags: impl IntoIterator<Item = bool>) -> Bits {
    let mut flags = flags.into_iter().peekable();
    let mut bits = Vec::new();
    while flags.peek().is_some() {
        bits.push(
            (0..WORD).zip(&mut flags).fold(0, |word, (at, flag)| word | u64::from(flag) << at),
        );
    }
    bits
}

/// Whether a place is in the set.
#[inline]
pub fn get(bits: &[u64], at: usize) -> bool {
    bits[at / WORD] >> (at % WORD) & 1 == 1
}

/// Puts a place in the set.
#[inline]
pub fn set(bits: &mut [u64], at: usize) {
    bits[at / WORD] |= 1 << (at % WORD);
}

/// How many places are in the set.
#[inline]
pub fn count(bits: &[u64]) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

/// Visits each place in the set, in order.
#[inline]
pub fn for_each(bits: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in bits.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * WORD + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

/// The `length` bits from `start`, where `length` is from 1 to 64.
#[inline]
pub fn field(bits: &[u64], start: usize, length: usize) -> u64 {
    let (index, shift) = (start / WORD, start % WORD);
    let high = if shift + length > WORD { bits[index + 1] << (WORD - shift) } else { 0 };
    (bits[index] >> shift | high) & u64::MAX >> (WORD - length)
}

/// Complements a set of `length` bits.
pub fn negate(bits: &mut [u64], length: usize) {
    bits.iter_mut().for_each(|word| *word = !*word);
    if let Some(last) = bits.last_mut() {
        *last &= u64::MAX >> (length.wrapping_neg() % WORD);
    }
}

/// The set of all `length` places.
pub fn full(length: usize) -> Bits {
    let mut bits = vec![0; words(length)];
    negate(&mut bits, length);
    bits
}

/// The intersection.
pub fn both(a: &[u64], b: &[u64]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

/// The difference.
pub fn without(a: &[u64], b: &[u64]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a & !b).collect()
}

/// Adds a word to a hash. It is the same on every platform.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A hash of some words.
#[inline]
pub fn hash(seed: u64, words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(mix(seed, 0), mix)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn sets_agree_with_lists_of_flags(flags in prop::collection::vec(any::<(bool, bool)>(), 1..200)) {
            let of = |rule: fn(bool, bool) -> bool| collect(flags.iter().map(|&(a, b)| rule(a, b)));
            let (mut a, b) = (of(|a, _| a), of(|_, b| b));
            prop_assert_eq!((both(&a, &b), without(&a, &b)), (of(|a, b| a && b), of(|a, b| a && !b)));
            let mut places = Vec::new();
            for_each(&a, |at| places.push(at));
            prop_assert_eq!(count(&a), places.len());
            prop_assert!(places.into_iter().eq((0..flags.len()).filter(|&at| flags[at].0)));
            negate(&mut a, flags.len());
            prop_assert_eq!((a, full(flags.len())), (of(|a, _| !a), of(|_, _| true)));
        }
    }
}
