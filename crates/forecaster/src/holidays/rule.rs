//! The ways in which a day can recur.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday};
use serde::{Deserialize, Serialize};

use crate::calendar::{self, Day};

const MONTHS: &str =
    "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
/// From the Thursday before Lent to Corpus Christi.
const EASTER: RangeInclusive<i16> = -52..=60;
/// The days about Easter that many countries keep.
const KEPT_AT_EASTER: [i16; 10] = [-48, -47, -3, -2, 0, 1, 39, 49, 50, 60];
/// The months and days that many countries keep.
const KEPT_DATES: [(i8, i8); 6] = [(1, 1), (5, 1), (12, 24), (12, 25), (12, 26), (12, 31)];

/// Days that recur: so many after each day of an anchor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub(super) anchor: Anchor,
    pub(super) offset: i16,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Anchor {
    Date {
        month: i8,
        day: i8,
    },
    /// `nth` is −1 for the last, and `weekday` counts from Monday.
    Weekday {
        month: i8,
        nth: i8,
        weekday: u8,
    },
    Easter,
    /// The user's own days, in order.
    Listed {
        name: String,
        days: Vec<Day>,
    },
}

impl Rule {
    /// Every rule that is looked for. Where two fit alike, the earlier is taken.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let dates = (1..=12).flat_map(|month| {
            let last = jiff::civil::date(2000, month, 1).days_in_month();
            (1..=last).map(move |day| Anchor::Date { month, day })
        });
        let weekdays = [1, -1, 2, 3, 4].into_iter().flat_map(|nth| {
            (0..84).map(move |at| Anchor::Weekday { month: at as i8 / 7 + 1, nth, weekday: at % 7 })
        });
        let easter = EASTER.map(|offset| Self { anchor: Anchor::Easter, offset });
        dates.chain(weekdays).map(|anchor| Self { anchor, offset: 0 }).chain(easter)
    }

    /// About the chance that it marks a series which has holidays at all, before the data are seen.
    pub(super) fn prior(&self) -> f64 {
        match self.anchor {
            Anchor::Date { month, day } if KEPT_DATES.contains(&(month, day)) => 0.02,
            Anchor::Easter if KEPT_AT_EASTER.contains(&self.offset) => 0.01,
            Anchor::Weekday { weekday: 0, .. } => 0.003,
            Anchor::Date { .. } => 0.001,
            _ => 0.0005,
        }
    }

    pub(super) fn shifted(&self, days: i16) -> Self {
        Self { anchor: self.anchor.clone(), offset: self.offset + days }
    }

    pub(super) fn is_listed(&self) -> bool {
        matches!(self.anchor, Anchor::Listed { .. }) && self.offset == 0
    }

    /// Its days within `span`, in order.
    pub(super) fn days(&self, span: &RangeInclusive<Day>) -> Vec<Day> {
        let mut days = match &self.anchor {
            Anchor::Listed { days, .. } => days.clone(),
            anchor => {
                let [first, last] = [span.start(), span.end()].map(|&d| calendar::date(d).year());
                (first - 1..=last + 1).filter_map(|year| anchor.in_year(year)).collect()
            }
        };
        days.iter_mut().for_each(|day| *day = day.saturating_add(self.offset.into()));
        days.retain(|day| span.contains(day));
        days
    }

    /// In words, such as "the day after the fourth Thursday of November".
    pub(super) fn name(&self) -> String {
        let word = |words: &'static str, at: usize| words.split(' ').nth(at).unwrap_or_default();
        let month_name = |month: i8| word(MONTHS, month as usize - 1);
        let anchor = match self.anchor {
            Anchor::Date { month, day } => {
                let year = if (month, day) == (2, 29) { 2000 } else { 2002 };
                let start = calendar::day(jiff::civil::date(year, month, day));
                let date = calendar::date(start + Day::from(self.offset));
                return format!("{} {}", date.day(), month_name(date.month()));
            }
            Anchor::Weekday { month, nth, weekday } => format!(
                "the {} {} of {}",
                word("last first second third fourth", nth.max(0) as usize),
                word(WEEKDAYS, weekday.into()),
                month_name(month)
            ),
            Anchor::Easter if self.offset == -2 => return "Good Friday".into(),
            Anchor::Easter if self.offset == 1 => return "Easter Monday".into(),
            Anchor::Easter => "Easter Sunday".into(),
            Anchor::Listed { ref name, .. } => name.clone(),
        };
        let side = if self.offset < 0 { "before" } else { "after" };
        match self.offset.unsigned_abs() {
            0 => anchor,
            1 => format!("the day {side} {anchor}"),
            days => format!("{days} days {side} {anchor}"),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        match self.anchor {
            Anchor::Date { month, day } => Date::new(2000, month, day).is_ok(),
            Anchor::Weekday { month, nth, weekday } => {
                (1..=12).contains(&month) && matches!(nth, -1 | 1..=4) && weekday < 7
            }
            Anchor::Easter | Anchor::Listed { .. } => true,
        }
    }
}

impl Anchor {
    fn in_year(&self, year: i16) -> Option<Day> {
        Some(match *self {
            Self::Date { month, day } => calendar::day(Date::new(year, month, day).ok()?),
            Self::Weekday { month, nth, weekday } => {
                let weekday = Weekday::from_monday_zero_offset(weekday as i8).ok()?;
                let first = Date::new(year, month, 1).ok()?;
                calendar::day(first.nth_weekday_of_month(nth, weekday).ok()?)
            }
            Self::Easter => easter(year)?,
            Self::Listed { .. } => return None,
        })
    }
}

/// The Sunday after the Gregorian calendar's first full moon of spring, by Gauss's rule.
fn easter(year: i16) -> Option<Day> {
    let (cycle, century) = (i32::from(year).rem_euclid(19), i32::from(year).div_euclid(100));
    let correction = 15 + century - century / 4 - (13 + 8 * century) / 25;
    let to_moon = match (19 * cycle + correction).rem_euclid(30) {
        29 => 28,
        28 if cycle > 10 => 27,
        days => days,
    };
    let moon = calendar::day(Date::new(year, 3, 21).ok()?) + to_moon;
    Some(moon + 7 - (calendar::weekday(moon) as Day + 1) % 7)
}

#[test]
fn rules_give_the_dates_of_the_almanac_and_their_names() {
    let known = ["1818-03-22", "1943-04-25", "1954-04-18", "1981-04-19", "2024-03-31"];
    for date in known.map(|text| text.parse::<Date>().unwrap()) {
        assert_eq!(easter(date.year()), Some(calendar::day(date)));
    }
    let year = 19_723..=20_088;
    let shown = |anchor, offset| {
        let rule = Rule { anchor, offset };
        format!("{}: {}", calendar::date(rule.days(&year)[0]), rule.name())
    };
    assert_eq!(
        shown(Anchor::Weekday { month: 11, nth: 4, weekday: 3 }, 1),
        "2024-11-29: the day after the fourth Thursday of November"
    );
    assert_eq!(
        shown(Anchor::Weekday { month: 5, nth: -1, weekday: 0 }, 0),
        "2024-05-27: the last Monday of May"
    );
    assert_eq!(shown(Anchor::Date { month: 12, day: 31 }, 2), "2024-01-02: 2 January");
    assert_eq!(shown(Anchor::Easter, 39), "2024-05-09: 39 days after Easter Sunday");
}
