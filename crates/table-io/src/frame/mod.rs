//! A table's rows as plain columns, in file order and with every repeat kept.

mod filling;
mod lines;
mod summary;

use std::collections::BTreeSet;
use std::path::PathBuf;

use dataset::{Cells, Frame};
use filling::{Filling, Stray};
use lines::Lines;
use summary::{LeftOut, summarise};

use crate::error::{Error, Fault};
use crate::input::Input;
use crate::options::Options;
use crate::table::{self, Column, Contents, Kind, Record, Table, Visitor, is_total};

/// The table in a file, and how it was read.
#[derive(Debug)]
pub struct Sheet {
    /// The columns. There is at least one, with at least one row.
    pub frame: Frame,
    /// One line on how the file was read, naming each guess.
    pub summary: String,
    path: PathBuf,
    unit: &'static str,
    sources: Vec<Source>,
    lines: Lines,
}

/// What is known of a column beyond its cells.
#[derive(Debug)]
struct Source {
    /// Its position in the file, from 0.
    index: usize,
    is_numeric: bool,
    /// The first cell that is not a number. A column of labels has one.
    stray: Option<Stray>,
}

/// Reads a table as plain columns, each of numbers or of labels.
///
/// Of `options`, only those on the file's format count.
pub fn read_frame<'a>(input: impl Into<Input<'a>>, options: &Options) -> Result<Sheet, Error> {
    let input = input.into();
    read(input, options).map_err(|fault| Error::new(input.name(), fault))
}

impl Sheet {
    /// The place in [`Self::frame`] of the column that the user gave to `option`: by its name,
    /// else by its name in any letter case, else by its position in the file, counted from 1.
    pub fn find(&self, option: &'static str, given: &str) -> Result<usize, Error> {
        let names = self.frame.columns.iter().map(|column| column.name.clone());
        let columns: Vec<_> = self.sources.iter().map(|source| source.index).zip(names).collect();
        table::find(&columns, option, given).map_err(|fault| Error::new(&self.path, fault))
    }

    /// The numbers of a column, with NaN for a missing one, or the first cell that is not one.
    pub fn numbers(&self, column: usize) -> Result<&[f64], Error> {
        let dataset::Column { name, cells } = &self.frame.columns[column];
        if let Cells::Numbers(numbers) = cells {
            return Ok(numbers);
        }
        let stray = self.sources[column].stray.clone();
        let Stray { line, value, fault } = stray.expect("only a stray cell makes labels");
        Err(Error::new(
            &self.path,
            Fault::Cell { unit: self.unit, line, column: name.clone(), value, fault },
        ))
    }

    /// Whether at least half of a column's cells are numbers, leaving missing ones aside.
    ///
    /// One typing mistake turns a column into labels. It is still numeric, so that a caller asks
    /// for its [`Self::numbers`] and reports the mistake.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.sources[column].is_numeric
    }

    /// The line of the file on which a row starts.
    pub fn line(&self, row: usize) -> u32 {
        self.lines.get(row)
    }

    /// Where a row is, for a message.
    pub fn place(&self, row: usize) -> String {
        format!("{}: {} {}", self.name(), self.unit, self.line(row))
    }

    /// What messages call the table.
    pub fn name(&self) -> impl std::fmt::Display {
        self.path.display()
    }
}

/// The columns, as the rows arrive.
struct Collector<'a> {
    fillings: Vec<Filling<'a>>,
    lines: Lines,
    may_have_totals: bool,
    totals: usize,
}

impl Visitor for Collector<'_> {
    #[inline(always)]
    fn visit<'r>(&mut self, row: impl Record<'r>) -> Result<(), Fault> {
        if self.may_have_totals && row.is_total() {
            self.totals += 1;
        } else {
            self.lines.push(row.line());
            self.fillings.iter_mut().for_each(|filling| filling.add(row));
        }
        Ok(())
    }
}

fn read(input: Input, options: &Options) -> Result<Sheet, Fault> {
    let (table, mut rows) = table::open(input, options, Contents::Anything)?;
    let has_row_numbers = table.columns().count() > 1 && numbers_rows(table.column(0));
    let may_have_totals = may_have_totals(&table);
    let fillings = table
        .columns()
        .skip(has_row_numbers.into())
        .map(|c| Filling::new(c, may_have_totals))
        .collect();
    let mut collector = Collector { fillings, lines: Lines::default(), may_have_totals, totals: 0 };
    let notes = rows.for_each(&mut collector)?;
    drop(rows);
    let Collector { mut fillings, lines, totals, .. } = collector;
    fillings.retain(|filling| !filling.is_padding());
    if fillings.is_empty() || lines.rows() == 0 {
        return Err(Fault::HeaderOnly);
    }
    let names = distinct_names(&fillings);
    let left_out = LeftOut { totals, notes, has_row_numbers };
    let summary = summarise(&table, &fillings, &names, lines.rows(), &left_out);
    let (cells, sources): (Vec<_>, _) = fillings.into_iter().map(Filling::finish).unzip();
    let columns = names.into_iter().zip(cells).map(|(name, cells)| dataset::Column { name, cells });
    let frame = Frame { columns: columns.collect() };
    Ok(Sheet { frame, summary, path: input.name().into(), unit: table.unit(), sources, lines })
}

/// Whether this is the unnamed column of whole numbers that pandas and R put first.
fn numbers_rows(column: Column) -> bool {
    matches!(column.heading(), Some("" | "Unnamed: 0"))
        && column.sample().all(|cell| cell.parse::<u64>().is_ok() || is_total(cell))
}

/// `sum` may be a label like any other, if it recurs or there is nothing to add up.
fn may_have_totals(table: &Table) -> bool {
    table.columns().any(|column| column.kind() == Kind::Number)
        && table.column(0).sample().filter(|cell| is_total(cell)).count() <= 1
}

/// A heading that is taken gives way to the column's position.
fn distinct_names(fillings: &[Filling]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let name = |Filling { column, .. }: &Filling| {
        let mut name = column.name();
        if taken.contains(&name) {
            name = column.name_by_position();
        }
        while !taken.insert(name.clone()) {
            name.push('\'');
        }
        name
    };
    fillings.iter().map(name).collect()
}
