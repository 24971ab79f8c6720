//! The first rows of a file, kept in memory so that guesses can look at them many times.

use super::cell::{self, Kind};
use super::splitter::Splitter;
use crate::error::Fault;
use crate::options::Separator;

pub(super) const SAMPLE_ROWS: usize = 2000;

pub(super) struct SampleRow {
    pub(super) line: u32,
    pub(super) cells: Vec<String>,
    kinds: Vec<Kind>,
}

impl SampleRow {
    pub(super) fn new(line: u32, cells: impl Iterator<Item: Into<String>>) -> Self {
        let cells: Vec<String> = cells.map(Into::into).collect();
        Self { line, kinds: cells.iter().map(|cell| Kind::of(cell)).collect(), cells }
    }

    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn kind(&self, column: usize) -> Kind {
        self.kinds.get(column).copied().unwrap_or(Kind::Missing)
    }

    /// How many cells are not empty.
    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// How many cells there are, up to the last that is not empty.
    pub(super) fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// How many bytes are in numbers and dates.
    pub(super) fn data_bytes(&self) -> usize {
        let data = self.cells.iter().zip(&self.kinds).filter(|(_, kind)| kind.is_data());
        data.map(|(cell, _)| cell.len()).sum()
    }

    pub(super) fn is_comment(&self) -> bool {
        cell::opens_comment(self.cell(0), self.cells.len() == 1)
    }
}

/// The first rows of `head` that are not empty.
///
/// A fault after the second row only ends the sample: `head` may stop in the middle of a row,
/// and a true fault is met again when the rows are read.
pub(super) fn take(head: &str, separator: Separator) -> Result<Vec<SampleRow>, Fault> {
    let mut splitter = Splitter::new(head.as_bytes(), separator);
    let mut rows = Vec::new();
    while rows.len() < SAMPLE_ROWS {
        let row = match splitter.next() {
            Ok(Some(row)) => row,
            Err(fault) if rows.len() < 2 => return Err(fault),
            Ok(None) | Err(_) => break,
        };
        if row.cells().any(|cell| !cell.is_empty()) {
            rows.push(SampleRow::new(row.line, row.cells()));
        }
    }
    Ok(rows)
}
