//! Where the steps of a series fall in the day, the week and the year.

use std::ops::{Range, RangeInclusive};

use dataset::Grid;
use jiff::civil::Date;
use jiff::{SignedDuration, Span};

const SECONDS_A_DAY: f64 = 86_400.0;
/// The most parts of a day that get coefficients of their own.
pub(crate) const MAX_BLOCKS: usize = 48;
const EPOCH: Date = Date::constant(1970, 1, 1);
/// The first day of the weekend, counted from Monday.
pub(crate) const SATURDAY: usize = 5;

/// A date, as the days since the start of 1970.
pub(crate) type Day = i32;

/// The day and the time of day of some steps.
#[derive(Debug)]
pub(crate) struct Calendar {
    /// Empty if the steps have no dates, or are over a fortnight long.
    pub(crate) days: Vec<Day>,
    /// The part of the day that each step falls in.
    pub(crate) blocks: Vec<u8>,
}

impl Calendar {
    /// That of `places` on `grid`, with a day of so many `blocks`.
    pub(crate) fn new(grid: &Grid, places: Range<usize>, blocks: usize) -> Self {
        let locate = |seconds: f64| {
            let day = (seconds / SECONDS_A_DAY).floor();
            let block = (seconds - day * SECONDS_A_DAY) * blocks as f64 / SECONDS_A_DAY;
            (day as Day, (block as u8).min(blocks as u8 - 1))
        };
        let (days, blocks) = match grid.seconds_from(places.start) {
            Some(seconds) => seconds.take(places.len()).map(locate).unzip(),
            None => (Vec::new(), vec![0; places.len()]),
        };
        Self { days, blocks }
    }

    /// Its first day and its last.
    pub(crate) fn span(&self) -> RangeInclusive<Day> {
        self.days.first().zip(self.days.last()).map_or(0..=0, |(&first, &last)| first..=last)
    }

    /// For each step, a figure that depends on its day alone.
    pub(crate) fn by_day<T: Clone>(&self, figure: impl Fn(Day) -> T) -> Vec<T> {
        let mut figures = Vec::with_capacity(self.days.len());
        for run in self.days.chunk_by(Day::eq) {
            figures.extend(std::iter::repeat_n(figure(run[0]), run.len()));
        }
        figures
    }
}

/// The steps in a day, where it has a whole number of them. Otherwise 1.
pub(crate) fn steps_a_day(grid: &Grid) -> usize {
    let Grid::Clock { step, .. } = grid else { return 1 };
    let (day, step) = (SignedDuration::from_hours(24).as_nanos(), step.as_nanos());
    if day % step == 0 { (day / step) as usize } else { 1 }
}

/// How a series of several steps a day lies in the week.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Week {
    pub(crate) steps_a_day: usize,
    /// The steps from the start of a Monday to the first value.
    start: usize,
}

impl Week {
    /// For values that start at place `first` of `grid`.
    pub(crate) fn new(grid: &Grid, first: isize) -> Option<Self> {
        let steps_a_day = Some(steps_a_day(grid)).filter(|&steps| steps > 1)?;
        let days = grid.seconds_from(0)?.next()? / SECONDS_A_DAY;
        let since_monday = (days + weekday(0) as f64).rem_euclid(7.0);
        let start = (since_monday * steps_a_day as f64 + 1e-6) as isize + first;
        Some(Self { steps_a_day, start: start.rem_euclid(7 * steps_a_day as isize) as usize })
    }

    /// Whether midnight falls between `origin` and so many steps later, less the chance of that.
    pub(crate) fn overnight(self, origin: usize, steps: usize) -> f64 {
        let is_next_day = (self.start + origin) % self.steps_a_day + steps >= self.steps_a_day;
        f64::from(is_next_day) - (steps as f64 / self.steps_a_day as f64).min(1.0)
    }

    pub(crate) fn is_weekend(self, at: usize) -> bool {
        (self.start + at) / self.steps_a_day % 7 >= SATURDAY
    }
}

/// Counted from Monday.
pub(crate) fn weekday(day: Day) -> usize {
    (i64::from(day) + 3).rem_euclid(7) as usize
}

/// A day past either end of the calendar is that end.
pub(crate) fn date(day: Day) -> Date {
    EPOCH.saturating_add(Span::new().days(day.clamp(-7_000_000, 7_000_000)))
}

pub(crate) fn day(date: Date) -> Day {
    (date.duration_since(EPOCH).as_hours() / 24) as Day
}

#[test]
fn steps_fall_on_the_days_and_hours_of_the_almanac() {
    let friday = jiff::civil::date(2024, 3, 1);
    let step = SignedDuration::from_mins(30);
    let grid = Grid::Clock { start: friday.at(22, 30, 0, 0), step, offset: None };
    let Calendar { days, blocks } = Calendar::new(&grid, 1..4, 24);
    assert_eq!((days, blocks), (vec![19_783, 19_783, 19_784], vec![23, 23, 0]));
    assert_eq!((day(friday), date(19_783), weekday(19_783)), (19_783, friday, 4));
    let week = Week::new(&grid, -1).unwrap();
    assert_eq!([3, 4, 99, 100].map(|at| week.is_weekend(at)), [false, true, true, false]);
}
