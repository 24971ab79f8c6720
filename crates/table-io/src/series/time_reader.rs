//! Reads the time of each row, and learns the order of day and month as it goes.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use super::interner::Interner;
use super::stamp::{Form, Stamp};
use super::when::When;
use crate::error::{CellFault, Fault};
use crate::options::DateOrder;
use crate::table::date::{self, Order, Written, parse_digits};
use crate::table::{Column, Kind, NumberReader, Record, Typed};

/// The day that spreadsheets count from.
const SERIAL_EPOCH: DateTime = date(1899, 12, 30).at(0, 0, 0, 0);
/// The most dates that are shared. Any beyond them are read afresh on each row.
const MAX_SHARED: usize = 100_000;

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

pub(super) struct TimeReader<'a> {
    when: &'a When<'a>,
    notation: Notation,
    /// The order that was stated, or that a date has settled.
    order: Option<DateOrder>,
    /// The first date that could be read both ways, as the fault it is if nothing settles it.
    doubt: Option<Fault>,
    /// Whether dates have points in them, which no country writes month first.
    is_dotted: bool,
    /// Each date met so far, where there are several series to meet it again.
    met: Option<Interner>,
    /// What each of those dates is.
    shared: Vec<Stamp>,
}

/// What the cells of a whole column say about the order of day and month.
pub(super) enum Evidence {
    Irrelevant,
    Settled(DateOrder),
    Open(Fault),
}

impl Notation {
    fn of(column: Column) -> Self {
        let numbers = || column.sample().filter(|cell| Kind::of(cell).is_data());
        // Day numbers look like step numbers, unless the name or the calendar gives them away.
        let name = column.name().to_lowercase();
        let is_named_date = ["date", "datum", "timestamp"].iter().any(|word| name.contains(word));
        let is_serial = |cell| {
            parse_serial(cell).is_some_and(|local| {
                is_named_date || local.day() == 1 || local.day() == local.days_in_month()
            })
        };
        match column.kind() {
            Kind::Number if numbers().all(|cell| parse_digits(cell).is_some()) => Notation::Digits,
            Kind::Number if numbers().all(is_serial) => Notation::Serial,
            Kind::Number => Notation::Numbers(column.number_reader()),
            _ => Notation::Dates,
        }
    }
}

impl<'a> TimeReader<'a> {
    pub(super) fn new(when: &'a When<'a>, order: Option<DateOrder>, has_ids: bool) -> Self {
        let notation = if when.is_joined() { Notation::Dates } else { Notation::of(when.first) };
        let is_shared = has_ids && !matches!(notation, Notation::Numbers(_));
        Self {
            when,
            notation,
            order,
            doubt: None,
            is_dotted: false,
            met: is_shared.then(Interner::default),
            shared: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn read<'r>(&mut self, row: impl Record<'r>) -> Result<Stamp, Fault> {
        let typed = row.typed(self.when.first.index).filter(|_| !self.when.is_joined());
        match (typed, self.notation) {
            (Some(Typed::Time(local)), _) => Ok(Stamp::of_date(plain(local))),
            (Some(Typed::Number(number)), Notation::Numbers(_)) if number.is_finite() => {
                Ok(Stamp::of_number(number))
            }
            _ => {
                self.recall(row, &self.when.text(row)).map_err(|fault| self.when.fault(row, fault))
            }
        }
    }

    /// Parses `cell`, unless it has been met before.
    #[inline]
    fn recall<'r>(&mut self, row: impl Record<'r>, cell: &str) -> Result<Stamp, CellFault> {
        let shared = |place| Stamp { ticks: place as i64, form: Form::Shared };
        if let Some(place) = self.met.as_mut().and_then(|met| met.find(cell)) {
            return Ok(shared(place));
        }
        let stamp = self.parse(row, cell)?;
        self.met.take_if(|met| met.len() == MAX_SHARED);
        let Some(met) = &mut self.met else { return Ok(stamp) };
        self.shared.push(stamp);
        Ok(shared(met.add(cell)))
    }

    #[inline]
    fn parse<'r>(&mut self, row: impl Record<'r>, cell: &str) -> Result<Stamp, CellFault> {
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
                self.doubt = Some(self.when.fault(row, CellFault::AmbiguousDateOrder));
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

    /// What the dates say of their order, and those that the series share.
    pub(super) fn finish(self) -> (Evidence, Vec<Stamp>) {
        let evidence = match (self.order, self.doubt) {
            (Some(order), _) => Evidence::Settled(order),
            (None, Some(_)) if self.is_dotted => Evidence::Settled(DateOrder::DayFirst),
            (None, Some(doubt)) => Evidence::Open(doubt),
            (None, None) => Evidence::Irrelevant,
        };
        (evidence, self.shared)
    }
}

fn plain(local: DateTime) -> Written {
    Written { local, offset: None, order: Order::Irrelevant }
}

#[inline]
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

/// Only the years 1927 to 2118 are believed, so that step numbers and years are not taken for days.
fn parse_serial(cell: &str) -> Option<DateTime> {
    let days: f64 = cell.parse().ok().filter(|days| (10_000.0..80_000.0).contains(days))?;
    SERIAL_EPOCH.checked_add(SignedDuration::from_secs((days * 86_400.0).round() as i64)).ok()
}
