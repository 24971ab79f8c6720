//! The options that say how to read a file.

use std::path::{Path, PathBuf};

use nofluke::{Columns, DateOrder, Decimal, Separator, Table};

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Input {
    /// A CSV, .xlsx or .ods file, or - for standard input
    #[arg(help_heading = None)]
    pub(crate) file: PathBuf,
    /// The column of values, by name or number; "a,b" or "all" reads a series from each
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The column of times, its parts as in "date,time", or "none" for the order of the rows
    #[arg(long, value_name = "NAME")]
    time: Option<String>,
    /// The column that tells series apart, or "none"
    #[arg(long, value_name = "NAME")]
    id: Option<String>,
    #[command(flatten)]
    format: Format,
}

// Overrides for the guesses about how a file is written, whatever it holds.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Format {
    /// The sheet of a workbook, by name or number
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// What separates cells: comma, semicolon, tab, pipe, space or none
    #[arg(long, value_name = "KIND")]
    separator: Option<Separator>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// How to read 01/02/2024: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
}

impl Format {
    pub(crate) fn table(&self, file: &Path) -> Table {
        let Self { ref sheet, separator, decimal, date_order } = *self;
        let format = nofluke::Format { sheet: sheet.clone(), separator, decimal, date_order };
        Table::file(file).with_format(format)
    }
}

impl Input {
    pub(crate) fn table(&self) -> Table {
        self.format.table(&self.file)
    }

    /// Another file, whose dates are in the same order.
    pub(crate) fn beside(&self, file: &Path) -> Table {
        let format = nofluke::Format { date_order: self.format.date_order, ..Default::default() };
        Table::file(file).with_format(format)
    }

    pub(crate) fn columns(&self) -> Columns {
        Columns { column: self.column.clone(), time: self.time.clone(), id: self.id.clone() }
    }
}
