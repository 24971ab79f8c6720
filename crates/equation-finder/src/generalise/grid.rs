//! Finding the slices of a grid.

use crate::Observations;
use crate::noise::settings_of;

/// The fewest settings in a slice, and the fewest slices.
const MIN_LEVELS: usize = 3;

/// Rows cut into slices, in each of which only one variable varies.
pub(super) struct Grid {
    pub(super) variable: usize,
    pub(super) slices: Vec<Vec<usize>>,
}

impl Grid {
    /// The cut with the fewest, and so the longest, slices.
    pub(super) fn of(rows: &Observations) -> Option<Self> {
        // Columns of a grid take few values, which settles most cases at a glance.
        let repeats = |column: &&Vec<f64>| column[1..].contains(&column[0]);
        if rows.columns.iter().filter(repeats).count() + 1 < rows.columns.len().max(2) {
            return None;
        }
        let cuts = (0..rows.columns.len()).filter_map(|variable| Self::along(rows, variable));
        cuts.min_by_key(|grid| grid.slices.len())
    }

    fn along(rows: &Observations, variable: usize) -> Option<Self> {
        let others = (0..rows.columns.len()).filter(|&other| other != variable);
        let held: Vec<_> = others.map(|other| &rows.columns[other][..]).collect();
        let mut slices = Vec::<Vec<usize>>::new();
        for (row, slice) in settings_of(&held, rows.rows()).into_iter().enumerate() {
            slices.resize(slices.len().max(slice + 1), Vec::new());
            slices[slice].push(row);
        }
        slices.retain(|slice| {
            slice.len() >= MIN_LEVELS
                && rows.select(slice, &[variable]).settings(MIN_LEVELS) == MIN_LEVELS
        });
        let covered: usize = slices.iter().map(Vec::len).sum();
        (slices.len() >= MIN_LEVELS && 5 * covered >= 4 * rows.rows())
            .then_some(Self { variable, slices })
    }
}
