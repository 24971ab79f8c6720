//! Random streams that belong to places in a computation, never to threads.

/// The generator that every random operator is given.
pub type Stream = rand_pcg::Pcg64Mcg;

/// The stream of one slot in one generation.
#[inline]
pub fn stream(seed: u64, generation: u64, slot: u64) -> Stream {
    let low = derive_seed(derive_seed(seed, generation), slot);
    Stream::new(u128::from(scramble(low)) << 64 | u128::from(low))
}

/// A seed for the part numbered `part` of the work seeded by `seed`, unrelated to any other part's.
#[inline]
pub fn derive_seed(seed: u64, part: u64) -> u64 {
    scramble(scramble(seed).wrapping_add(part))
}

/// SplitMix64's step: a bijection under which neighbouring inputs give unrelated outputs.
#[inline]
fn scramble(value: u64) -> u64 {
    let shifted = |bits: u64, by: u32| bits ^ bits >> by;
    let value = shifted(value.wrapping_add(0x9e37_79b9_7f4a_7c15), 30);
    let value = shifted(value.wrapping_mul(0xbf58_476d_1ce4_e5b9), 27);
    shifted(value.wrapping_mul(0x94d0_49bb_1331_11eb), 31)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::Rng;

    use super::*;

    #[test]
    fn scrambling_zero_gives_splitmix64s_first_output() {
        assert_eq!(scramble(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn neighbouring_places_have_distinct_streams() {
        let first = |n: u64| stream(n / 400, n / 20 % 20, n % 20).next_u64();
        assert_eq!((0..8000).map(first).collect::<BTreeSet<_>>().len(), 8000);
    }
}
