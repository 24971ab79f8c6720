//! A table that lists days, such as holidays.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::stamp::{Calendar, Stamp, Time, civil};
use super::time_reader::{Evidence, TimeReader};
use super::when::When;
use crate::error::{Error, Fault};
use crate::input::Input;
use crate::options::{DateOrder, Options};
use crate::table::{self, Column, Contents, Kind, Record, Table, Visitor, is_missing_label};

const DATE_HEADINGS: [&str; 3] = ["date", "ds", "day"];
const NAME_HEADINGS: [&str; 3] = ["name", "holiday", "event"];

struct Lister<'a> {
    times: TimeReader<'a>,
    names: Option<Column<'a>>,
    days: Vec<(Stamp, Option<String>)>,
}

impl Visitor for Lister<'_> {
    fn visit<'r>(&mut self, row: impl Record<'r>) -> Result<(), Fault> {
        let name = self.names.map(|column| row.text(column.index).into_owned());
        self.days.push((self.times.read(row)?, name.filter(|name| !is_missing_label(name))));
        Ok(())
    }
}

/// Reads the first column of dates, each with its name if a column of text gives one.
///
/// Of `options`, only those on the file's format count.
pub fn read_days<'a>(
    input: impl Into<Input<'a>>,
    options: &Options,
) -> Result<Vec<(Date, Option<String>)>, Error> {
    let input = input.into();
    read(input, options).map_err(|fault| Error::new(input.name(), fault))
}

fn read(input: Input, options: &Options) -> Result<Vec<(Date, Option<String>)>, Fault> {
    let (table, mut rows) = table::open(input, options, Contents::Anything)?;
    let dates = table.columns().find(|column| column.kind() == Kind::Date);
    let dates = dates.or_else(|| called(&table, DATE_HEADINGS)).ok_or(Fault::NoDates)?;
    // A column such as `country` or `type` says less than one that tells the days apart.
    let texts = table.columns().filter(|column| column.kind() == Kind::Text);
    let most_varied = texts.max_by_key(|column| BTreeSet::from_iter(column.sample()).len());
    let (when, names) = (
        When::new(dates),
        called(&table, NAME_HEADINGS).filter(|own| own.kind() == Kind::Text).or(most_varied),
    );
    let mut lister = Lister {
        times: TimeReader::new(&when, options.date_order, false),
        names,
        days: Vec::new(),
    };
    rows.for_each(&mut lister)?;
    let order = match lister.times.finish().0 {
        Evidence::Irrelevant => DateOrder::DayFirst,
        Evidence::Settled(order) => order,
        Evidence::Open(doubt) => return Err(doubt),
    };
    let day = |(stamp, name): (Stamp, _)| match stamp.resolve(Calendar { order, shared: &[] }) {
        Time::Date { micros, .. } => Ok((civil(micros).date(), name)),
        _ => Err(Fault::NoDates),
    };
    lister.days.into_iter().map(day).collect()
}

fn called<'a>(table: &'a Table, headings: [&str; 3]) -> Option<Column<'a>> {
    headings.into_iter().find_map(|heading| table.columns().find(|own| own.is_called(heading)))
}
