//! Evenly spaced times: their labels, their seasons and their name.

use std::cmp::Ordering;
use std::fmt;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Span};

/// In the mean, on the Gregorian calendar.
pub const DAYS_A_YEAR: f64 = 365.2425;

/// Evenly spaced times without end. `Display` names the step in words.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grid {
    /// No times but the order of the rows, labelled 1, 2, 3 and so on.
    Rows,
    /// Plain numbers, such as years or steps.
    Numbers {
        /// The first time.
        start: f64,
        /// The distance between neighbours.
        step: f64,
        /// How many decimals a label shows.
        decimals: u8,
    },
    /// Times of day, a fixed duration apart.
    Clock {
        /// The first time, on the clock that `offset` describes.
        start: DateTime,
        /// The duration between neighbours.
        step: SignedDuration,
        /// The clock's offset from UTC, where it is known.
        offset: Option<Offset>,
    },
    /// Dates a whole number of days apart.
    Days {
        /// The first date.
        start: Date,
        /// The days between neighbours: 7 is weekly.
        step: u32,
    },
    /// Every Monday to Friday.
    Weekdays {
        /// The first date, which is a weekday.
        start: Date,
    },
    /// Dates a whole number of months apart.
    Months {
        /// A date in the first month.
        start: Date,
        /// The months between neighbours: 3 is quarterly and 12 is yearly.
        step: u32,
        /// The day of the month. A month that is too short for it gives its last day.
        day: i8,
    },
}

impl Grid {
    /// The `day` of a [`Grid::Months`] that falls on the last day of every month.
    pub const MONTH_END: i8 = 31;

    /// The grid of a series that has no time column.
    pub fn rows() -> Self {
        Self::Rows
    }

    /// The time at `index`, counted from 0, as a number or in ISO 8601.
    ///
    /// The calendar ends with the year 9999. A time beyond it is labelled `+index`.
    pub fn label(&self, index: usize) -> String {
        i64::try_from(index)
            .ok()
            .and_then(|index| self.checked_label(index))
            .unwrap_or_else(|| format!("+{index}"))
    }

    /// The season lengths that the calendar suggests, in steps, likeliest first.
    pub fn seasons(&self) -> Vec<usize> {
        match *self {
            Self::Rows | Self::Numbers { .. } => Vec::new(),
            Self::Clock { step, .. } => {
                let hours = |count| SignedDuration::from_hours(count).as_nanos();
                whole_cycles(&[hours(24), hours(7 * 24)], step.as_nanos())
            }
            Self::Days { step: 1, .. } => vec![7, 365],
            Self::Days { step, .. } if step % 7 == 0 => whole_cycles(&[52 * 7], step.into()),
            Self::Days { .. } => Vec::new(),
            Self::Weekdays { .. } => vec![5],
            Self::Months { step, .. } => whole_cycles(&[12], step.into()),
        }
    }

    /// The seconds from the start of 1970 to each time from `index` on, by the grid's own clock.
    /// Only steps of up to a fortnight have them.
    pub fn seconds_from(&self, index: usize) -> Option<impl Iterator<Item = f64> + use<>> {
        const DAY: f64 = 86_400.0;
        // A step is skipped twice after each five, if it has a place in the week.
        let (start, step, weekday) = match *self {
            Self::Clock { start, step, .. } => (start, step.as_secs_f64(), None),
            Self::Days { start, step } => (start.into(), f64::from(step) * DAY, None),
            Self::Weekdays { start } => {
                (start.into(), DAY, Some(start.weekday().to_monday_zero_offset() as usize))
            }
            _ => return None,
        };
        let start = start.duration_since(Date::constant(1970, 1, 1).into()).as_secs_f64();
        let weekends = move |at: usize| weekday.map_or(0, |weekday| (at + weekday) / 5);
        let seconds = move |at| start + (at + 2 * weekends(at)) as f64 * step;
        (step <= 14.0 * DAY).then(|| (index..).map(seconds))
    }

    /// Whether it has dates, and no step longer than a day.
    pub fn has_every_day(&self) -> bool {
        self.seconds_from(0).is_some() && self.spacing().is_some_and(|days| days <= 1.0)
    }

    /// The step between times, if there are any: in days, or as a plain number.
    pub fn spacing(&self) -> Option<f64> {
        match *self {
            Self::Rows => None,
            Self::Numbers { step, .. } => Some(step),
            Self::Clock { step, .. } => Some(step.as_secs_f64() / 86_400.0),
            Self::Days { step, .. } => Some(step.into()),
            Self::Weekdays { .. } => Some(1.0),
            Self::Months { step, .. } => Some(f64::from(step) * DAYS_A_YEAR / 12.0),
        }
    }

    /// The index of the time with this label, which is negative for one before the start.
    pub fn place_of(&self, label: &str) -> Option<isize> {
        // Numbers are in order by value, and ISO times by their text.
        let order = |own: String| match (own.parse::<f64>(), label.parse()) {
            (Ok(own), Ok(sought)) => own.total_cmp(&sought),
            _ => own.as_str().cmp(label),
        };
        let (mut low, mut high) = (i64::from(i32::MIN), i64::from(i32::MAX));
        while low <= high {
            let middle = low.midpoint(high);
            match self.checked_label(middle).map_or(middle.cmp(&0), order) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return middle.try_into().ok(),
                Ordering::Greater => high = middle - 1,
            }
        }
        None
    }

    fn checked_label(&self, index: i64) -> Option<String> {
        Some(match *self {
            Self::Rows => index.checked_add(1)?.to_string(),
            Self::Numbers { start, step, decimals } => {
                fixed(start + index as f64 * step, decimals.into())
            }
            Self::Clock { start, step, offset } => {
                let time = start.checked_add(step.checked_mul(index.try_into().ok()?)?).ok()?;
                format!("{time}{}", offset.map(iso_offset).unwrap_or_default())
            }
            Self::Days { start, step } => {
                add_days(start, index.checked_mul(step.into())?)?.to_string()
            }
            Self::Weekdays { start } => {
                let weekends = index
                    .checked_add(start.weekday().to_monday_zero_offset().into())?
                    .div_euclid(5);
                add_days(start, index.checked_add(2 * weekends)?)?.to_string()
            }
            Self::Months { start, step, day } => {
                let months = Span::new().try_months(index.checked_mul(step.into())?).ok()?;
                let month = start.checked_add(months).ok()?;
                month.with().day(day.min(month.days_in_month())).build().ok()?.to_string()
            }
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rows => f.write_str("in row order"),
            Self::Numbers { step, decimals, .. } => {
                write!(f, "in steps of {}", fixed(step, decimals.into()))
            }
            Self::Clock { step, .. } if step == SignedDuration::from_hours(1) => {
                f.write_str("hourly")
            }
            Self::Clock { step, .. } => match step.as_secs_f64() {
                60.0 => f.write_str("every minute"),
                1.0 => f.write_str("every second"),
                seconds if seconds % 3600.0 == 0.0 => write!(f, "every {} hours", seconds / 3600.0),
                seconds if seconds % 60.0 == 0.0 => write!(f, "every {} minutes", seconds / 60.0),
                seconds => write!(f, "every {seconds} seconds"),
            },
            Self::Days { step: 1, .. } => f.write_str("daily"),
            Self::Days { step: 7, .. } => f.write_str("weekly"),
            Self::Days { step, .. } if step % 7 == 0 => write!(f, "every {} weeks", step / 7),
            Self::Days { step, .. } => write!(f, "every {step} days"),
            Self::Weekdays { .. } => f.write_str("on weekdays"),
            Self::Months { step: 1, .. } => f.write_str("monthly"),
            Self::Months { step: 3, .. } => f.write_str("quarterly"),
            Self::Months { step: 12, .. } => f.write_str("yearly"),
            Self::Months { step, .. } if step % 12 == 0 => write!(f, "every {} years", step / 12),
            Self::Months { step, .. } => write!(f, "every {step} months"),
        }
    }
}

/// The length in steps of each cycle that `step` divides into two or more.
fn whole_cycles(cycles: &[i128], step: i128) -> Vec<usize> {
    let divisible = cycles.iter().filter(|&&cycle| step > 0 && step < cycle && cycle % step == 0);
    divisible.filter_map(|cycle| usize::try_from(cycle / step).ok()).collect()
}

fn add_days(date: Date, days: i64) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

/// `number` to so many decimals, without the minus sign that rounding can leave on a zero.
fn fixed(number: f64, decimals: usize) -> String {
    let size = format!("{:.decimals$}", number.abs());
    let is_zero = size.bytes().all(|byte| matches!(byte, b'0' | b'.'));
    if number < 0.0 && !is_zero { format!("-{size}") } else { size }
}

fn iso_offset(offset: Offset) -> String {
    let sign = if offset.is_negative() { '-' } else { '+' };
    match offset.seconds().abs() / 60 {
        0 => "Z".to_owned(),
        minutes => format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn times_are_placed_before_and_after_the_start() {
        let weekdays = Grid::Weekdays { start: jiff::civil::date(2024, 1, 9) };
        let places = ["2024-01-05", "2024-01-06", "2024-01-15"].map(|day| weekdays.place_of(day));
        assert_eq!(places, [Some(-2), None, Some(4)]);
        assert_eq!(Grid::Numbers { start: 100.0, step: 2.0, decimals: 0 }.place_of("96"), Some(-2));
    }

    const FRIDAY: Date = date(2024, 3, 1);

    fn labels(grid: Grid) -> [String; 3] {
        [0, 1, 2].map(|index| grid.label(index))
    }

    fn minutes(step: i64, offset: Option<Offset>) -> Grid {
        Grid::Clock { start: FRIDAY.at(23, 0, 0, 0), step: SignedDuration::from_mins(step), offset }
    }

    fn days(step: u32) -> Grid {
        Grid::Days { start: FRIDAY, step }
    }

    fn months(step: u32, day: i8) -> Grid {
        Grid::Months { start: date(2024, 1, day), step, day }
    }

    #[test]
    fn numbers_show_no_rounding_error() {
        assert_eq!(labels(Grid::rows()), ["1", "2", "3"]);
        let grid = Grid::Numbers { start: -0.9, step: 0.3, decimals: 1 };
        assert_eq!([2, 3, 4].map(|index| grid.label(index)), ["-0.3", "0.0", "0.3"]);
    }

    #[test]
    fn a_short_month_does_not_move_later_dates() {
        assert_eq!(labels(months(1, 30)), ["2024-01-30", "2024-02-29", "2024-03-30"]);
        assert_eq!(labels(months(3, Grid::MONTH_END)), ["2024-01-31", "2024-04-30", "2024-07-31"]);
    }

    #[test]
    fn weekdays_skip_every_weekend() {
        let grid = Grid::Weekdays { start: FRIDAY };
        assert_eq!(labels(grid), ["2024-03-01", "2024-03-04", "2024-03-05"]);
        assert_eq!(grid.label(261), "2025-03-03");
    }

    #[test]
    fn seconds_match_unix_time() {
        let second = |grid: Grid| grid.seconds_from(1).and_then(|mut all| all.next());
        let friday = 1_709_251_200.0;
        assert_eq!(second(minutes(30, None)), Some(friday + 23.5 * 3600.0));
        assert_eq!(second(Grid::Weekdays { start: FRIDAY }), Some(friday + 3.0 * 86_400.0));
        assert_eq!((second(days(15)), second(months(1, 1))), (None, None));
    }

    #[test]
    fn clock_times_keep_their_offset() {
        assert_eq!(minutes(60, None).label(1), "2024-03-02T00:00:00");
        assert_eq!(minutes(30, Some(Offset::UTC)).label(1), "2024-03-01T23:30:00Z");
        let newfoundland = Offset::from_seconds(-12_600).ok();
        assert_eq!(minutes(30, newfoundland).label(0), "2024-03-01T23:00:00-03:30");
    }

    #[test]
    fn each_step_has_its_name_and_seasons() {
        let cases: [(Grid, &str, &[usize]); 11] = [
            (Grid::rows(), "in row order", &[]),
            (Grid::Numbers { start: 0.0, step: 2.0, decimals: 0 }, "in steps of 2", &[]),
            (minutes(15, None), "every 15 minutes", &[96, 672]),
            (minutes(60, None), "hourly", &[24, 168]),
            (days(1), "daily", &[7, 365]),
            (days(2), "every 2 days", &[]),
            (days(7), "weekly", &[52]),
            (Grid::Weekdays { start: FRIDAY }, "on weekdays", &[5]),
            (months(1, 1), "monthly", &[12]),
            (months(3, 1), "quarterly", &[4]),
            (months(12, 1), "yearly", &[]),
        ];
        for (grid, name, seasons) in cases {
            assert_eq!((grid.to_string(), grid.seasons()), (name.to_owned(), seasons.to_vec()));
        }
    }

    #[test]
    fn times_beyond_the_calendar_are_labelled_by_index() {
        for grid in [minutes(60, None), days(7), Grid::Weekdays { start: FRIDAY }, months(12, 1)] {
            for index in [100_000_000, usize::MAX / 2, usize::MAX] {
                assert_eq!(grid.label(index), format!("+{index}"));
            }
        }
    }
}
