//! How much each part counts in a blend.

use std::f64::consts::GOLDEN_RATIO;
use std::ops::Range;

use classical::Method;
use control::Monitor;

use crate::parts::{DIRECT, OWN, SHARED, SLOTS};

/// A share for each slot. They sum to 1.
pub(crate) type Weights = [f64; SLOTS];

/// Errors past this many error scales count no more, so that one wild point does not set the
/// weights.
const LOSS_CAP: f64 = 8.0;
/// About the most cases that are weighed.
const MAX_CASES: usize = 20_000;

/// A figure for each slot, padded to whole vectors.
type Row = [f32; SLOTS.next_multiple_of(8)];

/// One forecast of one unseen point, by every part.
#[derive(Debug, Clone)]
pub(crate) struct Case {
    /// How many values were known.
    pub(crate) known: u32,
    /// How far ahead the point was.
    pub(crate) step: u32,
    /// For how many origins it stands, where far steps are forecast from only some.
    pub(crate) stands_for: u32,
    /// The error scale for such a forecast.
    pub(crate) unit: f64,
    /// The size of the latest values at its origin.
    pub(crate) level: f32,
    /// Each part's forecast less the value, in that unit. An absent part has the error scale's.
    pub(crate) errors: [f32; SLOTS],
}

/// The odds before any evidence. Dynamic Theta and exponential smoothing lead, as the methods with
/// the best record on short series.
pub(crate) fn start() -> Weights {
    std::array::from_fn(|slot| match Method::ALL.get(slot) {
        Some(Method::DynamicTheta) => 0.3,
        Some(Method::Smoothing) => 0.25,
        Some(Method::Autoregression) => 0.1,
        Some(Method::LastValue | Method::Theta | Method::Growth) => 0.05,
        Some(Method::Drift | Method::SeasonalNaive) => 0.02,
        None if slot == SHARED => 0.8,
        None if slot == DIRECT => 0.3,
        None => 0.05,
    })
}

/// The odds for a seasonal series that is too short for its season to be tested. They favour the two
/// methods that can follow a season from one or two cycles.
pub(crate) fn barely_seasonal() -> Weights {
    std::array::from_fn(|slot| match Method::ALL.get(slot) {
        Some(Method::SeasonalNaive) => 0.5,
        Some(Method::DynamicTheta) => 0.4,
        Some(Method::Smoothing) => 0.08,
        Some(Method::LastValue) => 0.02,
        _ => 0.0,
    })
}

/// All the weight on the one part that a count has.
pub(crate) fn of_count() -> Weights {
    std::array::from_fn(|slot| f64::from(slot == DIRECT))
}

/// The blend's error on one case, in error scales.
pub(crate) fn error(weights: &Weights, case: &Case) -> f64 {
    weights.iter().zip(case.errors).map(|(weight, error)| weight * f64::from(error)).sum()
}

/// `weights` on the present slots only.
pub(crate) fn among(weights: &Weights, present: impl Fn(usize) -> bool) -> Weights {
    let kept: Weights =
        std::array::from_fn(|slot| if present(slot) { weights[slot].max(1e-9) } else { 0.0 });
    let total: f64 = kept.iter().sum();
    kept.map(|weight| weight / total)
}

/// The weights for one series. Forecasts from neighbouring origins overlap, so a far step counts
/// for less, and the evidence for as many independent errors as that leaves. A prior that
/// many series have shaped is trusted further.
pub(crate) fn for_series(
    prior: &Weights,
    cases: &[&Case],
    steps: usize,
    is_pooled: bool,
    monitor: &Monitor,
) -> Weights {
    let worth = |case: &Case| f64::from(case.stands_for) / f64::from(case.step);
    let origins = cases.iter().filter(|case| case.step == 1).count() as f64;
    let share = (1..=steps).map(|step| 1.0 / step as f64).sum::<f64>() / steps as f64;
    let (trust, judged) = if is_pooled { (0.2, OWN..SHARED) } else { (1.0, OWN..SLOTS) };
    stack(prior, cases, worth, trust * origins * share, judged, monitor)
}

/// The weights for many series together, which then are each one's prior. Series that are kept
/// together share their fortunes, so fifty count as one independent test.
pub(crate) fn for_pool(
    prior: &Weights,
    cases: &[&Case],
    series: usize,
    monitor: &Monitor,
) -> Weights {
    stack(prior, cases, |_| 1.0, 1.0 + series as f64 / 50.0, SHARED..SLOTS, monitor)
}

/// Minimises `evidence` times the log of the blend's absolute error, plus the weights' divergence
/// from `prior`, by exponentiated gradient. The `judged` machines must first clear the bar.
fn stack(
    prior: &Weights,
    cases: &[&Case],
    worth: impl Fn(&Case) -> f64,
    evidence: f64,
    judged: Range<usize>,
    monitor: &Monitor,
) -> Weights {
    let rows = weighted_errors(prior, cases, worth);
    let prior = without_weak_machines(prior, &rows, judged);
    let rate = (2.0 / evidence).min(0.5);
    let (mut weights, mut pull, mut total) = (prior, [0.0; SLOTS], [0.0; SLOTS]);
    for round in 1..=((5.0 / rate) as u32).min(150) {
        let slopes = slopes(&weights, &rows);
        let loss = numerics::dot(&weights, &slopes).max(f64::MIN_POSITIVE);
        let rate = rate / (0.75 + f64::from(round) / 4.0).sqrt();
        for (pull, slope) in pull.iter_mut().zip(slopes) {
            *pull += rate * (evidence * (1.0 - slope / loss).clamp(-1.0, 1.0) - *pull);
        }
        let odds = std::array::from_fn(|slot| prior[slot] * libm::exp(pull[slot]));
        weights = among(&odds, |slot| prior[slot] > 0.0);
        // The steps zigzag about a kink in the loss, so they shrink and are averaged.
        total
            .iter_mut()
            .zip(weights)
            .for_each(|(sum, weight)| *sum += f64::from(round * round) * weight);
        if monitor.is_overdue() {
            break;
        }
    }
    among(&total, |slot| prior[slot] > 0.0)
}

/// Each part's error on some of the `cases`, times the case's `worth`. Wild cases count for less.
fn weighted_errors(prior: &Weights, cases: &[&Case], worth: impl Fn(&Case) -> f64) -> Vec<Row> {
    // An even sample keeps its steps in proportion only if it does not keep time with them.
    let is_kept = |(at, _): &(usize, _)| {
        cases.len() <= MAX_CASES
            || (*at as f64 * GOLDEN_RATIO).fract() * (cases.len() as f64) < MAX_CASES as f64
    };
    let row = |(_, case): (usize, &&Case)| {
        let worth = (worth(case) / (error(prior, case).abs() / LOSS_CAP).max(1.0)) as f32;
        std::array::from_fn(|slot| case.errors.get(slot).map_or(0.0, |error| worth * error))
    };
    cases.iter().enumerate().filter(is_kept).map(row).collect()
}

/// The gradient of the blend's absolute error on these rows.
fn slopes(weights: &Weights, rows: &[Row]) -> Weights {
    let weights: Row = std::array::from_fn(|slot| weights.get(slot).map_or(0.0, |&own| own as f32));
    let mut sums = Row::default();
    for row in rows {
        let sign = 1_f32.copysign(numerics::dot_padded(row, &weights));
        sums = std::array::from_fn(|slot| sums[slot] + sign * row[slot]);
    }
    std::array::from_fn(|slot| sums[slot].into())
}

/// `prior` without those `judged` parts that forecast worse than the classical methods did on average.
fn without_weak_machines(prior: &Weights, rows: &[Row], judged: Range<usize>) -> Weights {
    let loss = |slot: usize| rows.iter().map(|row| f64::from(row[slot].abs())).sum::<f64>();
    let classical = among(prior, |slot| slot < OWN && prior[slot] > 0.0);
    let bar: f64 = (0..OWN).map(|slot| classical[slot] * loss(slot)).sum();
    among(prior, |slot| prior[slot] > 0.0 && (!judged.contains(&slot) || loss(slot) < bar))
}

/// Whole percents that sum to 100, without the parts too small to be worth printing.
pub(crate) fn in_percent(weights: &Weights) -> [u8; SLOTS] {
    let (mut running, mut given) = (0.0, 0);
    among(weights, |slot| weights[slot] >= 0.03).map(|weight| {
        running += 100.0 * weight;
        let before = std::mem::replace(&mut given, running.round() as u8);
        given - before
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(errors: impl Fn(usize, f32) -> f32) -> Vec<Case> {
        let case = |known: u32| {
            let noise = (known * 7 % 11) as f32 - 5.0;
            Case {
                known,
                step: 1,
                stands_for: 1,
                unit: 1.0,
                level: 1.0,
                errors: std::array::from_fn(|slot| errors(slot, noise)),
            }
        };
        (0..300).map(case).collect()
    }

    #[test]
    fn opposite_errors_get_the_weights_that_cancel_them() {
        let cases = cases(|slot, noise| if slot == 0 { 3.0 * noise } else { -noise } + 1.0);
        let weights = for_series(
            &among(&start(), |slot| slot < 2),
            &Vec::from_iter(&cases),
            1,
            false,
            &Monitor::default(),
        );
        assert!((weights[0] - 0.25).abs() < 0.08, "{weights:?}");
    }

    #[test]
    fn a_machine_below_the_bar_gets_no_weight_even_if_it_would_help() {
        let cases = cases(|slot, noise| if slot < OWN { noise } else { -2.0 * noise });
        let weights = for_series(
            &among(&start(), |_| true),
            &Vec::from_iter(&cases),
            1,
            false,
            &Monitor::default(),
        );
        assert_eq!(weights[OWN..], [0.0; SLOTS - OWN]);
        assert_eq!(in_percent(&weights).iter().sum::<u8>(), 100);
    }
}
