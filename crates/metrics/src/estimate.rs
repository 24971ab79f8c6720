use numerics::{sum_pairs, tail};
use serde::Serialize;

use crate::mean;

/// A mean with its standard error.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error.
    pub stderr: f64,
    /// How many independent values the error rests on.
    pub count: usize,
}

impl Estimate {
    /// From independent values. It is absent if there are fewer than two.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (count, mean) = (values.len(), mean(values)?);
        // Scaled first, so that squares neither overflow nor vanish.
        let scale =
            values.iter().map(|value| (value - mean).abs()).fold(f64::MIN_POSITIVE, f64::max);
        let squares = sum_pairs(values, values, |a, b| (a - mean) / scale * ((b - mean) / scale));
        let stderr = scale * (squares / (count as f64 * (count as f64 - 1.0))).sqrt();
        (count >= 2).then_some(Self { mean, stderr, count })
    }

    /// From values whose neighbours are correlated, by the means of this many consecutive batches.
    /// A batch should be a few times longer than the correlation reaches.
    pub fn of_batches(values: &[f64], batches: usize) -> Option<Self> {
        let edge = |batch: usize| batch * values.len() / batches;
        let means: Vec<_> =
            (0..batches).filter_map(|b| mean(&values[edge(b)..edge(b + 1)])).collect();
        Some(Self { mean: mean(values)?, ..Self::of(&means)? })
    }

    /// The mean in standard errors. It is 0 if both are.
    pub fn t(&self) -> f64 {
        if self.mean == 0.0 { 0.0 } else { self.mean / self.stderr }
    }

    /// The one-sided p-value of Student's test that the true mean is above zero.
    pub fn p_value(&self) -> f64 {
        // With little scatter, no test can say more than that every value has the same sign.
        let least = 0.5 / (1_u64 << (self.count.min(64) - 1)) as f64;
        tail::student(self.t(), self.count - 1, least)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_matches_a_hand_calculation_at_any_scale() {
        for scale in [1e-200, 1.0, 1e200] {
            let estimate = Estimate::of(&[1.0, 2.0, 6.0].map(|value| value * scale)).unwrap();
            assert!((estimate.stderr / scale - (7.0_f64 / 3.0).sqrt()).abs() < 1e-12);
        }
        assert_eq!(Estimate::of(&[1.0]), None);
    }

    #[test]
    fn p_values_match_the_closed_form_for_two_degrees_of_freedom() {
        // P(T > t) = ½ − t / (2√(2 + t²))
        assert_eq!(Estimate { mean: 1.0, stderr: 1.0, count: 3 }.p_value(), 0.211325);
        assert_eq!(Estimate::of(&[0.0; 9]).unwrap().p_value(), 0.5);
        assert_eq!(Estimate::of(&[1.0; 4]).unwrap().p_value(), 0.0625);
    }

    #[test]
    fn repeating_each_value_does_not_shrink_a_batched_error() {
        let repeated = [1.0, 2.0, 6.0].map(|value| [value; 10]).concat();
        assert_eq!(Estimate::of_batches(&repeated, 3), Estimate::of(&[1.0, 2.0, 6.0]));
    }
}
