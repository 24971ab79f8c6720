//! One series' rows as the file gave them, and their arrangement on a grid.

use dataset::{Grid, Series};

use super::Unusable;
use super::lattice::{Lattice, Misfit};
use super::stamp::Time;
use super::timeline::Timeline;
use crate::error::Fault;
use crate::options::DateOrder;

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
    pub(super) duplicates: usize,
}

impl Track {
    pub(super) fn fit(&self, order: DateOrder) -> Result<Lattice, Misfit> {
        Lattice::fit(self.timeline.rows(order).map(|(time, _)| time))
    }

    /// The series called `id`, whose values came from `column`.
    pub(super) fn into_series(
        mut self,
        id: String,
        column: &str,
        order: DateOrder,
        changes: &mut Changes,
    ) -> Result<Series, Unusable> {
        let grid = if self.values.iter().all(|value| value.is_nan()) {
            Err(Fault::NoValues { column: column.to_owned() })
        } else if self.timeline.rows(order).next().is_none() {
            Ok(Grid::rows())
        } else {
            self.timeline.even_steps().map_or_else(|| self.arrange(order, changes), Ok)
        };
        self.values.shrink_to_fit();
        match grid {
            Ok(grid) => Ok(Series { id, values: self.values, grid }),
            Err(reason) => Err(Unusable { id, reason }),
        }
    }

    /// Moves each value to its place on the grid of the times.
    fn arrange(&mut self, order: DateOrder, changes: &mut Changes) -> Result<Grid, Fault> {
        let rows = self.timeline.rows(order);
        let lattice = self.fit(order).map_err(|misfit| explain(misfit, rows.clone()))?;
        let places = rows.clone().map(|(time, _)| lattice.place(time));
        if places.clone().eq(0..lattice.places) {
            return Ok(lattice.grid);
        }
        // Values are never infinite, so infinity can mark a place that no row has reached.
        let mut placed = vec![f64::INFINITY; lattice.places];
        let mut duplicates = 0;
        for ((time, line), &value) in rows.clone().zip(&self.values) {
            let place = lattice.place(time);
            let earlier = std::mem::replace(&mut placed[place], value);
            if earlier == value || (earlier.is_nan() && value.is_nan()) {
                duplicates += 1;
            } else if !earlier.is_infinite() {
                let first = rows.clone().find(|&(other, _)| lattice.place(other) == place);
                let lines = [first.map_or(line, |(_, line)| line), line];
                return Err(Fault::Conflict {
                    lines,
                    time: time.to_string(),
                    values: [earlier, value],
                });
            }
        }
        placed.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
        changes.duplicates += duplicates;
        changes.sorted |= !places.is_sorted();
        self.values = placed;
        Ok(lattice.grid)
    }
}

/// Points at the neighbouring times that are likeliest to be at fault.
fn explain(misfit: Misfit, rows: impl Iterator<Item = (Time, u32)>) -> Fault {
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
        Misfit::Irregular => Fault::Irregular { lines, times },
        Misfit::Sparse => Fault::Sparse { lines, times },
    }
}
