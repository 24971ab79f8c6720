//! The pass that stores the cells of the inputs, each as a number.

use std::sync::Arc;

use dataset::Input;

use super::Gathered;
use super::census::{Census, Content, truth};
use super::labels::Labels;
use crate::error::{CellFault, Fault};
use crate::series::deal::Receiver;
use crate::series::stamp::Stamp;
use crate::table::{Column, NumberReader, Record, is_missing_label};

pub(super) struct InputReader<'a> {
    pub(super) column: Column<'a>,
    name: String,
    coding: Coding,
    /// What a word among numbers is reported as.
    stray: CellFault,
}

enum Coding {
    Numbers(NumberReader),
    Truths,
    /// A `blank` that is a label comes after the others.
    Labels {
        labels: Labels,
        blank: Option<usize>,
    },
}

pub(super) struct Filler<'a> {
    readers: Vec<InputReader<'a>>,
    by_id: Vec<Vec<Input>>,
    /// How many rows of each id have come.
    filled: Vec<usize>,
}

impl<'a> InputReader<'a> {
    pub(super) fn new(census: Census<'a>) -> Result<Self, Fault> {
        let (column, name) = (census.column, census.column.name());
        let coding = match census.content() {
            Content::Times => return Err(Fault::TimesAsInput { column: name }),
            Content::FreeText => return Err(Fault::TooManyLabels { column: name }),
            Content::Nothing | Content::Numbers => Coding::Numbers(column.number_reader()),
            Content::Truths => Coding::Truths,
            Content::Labels => {
                let blank = census.has_blank_label().then_some(census.labels.spellings.len());
                Coding::Labels { labels: census.labels, blank }
            }
        };
        Ok(Self { column, name, coding, stray: CellFault::NotANumber })
    }

    /// For a column that nobody named, so a fault must say why it is read.
    pub(super) fn found(census: Census<'a>) -> Result<Self, Fault> {
        Ok(Self { stray: CellFault::NotAnInputNumber, ..Self::new(census)? })
    }

    /// For a column that a model knows as `name`. If it is all blank, no event fell in this file.
    pub(super) fn required(census: Census<'a>, name: &str) -> Result<Self, Fault> {
        let is_blank = census.content() == Content::Nothing;
        let mut reader = Self { name: name.to_owned(), ..Self::new(census)? };
        if is_blank {
            reader.coding = Coding::Labels { labels: Labels::default(), blank: Some(0) };
        }
        Ok(reader)
    }

    fn labels(&self) -> Arc<[String]> {
        let Coding::Labels { labels, blank } = &self.coding else { return Arc::default() };
        labels.spellings.iter().cloned().chain(blank.map(|_| String::new())).collect()
    }

    fn read<'r>(&mut self, row: impl Record<'r>) -> Result<f64, Fault> {
        let column = self.column;
        match &mut self.coding {
            Coding::Numbers(numbers) => numbers.read_in(row, column.index).map_err(|fault| {
                column.fault(row, if fault == CellFault::NotANumber { self.stray } else { fault })
            }),
            Coding::Truths => Ok(truth(&row.text(column.index)).map_or(f64::NAN, f64::from)),
            Coding::Labels { labels, blank } => {
                let text = row.text(column.index);
                let place = if is_missing_label(&text) { *blank } else { labels.find(&text) };
                Ok(place.map_or(f64::NAN, |place| place as f64))
            }
        }
    }
}

impl<'a> Filler<'a> {
    /// Makes room for the number of `rows` that each id has.
    pub(super) fn new(readers: Vec<InputReader<'a>>, rows: impl Iterator<Item = usize>) -> Self {
        let labels: Vec<_> = readers.iter().map(InputReader::labels).collect();
        let unfilled = |rows| {
            let inputs = readers.iter().zip(&labels).map(|(reader, labels)| Input {
                name: reader.name.clone(),
                values: vec![f64::NAN; rows],
                labels: Arc::clone(labels),
            });
            inputs.collect()
        };
        let by_id: Vec<_> = rows.map(unfilled).collect();
        Self { filled: vec![0; by_id.len()], readers, by_id }
    }

    pub(super) fn finish(self) -> Gathered<'a> {
        let mark = |reader: &InputReader| match reader.coding {
            Coding::Numbers(numbers) => numbers.mark(),
            Coding::Truths | Coding::Labels { .. } => None,
        };
        Gathered {
            columns: self.readers.iter().map(|reader| reader.column).collect(),
            marks: self.readers.iter().filter_map(mark).collect(),
            by_id: self.by_id,
        }
    }
}

impl Receiver for Filler<'_> {
    fn take<'r>(&mut self, row: impl Record<'r>, id: usize, _: Option<Stamp>) -> Result<(), Fault> {
        // Rows that were appended since the first pass have no room, and are left out.
        let Some(inputs) = self.by_id.get_mut(id) else { return Ok(()) };
        let cells = inputs.iter_mut().map_while(|input| input.values.get_mut(self.filled[id]));
        for (cell, reader) in cells.zip(&mut self.readers) {
            *cell = reader.read(row)?;
        }
        self.filled[id] += 1;
        Ok(())
    }
}
