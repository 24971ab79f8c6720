//! Times as they are kept before the whole column has settled how its dates are meant.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use jiff::tz::Offset;

use crate::options::DateOrder;
use crate::table::date::{self, Order, Written};

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
/// A day in microseconds.
pub(super) const DAY: i64 = 24 * 60 * 60 * 1_000_000;

/// A time as an integer, so that evenly spaced ones can be stored as a start and a step.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub(super) ticks: i64,
    pub(super) form: Form,
}

/// What the ticks of a [`Stamp`] are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The number itself.
    Whole,
    /// The bits of an `f64`.
    Fraction,
    /// Microseconds from [`EPOCH`] on the local clock, read day first if it is `ambiguous`.
    Date { offset: Option<Offset>, ambiguous: bool },
    /// A place among the dates that the series share. Months then advance evenly, as steps do.
    Shared,
}

/// What it takes to turn a [`Stamp`] into a [`Time`].
#[derive(Clone, Copy)]
pub(super) struct Calendar<'a> {
    pub(super) order: DateOrder,
    pub(super) shared: &'a [Stamp],
}

/// A time whose meaning is settled.
#[derive(Clone, Copy)]
pub(super) enum Time {
    Whole(i64),
    Fraction(f64),
    /// Microseconds from [`EPOCH`] on the local clock.
    Date {
        micros: i64,
        offset: Option<Offset>,
    },
}

impl<'a> Calendar<'a> {
    /// Without an `order`, no date depends on one.
    pub(super) fn new(order: Option<DateOrder>, shared: &'a [Stamp]) -> Self {
        Self { order: order.unwrap_or(DateOrder::DayFirst), shared }
    }
}

impl Stamp {
    pub(super) fn of_number(number: f64) -> Self {
        let whole = number as i64;
        if whole as f64 == number {
            Self { ticks: whole, form: Form::Whole }
        } else {
            Self { ticks: number.to_bits().cast_signed(), form: Form::Fraction }
        }
    }

    pub(super) fn of_date(Written { local, offset, order }: Written) -> Self {
        Self {
            ticks: micros(local),
            form: Form::Date { offset, ambiguous: order == Order::Either },
        }
    }

    #[inline]
    pub(super) fn resolve(self, calendar: Calendar) -> Time {
        match self.form {
            Form::Shared => calendar.shared[self.ticks as usize].resolve(calendar),
            Form::Whole => Time::Whole(self.ticks),
            Form::Fraction => Time::Fraction(f64::from_bits(self.ticks.cast_unsigned())),
            Form::Date { offset, ambiguous: true } if calendar.order == DateOrder::MonthFirst => {
                let swapped = date::swap(civil(self.ticks)).map_or(self.ticks, micros);
                Time::Date { micros: swapped, offset }
            }
            Form::Date { offset, .. } => Time::Date { micros: self.ticks, offset },
        }
    }
}

/// The inverse of [`micros`].
pub(super) fn civil(micros: i64) -> DateTime {
    EPOCH.saturating_add(SignedDuration::from_micros(micros))
}

/// Microseconds from [`EPOCH`]. The calendar's ten thousand years each way fit with room to spare.
fn micros(local: DateTime) -> i64 {
    local.duration_since(EPOCH).as_micros() as i64
}

impl Time {
    /// The time as an integer: microseconds on the local clock for a date.
    pub(super) fn local_ticks(self) -> i64 {
        match self {
            Self::Whole(ticks) | Self::Date { micros: ticks, .. } => ticks,
            Self::Fraction(number) => number as i64,
        }
    }

    /// The time as an integer: microseconds of UTC for a date.
    pub(super) fn ticks(self) -> i64 {
        self.local_ticks() - 1_000_000 * i64::from(self.offset().map_or(0, Offset::seconds))
    }

    pub(super) fn offset(self) -> Option<Offset> {
        if let Self::Date { offset, .. } = self { offset } else { None }
    }

    /// The time as a number that orders it.
    pub(super) fn number(self) -> f64 {
        if let Self::Fraction(number) = self { number } else { self.ticks() as f64 }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Fraction(number) => write!(f, "{number:?}"),
            Self::Date { micros, .. } if micros % DAY == 0 => civil(micros).date().fmt(f),
            Self::Date { micros, .. } => civil(micros).fmt(f),
        }
    }
}
