//! Days that recur each year, or that the user lists, and how far each moves a series.

mod residuals;
mod rule;
mod search;
mod shared;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub(crate) use self::residuals::Residuals;
use self::rule::Anchor;
pub(crate) use self::rule::Rule;
pub(crate) use self::shared::shared;
use crate::calendar::{self, Day, SATURDAY};

/// The fewest days in which a rule can be seen to recur.
pub(crate) const MIN_DAYS: usize = 400;
/// The ways in which a date is moved off a weekend: the weekday that it falls on, and the direction
/// in which the next working day is sought.
const MOVES: [(usize, Day); 3] = [(SATURDAY, -1), (SATURDAY, 1), (SATURDAY + 1, 1)];
/// A day is a holiday in its own right, beside a greater one, if it has this share of its size.
const MAJOR: f64 = 0.6;

/// A day that the user names as a holiday. Days of one name share their effect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedDay {
    /// Its date.
    pub date: Date,
    /// Its name.
    pub name: String,
}

/// The holidays of one series. Sizes are on the scale of its link.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holidays {
    each: Vec<Holiday>,
    /// Each weekday's level, less that of the working days.
    weekdays: [f64; 7],
    /// For each of the [`MOVES`], the share of a date's size that the other day takes.
    moved: [f64; 3],
    /// The size of a listed holiday that has not yet been seen.
    unseen: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Holiday {
    rule: Rule,
    /// What it adds to a working day.
    size: f64,
}

/// One rule for each name among `listed`, in any letter case.
pub(crate) fn rules(listed: &[ListedDay]) -> Vec<Rule> {
    let mut by_name = BTreeMap::new();
    for ListedDay { date, name } in listed {
        let (_, days) = by_name.entry(name.to_lowercase()).or_insert((name.clone(), Vec::new()));
        days.push(calendar::day(*date));
    }
    let rule = |(name, mut days): (_, Vec<_>)| {
        days.sort_unstable();
        days.dedup();
        Rule { anchor: Anchor::Listed { name, days }, offset: 0 }
    };
    by_name.into_values().map(rule).collect()
}

impl Holidays {
    /// What they add to each day of `span` that they touch.
    pub(crate) fn amounts(&self, span: &RangeInclusive<Day>) -> BTreeMap<Day, f64> {
        let mut sizes = self.sizes(span);
        for (way, day, size) in self.moves(span) {
            let (own, moved) = (sizes.entry(day).or_default(), self.moved[way] * size);
            *own = if moved.abs() > own.abs() { moved } else { *own };
        }
        sizes.into_iter().map(|(day, size)| (day, self.on(day, size))).collect()
    }

    /// Each one's name, with what it adds to a working day, or to its own day if it never falls on one.
    pub(crate) fn named(&self) -> impl Iterator<Item = (String, f64)> {
        let amount = |Holiday { rule, size }: &Holiday| {
            // The calendar repeats within 28 years.
            let days = rule.days(&(0..=28 * 365));
            let is_working = |&day: &Day| calendar::weekday(day) < SATURDAY;
            let weekend =
                days.first().filter(|_| !rule.is_listed() && !days.iter().any(is_working));
            weekend.map_or(*size, |&day| self.on(day, *size))
        };
        self.each.iter().map(move |holiday| (holiday.rule.name(), amount(holiday)))
    }

    /// Whether a date that falls on a weekend is kept on a working day.
    pub(crate) fn are_moved(&self) -> bool {
        self.moved.iter().any(|&share| share > 0.0)
    }

    /// Forgets those that raise a series, or those that lower it. Returns whether any is left.
    pub(crate) fn forget(&mut self, rises: bool) -> bool {
        self.each.retain(|holiday| (holiday.size > 0.0) != rises);
        !self.each.is_empty()
    }

    pub(crate) fn has_listed(&self) -> bool {
        self.each.iter().any(|holiday| holiday.rule.is_listed())
    }

    /// Takes in more listed days. Those of a new name get the size of the usual listed day.
    pub(crate) fn extend(&mut self, listed: &[Rule]) {
        for rule in listed {
            let Anchor::Listed { name, days: more } = &rule.anchor else { continue };
            let mut is_known = false;
            for holiday in &mut self.each {
                if let Anchor::Listed { name: own, days } = &mut holiday.rule.anchor
                    && own.to_lowercase() == name.to_lowercase()
                {
                    days.extend(more);
                    is_known = true;
                }
            }
            if !is_known && self.unseen != 0.0 {
                self.each.push(Holiday { rule: rule.clone(), size: self.unseen });
            }
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let sizes = self.each.iter().map(|holiday| &holiday.size);
        self.each.iter().all(|holiday| holiday.rule.is_valid())
            && sizes.chain(&self.weekdays).chain(&self.moved).all(|size| size.is_finite())
    }

    /// Where two holidays fall together, the greater counts.
    fn sizes(&self, span: &RangeInclusive<Day>) -> BTreeMap<Day, f64> {
        let mut sizes = BTreeMap::<_, f64>::new();
        for Holiday { rule, size } in &self.each {
            for day in rule.days(span) {
                let own = sizes.entry(day).or_default();
                *own = if size.abs() > own.abs() { *size } else { *own };
            }
        }
        sizes
    }

    /// Each working day that a date on a weekend could be kept on, with which of the [`MOVES`] that
    /// is and the date's size. Only the greater dates move, and not their eves or the lesser days
    /// after them.
    fn moves(&self, span: &RangeInclusive<Day>) -> Vec<(usize, Day, f64)> {
        let span = &(span.start().saturating_sub(7)..=span.end().saturating_add(7));
        let (sizes, mut moves) = (self.sizes(span), Vec::new());
        let dates = self.each.iter().filter(|own| matches!(own.rule.anchor, Anchor::Date { .. }));
        let greatest = dates.clone().fold(0.0, |most, date| date.size.abs().max(most));
        let share = |day, size| sizes.get(&day).map_or(0.0, |own| own / size);
        for &Holiday { ref rule, size } in dates.filter(|date| date.size.abs() > greatest / 2.0) {
            let is_peak = |day: &Day| share(day + 1, size) < 1.1 && share(day - 1, size) < 1.35;
            for day in rule.days(span).into_iter().filter(is_peak) {
                let ways = (0..).zip(MOVES).filter(|(_, way)| way.0 == calendar::weekday(day));
                for (way, (_, step)) in ways {
                    let is_taken = |day| {
                        share(day, size) > MAJOR
                            || moves.iter().any(|&(by, own, _)| by > 0 && own == day)
                    };
                    let is_free = |&day: &Day| {
                        calendar::weekday(day) < SATURDAY && (step < 0 || !is_taken(day))
                    };
                    let free = (1..7).map(|distance| day + step * distance).find(is_free);
                    moves.extend(free.map(|free| (way, free, size)));
                }
            }
        }
        moves
    }

    /// What a holiday of this size adds to `day`. A great one brings any weekday to the same level,
    /// so a Sunday that is already quiet falls less.
    fn on(&self, day: Day, size: f64) -> f64 {
        let [least, most] = metrics::range(self.weekdays);
        let gap = self.weekdays[calendar::weekday(day)];
        let whole = if gap < 0.0 { -least } else { most - least };
        let levelling = (size.abs() / whole.max(f64::MIN_POSITIVE)).min(1.0);
        // A rise on a quiet day is not made greater by it.
        size - if size < 0.0 || gap > 0.0 { levelling * gap } else { 0.0 }
    }
}
