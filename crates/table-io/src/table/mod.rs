//! A delimited file as named columns and a stream of rows. Nothing here knows of series.

mod cell;
pub(crate) mod date;
mod layout;
mod number;
mod records;
mod sample;
mod separator;
mod text;

use std::path::Path;

pub(crate) use cell::{Kind, is_missing};
use layout::Layout;
pub(crate) use number::NumberReader;
use records::Records;
pub(crate) use records::Row;
use text::Text;
pub(crate) use text::is_standard_input;

use crate::error::{CellFault, Fault, excerpt};
use crate::options::{Decimal, Options, Separator};

/// What the head of a file shows of its table.
pub(crate) struct Table {
    layout: Layout,
    width: usize,
    decimal: Option<Decimal>,
}

/// One column of a [`Table`].
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    table: &'a Table,
    pub(crate) index: usize,
}

/// The rows of a [`Table`], not yet read.
pub(crate) struct Rows {
    records: Records<Text>,
    separator: Separator,
    first_line: u32,
    width: usize,
}

/// Guesses the layout of the file at `path` from its head.
pub(crate) fn open(path: &Path, options: &Options) -> Result<(Table, Rows), Fault> {
    let text = Text::open(path)?;
    let layout = separator::sniff(text.block(), options)?;
    let width = layout.header.as_ref().map_or(layout.kinds.len(), Vec::len);
    let (separator, first_line) = (layout.separator, layout.rows[0].line);
    let rows = Rows { records: Records::new(text, separator), separator, first_line, width };
    // A row that does not fit explains more than any doubt about the columns would.
    for row in &layout.rows {
        check_width(row.line, row.extent(), width, separator)?;
    }
    Ok((Table { layout, width, decimal: options.decimal }, rows))
}

impl Table {
    pub(crate) fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.width).map(|index| Column { table: self, index })
    }

    pub(crate) fn separator(&self) -> Separator {
        self.layout.separator
    }

    pub(crate) fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    /// How many title, comment and unit rows lie above the data.
    pub(crate) fn skipped_rows(&self) -> usize {
        self.layout.skipped
    }

    /// Whether an empty line stands for an empty cell, as it does in a lone column that is not
    /// double-spaced.
    pub(crate) fn empty_lines_are_cells(&self) -> bool {
        let rows = &self.layout.rows;
        self.width == 1 && rows.windows(2).any(|pair| pair[0].line + 1 == pair[1].line)
    }
}

impl<'a> Column<'a> {
    /// The column's cell in the header, if there is a header.
    pub(crate) fn heading(self) -> Option<&'a str> {
        self.table.layout.header.as_ref().map(|names| names[self.index].as_str())
    }

    /// The heading, or `column 2` for want of one.
    pub(crate) fn name(self) -> String {
        let heading = self.heading().filter(|heading| !heading.is_empty());
        heading.map_or_else(|| format!("column {}", self.index + 1), str::to_owned)
    }

    /// What most of the first cells are.
    pub(crate) fn kind(self) -> Kind {
        Kind::commonest(self.table.layout.rows.iter().map(|row| row.kind(self.index)))
    }

    /// The first cells.
    pub(crate) fn sample(self) -> impl Iterator<Item = &'a str> + Clone {
        self.table.layout.rows.iter().map(move |row| row.cell(self.index))
    }

    pub(crate) fn number_reader(self) -> NumberReader {
        NumberReader::new(self.sample(), self.table.separator(), self.table.decimal)
    }

    /// Places a fault at this column's cell in `row`.
    #[cold]
    pub(crate) fn fault(self, row: Row, fault: CellFault) -> Fault {
        let value = excerpt(row.cell(self.index));
        Fault::Cell { line: row.line, column: self.name(), value, fault }
    }
}

impl Rows {
    /// Visits each row of data in file order. Comments are left out, and so are empty rows,
    /// except in a lone column, where an empty cell is all there is to a row.
    pub(crate) fn for_each(
        mut self,
        mut visit: impl FnMut(Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        while let Some(row) = self.records.next()? {
            let first = row.cell(0);
            let is_empty = first.is_empty() && row.cells().all(str::is_empty);
            if row.line < self.first_line
                || (is_empty && self.width > 1)
                || cell::opens_comment(first, row.width() == 1)
            {
                continue;
            }
            if row.width() != self.width && !is_empty {
                let extent = (1..=row.width()).rfind(|&end| !row.cell(end - 1).is_empty());
                check_width(row.line, extent.unwrap_or(0), self.width, self.separator)?;
            }
            visit(row)?;
        }
        Ok(())
    }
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
