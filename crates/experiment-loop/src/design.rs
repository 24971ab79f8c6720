//! The settings that are on offer, and how far apart they are.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::Range;

/// The steps into which a range is cut.
const STEPS: usize = 96;
/// How many settings are weighed for each measurement of several variables.
const CANDIDATES: usize = 400;
/// How finely a range from zero is resolved near zero, as a share of its width.
const FINEST: f64 = 0.02;

/// A variable's range, seen half on a linear scale and half on a logarithmic one. Laws often do
/// most near zero, and a linear scale alone would hardly look there.
#[derive(Debug, Clone)]
struct Axis {
    low: f64,
    high: f64,
    /// Settings that are evenly spaced on that scale, with few digits.
    levels: Vec<f64>,
}

impl Axis {
    fn new([low, high]: [f64; 2]) -> Self {
        let mut axis = Self { low, high, levels: Vec::new() };
        let inner = (1..STEPS).map(|step| axis.rounded(axis.at(step as f64 / STEPS as f64)));
        axis.levels = [low].into_iter().chain(inner).chain([high]).collect();
        axis
    }

    /// Where `x` lies, from 0 to 1.
    fn place(&self, x: f64) -> f64 {
        let Self { low, high, .. } = *self;
        let linear = (x - low) / (high - low);
        let shift = if low == 0.0 { FINEST * high } else { 0.0 };
        let logarithmic = |x: f64| libm::log((x + shift) / (low + shift));
        if low < 0.0 { linear } else { (linear + logarithmic(x) / logarithmic(high)) / 2.0 }
    }

    /// The inverse of [`Self::place`], by bisection.
    fn at(&self, place: f64) -> f64 {
        let halve = |[below, above]: [f64; 2], _| {
            let middle = f64::midpoint(below, above);
            if self.place(middle) < place { [middle, above] } else { [below, middle] }
        };
        (0..200).fold([self.low, self.high], halve)[1]
    }

    /// `x` to three digits, or to as many more as a narrow range needs.
    fn rounded(&self, x: f64) -> f64 {
        let spare =
            libm::log10(2.0 * x.abs() / (self.high - self.low)).ceil().clamp(0.0, 14.0) as usize;
        let rounded = numerics::round_to_digits(x, 3 + spare);
        let is_zero = self.low < 0.0 && x.abs() < 1e-9 * (self.high - self.low);
        if is_zero { 0.0 } else { rounded }.clamp(self.low, self.high)
    }
}

/// The ranges of all variables.
#[derive(Debug, Clone)]
pub(crate) struct Space(Vec<Axis>);

impl Space {
    pub(crate) fn new(ranges: &[Range]) -> Self {
        Self(ranges.iter().map(|range| Axis::new(range.ends())).collect())
    }

    pub(crate) fn contains(&self, settings: &[f64]) -> bool {
        self.0.iter().zip(settings).all(|(axis, x)| (axis.low..=axis.high).contains(x))
    }

    /// A Latin hypercube of `count` settings, which takes in both ends of each range.
    pub(crate) fn opening(&self, count: usize, rng: &mut impl Rng) -> Vec<Vec<f64>> {
        let mut settings = vec![Vec::new(); count];
        for axis in &self.0 {
            (0..)
                .zip(&mut settings)
                .for_each(|(n, row)| row.push(axis.levels[n * STEPS / (count - 1)]));
            settings.shuffle(rng);
        }
        settings
    }

    /// Settings to choose among. Half of all values are at an end, where forms differ most.
    pub(crate) fn candidates(&self, rng: &mut impl Rng) -> Vec<Vec<f64>> {
        if let [only] = &self.0[..] {
            return only.levels.iter().map(|&level| vec![level]).collect();
        }
        let mut level = |axis: &Axis| match rng.random_range(0..4) {
            0 => axis.low,
            1 => axis.high,
            _ => axis.levels[rng.random_range(1..STEPS)],
        };
        (0..CANDIDATES).map(|_| self.0.iter().map(&mut level).collect()).collect()
    }

    /// For each candidate, the square of its distance from the nearest of `taken`.
    pub(crate) fn nearest_distance_sq<'a>(
        &self,
        candidates: &[Vec<f64>],
        taken: impl Iterator<Item = &'a Vec<f64>>,
    ) -> Vec<f64> {
        let places =
            |row: &Vec<f64>| Vec::from_iter(self.0.iter().zip(row).map(|(a, &x)| a.place(x)));
        let taken: Vec<_> = taken.map(places).collect();
        let nearest = |own: Vec<f64>| {
            let squares = taken
                .iter()
                .map(|other| numerics::sum_pairs(&own, other, |a, b| (a - b) * (a - b)));
            squares.fold(f64::MAX, f64::min)
        };
        candidates.iter().map(places).map(nearest).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn levels_rise_within_their_range(start in -3..300, scale in -30..30, width in 1e-3..1e3) {
            let unit = libm::exp10(f64::from(scale));
            let (low, high) = (f64::from(start) * unit, (f64::from(start) + width) * unit);
            let levels = Axis::new([low, high]).levels;
            prop_assert_eq!([levels[0], levels[STEPS]], [low, high]);
            prop_assert!(levels.is_sorted_by(|a, b| a < b), "{:?}", levels);
        }
    }
}
