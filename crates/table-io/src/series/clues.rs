//! What the name and the first cells of a column suggest about its role.

use std::collections::BTreeSet;

use super::when::is_clock;
use crate::table::{Column, Kind};

const TIME_NAMES: &str = "ds t time timestamp datetime date year quarter month week day hour \
                          period point step datum jahr fecha";
const ID_NAMES: &str = "id unique_id series episode ticker symbol sku";
const INDEX_NAMES: [&str; 3] = ["", "unnamed: 0", "index"];

/// What a column's name says. Times of day, such as 09:30, speak for themselves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    Time,
    Id,
    /// The row labels that pandas and R write.
    Index,
    Other,
}

pub(super) struct Clues<'a> {
    pub(super) column: Column<'a>,
    pub(super) kind: Kind,
    pub(super) name: Name,
    /// No cell is empty.
    pub(super) is_full: bool,
    /// There are several cells, all different.
    pub(super) is_distinct: bool,
    /// All cells are alike.
    pub(super) is_constant: bool,
    /// Equal cells stand together, in several runs of two or more on average.
    pub(super) is_in_runs: bool,
    /// Whole numbers that number their runs: 1, 1, 1, 2, 2, 2.
    pub(super) numbers_runs: bool,
    /// Whole numbers that count rows or years, up or down.
    pub(super) counts: bool,
    /// Whole numbers, each greater than the last.
    pub(super) rises: bool,
    /// Numbers in no order under the name `time`, which may be how long something took.
    pub(super) is_duration: bool,
}

impl<'a> Clues<'a> {
    pub(super) fn of(column: Column<'a>) -> Self {
        let cells: Vec<_> = column.sample().collect();
        let different = cells.iter().collect::<BTreeSet<_>>().len();
        let runs = cells.chunk_by(|a, b| a == b).count();
        let is_in_runs = runs == different && (2..=cells.len() / 2).contains(&runs);
        let wholes: Option<Vec<i64>> = cells.iter().map(|cell| cell.parse().ok()).collect();
        let wholes = wholes.unwrap_or_default();
        let (kind, name) = (column.kind(), Name::of(column, !wholes.is_empty()));
        Self {
            column,
            kind,
            name,
            is_full: cells.iter().all(|cell| !cell.is_empty()),
            is_distinct: different == cells.len() && cells.len() > 1,
            is_constant: different == 1,
            is_in_runs,
            numbers_runs: is_in_runs && cells.len() >= 3 * runs && numbers_runs(&wholes),
            counts: counts(&wholes),
            rises: !wholes.is_empty() && wholes.is_sorted_by(|a, b| a < b),
            is_duration: kind == Kind::Number && is_duration(column),
        }
    }

    pub(super) fn may_be_value(&self) -> bool {
        self.kind == Kind::Number && self.name != Name::Index
    }

    /// An id that differs on every row names rows, unless the times show that series interleave.
    pub(super) fn may_name_series(&self, times_repeat: bool) -> bool {
        let names_rows = self.kind == Kind::Number || self.column.is_called("id");
        self.kind != Kind::Missing && (times_repeat || !self.is_distinct || !names_rows)
    }

    /// Whether this column tells apart most of the rows that share a time.
    pub(super) fn separates(&self, times: &[String]) -> bool {
        let pairs = self.pairs(times);
        let (rows, times) = (times.len(), BTreeSet::from_iter(times).len());
        // Remarks that differ on every row separate anything, such as one duplicated time.
        2 * (pairs - times) > rows - times && (!self.is_distinct || 2 * times <= rows)
    }

    /// How many different pairs its cells make with `times`.
    pub(super) fn pairs(&self, times: &[String]) -> usize {
        times.iter().zip(self.column.sample()).collect::<BTreeSet<_>>().len()
    }
}

impl Name {
    fn of(column: Column, is_whole: bool) -> Self {
        if is_clock(column) {
            return Self::Time;
        }
        let Some(heading) = column.heading().map(str::to_lowercase) else { return Self::Other };
        // A unit may follow, as in `Time (s)`.
        let bare = heading.split(['(', '[']).next().unwrap_or_default().trim();
        let is_among = |names: &str| names.split(' ').any(|name| name == bare);
        if is_among(TIME_NAMES) {
            Self::Time
        } else if is_among(ID_NAMES) || bare.ends_with("_id") || bare.ends_with(" id") {
            Self::Id
        } else if column.index == 0 && is_whole && INDEX_NAMES.contains(&heading.as_str()) {
            Self::Index
        } else {
            Self::Other
        }
    }
}

fn numbers_runs(wholes: &[i64]) -> bool {
    matches!(wholes.first(), Some(0 | 1))
        && wholes.windows(2).all(|pair| pair[1] == pair[0] || pair[1] == pair[0] + 1)
}

/// Three steps in four must be by one, which leaves room for absent rows and for restarts.
fn counts(wholes: &[i64]) -> bool {
    let steps =
        |by| wholes.windows(2).filter(|pair| pair[1].checked_sub(pair[0]) == Some(by)).count();
    wholes.len() >= 3
        && matches!(wholes.iter().min(), Some(0 | 1 | 1500..=2100))
        && 4 * steps(1).max(steps(-1)) >= 3 * (wholes.len() - 1)
}

fn is_duration(column: Column) -> bool {
    let mut reader = column.number_reader();
    let numbers: Vec<_> = column.sample().filter_map(|cell| reader.read(cell).ok()).collect();
    let steps =
        |order| numbers.windows(2).filter(|p| p[0].partial_cmp(&p[1]) == Some(order)).count();
    let against = steps(std::cmp::Ordering::Less).min(steps(std::cmp::Ordering::Greater));
    column.name().to_lowercase().starts_with("time")
        && 4 * against > numbers.len().saturating_sub(1)
}
