//! Finds the regular grid that a series' times lie on.
//!
//! An [`Axis`] turns each time into a whole number of some unit, such as months. The grid's step
//! is then the greatest common divisor of the gaps.

use dataset::Grid;
use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Span};

use super::stamp::{EPOCH, Time};

/// One gap in this many must be a single step, and one place in this many must have a row.
/// Any times lie on some grid, but below that they are irregular or one of them is a slip.
const SHARE: usize = 4;
/// Empty places that even the shortest series may have.
const SLACK: usize = 12;
/// How far from its place a rounded time may be, in steps. 1949.08 is 0.04 months off February.
const TOLERANCE: f64 = 0.1;
const MAX_DECIMALS: u8 = 12;

/// Why times lie on no grid.
pub(super) enum Misfit {
    Irregular,
    Sparse,
}

/// A grid, and the place of each time on it.
pub(super) struct Lattice {
    pub(super) grid: Grid,
    /// The number of places from the first time to the last.
    pub(super) places: usize,
    axis: Axis,
    spacing: Spacing,
}

#[derive(Clone, Copy)]
enum Axis {
    Wholes,
    Fractions { start: f64, unit: f64, decimals: u8 },
    Microseconds,
    Days,
    Weekdays,
    Months { day: i8 },
}

/// Evenly spaced positions on an axis.
#[derive(Clone, Copy)]
struct Spacing {
    first: i64,
    step: u64,
}

impl Lattice {
    /// The grid of `times`, which come in any order and may repeat.
    pub(super) fn fit(times: impl Iterator<Item = Time> + Clone) -> Result<Self, Misfit> {
        match Axis::choose(times.clone())? {
            Axis::Weekdays => Self::fit_on(Axis::Weekdays, times.clone())
                .ok()
                .filter(|lattice| lattice.spacing.step == 1)
                .map_or_else(|| Self::fit_on(Axis::Days, times), Ok),
            axis => Self::fit_on(axis, times),
        }
    }

    fn fit_on(axis: Axis, times: impl Iterator<Item = Time> + Clone) -> Result<Self, Misfit> {
        let (spacing, places) =
            Spacing::of(times.clone().map(|time| axis.position(time)).collect())?;
        let grid = axis.grid(spacing, times).ok_or(Misfit::Irregular)?;
        Ok(Self { grid, places, axis, spacing })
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
        if let Some(Time::Date { local, .. }) = times.clone().next() {
            Ok(Self::for_dates(local, times.map(local_of)))
        } else if times.clone().all(|time| matches!(time, Time::Whole(_))) {
            Ok(Self::Wholes)
        } else {
            Self::for_fractions(times.map(Time::number).collect())
        }
    }

    /// Dates go by the local clock, so that midnights stay a day apart when the offset changes.
    fn for_dates(first: DateTime, locals: impl Iterator<Item = DateTime> + Clone) -> Self {
        if locals.clone().any(|local| local.time() != first.time()) {
            return Self::Microseconds;
        }
        let dates = locals.map(DateTime::date);
        let all_fall_on = |day: i8| dates.clone().all(|d| d.day() == day.min(d.days_in_month()));
        let latest_day = dates.clone().map(Date::day).max().unwrap_or(1);
        let week = |date| days_from_monday(date).div_euclid(7);
        if dates.clone().all(|date| date == first.date()) {
            Self::Days
        } else if let Some(day) =
            [Grid::MONTH_END, latest_day].into_iter().find(|&d| all_fall_on(d))
        {
            Self::Months { day }
        } else if dates.clone().all(|date| date.weekday().to_monday_zero_offset() < 5)
            && dates.clone().any(|date| week(date) != week(first.date()))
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

    fn position(self, time: Time) -> i64 {
        let date = || local_of(time).date();
        match self {
            Self::Wholes | Self::Microseconds => time.ticks(),
            Self::Fractions { start, unit, .. } => ((time.number() - start) / unit).round() as i64,
            Self::Days => days_from_monday(date()),
            Self::Weekdays => {
                let days = days_from_monday(date());
                days - 2 * days.div_euclid(7)
            }
            Self::Months { .. } => 12 * i64::from(date().year()) + i64::from(date().month()) - 1,
        }
    }

    /// The grid that `spacing` describes on this axis, if the calendar can hold it.
    fn grid(
        self,
        Spacing { first, step }: Spacing,
        times: impl Iterator<Item = Time>,
    ) -> Option<Grid> {
        let after_monday = |days| MONDAY.checked_add(Span::new().try_days(days).ok()?).ok();
        Some(match self {
            Self::Wholes => Grid::Numbers { start: first as f64, step: step as f64, decimals: 0 },
            Self::Fractions { start, unit, decimals } => {
                Grid::Numbers { start, step: unit * step as f64, decimals }
            }
            Self::Microseconds => {
                // Labels matter most at the end, so they take the latest time's offset.
                let Time::Date { offset, .. } = times.max_by_key(|time| time.ticks())? else {
                    return None;
                };
                let ahead = SignedDuration::from_secs(offset.map_or(0, |o| o.seconds().into()));
                let start = EPOCH.checked_add(SignedDuration::from_micros(first) + ahead).ok()?;
                Grid::Clock {
                    start,
                    step: SignedDuration::from_micros(step.try_into().ok()?),
                    offset,
                }
            }
            Self::Days => Grid::Days { start: after_monday(first)?, step: step.try_into().ok()? },
            Self::Weekdays => {
                Grid::Weekdays { start: after_monday(first + 2 * first.div_euclid(5))? }
            }
            Self::Months { day } => {
                let start =
                    Date::new((first / 12).try_into().ok()?, (first % 12) as i8 + 1, 1).ok()?;
                Grid::Months { start, step: step.try_into().ok()?, day }
            }
        })
    }
}

const MONDAY: Date = Date::constant(1970, 1, 5);

fn days_from_monday(date: Date) -> i64 {
    date.duration_since(MONDAY).as_hours() / 24
}

/// A column holds only dates or only numbers, so the other arm is never used.
fn local_of(time: Time) -> DateTime {
    if let Time::Date { local, .. } = time { local } else { EPOCH }
}

fn gcd(a: u64, b: u64) -> u64 {
    if a == 0 { b } else { gcd(b % a, a) }
}
