//! Dates as people write them: `2024-01-31T09:00Z`, `31/01/2024`, `Jan 2024`, `2024-Q1`.

use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday};
use jiff::fmt::{strtime, temporal::Pieces};
use jiff::tz::Offset;

use crate::options::DateOrder;

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// A date and time as one cell gives it. A period, such as a month, stands for its first day.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Written {
    pub(crate) local: DateTime,
    pub(crate) offset: Option<Offset>,
    pub(crate) order: Order,
}

/// What a date says about the order of day and month in its column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// Nothing, and it is the same date in both.
    Irrelevant,
    /// It is a date in this order only.
    Only(DateOrder),
    /// It is a different date in each. It was read day first; [`swap`] gives the other.
    Either,
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Number { value: i16, digits: usize },
    Word(&'a str),
}

pub(crate) fn parse(cell: &str) -> Option<Written> {
    parse_iso(cell).or_else(|| {
        let (date, clock) = split_clock(cell);
        let digits = || Some((clock.and_then(|_| parse_digits(date))?, Order::Irrelevant));
        let (date, order) = parse_date(date).or_else(digits)?;
        // Meters end their day at 24:00. Tomorrow cannot be told if today is in doubt.
        if matches!(clock, Some("24:00" | "24:00:00")) && order != Order::Either {
            return Some(Written { local: date.tomorrow().ok()?.into(), offset: None, order });
        }
        let (time, offset) = clock.map_or(Some((Time::midnight(), None)), parse_clock)?;
        Some(Written { local: date.to_datetime(time), offset, order })
    })
}

/// Whether `cell` is a time without a date.
pub(crate) fn is_time_of_day(cell: &str) -> bool {
    cell.contains(':') && parse_clock(cell).is_some()
}

/// `local` with its day and month exchanged, if that is a date.
pub(crate) fn swap(local: DateTime) -> Option<DateTime> {
    local.with().month(local.day()).day(local.month()).build().ok()
}

/// 20240131 or 202401, which on their own are numbers first.
pub(crate) fn parse_digits(cell: &str) -> Option<Date> {
    let part = |range| cell.get(range).and_then(|digits: &str| digits.parse().ok());
    let day = if cell.len() == 6 { 1 } else { part(6..cell.len()).filter(|_| cell.len() == 8)? };
    ymd(part(0..4).filter(|year| (1800..2200).contains(year))?, part(4..6)?, day)
}

fn parse_iso(cell: &str) -> Option<Written> {
    // Failing costs an allocation, so other forms are turned away first.
    if !matches!(cell.as_bytes(), [_, _, _, _, b'-', _, _, b'-', ..]) {
        return None;
    }
    let pieces = Pieces::parse(cell).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    Some(Written { local, offset: pieces.to_numeric_offset(), order: Order::Irrelevant })
}

/// Splits before the hour, which is the number in front of the first colon.
fn split_clock(cell: &str) -> (&str, Option<&str>) {
    let Some((front, _)) = cell.split_once(':') else { return (cell, None) };
    let date = front.trim_end_matches(|c: char| c.is_ascii_digit());
    let bare = date.strip_suffix('T').unwrap_or(date).trim_end_matches([' ', ',']);
    (bare, Some(&cell[date.len()..]))
}

fn parse_clock(clock: &str) -> Option<(Time, Option<Offset>)> {
    let end = clock.find(|c: char| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(clock.len());
    let (digits, suffix) = clock.split_at(end);
    let format = if digits.matches(':').count() == 1 { "%H:%M" } else { "%H:%M:%S%.f" };
    let time = Time::strptime(format, digits).ok()?;
    let with_hour = |hour| time.with().hour(hour).build().ok();
    match suffix.trim() {
        "" => Some((time, None)),
        "AM" | "am" => Some((with_hour(time.hour() % 12)?, None)),
        "PM" | "pm" => Some((with_hour(time.hour() % 12 + 12)?, None)),
        "Z" | "UTC" | "GMT" => Some((time, Some(Offset::UTC))),
        offset => {
            let format = if offset.contains(':') { "%:z" } else { "%z" };
            Some((time, strtime::parse(format, offset).ok()?.offset()))
        }
    }
}

fn parse_date(text: &str) -> Option<(Date, Order)> {
    use Token::{Number, Word};
    let date = match *tokens(text)?.as_slice() {
        [Number { value: first, digits: ..=2 }, Number { value: second, digits: ..=2 }, last] => {
            // 24-01-31 may as well start with its year as end with it.
            let is_clear = matches!(last, Number { digits: 4, .. }) || !text.contains('-');
            return either_order(year(last).filter(|_| is_clear)?, first, second);
        }
        [Number { value: year, digits: 4 }, month, Number { value: day, digits: ..=2 }] => {
            match month {
                Word("Q" | "q") => quarter(year, day),
                Word("M" | "m") => ymd(year, day, 1),
                Word("W" | "w") => week(year, day),
                _ => ymd(year, month_number(month)?, day),
            }
        }
        [Word("Q" | "q"), Number { value, digits: 1 }, last] => quarter(year(last)?, value),
        [Number { value: day, digits: ..=2 }, month @ Word(_), last]
        | [month @ Word(_), Number { value: day, digits: ..=2 }, last] => {
            ymd(year(last)?, month_number(month)?, day)
        }
        // Two numbers with a space or a comma between them are two numbers.
        [Number { .. }, Number { .. }] if !text.contains(['-', '/']) => None,
        [Number { value: year, digits: 4 }, month] | [month, Number { value: year, digits: 4 }] => {
            ymd(year, month_number(month)?, 1)
        }
        // Excel shows January 2024 as Jan-24, whereas Jan 24 is a day without its year.
        [month @ Word(_), last] if text.contains('-') => ymd(year(last)?, month_number(month)?, 1),
        _ => None,
    };
    Some((date?, Order::Irrelevant))
}

/// The numbers and words of `text`, less weekdays and the endings of 1st, 2nd, 3rd and 4th.
fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.bytes().next() {
        let is_alike =
            if first.is_ascii_digit() { u8::is_ascii_digit } else { u8::is_ascii_alphabetic };
        let length = rest.bytes().take_while(is_alike).count();
        let (token, after) = rest.split_at(length);
        if length == 0 || tokens.len() == 3 {
            return None;
        } else if first.is_ascii_digit() {
            tokens.push(Token::Number { value: token.parse().ok()?, digits: length });
        } else if !matches!(token, "st" | "nd" | "rd" | "th")
            && name_index(WEEKDAYS, token).is_none()
        {
            tokens.push(Token::Word(token));
        }
        rest = after.trim_start_matches([' ', '-', '/', '.', ',']);
    }
    Some(tokens)
}

/// The place among `names` of the one that `word` spells or abbreviates.
fn name_index(names: &str, word: &str) -> Option<usize> {
    let starts = |name: &str| name.get(..word.len()).is_some_and(|n| n.eq_ignore_ascii_case(word));
    names.split(' ').position(|name| word.len() >= 3 && starts(name))
}

fn month_number(token: Token) -> Option<i16> {
    match token {
        Token::Number { value, digits } => (digits <= 2).then_some(value),
        Token::Word(word) => name_index(MONTHS, word).map(|index| index as i16 + 1),
    }
}

/// Years of two digits run from 1969 to 2068, as in POSIX.
fn year(token: Token) -> Option<i16> {
    match token {
        Token::Number { value, digits: 4 } => Some(value),
        Token::Number { value, digits: 2 } => Some(value + if value < 69 { 2000 } else { 1900 }),
        _ => None,
    }
}

fn either_order(year: i16, first: i16, second: i16) -> Option<(Date, Order)> {
    match (ymd(year, second, first), ymd(year, first, second)) {
        (Some(date), Some(_)) if first == second => Some((date, Order::Irrelevant)),
        (Some(date), Some(_)) => Some((date, Order::Either)),
        (Some(date), None) => Some((date, Order::Only(DateOrder::DayFirst))),
        (None, date) => Some((date?, Order::Only(DateOrder::MonthFirst))),
    }
}

fn ymd(year: i16, month: i16, day: i16) -> Option<Date> {
    let month = i8::try_from(month).ok().filter(|month| (1..=12).contains(month))?;
    Date::new(year, month, day.try_into().ok()?).ok()
}

fn quarter(year: i16, quarter: i16) -> Option<Date> {
    ymd(year, 3 * quarter - 2, 1)
}

fn week(year: i16, week: i16) -> Option<Date> {
    Some(ISOWeekDate::new(year, week.try_into().ok()?, Weekday::Monday).ok()?.date())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_date() {
        let cases = [
            ("2024-01-31", "2024/1/31|31.01.2024|1/31/24|31-01-2024|31 Jan 2024|31-JAN-24"),
            ("2024-01-31", "January 31st, 2024|Wed, 31 Jan 2024|31jan2024|2024-Jan-31"),
            (
                "2024-04-01",
                "2024-04|4/2024|Apr 2024|Apr-24|2024M04|2024-Q2|2024q2|Q2 2024|2024-W14",
            ),
            ("2024-01-31T21:05", "2024-01-31 21:05|1/31/2024 9:05:00 PM|31.01.2024, 21:05:00.000"),
            ("2024-01-31T00:05", "2024-01-31T00:05:00|1/31/2024 12:05 AM|2024-01-31 0:05"),
        ];
        for (expected, cells) in cases {
            for cell in cells.split('|') {
                assert_eq!(parse(cell).map(|date| date.local), expected.parse().ok(), "{cell}");
            }
        }
    }

    #[test]
    fn offsets_are_kept() {
        for (end, hours) in [("Z", 0), (" UTC", 0), ("-05:00", -5), (" -0500", -5), (" +01:00", 1)]
        {
            let date = parse(&format!("2024-01-31 09:00:00{end}")).unwrap();
            assert_eq!(date.offset, Some(jiff::tz::offset(hours)), "{end}");
        }
    }

    #[test]
    fn near_misses_are_not_dates() {
        for cell in ["2024-02-30", "13/13/2024", "24-01-31", "Jan 5", "2024 5", "2024-Q5", "9:30"] {
            assert_eq!(parse(cell), None, "{cell}");
        }
    }
}
