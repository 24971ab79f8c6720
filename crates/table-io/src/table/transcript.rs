//! A sheet's cells as tab-separated text, a line for each row, so that one reader serves all files.

use calamine::{Data, DataType, ExcelDateTime, Range};
use jiff::civil::{DateTime, Time};
use jiff::{SignedDuration, Unit};

use super::number::needed_mark;
use crate::options::Decimal;

/// How many milliseconds a column of times drifts when each is the last plus a fraction of a day.
const DRIFT: u16 = 50;

/// The decimal mark of the numbers that are stored as text.
pub(super) fn mark(cells: &Range<Data>) -> Decimal {
    let texts = cells.used_cells().filter_map(|(_, _, cell)| cell.get_string());
    needed_mark(texts.map(str::trim)).unwrap_or(Decimal::Point)
}

/// Writes numbers with `mark`, which the numbers that are stored as text must then share.
pub(super) fn transcribe(cells: &Range<Data>, mark: Decimal) -> String {
    let mut moments = cells.used_cells().filter_map(|(_, _, cell)| match cell {
        Data::DateTime(moment) => Some(moment.to_ymd_hms_milli().6),
        _ => None,
    });
    let is_in_seconds = moments.all(|milli| milli.min(1000 - milli) <= DRIFT);
    let unit = if is_in_seconds { Unit::Second } else { Unit::Millisecond };

    let mut text = "\n".repeat(cells.start().map_or(0, |(row, _)| row as usize));
    for row in cells.rows() {
        let written: Vec<_> = row.iter().map(|cell| write(cell, mark, unit)).collect();
        text += &written.join("\t");
        text.push('\n');
    }
    text
}

fn write(cell: &Data, mark: Decimal, unit: Unit) -> String {
    let written = match cell {
        Data::Float(number) if mark == Decimal::Comma => Some(number.to_string().replace('.', ",")),
        Data::String(text) => Some(quote(text)),
        Data::DateTime(moment) => write_moment(moment, unit),
        Data::DurationIso(text) => text.parse().ok().map(write_duration),
        _ => None,
    };
    written.unwrap_or_else(|| cell.to_string())
}

/// Line breaks become spaces, so that the line in a message is the row of the sheet.
fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace(char::is_control, " ").replace('"', "\"\""))
}

fn write_moment(moment: &ExcelDateTime, unit: Unit) -> Option<String> {
    // A time of day is stored as the fraction of a day zero.
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let duration = SignedDuration::try_from_secs_f64(moment.as_f64() * 86_400.0).ok()?;
        return duration.round(unit).ok().map(write_duration);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(u8::cast_signed);
    let nanos = i32::from(milli) * 1_000_000;
    let exact = DateTime::new(year.cast_signed(), month, day, hour, minute, second, nanos).ok()?;
    let local = exact.round(unit).ok()?;
    Some(if local.time() == Time::midnight() {
        local.date().to_string()
    } else {
        local.to_string()
    })
}

fn write_duration(duration: SignedDuration) -> String {
    let time = Time::midnight().checked_add(duration);
    time.map_or_else(|_| format!("{duration:#}"), |time| time.to_string())
}
