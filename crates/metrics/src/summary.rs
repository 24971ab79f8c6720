//! Sums, means and quantiles.

use numerics::sum_pairs;

use crate::ratio;

/// The sum of the values that are not missing.
#[inline(always)]
pub fn sum(values: &[f64]) -> f64 {
    sum_pairs(values, values, |value, _| if value.is_nan() { 0.0 } else { value })
}

/// The least and the greatest value, leaving out NaN. With no values, the first is the greater.
pub fn range(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

/// The mean of the values that are not missing.
pub fn mean(values: &[f64]) -> Option<f64> {
    ratio(sum(values), values.iter().filter(|value| !value.is_nan()).count() as f64)
}

/// The median size of the values that are not zero, or 1. It is never so far below the largest that
/// their ratio could not be squared.
pub fn typical_size(values: &[f64]) -> f64 {
    let mut sizes: Vec<_> = values.iter().map(|x| x.abs()).filter(|&x| x > 0.0).collect();
    let (middle, [_, largest]) = (sizes.len() / 2, range(sizes.iter().copied()));
    if sizes.is_empty() {
        return 1.0;
    }
    sizes.select_nth_unstable_by(middle, f64::total_cmp).1.max(1e-90 * largest)
}

/// Values kept in order, for their quantiles.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample(Vec<f64>);

/// Missing values are dropped.
impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }
}

impl Sample {
    /// The values, least first.
    pub fn values(&self) -> &[f64] {
        &self.0
    }

    /// The mean.
    pub fn mean(&self) -> Option<f64> {
        mean(&self.0)
    }

    /// The quantile at `share`, interpolated linearly (Hyndman and Fan's type 7, NumPy's default).
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let place = share.clamp(0.0, 1.0) * self.0.len().checked_sub(1)? as f64;
        let (below, above) = (self.0[place as usize], self.0[place.ceil() as usize]);
        Some(below + (above - below) * place.fract())
    }

    /// The ends of the central range that holds `share` of the values.
    pub fn central(&self, share: f64) -> [Option<f64>; 2] {
        [-share, share].map(|side| self.quantile(0.5 + side / 2.0))
    }

    /// The share of values below `value`, with equal ones counting half.
    pub fn rank(&self, value: f64) -> Option<f64> {
        let below = self.0.partition_point(|&v| v < value);
        let up_to = self.0.partition_point(|&v| v <= value);
        ratio((below + up_to) as f64, 2.0 * self.0.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn quantiles_and_ranks_match_a_hand_calculation() {
        let sample: Sample = [7.0, 1.0, f64::NAN, 3.0, 3.0, 11.0].into_iter().collect();
        assert_eq!([0.0, 0.5, 0.875, 1.0].map(|q| sample.quantile(q).unwrap()), [1., 3., 9., 11.]);
        assert_eq!([0.0, 3.0, 8.0].map(|v| sample.rank(v).unwrap()), [0.0, 0.4, 0.8]);
        assert_eq!((sample.mean(), sample.central(0.75)), (Some(5.0), [Some(2.0), Some(9.0)]));
    }

    #[test]
    fn an_empty_sample_has_no_summary() {
        let empty = Sample::from_iter([]);
        assert_eq!((empty.mean(), empty.quantile(0.5), empty.rank(0.0)), (None, None, None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn sums_of_integers_are_exact(values in prop::collection::vec(any::<i32>(), 0..50)) {
            let floats: Vec<f64> = values.iter().map(|&v| v.into()).collect();
            prop_assert_eq!(sum(&floats), values.iter().map(|&v| i64::from(v)).sum::<i64>() as f64);
        }
    }
}
