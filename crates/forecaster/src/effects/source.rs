//! What can have an effect, and the columns by which it does.

use std::f64::consts::TAU;

use dataset::{DAYS_A_YEAR, Grid};
use serde::{Deserialize, Serialize};

use super::Window;
use super::input::{Encoded, Encoding};
use crate::calendar::{self, Day};
use crate::holidays::Holidays;

const YEAR_WAVES: usize = 5;
const MONTH_WAVES: usize = 3;
/// The size of a column that should hardly be shrunk. Inputs are of about unit size.
pub(super) const FREE: f32 = 6.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Source {
    /// The weekday, where the chief season is another.
    Week,
    /// A smooth cycle through the month, and its first and last days.
    Month,
    /// A smooth cycle through the year.
    Year,
    /// With what makes their amounts of about unit size.
    Holidays {
        holidays: Holidays,
        scale: f64,
    },
    Input(Encoded),
}

impl Source {
    /// The cycles of the calendar that `window` has seen recur, and that a chief `season` of so many
    /// steps does not already hold.
    pub(super) fn cycles(window: &Window, season: usize) -> Vec<Self> {
        let (span, grid) = (window.days(), &window.series.grid);
        let (has_days, days) =
            (grid.has_every_day(), season as f64 * grid.spacing().unwrap_or(1.0));
        let week = if matches!(grid, Grid::Weekdays { .. }) { 5 } else { 7 * window.steps_a_day() };
        // Daily values with no season have already been tested for a week.
        let lacks_week = !season.is_multiple_of(week) && (season > 1 || window.steps_a_day() > 1);
        let cycles = [
            (Self::Week, has_days && lacks_week && span >= 14.0),
            (Self::Month, has_days && days < 15.0 && span >= 5.0 * DAYS_A_YEAR / 12.0),
            (Self::Year, days < DAYS_A_YEAR / 2.0 && span >= 1.5 * DAYS_A_YEAR),
        ];
        cycles.into_iter().filter(|cycle| cycle.1).map(|cycle| cycle.0).collect()
    }

    pub(super) fn of_holidays(holidays: Holidays) -> Self {
        let sizes = Vec::from_iter(holidays.named().map(|(_, size)| size));
        Self::Holidays { scale: metrics::typical_size(&sizes), holidays }
    }

    /// The squared error on unseen rows that it must save, in variances of the noise.
    pub(super) fn bar(&self) -> f64 {
        match self {
            // They have passed their own test, which asks that they recur.
            Self::Holidays { .. } => f64::NEG_INFINITY,
            // Few series follow the month, and slow swings of noise can pass for it.
            Self::Month => 16.0,
            Self::Input(Encoded { encoding: Encoding::ByDay { .. }, .. }) => 12.0,
            Self::Week | Self::Year => 3.0,
            Self::Input(_) => 5.0,
        }
    }

    /// The coefficient of each column before the regression: none, or what keeps the size that the
    /// holidays were found with, since too few rows may bear on them to undo a ridge.
    pub(super) fn prior(&self) -> impl Iterator<Item = f64> + use<> {
        let own =
            if let Self::Holidays { scale, .. } = self { scale / f64::from(FREE) } else { 0.0 };
        std::iter::repeat_n(own, self.width())
    }

    /// How many columns it has.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Week => 7,
            Self::Month => 2 * MONTH_WAVES + 2,
            Self::Year => 2 * YEAR_WAVES,
            Self::Holidays { .. } => 2,
            Self::Input(input) => input.encoding.width(),
        }
    }

    /// Each has a cell for each place of `window`, and is zero at an ordinary time or on average.
    pub(super) fn columns(&self, window: &Window) -> Vec<Vec<f32>> {
        match self {
            Self::Week => by_day::<7>(window, |day| {
                std::array::from_fn(|own| {
                    FREE * (f32::from(own == calendar::weekday(day)) - 1.0 / 7.0)
                })
            }),
            Self::Month => by_day(window, month),
            Self::Year => {
                by_day(window, |day| waves::<{ 2 * YEAR_WAVES }>(f64::from(day) / DAYS_A_YEAR))
            }
            Self::Holidays { holidays, scale } => {
                let amounts = holidays.amounts(&window.calendar.span());
                // Quiet days and busy ones each have their own shape through the day.
                by_day(window, |day| {
                    let amount =
                        amounts.get(&day).map_or(0.0, |amount| FREE * (amount / scale) as f32);
                    [amount.min(0.0), amount.max(0.0)]
                })
            }
            Self::Input(input) => input.columns(window),
        }
    }

    /// The name of its input, if it is one.
    pub(super) fn input(&self) -> Option<&str> {
        if let Self::Input(input) = self { Some(&input.name) } else { None }
    }

    /// Whether it is what some weekdays add to the effect of `other`.
    pub(super) fn refines(&self, other: &Self) -> bool {
        let is_by_day = |own: &Self| {
            matches!(own, Self::Input(Encoded { encoding: Encoding::ByDay { .. }, .. }))
        };
        is_by_day(self) && !is_by_day(other) && self.input() == other.input()
    }

    pub(super) fn needs_dates(&self) -> bool {
        !matches!(self, Self::Input(own) if !matches!(own.encoding, Encoding::ByDay { .. }))
    }

    pub(super) fn is_valid(&self, blocks: usize) -> bool {
        match self {
            Self::Week | Self::Month | Self::Year => true,
            Self::Holidays { holidays, scale } => holidays.is_valid() && *scale > 0.0,
            Self::Input(input) => input.encoding.is_valid(blocks),
        }
    }
}

fn by_day<const WIDTH: usize>(window: &Window, row: impl Fn(Day) -> [f32; WIDTH]) -> Vec<Vec<f32>> {
    let rows = window.calendar.by_day(row);
    (0..WIDTH).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

fn month(day: Day) -> [f32; 2 * MONTH_WAVES + 2] {
    let date = calendar::date(day);
    let (day, last) = (date.day(), date.days_in_month());
    let mut row = waves(f64::from(day - 1) / f64::from(last));
    row[2 * MONTH_WAVES..].copy_from_slice(&[1, last].map(|end| 2.0 * f32::from(day == end)));
    row
}

/// The cosine and sine of one, two and more times so many turns. Faster waves are smaller, so that a
/// ridge shrinks them more.
fn waves<const WIDTH: usize>(turns: f64) -> [f32; WIDTH] {
    let (sine, cosine) = libm::sincos(TAU * turns.fract());
    let (mut row, mut wave) = ([0.0; WIDTH], [1.0, 0.0]);
    for (pair, speed) in row.as_chunks_mut().0.iter_mut().zip(1_u8..) {
        wave = [wave[0] * cosine - wave[1] * sine, wave[0] * sine + wave[1] * cosine];
        *pair = wave.map(|own| 2.0 * own as f32 / f32::from(speed));
    }
    row
}
