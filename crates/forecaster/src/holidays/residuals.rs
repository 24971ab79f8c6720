//! How far each day stands from the weeks about it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use metrics::Sample;

use crate::calendar::{self, Day, SATURDAY};

/// The days on each side whose median is a day's level. A fortnight's slump does not move it.
const NEARBY: usize = 17;

/// Each day's mean, less its weekday's level and the level of the weeks about it.
#[derive(Debug)]
pub(crate) struct Residuals {
    pub(super) span: RangeInclusive<Day>,
    /// NaN for a day that lacks values.
    values: Vec<f64>,
    /// Each weekday's level, less that of the working days.
    pub(super) weekdays: [f64; 7],
    /// The standard deviation of an ordinary residual, on each weekday.
    deviations: [f64; 7],
}

impl Residuals {
    /// From values on these days, which are in order. A day that lacks over a quarter of its
    /// `steps` is left out.
    pub(crate) fn new(days: &[Day], values: &[f64], steps: usize) -> Option<Self> {
        let span = *days.first()?..=*days.last()?;
        let mut totals = vec![(0.0, 0); (span.end() - span.start()) as usize + 1];
        for (day, value) in days.iter().zip(values).filter(|pair| !pair.1.is_nan()) {
            let (sum, count) = &mut totals[(day - span.start()) as usize];
            (*sum, *count) = (*sum + value, *count + 1);
        }
        let mean = |&(sum, count): &(f64, usize)| {
            if 4 * count >= 3 * steps { sum / count as f64 } else { f64::NAN }
        };
        let values = totals.iter().map(mean).collect();
        let mut residuals = Self { span, values, weekdays: [0.0; 7], deviations: [0.0; 7] };
        // The weekdays' levels blur the first running median, and not the second.
        (0..2).for_each(|_| residuals.centre());
        let working = metrics::mean(&residuals.weekdays[..SATURDAY])?;
        residuals.weekdays.iter_mut().for_each(|level| *level -= working);
        residuals.deviations = residuals.measure();
        Some(residuals)
    }

    /// Measures the level again, without the days whose `amounts` stand clear of the noise.
    pub(super) fn level_without(&mut self, amounts: &BTreeMap<Day, f64>) {
        let is_clear =
            |day| amounts.get(&day).is_some_and(|own| own.abs() > 2.0 * self.deviation(day));
        let ordinary = self.values.iter().zip(self.span.clone());
        let ordinary = ordinary.map(|(&value, day)| if is_clear(day) { f64::NAN } else { value });
        let levels = running_medians(&Vec::from_iter(ordinary));
        let known = self.values.iter_mut().zip(levels).filter(|(_, level)| !level.is_nan());
        known.for_each(|(value, level)| *value -= level);
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn place(&self, day: Day) -> usize {
        (day - self.span.start()) as usize
    }

    pub(super) fn get(&self, day: Day) -> Option<f64> {
        self.span.contains(&day).then(|| self.values[self.place(day)]).filter(|own| !own.is_nan())
    }

    pub(super) fn deviation(&self, day: Day) -> f64 {
        self.deviations[calendar::weekday(day)]
    }

    fn on(&self, weekday: usize) -> impl Iterator<Item = f64> {
        let first = (7 + weekday - calendar::weekday(*self.span.start())) % 7;
        self.values.iter().copied().skip(first).step_by(7)
    }

    fn centre(&mut self) {
        let levels = running_medians(&self.values);
        self.values.iter_mut().zip(levels).for_each(|(value, level)| *value -= level);
        let usual: [_; 7] =
            std::array::from_fn(|weekday| inner_mean(&self.on(weekday).collect()).unwrap_or(0.0));
        for (value, day) in self.values.iter_mut().zip(self.span.clone()) {
            *value -= usual[calendar::weekday(day)];
        }
        self.weekdays.iter_mut().zip(usual).for_each(|(level, more)| *level += more);
    }

    /// A weekday that never moves, as a closed one, must not make its least move look great.
    fn measure(&self) -> [f64; 7] {
        // Nine tenths of a normal distribution are within 1.645 deviations.
        let deviation = |weekday| {
            Sample::from_iter(self.on(weekday).map(f64::abs)).quantile(0.9).unwrap_or(0.0) / 1.645
        };
        let own: [_; 7] = std::array::from_fn(deviation);
        let least = (metrics::sum(&own) / 14.0).max(1e-6);
        own.map(|deviation| deviation.max(least))
    }
}

/// The mean of the middle four fifths.
fn inner_mean(sample: &Sample) -> Option<f64> {
    let (values, trimmed) = (sample.values(), sample.values().len() / 10);
    metrics::mean(&values[trimmed..values.len() - trimmed])
}

/// The median of the known values about each place.
fn running_medians(values: &[f64]) -> Vec<f64> {
    let mut window = Vec::<f64>::new();
    let known = |at: Option<usize>| values.get(at?).copied().filter(|value| !value.is_nan());
    let median = |end: usize| {
        if let Some(old) = known(end.checked_sub(2 * NEARBY + 1)) {
            window.remove(window.partition_point(|&own| own < old));
        }
        if let Some(new) = known(Some(end)) {
            window.insert(window.partition_point(|&own| own < new), new);
        }
        window.get(window.len() / 2).copied().unwrap_or(f64::NAN)
    };
    let mut medians = Vec::from_iter((0..values.len() + NEARBY).map(median));
    medians.split_off(NEARBY)
}

#[test]
fn a_dip_is_left_once_the_week_is_taken_out() {
    let days = Vec::from_iter(4..144);
    let value = |&day: &Day| {
        100.0 - f64::from(calendar::weekday(day) >= SATURDAY) * 30.0 - f64::from(day == 60) * 50.0
    };
    let residuals = Residuals::new(&days, &Vec::from_iter(days.iter().map(value)), 1).unwrap();
    assert_eq!(residuals.weekdays, [0.0, 0.0, 0.0, 0.0, 0.0, -30.0, -30.0]);
    assert_eq!([59, 60, 200].map(|day| residuals.get(day)), [Some(0.0), Some(-50.0), None]);
}
