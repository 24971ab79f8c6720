//! Columns in memory, read as a file of them would be, but without passing through text.

use std::borrow::Cow;

use dataset::{Cells, Frame};

use super::cell::{self, Kind};
use super::layout::Layout;
use super::record::{Record, Typed};
use super::sample::{SAMPLE_ROWS, SampleRow};
use crate::error::Fault;
use crate::limits::{MAX_COLUMNS, MAX_LINES};
use crate::options::Separator;

/// About the most cells that are written out for the guesses to look at.
const SAMPLE_CELLS: usize = 50_000;

#[derive(Clone, Copy)]
pub(super) struct FrameRow<'a>(&'a Frame, usize);

pub(super) fn rows(frame: &Frame) -> impl Iterator<Item = FrameRow<'_>> {
    (0..frame.rows()).map(|row| FrameRow(frame, row))
}

pub(super) fn layout(frame: &Frame) -> Result<Layout, Fault> {
    let width = frame.columns.len();
    if let Some(odd) = frame.columns.iter().find(|column| column.cells.rows() != frame.rows()) {
        let (column, found) = (odd.name.clone(), odd.cells.rows());
        return Err(Fault::UnequalColumns { column, found, expected: frame.rows() });
    } else if frame.rows() == 0 {
        return Err(Fault::HeaderOnly);
    } else if frame.rows() > MAX_LINES as usize || width > MAX_COLUMNS {
        return Err(Fault::FrameTooLarge);
    }
    let sample = |row: FrameRow| SampleRow::new(row.line(), (0..width).map(|at| row.text(at)));
    let rows: Vec<_> =
        rows(frame).take(SAMPLE_ROWS.min(SAMPLE_CELLS / width)).map(sample).collect();
    Ok(Layout {
        separator: Separator::Comma,
        header: Some(frame.columns.iter().map(|column| column.name.clone()).collect()),
        kinds: (0..width).map(|at| Kind::commonest(rows.iter().map(|row| row.kind(at)))).collect(),
        rows,
        top: 0,
        skipped: 0,
        has_lone_title: false,
    })
}

impl<'a> Record<'a> for FrameRow<'a> {
    fn line(self) -> u32 {
        self.1 as u32 + 1
    }

    fn empty_lines_above(self) -> u32 {
        0
    }

    #[inline]
    fn typed(self, column: usize) -> Option<Typed> {
        match &self.0.columns[column].cells {
            Cells::Numbers(numbers) => Some(Typed::Number(numbers[self.1])),
            Cells::Times(times) => times[self.1].map(Typed::Time),
            Cells::Labels { .. } => None,
        }
    }

    fn text(self, column: usize) -> Cow<'a, str> {
        match self.0.columns[column].cells.text(self.1) {
            Cow::Borrowed(label) => cell::trim(label).into(),
            written => written,
        }
    }
}
