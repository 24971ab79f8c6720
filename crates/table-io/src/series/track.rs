//! One series' rows as the file gave them, and their arrangement on a grid.

use dataset::{Grid, Series};

use super::Unusable;
use super::grid_fit::{GridFit, Misfit};
use super::stamp::{Calendar, Time};
use super::timeline::Timeline;
use crate::error::Fault;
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

impl Track {
    pub(super) fn fit(&self, calendar: Calendar) -> Result<GridFit, Misfit> {
        GridFit::fit(self.timeline.rows(calendar).map(|(time, _)| time))
    }

    #[inline]
    pub(super) fn push(&mut self, value: f64) {
        // Doubling would leave much unused when thousands of series grow side by side.
        if self.values.len() == self.values.capacity() {
            self.values.reserve_exact(self.values.len() / 4 + 8);
        }
        self.values.push(value);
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
        id: String,
        column: Column,
    ) -> Result<Series, Unusable> {
        let Track { mut values, timeline } = track;
        let grid = if values.iter().all(|value| value.is_nan()) {
            Err(Fault::NoValues { column: column.name() })
        } else {
            self.known_grid(&timeline).map_or_else(|| self.arrange(&mut values, timeline), Ok)
        };
        values.shrink_to_fit();
        match grid {
            Ok(grid) => Ok(Series { id, values, grid, inputs: Vec::new() }),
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

    /// Moves each value to its place on the grid of the times.
    fn arrange(&mut self, values: &mut Vec<f64>, timeline: Timeline) -> Result<Grid, Fault> {
        let rows = || timeline.rows(self.calendar);
        let times = || rows().map(|(time, _)| time);
        let fitted = GridFit::fit(times()).map_err(|misfit| explain(misfit, rows(), self.unit))?;
        self.changes.rounded |= fitted.is_rounded;
        let places = || times().map(|time| fitted.place(time));
        if places().eq(0..fitted.places) {
            self.precedent = Some((timeline, fitted.grid));
        } else {
            self.changes.duplicates += spread(values, rows(), &fitted, self.unit)?;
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
    unit: &'static str,
) -> Result<usize, Fault> {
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
            return Err(Fault::Conflict {
                unit,
                lines,
                time: time.to_string(),
                values: [earlier, value],
            });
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
