use numerics::sum_pairs;

use crate::ratio;

/// SD (eq. 13): the share of `moves` whose sign the guess has. Moves of zero are left out.
#[inline(always)]
pub fn similarity_degree(moves: &[f64], guesses: &[f64]) -> Option<f64> {
    let (mut right, mut all) = (0_u64, 0_u64);
    for (&actual, &guess) in moves.iter().zip(guesses) {
        right += u64::from((actual > 0.0) & (guess > 0.0) | (actual < 0.0) & (guess < 0.0));
        all += u64::from(actual.abs() > 0.0);
    }
    ratio(right as f64, all as f64)
}

/// EOL (eq. 18): the return earned, as a share of what sure and right guesses would earn.
#[inline(always)]
pub fn effective_operational_level(returns: f64, max_returns: f64) -> Option<f64> {
    ratio(returns, max_returns)
}

/// The mean absolute error (eq. 19, 20).
#[inline(always)]
pub fn mae(observed: &[f64], predicted: &[f64]) -> Option<f64> {
    mean_error(observed, predicted, |actual, guess| (actual - guess).abs())
}

/// The mean absolute error in percent of each observed value. It is absent if one of those is zero.
pub fn mape(observed: &[f64], predicted: &[f64]) -> Option<f64> {
    mean_error(observed, predicted, |actual, guess| 100.0 * ((actual - guess) / actual).abs())
}

/// The symmetric MAPE of the M competitions, from 0 to 200. It is absent if a pair is both zero.
pub fn smape(observed: &[f64], predicted: &[f64]) -> Option<f64> {
    mean_error(observed, predicted, |a, b| 200.0 * (a - b).abs() / (a.abs() + b.abs()))
}

/// The MAE over that of repeating the value of a `season` ago, within the `past` (Hyndman and
/// Koehler, 2006).
pub fn mase(observed: &[f64], predicted: &[f64], past: &[f64], season: usize) -> Option<f64> {
    let change = |(later, earlier): (&f64, &f64)| (later - earlier).abs();
    let changes: Vec<_> = past.iter().skip(season).zip(past).map(change).collect();
    ratio(mae(observed, predicted)?, crate::mean(&changes)?)
}

#[inline(always)]
fn mean_error(observed: &[f64], predicted: &[f64], error: impl Fn(f64, f64) -> f64) -> Option<f64> {
    let total = sum_pairs(observed, predicted, |a, b| if a.is_nan() { 0.0 } else { error(a, b) });
    ratio(total, observed.iter().filter(|value| !value.is_nan()).count() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_a_hand_calculation_and_skip_missing_values() {
        let (observed, predicted) = ([10.0, f64::NAN, -20.0, 40.0], [11.0, 0.0, -25.0, 40.0]);
        assert_eq!(mae(&observed, &predicted), Some(2.0));
        assert_eq!(mape(&observed, &predicted), Some(35.0 / 3.0));
        assert_eq!(smape(&[30.0, -1.0], &[10.0, 1.0]), Some(150.0));
        assert_eq!(mase(&observed, &predicted, &[1.0, 9.0, 4.0, 4.0, f64::NAN], 2), Some(0.5));
        assert_eq!(similarity_degree(&observed, &[1.0, 1.0, 1.0, 0.0]), Some(1.0 / 3.0));
        assert_eq!(effective_operational_level(-3.0, 12.0), Some(-0.25));
    }

    #[test]
    fn direction_is_judged_at_any_scale() {
        assert_eq!(similarity_degree(&[1e-200, -1e200], &[1e-200, -1e200]), Some(1.0));
    }

    #[test]
    fn undefined_scores_are_absent() {
        assert_eq!(similarity_degree(&[0.0, 0.0], &[1.0, -1.0]), None);
        assert_eq!(effective_operational_level(0.0, 0.0), None);
        assert_eq!(mae(&[], &[]), None);
        assert_eq!(mape(&[1.0, 0.0], &[1.0, 0.0]), None);
        assert_eq!(mape(&[1.0, 0.0], &[1.0, 2.0]), None);
    }
}
