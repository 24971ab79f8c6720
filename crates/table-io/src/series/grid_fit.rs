//! Finds the regular grid that a series' times lie on.
//!
//! An [`Axis`] turns each time into a whole number of some unit, such as months. The grid's step
//! is then the greatest common divisor of the gaps.

use std::collections::BTreeSet;

use dataset::Grid;
use jiff::SignedDuration;
use jiff::civil::Date;

use super::stamp::{DAY, Time, civil};

/// One gap in this many must be a single step, and one place in this many must have a row.
/// Any times lie on some grid, but below that they are irregular or one of them is a slip.
const SHARE: usize = 4;
/// Empty places that even the shortest series may have.
const SLACK: usize = 12;
/// How far from its place a rounded time may be, in steps. 1949.08 is 0.04 months off February.
const TOLERANCE: f64 = 0.1;
const MAX_DECIMALS: u8 = 12;
/// Days are counted from a Monday: the fifth of January 1970, four days after the epoch.
const MONDAY: i64 = 4;

/// Why times lie on no grid.
pub(super) enum Misfit {
    Irregular,
    Sparse,
}

/// A grid, and the place of each time on it.
pub(super) struct GridFit {
    pub(super) grid: Grid,
    /// The number of places from the first time to the last.
    pub(super) places: usize,
    /// Whether some dates are a few days off the places that they were given.
    pub(super) is_rounded: bool,
    axis: Axis,
    spacing: Spacing,
}

#[derive(Clone, Copy)]
enum Axis {
    Wholes,
    Fractions {
        start: f64,
        unit: f64,
        decimals: u8,
    },
    Microseconds,
    Days,
    Weekdays,
    /// `day` is counted from Monday.
    Weeks {
        day: i64,
    },
    Months {
        day: i8,
    },
}

/// Evenly spaced positions on an axis.
#[derive(Clone, Copy)]
struct Spacing {
    first: i64,
    step: u64,
}

impl GridFit {
    /// The grid of `times`, which come in any order and may repeat.
    pub(super) fn fit(times: impl Iterator<Item = Time> + Clone) -> Result<Self, Misfit> {
        let axis = Axis::choose(times.clone())?;
        let exact = match axis {
            Axis::Weekdays => Self::fit_on(Axis::Weekdays, times.clone())
                .ok()
                .filter(|fitted| fitted.spacing.step == 1)
                .map_or_else(|| Self::fit_on(Axis::Days, times.clone()), Ok),
            axis => Self::fit_on(axis, times.clone()),
        };
        match axis {
            Axis::Days | Axis::Weekdays => {
                exact.or_else(|misfit| Self::fit_roughly(times).ok_or(misfit))
            }
            _ => exact,
        }
    }

    /// The grid of dates that weekends and holidays have moved, such as last trading days.
    fn fit_roughly(times: impl Iterator<Item = Time> + Clone) -> Option<Self> {
        let days = BTreeSet::from_iter(times.clone().map(day_number));
        let is_one_each = |axis: &Axis| {
            BTreeSet::from_iter(times.clone().map(|time| axis.position(time))).len() == days.len()
        };
        let months = usual_day_of_month(&days).map(|day| Axis::Months { day });
        let weeks = usual_weekday(&days).map(|day| Axis::Weeks { day });
        let mut axes = months.into_iter().chain(weeks).filter(is_one_each);
        let fitted = axes.find_map(|axis| Self::fit_on(axis, times.clone()).ok())?;
        Some(Self { is_rounded: true, ..fitted })
    }

    fn fit_on(axis: Axis, times: impl Iterator<Item = Time> + Clone) -> Result<Self, Misfit> {
        let (spacing, places) =
            Spacing::of(times.clone().map(|time| axis.position(time)).collect())?;
        let grid = axis.grid(spacing.step, times).ok_or(Misfit::Irregular)?;
        Ok(Self { grid, places, is_rounded: false, axis, spacing })
    }

    /// The index on the grid of one of the times that it was fitted to.
    pub(super) fn place(&self, time: Time) -> usize {
        (self.axis.position(time).abs_diff(self.spacing.first) / self.spacing.step) as usize
    }
}

impl Spacing {
    /// The widest spacing that takes in `positions`, and its number of places.
    fn of(mut positions: Vec<i64>) -> Result<(Self, usize), Misfit> {
        positions.sort_unstable();
        positions.dedup();
        let gaps = positions.windows(2).map(|pair| pair[1].abs_diff(pair[0]));
        let step = gaps.clone().fold(0, gcd).max(1);
        if gaps.clone().filter(|&gap| gap == step).count() * SHARE < gaps.len() {
            return Err(Misfit::Irregular);
        }
        let steps = gaps.sum::<u64>() / step;
        if steps >= (SHARE * positions.len()).max(SLACK) as u64 {
            return Err(Misfit::Sparse);
        }
        let first = *positions.first().ok_or(Misfit::Sparse)?;
        Ok((Self { first, step }, steps as usize + 1))
    }
}

impl Axis {
    /// The coarsest axis on which different times keep different positions.
    fn choose(times: impl Iterator<Item = Time> + Clone) -> Result<Self, Misfit> {
        if let Some(first @ Time::Date { .. }) = times.clone().next() {
            Ok(Self::for_dates(first, times))
        } else if times.clone().all(|time| matches!(time, Time::Whole(_))) {
            Ok(Self::Wholes)
        } else {
            Self::for_fractions(times.map(Time::number).collect())
        }
    }

    /// Dates go by the local clock, so that midnights stay a day apart when the offset changes.
    fn for_dates(first: Time, times: impl Iterator<Item = Time> + Clone) -> Self {
        if times.clone().any(|time| (time.local_ticks() - first.local_ticks()) % DAY != 0) {
            return Self::Microseconds;
        }
        let (first, days) = (day_number(first), times.map(day_number));
        if days.clone().all(|day| day == first) {
            Self::Days
        } else if let Some(day) = day_of_month(days.clone().map(date)) {
            Self::Months { day }
        } else if days.clone().all(|day| day.rem_euclid(7) < 5)
            && days.clone().any(|day| day.div_euclid(7) != first.div_euclid(7))
        {
            Self::Weekdays
        } else {
            Self::Days
        }
    }

    /// Fractions are rounded when written, so their step is estimated over the whole span.
    fn for_fractions(mut numbers: Vec<f64>) -> Result<Self, Misfit> {
        numbers.sort_unstable_by(f64::total_cmp);
        numbers.dedup();
        let (start, end) = (numbers[0], numbers[numbers.len() - 1]);
        let mut gaps: Vec<_> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        let unit = gaps.get(gaps.len().saturating_sub(1) / SHARE).map_or(1.0, |usual| {
            (end - start) / gaps.iter().map(|gap| (gap / usual).round()).sum::<f64>()
        });
        let is_near = |steps: f64, tolerance| (steps - steps.round()).abs() <= tolerance;
        if !numbers.iter().all(|number| is_near((number - start) / unit, TOLERANCE)) {
            return Err(Misfit::Irregular);
        }
        let suffice = |&decimals: &u8| {
            let scale = 10_u64.pow(decimals.into()) as f64;
            unit * scale > 0.5 && numbers.iter().all(|number| is_near(number * scale, 1e-3))
        };
        let decimals = (0..MAX_DECIMALS).find(suffice).unwrap_or(MAX_DECIMALS);
        Ok(Self::Fractions { start, unit, decimals })
    }

    #[inline]
    fn position(self, time: Time) -> i64 {
        match self {
            Self::Wholes | Self::Microseconds => time.ticks(),
            Self::Fractions { start, unit, .. } => ((time.number() - start) / unit).round() as i64,
            Self::Days => day_number(time),
            Self::Weekdays => day_number(time) - 2 * day_number(time).div_euclid(7),
            Self::Weeks { .. } => day_number(time).div_euclid(7),
            Self::Months { .. } => {
                let date = date(day_number(time));
                12 * i64::from(date.year()) + i64::from(date.month())
            }
        }
    }

    /// The grid that takes `step` along this axis from the earliest of `times`.
    fn grid(self, step: u64, times: impl Iterator<Item = Time> + Clone) -> Option<Grid> {
        let first = times.clone().min_by_key(|time| time.ticks())?;
        let start = || date(day_number(first));
        Some(match self {
            Self::Wholes => Grid::Numbers { start: first.number(), step: step as f64, decimals: 0 },
            Self::Fractions { start, unit, decimals } => {
                Grid::Numbers { start, step: unit * step as f64, decimals }
            }
            Self::Microseconds => {
                // Labels matter most at the end, so they follow the clock of the latest time.
                let last = times.max_by_key(|time| time.ticks())?;
                Grid::Clock {
                    start: civil(last.local_ticks() - (last.ticks() - first.ticks())),
                    step: SignedDuration::from_micros(step.try_into().ok()?),
                    offset: last.offset(),
                }
            }
            Self::Days => Grid::Days { start: start(), step: step.try_into().ok()? },
            Self::Weekdays => Grid::Weekdays { start: start() },
            Self::Weeks { day } => Grid::Days {
                start: date(7 * self.position(first) + day),
                step: step.checked_mul(7)?.try_into().ok()?,
            },
            Self::Months { day } => {
                Grid::Months { start: start(), step: step.try_into().ok()?, day }
            }
        })
    }
}

/// Days from [`MONDAY`] on the local clock.
fn day_number(time: Time) -> i64 {
    time.local_ticks().div_euclid(DAY) - MONDAY
}

fn date(day_number: i64) -> Date {
    civil((day_number + MONDAY) * DAY).date()
}

/// The day of the month that all of `dates` fall on, where their month is long enough.
fn day_of_month(dates: impl Iterator<Item = Date> + Clone) -> Option<i8> {
    let inside = dates.clone().find(|date| date.day() < date.days_in_month());
    let day = inside.map_or(Grid::MONTH_END, Date::day);
    dates.clone().all(|date| date.day() == day.min(date.days_in_month())).then_some(day)
}

/// The day that stands for dates which all fall within the same seven days of their month.
fn usual_day_of_month(days: &BTreeSet<i64>) -> Option<i8> {
    let dates = || days.iter().map(|&day| date(day));
    if dates().all(|date| date.days_in_month() - date.day() < 7) {
        return Some(Grid::MONTH_END);
    }
    let earliest = dates().map(Date::day).min()?;
    dates().all(|date| date.day() - earliest < 7).then_some(earliest)
}

/// The day of the week, counted from Monday, that three dates in four fall on.
fn usual_weekday(days: &BTreeSet<i64>) -> Option<i64> {
    let count = |weekday| days.iter().filter(|day| day.rem_euclid(7) == weekday).count();
    (0..7).find(|&weekday| 4 * count(weekday) >= 3 * days.len())
}

fn gcd(a: u64, b: u64) -> u64 {
    if a == 0 { b } else { gcd(b % a, a) }
}
