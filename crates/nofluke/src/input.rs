//! The options that say how to read a file.

use std::path::{Path, PathBuf};

use table_io::{DateOrder, Decimal, Options, Reading, Separator, Sheet};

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
    pub(crate) format: Format,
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
    pub(crate) fn options(&self) -> Options {
        Options {
            sheet: self.sheet.clone(),
            separator: self.separator,
            decimal: self.decimal,
            date_order: self.date_order,
            ..Options::default()
        }
    }

    /// Reads the file as a plain table, and says how unless `quiet`.
    pub(crate) fn read_frame(&self, path: &Path, quiet: bool) -> anyhow::Result<Sheet> {
        let sheet = table_io::read_frame(path, &self.options())?;
        announce(path, &sheet.summary, quiet);
        Ok(sheet)
    }
}

fn announce(path: &Path, summary: &str, quiet: bool) {
    if !quiet {
        eprintln!("{}: {summary}", path.display());
    }
}

impl Input {
    pub(crate) fn options(&self) -> Options {
        Options {
            column: self.column.clone(),
            time: self.time.clone(),
            id: self.id.clone(),
            ..self.format.options()
        }
    }

    /// Reads the file, and says how unless `quiet`.
    pub(crate) fn read(&self, options: &Options, quiet: bool) -> anyhow::Result<Reading> {
        let reading = table_io::read_series(&self.file, options)?;
        announce(&self.file, &reading.summary, quiet);
        Ok(reading)
    }
}

/// The most left-out series that are named on the terminal.
const SHOWN: usize = 5;

/// A series that was left out, and why.
pub(crate) struct Skipped {
    pub(crate) id: String,
    pub(crate) reason: String,
}

impl Skipped {
    /// Those that the reader left out.
    pub(crate) fn by_reader(reading: &Reading) -> Vec<Self> {
        reading.unusable.iter().map(|series| Self::new(&series.id, &series.reason)).collect()
    }

    pub(crate) fn new(id: &str, reason: &impl ToString) -> Self {
        Self { id: id.into(), reason: reason.to_string() }
    }

    /// Fails, with the first few reasons, if no series is left.
    pub(crate) fn ensure_usable(left: usize, all: &[Self], input: &Input) -> anyhow::Result<()> {
        let reasons = all.iter().take(SHOWN).map(|s| format!("series {:?}: {}", s.id, s.reason));
        let reasons = reasons.collect::<Vec<_>>().join("\nnor ");
        anyhow::ensure!(left > 0, "{}: cannot use {reasons}", input.file.display());
        Ok(())
    }

    /// Warns of the first few, and returns them all for the JSON.
    pub(crate) fn report(all: &[Self]) -> serde_json::Value {
        for Self { id, reason } in all.iter().take(SHOWN) {
            eprintln!("warning: left out series {id:?}: {reason}");
        }
        if all.len() > SHOWN {
            eprintln!("warning: left out {} more; --json lists them all", all.len() - SHOWN);
        }
        all.iter().map(|s| serde_json::json!({ "id": s.id, "reason": s.reason })).collect()
    }
}
