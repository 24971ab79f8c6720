use serde::{Deserialize, Serialize};

/// The most inputs that a perceptron can weigh.
pub const MAX_INPUTS: usize = 16;
/// The greatest size of a weight. With [`MAX_INPUTS`] 16-bit inputs, any sum then fits in 32 bits.
pub const MAX_WEIGHT: i16 = 4095;
/// The greatest size of a threshold, which leaves room to move it without overflow.
const MAX_THRESHOLD: i64 = 1 << 60;

pub(crate) type Weights = [i16; MAX_INPUTS];

/// A linear test, `weights · inputs > threshold`, or its negation.
///
/// It is kept in lowest terms with its first weight positive, so equal tests are equal values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Perceptron {
    pub(crate) weights: Weights,
    pub(crate) threshold: i64,
    pub(crate) negated: bool,
}

impl Perceptron {
    /// The test `weights · inputs > threshold`. It is absent if every weight is zero, or if the
    /// weights in lowest terms pass [`MAX_INPUTS`] or [`MAX_WEIGHT`].
    pub fn new(weights: &[i64], threshold: i64) -> Option<Self> {
        let first = *weights.iter().find(|&&weight| weight != 0)?;
        let factor = i64::try_from(weights.iter().fold(0, |f, w| gcd(f, w.unsigned_abs()))).ok()?;
        let mut reduced = [0; MAX_INPUTS];
        for (slot, weight) in reduced.get_mut(..weights.len())?.iter_mut().zip(weights) {
            let weight = i16::try_from(weight / factor * first.signum()).ok();
            *slot = weight.filter(|weight| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight))?;
        }
        // Over the integers, −s > t is the negation of s > −t − 1.
        let (threshold, negated) = (threshold.div_euclid(factor), first < 0);
        let threshold = if negated { !threshold } else { threshold };
        (-MAX_THRESHOLD..=MAX_THRESHOLD).contains(&threshold).then_some(Self {
            weights: reduced,
            threshold,
            negated,
        })
    }

    /// The test that fires exactly where this one does not.
    pub fn negation(self) -> Self {
        Self { negated: !self.negated, ..self }
    }

    /// The same test for data in which `offset` has been added to one input.
    pub fn shifted(self, input: usize, offset: i32) -> Self {
        let threshold = self.threshold + i64::from(self.weights[input]) * i64::from(offset);
        Self { threshold: threshold.clamp(-MAX_THRESHOLD, MAX_THRESHOLD), ..self }
    }

    /// Each input that it weighs, with its weight.
    pub fn terms(&self) -> impl Iterator<Item = (usize, i16)> + use<> {
        self.weights.into_iter().enumerate().filter(|&(_, weight)| weight != 0)
    }

    /// What the weighted sum is compared with.
    pub fn threshold(&self) -> i64 {
        self.threshold
    }

    /// Whether it fires on inputs that are given as multiples of `1 / denominator`.
    ///
    /// This is exact for inputs within ±2¹¹⁰ and a denominator below 2⁶⁴.
    pub fn fires(&self, inputs: &[i128], denominator: u64) -> bool {
        let sum: i128 = self.terms().map(|(i, weight)| i128::from(weight) * inputs[i]).sum();
        (sum > i128::from(self.threshold) * i128::from(denominator)) != self.negated
    }

    /// Whether `other` fires wherever this one does.
    pub(crate) fn implies(&self, other: &Self) -> bool {
        let is_stricter = match self.negated {
            false => self.threshold >= other.threshold,
            true => self.threshold <= other.threshold,
        };
        self.weights == other.weights && self.negated == other.negated && is_stricter
    }

    /// The order in which perceptrons are kept and printed.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (self.weights.map(|weight| (weight == 0, weight)), self.negated, self.threshold)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[derive(Deserialize)]
struct Unchecked {
    weights: Weights,
    threshold: i64,
    negated: bool,
}

impl TryFrom<Unchecked> for Perceptron {
    type Error = &'static str;

    fn try_from(Unchecked { weights, threshold, negated }: Unchecked) -> Result<Self, Self::Error> {
        let test = Self::new(&weights.map(i64::from), threshold).filter(|t| t.weights == weights);
        Ok(Self { negated, ..test.ok_or("a perceptron is not in lowest terms or out of range")? })
    }
}
