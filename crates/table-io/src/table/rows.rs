//! The rows of a table's data, without the comments and notes around them.

use dataset::Frame;
use wording::excerpt;

use super::cell::{self, Kind};
use super::layout::Layout;
use super::memory;
use super::record::Visitor;
use super::splitter::{Row, Splitter};
use super::text::Text;
use crate::error::Fault;
use crate::limits::MAX_CELLS;
use crate::options::Separator;

/// The rows of a table, which can be read more than once.
pub(crate) enum Rows<'a> {
    Text(Box<TextRows>),
    Memory(&'a Frame),
}

impl Rows<'_> {
    /// Visits each row of data in order, and returns the number of notes below them.
    pub(crate) fn for_each(&mut self, visitor: &mut impl Visitor) -> Result<usize, Fault> {
        match self {
            Self::Text(rows) => rows.for_each(visitor),
            Self::Memory(frame) => {
                memory::rows(frame).try_for_each(|row| visitor.visit(row)).map(|()| 0)
            }
        }
    }
}

pub(crate) struct TextRows {
    splitter: Splitter<Text>,
    separator: Separator,
    first_line: u32,
    width: usize,
    starts_with_data: bool,
}

impl TextRows {
    pub(super) fn new(text: Text, layout: &Layout) -> Result<Self, Fault> {
        let width = layout.width();
        // A row that does not fit explains more than any doubt about the columns would.
        for row in &layout.rows {
            check_width(row.line, row.extent(), width, layout.separator)?;
        }
        Ok(Self {
            splitter: Splitter::new(text, layout.separator),
            separator: layout.separator,
            first_line: layout.rows[0].line,
            width,
            starts_with_data: layout.kinds[0].is_data(),
        })
    }

    /// Comments are left out, and so are empty rows, except in a lone column, where an empty
    /// cell is all there is to a row.
    fn for_each(&mut self, visitor: &mut impl Visitor) -> Result<usize, Fault> {
        self.splitter.rewind()?;
        let (mut cells, mut notes, mut last_line) = (0, 0, self.first_line);
        let mut first_note = None;
        while let Some(row) = self.splitter.next()? {
            let first = row.cell(0);
            let is_empty = first.is_empty() && row.cells().all(str::is_empty);
            if row.line < self.first_line
                || (is_empty && self.width > 1)
                || cell::opens_comment(first, row.width() == 1)
            {
                continue;
            }
            // Among labels, only a gap above sets a note apart from a row with empty cells.
            let may_be_note = self.starts_with_data || row.line > last_line + 1;
            if self.width > 1 && may_be_note && is_prose(row) {
                notes += 1;
                first_note.get_or_insert((row.line, excerpt(first)));
                continue;
            } else if let Some((line, text)) = first_note {
                return Err(Fault::StrayNote { line, text });
            }
            if row.width() != self.width && !is_empty {
                let extent = (1..=row.width()).rfind(|&end| !row.cell(end - 1).is_empty());
                check_width(row.line, extent.unwrap_or(0), self.width, self.separator)?;
            }
            // Short rows are filled out, so the file's size does not bound its cells.
            cells += self.width;
            if cells > MAX_CELLS {
                return Err(Fault::TooManyCells);
            }
            last_line = row.line;
            visitor.visit(row)?;
        }
        Ok(notes)
    }
}

/// Whether `row` has words in its first cell and nothing else.
#[inline(always)]
fn is_prose(row: Row) -> bool {
    row.fills_only_its_first_cell() && Kind::of(row.cell(0)) == Kind::Text
}

/// A row may stop short, unless it is aligned by spaces, where any cell could be the absent one.
fn check_width(
    line: u32,
    found: usize,
    expected: usize,
    separator: Separator,
) -> Result<(), Fault> {
    if found > expected || (found < expected && separator == Separator::Space) {
        return Err(Fault::Ragged { line, found, expected });
    }
    Ok(())
}
