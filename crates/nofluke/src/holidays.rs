//! A table of holidays.

use dataset::Series;
use forecaster::ListedDay;

use crate::{Columns, Error, ErrorKind, Table};

/// What days are called if their table names none.
const UNNAMED: &str = "the listed days";

/// The days of `holidays`, if there is such a table.
pub(crate) fn read(holidays: Option<&Table>) -> Result<Vec<ListedDay>, Error> {
    let Some(table) = holidays else { return Ok(Vec::new()) };
    let days = table_io::read_days(table.input(), &table.options(&Columns::default()))?;
    let day =
        |(date, name): (_, Option<_>)| ListedDay { date, name: name.unwrap_or(UNNAMED.into()) };
    Ok(days.into_iter().map(day).collect())
}

/// Refuses holidays if no series has a step for each day.
pub(crate) fn require_days(days: &[ListedDay], all: &[Series]) -> Result<(), ErrorKind> {
    match all.first() {
        Some(first) if !days.is_empty() && !all.iter().any(|own| own.grid.has_every_day()) => {
            Err(ErrorKind::HolidaysNeedDays(first.grid))
        }
        _ => Ok(()),
    }
}
