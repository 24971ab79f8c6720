//! A series made ready for fitting: scaled, trimmed and without gaps.

use std::ops::Range;
use std::sync::LazyLock;

use control::Monitor;
use numerics::magnitude;

use crate::Error;
use crate::calendar::Week;
use crate::saved_cycle::SavedCycle;

const MIN_VALUES: usize = 3;
const MAX_VALUE: f64 = 1e290;
/// The most of the latest points that are fitted, unless a long season needs more.
const MAX_POINTS: usize = 10_000;
const MIN_CYCLES: usize = 8;

/// Values of about unit size, with each gap filled from earlier values.
#[derive(Debug, Clone)]
pub(crate) struct History {
    pub(crate) values: Vec<f64>,
    pub(crate) observed: Vec<bool>,
    pub(crate) season: usize,
    pub(crate) week: Option<Week>,
}

impl History {
    /// The monitor for all but the evolution of machines. A series of the usual length is quick to
    /// conclude, so it gets its classical methods and its whole test however late it is.
    pub(crate) fn hurried_by(&self, monitor: &Monitor) -> Monitor {
        if self.len() > MAX_POINTS { monitor.muted() } else { Monitor::default() }
    }

    /// `raw` over `unit`. Values missing at the start take the first that is known.
    pub(crate) fn new(raw: impl Iterator<Item = f64> + Clone, unit: f64, season: usize) -> Self {
        let observed: Vec<_> = raw.clone().map(|value| !value.is_nan()).collect();
        let mut values: Vec<_> = raw.map(|value| value / unit).collect();
        let first = observed.iter().position(|&known| known).unwrap_or(0);
        for at in (0..values.len()).filter(|&at| !observed[at]) {
            values[at] = match at {
                _ if at <= first => values[first],
                _ if season == 1 || at <= first + season => values[at - 1],
                // It repeats the move of a season ago, but never to below both of its ends.
                _ => (values[at - 1] + values[at - season] - values[at - season - 1])
                    .max(values[at - 1].min(values[at - season])),
            };
        }
        Self { values, observed, season, week: None }
    }

    /// The same with a cycle taken out, whose own count of steps is `start` at the first value.
    pub(crate) fn without(mut self, cycle: Option<&SavedCycle>, start: isize) -> Self {
        if let Some(cycle) = cycle {
            self.values.iter_mut().zip(start..).for_each(|(value, step)| *value -= cycle.at(step));
        }
        self
    }

    /// The shortest stride, from `least` up, that falls on every phase of its season and its week.
    pub(crate) fn stride(&self, least: usize) -> usize {
        fn are_coprime(a: usize, b: usize) -> bool {
            if b == 0 { a == 1 } else { are_coprime(b, a % b) }
        }
        let cycle = self.season * if self.week.is_some() { 7 } else { 1 };
        (least..).find(|&stride| are_coprime(stride, cycle)).unwrap_or(1)
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }
}

/// From the first value of `raw` that is known to the last.
pub(crate) fn known(raw: &[f64]) -> Result<Range<usize>, Error> {
    if let Some(&value) = raw.iter().find(|value| value.abs() > MAX_VALUE) {
        return Err(Error::TooLarge(value));
    }
    let places = || (0..raw.len()).filter(|&at| !raw[at].is_nan());
    match (places().next(), places().next_back(), places().count()) {
        (Some(first), Some(last), MIN_VALUES..) => Ok(first..last + 1),
        (_, _, found) => Err(Error::TooShort { found, needed: MIN_VALUES }),
    }
}

/// The part of `known` that is fitted.
pub(crate) fn latest(known: Range<usize>, season: usize) -> Range<usize> {
    known.start.max(known.end.saturating_sub(MAX_POINTS.max(MIN_CYCLES * season)))..known.end
}

/// The power of ten of the values' mean size. A power of ten keeps a rule's digits as they are
/// when it is printed in the user's units.
pub(crate) fn exponent(raw: &[f64]) -> i32 {
    let sizes: Vec<_> = raw.iter().map(|value| value.abs()).collect();
    metrics::mean(&sizes).filter(|&size| size > 0.0).map_or(0, magnitude).clamp(-300, 300)
}

pub(crate) fn is_never_negative(raw: &[f64]) -> bool {
    !raw.iter().any(|&value| value < 0.0)
}

/// The sizes of the values that are not zero.
pub(crate) fn sizes(raw: &[f64]) -> metrics::Sample {
    raw.iter().filter(|&&value| value != 0.0).map(|value| value.abs()).collect()
}

/// From a table, since every guard needs one for each input that it reads.
pub(crate) fn power_of_ten(exponent: i32) -> f64 {
    const MOST: i32 = 307;
    static POWERS: LazyLock<Vec<f64>> =
        LazyLock::new(|| (-MOST..=MOST).map(|k| libm::pow(10.0, k.into())).collect());
    POWERS[(exponent.clamp(-MOST, MOST) + MOST) as usize]
}

#[test]
fn gaps_are_filled_from_earlier_values_only() {
    let filled = |season| {
        let raw = [f64::NAN, 10.0, 30.0, 20.0, f64::NAN, 90.0];
        History::new(raw.into_iter(), 10.0, season).values
    };
    assert_eq!(filled(1), [1.0, 1.0, 3.0, 2.0, 2.0, 9.0]);
    assert_eq!(filled(2), [1.0, 1.0, 3.0, 2.0, 4.0, 9.0]);
}
