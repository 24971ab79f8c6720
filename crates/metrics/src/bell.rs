//! Exact Bell numbers.
//!
//! Bell's triangle needs n² additions of long numbers, which is minutes at n = 10,000. Instead,
//! B(n) = Σₖ kⁿ/k! · Σ_{j ≤ n−k} (−1)ʲ/j! is taken modulo many machine words, in n steps each,
//! and the Chinese remainder theorem joins the results.

use num_bigint::BigUint;
use rayon::prelude::*;

/// The number of ways to categorise `count` entities.
pub fn bell(count: usize) -> BigUint {
    bell_unless(count, || false).expect("nothing gives up")
}

/// The same, unless `gives_up` says so first. Tens of thousands of entities take seconds.
pub fn bell_unless(count: usize, gives_up: impl Fn() -> bool + Sync) -> Option<BigUint> {
    let factors: Vec<_> = (0..=count as u64).map(|k| least_factor(k) as u32).collect();
    let residue = |modulus| (!gives_up()).then(|| (residue(&factors, modulus), modulus));
    let residues: Option<Vec<_>> = moduli(count as u64).into_par_iter().map(residue).collect();
    let (mut value, mut product) = (BigUint::ZERO, BigUint::from(1_u8));
    for (residue, modulus) in residues? {
        let shortfall = residue + modulus - &value % modulus;
        value += &product * (shortfall * inverse(&product, modulus) % modulus);
        product *= modulus;
    }
    Some(value)
}

/// Powers of odd primes above `count`, whose product passes count!, which bounds the Bell number.
fn moduli(count: u64) -> Vec<u64> {
    let mut bits_wanted: i64 = (1..=count).map(|k| i64::from(k.ilog2()) + 1).sum();
    let primes = (count + 3..).filter(|&number| least_factor(number) == number);
    let powers = primes.map(|prime| prime.pow((u64::MAX / 2).ilog(prime)));
    let is_needed = |power: &u64| {
        let is_needed = bits_wanted >= 0;
        bits_wanted -= i64::from(power.ilog2());
        is_needed
    };
    powers.take_while(is_needed).collect()
}

/// B(n) modulo `modulus`, given the least factor of each number up to n.
fn residue(factors: &[u32], modulus: u64) -> u64 {
    let (n, ring) = (factors.len() - 1, Montgomery::new(modulus));
    let mut powers = Vec::with_capacity(n + 1);
    for (k, &factor) in (0..).zip(factors) {
        powers.push(match u64::from(factor) == k {
            true => ring.power(ring.number(k), n),
            false => ring.times(powers[factor as usize], powers[(k as u32 / factor) as usize]),
        });
    }
    // With n!/k! in place of 1/k!, one division at the end does for all.
    let mut falling = vec![ring.number(1); n + 1];
    for k in (0..n).rev() {
        falling[k] = ring.times(falling[k + 1], ring.number(k as u64 + 1));
    }
    let (mut alternating, mut total) = (0, 0);
    for (j, &term) in falling.iter().enumerate() {
        alternating = ring.plus(alternating, if j % 2 == 0 { term } else { modulus - term });
        total =
            ring.plus(total, ring.times(ring.times(powers[n - j], falling[n - j]), alternating));
    }
    // A product with a plain number is plain.
    let divisor = ring.times(ring.times(falling[0], falling[0]), 1);
    ring.times(total, inverse(&divisor.into(), modulus))
}

/// Arithmetic modulo an odd number below 2⁶³, on values scaled by 2⁶⁴ so that no product needs a
/// division.
struct Montgomery {
    modulus: u64,
    /// −1/modulus, modulo 2⁶⁴.
    canceller: u64,
    /// 2¹²⁸, modulo the modulus.
    scale_squared: u64,
}

impl Montgomery {
    fn new(modulus: u64) -> Self {
        // Each of Newton's steps doubles the correct bits.
        let step = |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(modulus.wrapping_mul(x)));
        let scale_squared = (u128::from(modulus).wrapping_neg() % u128::from(modulus)) as u64;
        Self { modulus, canceller: (0..6).fold(1, step).wrapping_neg(), scale_squared }
    }

    fn number(&self, plain: u64) -> u64 {
        self.times(plain, self.scale_squared)
    }

    fn plus(&self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.modulus))
    }

    fn times(&self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let multiple =
            u128::from((product as u64).wrapping_mul(self.canceller)) * u128::from(self.modulus);
        self.plus(((product + multiple) >> 64) as u64, 0)
    }

    fn power(&self, base: u64, exponent: usize) -> u64 {
        let bits = (0..usize::BITS - exponent.leading_zeros()).rev();
        bits.fold(self.number(1), |power, bit| match exponent >> bit & 1 {
            0 => self.times(power, power),
            _ => self.times(self.times(power, power), base),
        })
    }
}

fn inverse(value: &BigUint, modulus: u64) -> u64 {
    let inverse = (value % modulus).modinv(&modulus.into()).and_then(|found| found.try_into().ok());
    inverse.expect("each modulus is coprime to n! and to the others")
}

fn least_factor(number: u64) -> u64 {
    (2..=number.isqrt()).find(|&factor| number.is_multiple_of(factor)).unwrap_or(number)
}

#[test]
fn bell_numbers_match_bells_triangle() {
    let mut row = vec![BigUint::from(1_u8)];
    for count in 0..150 {
        assert_eq!(bell(count), row[0], "{count}");
        let mut next = vec![row[count].clone()];
        row.iter().for_each(|above| next.push(above + &next[next.len() - 1]));
        row = next;
    }
    assert_eq!([5, 6, 10].map(|count| bell(count).to_string()), ["52", "203", "115975"]);
}
