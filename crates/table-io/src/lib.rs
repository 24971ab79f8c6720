#![doc = include_str!("../README.md")]

mod error;
mod options;
mod output;

use std::path::Path;

use dataset::{Grid, Series};
pub use error::{Error, Fault};
pub use options::{DateOrder, Decimal, Options, Separator, UnknownChoice};
pub use output::Output;

/// The series of a file, and how they were read.
#[derive(Debug)]
pub struct Reading {
    /// The usable series, in order of first appearance. There is at least one.
    pub series: Vec<Series>,
    /// The series that were left out.
    pub unusable: Vec<Unusable>,
    /// The columns that were used.
    pub columns: Columns,
    /// One line on how the file was read, naming each guess.
    pub summary: String,
}

/// A series that was left out.
#[derive(Debug)]
pub struct Unusable {
    /// Its id.
    pub id: String,
    /// What is wrong with it.
    pub reason: Fault,
}

/// The names of the columns that were used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Columns {
    /// The column of values.
    pub column: String,
    /// The column of times.
    pub time: Option<String>,
    /// The column that tells series apart.
    pub id: Option<String>,
}

/// Reads the last column of a tidy file in row order. The path `-` is standard input.
pub fn read_series(path: &Path, _options: &Options) -> Result<Reading, Error> {
    let text = match path.to_str() {
        Some("-") => std::io::read_to_string(std::io::stdin()),
        _ => std::fs::read_to_string(path),
    };
    let text = text.map_err(|cause| Error::new(path, Fault::Unreadable(cause)))?;
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let names = rows.next().unwrap_or(vec![""]);
    let column = names[names.len() - 1].to_owned();
    let id = ["unique_id", "series", "episode"].contains(&names[0]).then(|| names[0].to_owned());
    let mut series: Vec<Series> = Vec::new();
    for row in rows {
        let key = if id.is_some() { row[0] } else { &column };
        let cell = row[row.len() - 1];
        let value = if cell.is_empty() { Ok(f64::NAN) } else { cell.parse() };
        let value = value.map_err(|_| Error::new(path, Fault::NotANumber(cell.to_owned())))?;
        match series.last_mut().filter(|last| last.id == key) {
            Some(last) => last.values.push(value),
            None => series.push(Series { id: key.into(), values: vec![value], grid: Grid::rows() }),
        }
    }
    let summary = format!("{} series of {column:?}", series.len());
    Ok(Reading {
        series,
        unusable: Vec::new(),
        columns: Columns { column, time: None, id },
        summary,
    })
}
