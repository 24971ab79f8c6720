//! Sets as bits in words. Bits past a set's length are always 0.

/// A set, or a concept's data table with one bit for each row that it could have.
pub(crate) type Bits = Vec<u64>;

pub(crate) fn words(length: usize) -> usize {
    length.div_ceil(64)
}

pub(crate) fn collect(flags: impl IntoIterator<Item = bool>) -> Bits {
    let mut flags = flags.into_iter().peekable();
    let mut bits = Vec::new();
    while flags.peek().is_some() {
        bits.push((0..64).zip(&mut flags).fold(0, |word, (at, flag)| word | u64::from(flag) << at));
    }
    bits
}

#[inline]
pub(crate) fn get(bits: &[u64], at: usize) -> bool {
    bits[at / 64] >> (at % 64) & 1 == 1
}

#[inline]
pub(crate) fn set(bits: &mut [u64], at: usize) {
    bits[at / 64] |= 1 << (at % 64);
}

#[inline]
pub(crate) fn count(bits: &[u64]) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline]
pub(crate) fn for_each(bits: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in bits.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

/// The `length` bits from `start`, where `length` is from 1 to 64.
#[inline]
pub(crate) fn field(bits: &[u64], start: usize, length: usize) -> u64 {
    let (index, shift) = (start / 64, start % 64);
    let high = if shift + length > 64 { bits[index + 1] << (64 - shift) } else { 0 };
    (bits[index] >> shift | high) & u64::MAX >> (64 - length)
}

/// Complements a set of `length` bits.
pub(crate) fn negate(bits: &mut [u64], length: usize) {
    bits.iter_mut().for_each(|word| *word = !*word);
    if let Some(last) = bits.last_mut() {
        *last &= u64::MAX >> (length.wrapping_neg() % 64);
    }
}

pub(crate) fn both(a: &[u64], b: &[u64]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

pub(crate) fn without(a: &[u64], b: &[u64]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a & !b).collect()
}

/// Adds a word to a hash. It is the same on every platform.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
pub(crate) fn hash(seed: u64, words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(mix(seed, 0), mix)
}
