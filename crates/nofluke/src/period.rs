//! Periods to treat as missing.

use std::str::FromStr;

use dataset::Series;

use crate::error::require;
use crate::{Error, ErrorKind};

/// The times from one to another, both included, as in `2020-03..2020-06`. Each end is a number, or
/// an ISO date or time or the start of one. An absent end is open, and one time alone is a period.
#[derive(Debug, Clone, PartialEq)]
pub struct Period {
    ends: [Option<String>; 2],
}

impl FromStr for Period {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (from, to) = text.split_once("..").unwrap_or((text, text));
        let end = |end: &str| Some(end.trim().replace(' ', "T")).filter(|end| !end.is_empty());
        let ends = [end(from), end(to)];
        let is_time = |end: &String| number(end).is_some() || is_iso(end);
        require(
            ends.iter().any(Option::is_some) && ends.iter().flatten().all(is_time),
            "a period is FROM..TO, in ISO dates such as 2020-03..2020-06-15, or in numbers",
        )?;
        Ok(Self { ends })
    }
}

impl Period {
    fn holds(&self, time: &str) -> bool {
        let order = |end: &String| match (number(time), number(end)) {
            (Some(time), Some(end)) => Some(time.total_cmp(&end)),
            (None, _) if is_iso(end) => {
                let shared = end.len().min(time.len());
                Some(time[..shared].cmp(&end[..shared]))
            }
            _ => None,
        };
        let [from, to] = &self.ends;
        from.iter().all(|from| order(from).is_some_and(|order| order.is_ge()))
            && to.iter().all(|to| order(to).is_some_and(|order| order.is_le()))
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether `text` is an ISO time down to any of its fields.
fn is_iso(text: &str) -> bool {
    const SHAPE: &str = "0000-00-00T00:00:00";
    let suits = |(own, shape): (char, char)| own == shape || shape == '0' && own.is_ascii_digit();
    [4, 7, 10, 13, 16, 19].contains(&text.len()) && text.chars().zip(SHAPE.chars()).all(suits)
}

/// Makes each value in any of `periods` missing. A period that holds no time is a mistake.
pub(crate) fn exclude(all: &mut [Series], periods: &[Period]) -> Result<(), ErrorKind> {
    for period in periods {
        let mut is_used = false;
        for Series { values, grid, .. } in &mut *all {
            let inside =
                values.iter_mut().zip(0..).filter(|(_, at)| period.holds(&grid.label(*at)));
            inside.for_each(|(value, _)| (*value, is_used) = (f64::NAN, true));
        }
        if let Some(Series { values, grid, .. }) = all.first().filter(|_| !is_used) {
            let [from, to] = period.ends.clone().map(Option::unwrap_or_default);
            let times = [0, values.len().saturating_sub(1)].map(|at| grid.label(at));
            return Err(ErrorKind::EmptyPeriod { period: format!("{from}..{to}"), times });
        }
    }
    Ok(())
}

#[test]
fn an_end_stands_for_all_of_its_year_month_or_day() {
    let holds = |period: &str, time| period.parse::<Period>().unwrap().holds(time);
    assert!(holds("2020-03..2020-06", "2020-06-30") && !holds("2020-03..2020-06", "2020-07-01"));
    assert!(
        holds("2020", "2020-12-31T23:00:00") && holds("2020-03-01 09:00..", "2020-03-01T09:00:00Z")
    );
    assert!(holds("9..10", "10") && !holds("..9", "10") && !holds("9..10", "2020-01-01"));
    assert!(["..", "03/2020", "2020-3", "a..b"].iter().all(|text| text.parse::<Period>().is_err()));
}
