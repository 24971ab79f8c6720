//! One series' rows as the file gave them, and their arrangement on a grid.

use std::cmp::Ordering;

use dataset::{Grid, Input, Series};

use super::Unusable;
use super::grid_fit::{GridFit, Misfit};
use super::stamp::{Calendar, Stamp, Time};
use super::time_reader::Evidence;
use super::timeline::Timeline;
use crate::error::Fault;
use crate::options::DateOrder;
use crate::table::Column;

#[derive(Default)]
pub(super) struct Track {
    pub(super) values: Vec<f64>,
    /// The time of each value, or nothing without a time column.
    pub(super) timeline: Timeline,
}

/// What arranging the rows changed.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) sorted: bool,
    pub(super) rounded: bool,
    pub(super) duplicates: usize,
}

/// Puts one track after another on its grid.
pub(super) struct Arranger<'a> {
    calendar: Calendar<'a>,
    unit: &'static str,
    pub(super) changes: Changes,
    /// The latest times that needed no moving, and their grid. The next are often the same.
    precedent: Option<(Timeline, Grid)>,
}

/// Two rows that differ at one time.
struct Clash {
    lines: [u32; 2],
    time: String,
    values: [f64; 2],
}

impl Track {
    fn fit(&self, calendar: Calendar) -> Result<GridFit, Misfit> {
        GridFit::fit(self.timeline.rows(calendar).map(|(time, _)| time))
    }

    #[inline]
    pub(super) fn push(&mut self, value: f64, stamp: Option<Stamp>, line: u32) {
        // Doubling would leave much unused when thousands of series grow side by side.
        if self.values.len() == self.values.capacity() {
            self.values.reserve_exact(self.values.len() / 4 + 8);
        }
        self.values.push(value);
        if let Some(stamp) = stamp {
            self.timeline.push(stamp, line);
        }
    }

    pub(super) fn has_values(&self) -> bool {
        self.values.iter().any(|value| !value.is_nan())
    }

    /// For each row, a number that orders it in time, and its value.
    pub(super) fn timed_values(&self, calendar: Calendar) -> impl Iterator<Item = (f64, f64)> {
        let mut moments = self.timeline.rows(calendar).map(|(time, _)| time.number());
        let rows = self.values.iter().enumerate();
        rows.map(move |(row, &value)| (moments.next().unwrap_or(row as f64), value))
    }

    /// The latest of [`Self::timed_values`] that is not missing.
    pub(super) fn last_value(&self, calendar: Calendar) -> Option<(f64, f64)> {
        let present = self.timed_values(calendar).filter(|(_, value)| !value.is_nan());
        present.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether there is a value, but not on the latest row.
    pub(super) fn has_future(&self, calendar: Calendar) -> bool {
        let latest = || self.timed_values(calendar).max_by(|a, b| a.0.total_cmp(&b.0));
        // Most series have no blank, and then no time need be worked out.
        self.values.iter().any(|value| value.is_nan())
            && self.has_values()
            && latest().is_some_and(|(_, value)| value.is_nan())
    }
}

/// Where no date settles the order, the grid may: the firsts of each month over two years, read
/// the wrong way, are two clumps of twelve days.
pub(super) fn date_order(
    evidence: Evidence,
    tracks: &[Track],
    shared: &[Stamp],
) -> Result<Option<DateOrder>, Fault> {
    let regular =
        |order| tracks.iter().filter(|track| track.fit(Calendar { order, shared }).is_ok()).count();
    match evidence {
        Evidence::Irrelevant => Ok(None),
        Evidence::Settled(order) => Ok(Some(order)),
        Evidence::Open(doubt) => {
            match regular(DateOrder::DayFirst).cmp(&regular(DateOrder::MonthFirst)) {
                Ordering::Greater => Ok(Some(DateOrder::DayFirst)),
                Ordering::Less => Ok(Some(DateOrder::MonthFirst)),
                Ordering::Equal => Err(doubt),
            }
        }
    }
}

impl<'a> Arranger<'a> {
    pub(super) fn new(calendar: Calendar<'a>, unit: &'static str) -> Self {
        Self { calendar, unit, changes: Changes::default(), precedent: None }
    }

    /// The series called `id`, whose values came from `column`.
    pub(super) fn series(
        &mut self,
        track: Track,
        mut inputs: Vec<Input>,
        id: String,
        column: Column,
    ) -> Result<Series, Unusable> {
        let has_values = track.has_values();
        let Track { mut values, timeline } = track;
        let grid = if has_values {
            let known = self.known_grid(&timeline);
            known.map_or_else(|| self.arrange(&mut values, &mut inputs, timeline), Ok)
        } else {
            Err(Fault::NoValues { column: column.name() })
        };
        values.shrink_to_fit();
        match grid {
            Ok(grid) => Ok(Series { id, values, grid, inputs }),
            Err(reason) => Err(Unusable { id, reason }),
        }
    }

    /// The grid of times that need no fitting and no sorting.
    fn known_grid(&self, timeline: &Timeline) -> Option<Grid> {
        match &self.precedent {
            _ if timeline.is_empty() => Some(Grid::rows()),
            Some((times, grid)) if timeline.has_times_of(times) => Some(*grid),
            _ if timeline.is_even() => {
                let start = timeline.rows(self.calendar).take(2).map(|(time, _)| time);
                GridFit::fit(start).ok().map(|fitted| fitted.grid)
            }
            _ => None,
        }
    }

    /// Moves each value and input to its place on the grid of the times.
    fn arrange(
        &mut self,
        values: &mut Vec<f64>,
        inputs: &mut [Input],
        timeline: Timeline,
    ) -> Result<Grid, Fault> {
        let rows = || timeline.rows(self.calendar);
        let times = || rows().map(|(time, _)| time);
        let fitted = GridFit::fit(times()).map_err(|misfit| explain(misfit, rows(), self.unit))?;
        self.changes.rounded |= fitted.is_rounded;
        let places = || times().map(|time| fitted.place(time));
        if places().eq(0..fitted.places) {
            self.precedent = Some((timeline, fitted.grid));
        } else {
            let unit = self.unit;
            let duplicates =
                spread(values, rows(), &fitted).map_err(|Clash { lines, time, values }| {
                    Fault::Conflict { unit, lines, time, values }
                })?;
            for Input { name, values, .. } in inputs {
                spread(values, rows(), &fitted).map_err(|Clash { lines, time, .. }| {
                    Fault::InputConflict { unit, lines, time, column: name.clone() }
                })?;
            }
            self.changes.duplicates += duplicates;
            self.changes.sorted |= !places().is_sorted();
        }
        Ok(fitted.grid)
    }
}

/// Puts the value of each of `rows` in its place, and counts the rows that only repeat another.
fn spread(
    values: &mut Vec<f64>,
    rows: impl Iterator<Item = (Time, u32)> + Clone,
    fitted: &GridFit,
) -> Result<usize, Clash> {
    // Values are never infinite, so infinity can mark a place that no row has reached.
    let mut placed = vec![f64::INFINITY; fitted.places];
    let mut duplicates = 0;
    for ((time, line), &value) in rows.clone().zip(values.iter()) {
        let place = fitted.place(time);
        let earlier = std::mem::replace(&mut placed[place], value);
        if earlier == value || (earlier.is_nan() && value.is_nan()) {
            duplicates += 1;
        } else if !earlier.is_infinite() {
            let first = rows.clone().find(|&(other, _)| fitted.place(other) == place);
            let lines = [first.map_or(line, |(_, line)| line), line];
            return Err(Clash { lines, time: time.to_string(), values: [earlier, value] });
        }
    }
    placed.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
    *values = placed;
    Ok(duplicates)
}

/// Points at the neighbouring times that are likeliest to be at fault.
fn explain(misfit: Misfit, rows: impl Iterator<Item = (Time, u32)>, unit: &'static str) -> Fault {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by(|a, b| a.0.number().total_cmp(&b.0.number()));
    let gap = |pair: &[(Time, u32); 2]| pair[1].0.number() - pair[0].0.number();
    let pairs = rows.array_windows().copied().filter(|pair| gap(pair) > 0.0);
    let pair = match misfit {
        Misfit::Irregular => pairs.min_by(|a, b| gap(a).total_cmp(&gap(b))),
        Misfit::Sparse => pairs.max_by(|a, b| gap(a).total_cmp(&gap(b))),
    };
    let pair = pair.unwrap_or([rows[0], rows[rows.len() - 1]]);
    let (lines, times) = (pair.map(|(_, line)| line), pair.map(|(time, _)| time.to_string()));
    match misfit {
        Misfit::Irregular => Fault::Irregular { unit, lines, times },
        Misfit::Sparse => Fault::Sparse { unit, lines, times },
    }
}
