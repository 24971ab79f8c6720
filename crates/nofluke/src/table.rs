//! The table that a job is given.

use std::path::PathBuf;

use dataset::{Column, Frame};
use table_io::{DateOrder, Decimal, Input, Separator};

use crate::{Error, ErrorKind};

/// Columns in memory, or a file. Both are understood by the same rules.
#[derive(Debug, Clone)]
pub struct Table {
    source: Source,
    format: Format,
}

#[derive(Debug, Clone)]
enum Source {
    Frame(Frame),
    File(PathBuf),
}

/// Overrides for the guesses about how a table is written, whatever it holds.
#[derive(Debug, Clone, Default)]
pub struct Format {
    /// The sheet of a workbook, by name or number.
    pub sheet: Option<String>,
    /// What separates cells.
    pub separator: Option<Separator>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// How to read 01/02/2024.
    pub date_order: Option<DateOrder>,
}

/// The columns that make up series, each by name or number. Those that are absent are guessed.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    /// The values. `a,b` or `all` reads a series from each.
    pub column: Option<String>,
    /// The times, their parts as in `date,time`, or `none` for the order of the rows.
    pub time: Option<String>,
    /// What tells series apart, or `none`.
    pub id: Option<String>,
}

impl Table {
    /// A table in memory.
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        let frame = Frame { columns: columns.into_iter().collect() };
        Self { source: Source::Frame(frame), format: Format::default() }
    }

    /// A text file or a workbook, or `-` for standard input. Each job reads it, and keeps only the
    /// columns that it needs.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { source: Source::File(path.into()), format: Format::default() }
    }

    /// The same table, read as `format` says.
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    pub(crate) fn input(&self) -> Input<'_> {
        match &self.source {
            Source::Frame(frame) => Input::Frame(frame),
            Source::File(path) => Input::File(path),
        }
    }

    pub(crate) fn options(&self, columns: &Columns) -> table_io::Options {
        let Format { sheet, separator, decimal, date_order } = self.format.clone();
        let Columns { column, time, id } = columns.clone();
        table_io::Options {
            column,
            time,
            id,
            sheet,
            separator,
            decimal,
            date_order,
            ..Default::default()
        }
    }

    /// A fault of this table.
    pub(crate) fn error(&self, kind: impl Into<ErrorKind>) -> Error {
        Error::at(self.input().name().display(), kind)
    }
}
