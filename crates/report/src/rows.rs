//! A table whose rows are made one at a time, so that millions need no memory.

use std::io::{self, Write};

use crate::{Cell, escape};

/// Column names, and rows that have not been made yet. Each row has a cell for each column.
#[expect(missing_debug_implementations, reason = "it holds an iterator")]
pub struct Rows<'a> {
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Box<dyn Iterator<Item = Vec<Cell>> + 'a>,
}

impl<'a> Rows<'a> {
    /// The `rows` under these column names.
    pub fn new(
        columns: impl IntoIterator<Item: Into<String>>,
        rows: impl Iterator<Item: IntoIterator<Item = Cell>> + 'a,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { columns, rows: Box::new(rows.map(Vec::from_iter)) }
    }

    /// Writes them as CSV. Text that a spreadsheet would evaluate gains a leading `'`.
    pub fn write_csv(self, out: impl Write) -> io::Result<()> {
        // `csv` would hide the kind of an I/O error, by which a closed pipe is told from a fault.
        let unwrapped = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        let mut writer = csv::Writer::from_writer(out);
        writer
            .write_record(self.columns.iter().map(|name| escape::csv(name)))
            .map_err(unwrapped)?;
        for row in self.rows {
            writer.write_record(row.iter().map(csv_field)).map_err(unwrapped)?;
        }
        writer.flush()
    }
}

fn csv_field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => escape::csv(text),
        Cell::Number(_) | Cell::Exact(_) => cell.text().into_owned(),
        Cell::Absent => String::new(),
        Cell::Marked(cell) => csv_field(cell),
    }
}
