//! The cells of a time column, read before the whole column has settled how its dates are meant.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};
use jiff::tz::Offset;

use crate::error::{CellFault, Fault};
use crate::options::DateOrder;
use crate::table::date::{self, Order, Written};
use crate::table::{Column, Kind, NumberReader, Row};

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
/// A day in microseconds.
pub(super) const DAY: i64 = 24 * 60 * 60 * 1_000_000;
/// The day that spreadsheets count from.
const SERIAL_EPOCH: DateTime = date(1899, 12, 30).at(0, 0, 0, 0);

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

impl Stamp {
    fn of_number(number: f64) -> Self {
        let whole = number as i64;
        if whole as f64 == number {
            Self { ticks: whole, form: Form::Whole }
        } else {
            Self { ticks: number.to_bits().cast_signed(), form: Form::Fraction }
        }
    }

    fn of_date(Written { local, offset, order }: Written) -> Self {
        Self {
            ticks: micros(local),
            form: Form::Date { offset, ambiguous: order == Order::Either },
        }
    }

    #[inline]
    pub(super) fn resolve(self, order: DateOrder) -> Time {
        match self.form {
            Form::Whole => Time::Whole(self.ticks),
            Form::Fraction => Time::Fraction(f64::from_bits(self.ticks.cast_unsigned())),
            Form::Date { offset, ambiguous: true } if order == DateOrder::MonthFirst => {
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

/// How a column writes its times.
#[derive(Clone, Copy)]
enum Notation {
    Numbers(NumberReader),
    Dates,
    /// 20240131 or 202401. As numbers, these would seem to have a gap at each month or year.
    Digits,
    /// Spreadsheets' day numbers.
    Serial,
}

/// Reads a time column, and learns the order of day and month as it goes.
pub(super) struct TimeReader<'a> {
    column: Column<'a>,
    notation: Notation,
    /// The order that was stated, or that a date has settled.
    order: Option<DateOrder>,
    /// The first date that could be read both ways, as the fault it is if nothing settles it.
    doubt: Option<Fault>,
    /// Whether dates have points in them, which no country writes month first.
    is_dotted: bool,
}

/// What the cells of a whole column say about the order of day and month.
pub(super) enum Evidence {
    Irrelevant,
    Settled(DateOrder),
    Open(Fault),
}

impl<'a> TimeReader<'a> {
    pub(super) fn new(column: Column<'a>, order: Option<DateOrder>) -> Self {
        let numbers = || column.sample().filter(|cell| Kind::of(cell).is_data());
        // Day numbers look like step numbers, unless the name or the calendar gives them away.
        let name = column.name().to_lowercase();
        let is_named_date = ["date", "datum", "timestamp"].iter().any(|word| name.contains(word));
        let is_serial = |cell| {
            parse_serial(cell).is_some_and(|local| {
                is_named_date || local.day() == 1 || local.day() == local.days_in_month()
            })
        };
        let notation = match column.kind() {
            Kind::Number if numbers().all(|cell| parse_digits(cell).is_some()) => Notation::Digits,
            Kind::Number if numbers().all(is_serial) => Notation::Serial,
            Kind::Number => Notation::Numbers(column.number_reader()),
            _ => Notation::Dates,
        };
        Self { column, notation, order, doubt: None, is_dotted: false }
    }

    #[inline]
    pub(super) fn read(&mut self, row: Row) -> Result<Stamp, Fault> {
        self.read_cell(row).map_err(|fault| self.column.fault(row, fault))
    }

    #[inline]
    fn read_cell(&mut self, row: Row) -> Result<Stamp, CellFault> {
        let cell = row.cell(self.column.index);
        let plain = |local| Written { local, offset: None, order: Order::Irrelevant };
        let written = match &mut self.notation {
            Notation::Numbers(reader) => return read_number(reader, cell),
            Notation::Dates => date::parse(cell),
            Notation::Digits => parse_digits(cell).map(DateTime::from).map(plain),
            Notation::Serial => parse_serial(cell).map(plain),
        };
        let written = written.ok_or(CellFault::NotATime)?;
        match written.order {
            Order::Only(order) => {
                let settled = *self.order.get_or_insert(order);
                if settled != order {
                    return Err(CellFault::OtherDateOrder(settled));
                }
            }
            Order::Either if self.doubt.is_none() => {
                self.doubt = Some(self.column.fault(row, CellFault::AmbiguousDateOrder));
                self.is_dotted = cell.trim_start_matches(char::is_numeric).starts_with('.');
            }
            Order::Either | Order::Irrelevant => {}
        }
        Ok(Stamp::of_date(written))
    }

    /// How numbers were taken for dates, if they were.
    pub(super) fn remark(&self) -> Option<&'static str> {
        match self.notation {
            Notation::Digits => Some("dates without separators"),
            Notation::Serial => Some("spreadsheet day numbers"),
            Notation::Numbers(_) | Notation::Dates => None,
        }
    }

    pub(super) fn evidence(self) -> Evidence {
        match (self.order, self.doubt) {
            (Some(order), _) => Evidence::Settled(order),
            (None, Some(_)) if self.is_dotted => Evidence::Settled(DateOrder::DayFirst),
            (None, Some(doubt)) => Evidence::Open(doubt),
            (None, None) => Evidence::Irrelevant,
        }
    }
}

fn read_number(reader: &mut NumberReader, cell: &str) -> Result<Stamp, CellFault> {
    if let Ok(ticks) = cell.parse() {
        return Ok(Stamp { ticks, form: Form::Whole });
    }
    match reader.read(cell) {
        Ok(number) if !number.is_nan() => Ok(Stamp::of_number(number)),
        Ok(_) | Err(CellFault::NotANumber | CellFault::Infinite) => Err(CellFault::NotATime),
        Err(fault) => Err(fault),
    }
}

fn parse_digits(cell: &str) -> Option<Date> {
    let part = |range| cell.get(range).and_then(|digits: &str| digits.parse().ok());
    let day = if cell.len() == 6 { 1 } else { part(6..cell.len()).filter(|_| cell.len() == 8)? };
    date::ymd(part(0..4).filter(|year| (1800..2200).contains(year))?, part(4..6)?, day)
}

/// Only the years 1927 to 2118 are believed, so that step numbers and years are not taken for days.
fn parse_serial(cell: &str) -> Option<DateTime> {
    let days: f64 = cell.parse().ok().filter(|days| (10_000.0..80_000.0).contains(days))?;
    SERIAL_EPOCH.checked_add(SignedDuration::from_secs((days * 86_400.0).round() as i64)).ok()
}
