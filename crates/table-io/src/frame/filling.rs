//! One column as its cells arrive: numbers for as long as they all are, and labels otherwise.

use std::collections::BTreeMap;

use dataset::Cells;
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;
use wording::excerpt;

use super::Source;
use crate::error::CellFault;
use crate::options::Decimal;
use crate::table::{Column, Kind, NumberReader, Record, is_missing_label, is_total};

/// A cell that is not a number.
#[derive(Debug, Clone)]
pub(super) struct Stray {
    pub(super) line: u32,
    pub(super) value: String,
    pub(super) fault: CellFault,
}

pub(super) struct Filling<'a> {
    pub(super) column: Column<'a>,
    reader: NumberReader,
    store: Store,
    stray: Option<Stray>,
}

enum Store {
    Numbers(Vec<f64>),
    Labels(Labels),
}

#[derive(Default)]
struct Labels {
    levels: IndexSet<String>,
    codes: Vec<Option<u32>>,
    /// Beside `+`, a `-` is a class and not a missing value.
    has_signs: bool,
}

impl<'a> Filling<'a> {
    pub(super) fn new(column: Column<'a>, skips_totals: bool) -> Self {
        let reader = column.number_reader();
        // Starting with labels, where the sample calls for them, keeps `007` as it was written.
        let mut trial = reader;
        let labels = column.table().column(0).sample();
        let mut kept = column.sample().zip(labels).filter(|row| !(skips_totals && is_total(row.1)));
        let store = if kept.all(|(cell, _)| trial.read(cell).is_ok()) {
            Store::Numbers(Vec::new())
        } else {
            let has_signs = column.sample().any(|cell| cell == "+");
            Store::Labels(Labels { has_signs, ..Labels::default() })
        };
        Self { column, reader, store, stray: None }
    }

    #[inline]
    pub(super) fn add<'r>(&mut self, row: impl Record<'r>) {
        let index = self.column.index;
        if self.stray.is_none() {
            match (self.reader.read_in(row, index), &mut self.store) {
                (Ok(number), Store::Numbers(numbers)) => return numbers.push(number),
                (Ok(_), Store::Labels(_)) => {}
                (Err(fault), _) => {
                    self.give_up(Stray {
                        line: row.line(),
                        value: excerpt(&row.text(index)),
                        fault,
                    });
                }
            }
        }
        if let Store::Labels(labels) = &mut self.store {
            labels.push(&row.text(index));
        }
    }

    #[cold]
    fn give_up(&mut self, stray: Stray) {
        self.stray = Some(stray);
        if let Store::Numbers(numbers) = &self.store {
            let mut labels = Labels::default();
            numbers.iter().for_each(|number| labels.push(&number.to_string()));
            self.store = Store::Labels(labels);
        }
    }

    /// How many cells are missing.
    pub(super) fn missing(&self) -> usize {
        match &self.store {
            Store::Numbers(numbers) => numbers.iter().filter(|number| number.is_nan()).count(),
            Store::Labels(labels) => labels.codes.iter().filter(|code| code.is_none()).count(),
        }
    }

    /// The decimal mark, if the column is numbers and any depended on it.
    pub(super) fn mark(&self) -> Option<Decimal> {
        self.reader.mark().filter(|_| self.stray.is_none())
    }

    /// Two labels that differ only in letter case, a final point or their Unicode form.
    pub(super) fn lookalikes(&self) -> Option<[&str; 2]> {
        let Store::Labels(Labels { levels, .. }) = &self.store else { return None };
        let mut seen = BTreeMap::new();
        levels.iter().find_map(|level| {
            let plain = String::from_iter(level.trim_end_matches('.').nfkc()).to_lowercase();
            let earlier = seen.insert(plain, level.as_str())?;
            Some([earlier, level])
        })
    }

    /// Whether a stray separator is all that makes this a column.
    pub(super) fn is_padding(&self) -> bool {
        self.column.is_padding() && matches!(self.store, Store::Numbers(_)) && !self.is_numeric()
    }

    fn is_numeric(&self) -> bool {
        match &self.store {
            Store::Numbers(numbers) => numbers.iter().any(|number| !number.is_nan()),
            Store::Labels(Labels { levels, codes, .. }) => {
                let kinds: Vec<_> = levels.iter().map(|level| Kind::of(level)).collect();
                let present = codes.iter().flatten().map(|&code| kinds[code as usize]);
                Kind::commonest(present) == Kind::Number
            }
        }
    }

    pub(super) fn finish(self) -> (Cells, Source) {
        let is_numeric = self.is_numeric();
        let cells = match self.store {
            Store::Numbers(mut numbers) => {
                numbers.shrink_to_fit();
                Cells::Numbers(numbers)
            }
            Store::Labels(Labels { levels, codes, .. }) => {
                Cells::Labels { levels: levels.into_iter().collect(), codes }
            }
        };
        (cells, Source { index: self.column.index, is_numeric, stray: self.stray })
    }
}

impl Labels {
    fn push(&mut self, cell: &str) {
        let is_present = !is_missing_label(cell) || (self.has_signs && cell == "-");
        let code = is_present.then(|| {
            let known = self.levels.get_index_of(cell);
            known.unwrap_or_else(|| self.levels.insert_full(cell.to_owned()).0) as u32
        });
        self.codes.push(code);
    }
}
