//! What one column holds, judged by all its cells: the head of an `event` column may be blank.

use super::labels::Labels;
use crate::table::{Column, Kind, NumberReader, Record, Typed, date, is_missing_label};

/// Blank is a label of its own if more than one in this many rows with a value have it.
const BLANK_SHARE: usize = 10;

/// How a row lies to the values of its id.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) has_value: bool,
    /// How many of the id's series had their last value before it. Only wide form has several.
    pub(super) futures: u16,
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Nothing,
    Numbers,
    Truths,
    Labels,
    /// Too many labels.
    FreeText,
    /// Dates or times of day.
    Times,
}

/// What a cell holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Blank,
    /// Such as `none`, which is missing among numbers and a label among labels.
    Nil,
    Number,
    Time,
    Yes,
    No,
    Word,
}

/// The most [`Standing::futures`] of the rows of one id on which a column is filled.
#[derive(Clone, Copy, Default)]
struct Reach {
    as_numbers: u16,
    as_labels: u16,
}

pub(super) struct Census<'a> {
    pub(super) column: Column<'a>,
    pub(super) labels: Labels,
    /// What each label is, so that it is parsed only once.
    label_cells: Vec<Cell>,
    numbers: NumberReader,
    /// How many there are of each [`Cell`].
    counts: [usize; Cell::Word as usize + 1],
    rows_with_value: usize,
    blanks_with_value: usize,
    /// One for each id.
    reaches: Vec<Reach>,
}

impl<'a> Census<'a> {
    pub(super) fn new(column: Column<'a>, ids: usize) -> Self {
        Self {
            column,
            labels: Labels::default(),
            label_cells: Vec::new(),
            numbers: column.number_reader(),
            counts: Default::default(),
            rows_with_value: 0,
            blanks_with_value: 0,
            reaches: vec![Reach::default(); ids],
        }
    }

    pub(super) fn add<'r>(&mut self, row: impl Record<'r>, id: usize, standing: Standing) {
        let cell = match row.typed(self.column.index) {
            Some(Typed::Number(number)) if number.is_nan() => Cell::Blank,
            Some(Typed::Number(_)) => Cell::Number,
            Some(Typed::Time(_)) => Cell::Time,
            None => self.recall(&row.text(self.column.index)),
        };
        self.counts[cell as usize] += 1;
        self.rows_with_value += usize::from(standing.has_value);
        self.blanks_with_value += usize::from(standing.has_value && cell == Cell::Blank);
        if standing.futures > 0 && cell != Cell::Blank {
            let reach = &mut self.reaches[id];
            reach.as_labels = reach.as_labels.max(standing.futures);
            if cell != Cell::Nil {
                reach.as_numbers = reach.as_numbers.max(standing.futures);
            }
        }
    }

    fn recall(&mut self, text: &str) -> Cell {
        if is_missing_label(text) {
            return Cell::Blank;
        }
        let Some(place) = self.labels.place(text) else { return Cell::of(text, &mut self.numbers) };
        if place == self.label_cells.len() {
            self.label_cells.push(Cell::of(text, &mut self.numbers));
        }
        self.label_cells[place]
    }

    pub(super) fn content(&self) -> Content {
        let [_, nils, numbers, times, yeses, noes, words] = self.counts;
        let texts = yeses + noes + words;
        // A column that says `yes` or nothing marks events. As numbers it would never be 0.
        let is_two_sided = noes > 0 || (yeses > 0 && nils == 0 && !self.has_blank_label());
        if nils + numbers + times + texts == 0 {
            Content::Nothing
        } else if numbers >= texts.max(times).max(1) {
            Content::Numbers
        } else if times >= texts.max(1) {
            Content::Times
        } else if is_two_sided && numbers + times + words == 0 {
            Content::Truths
        } else if self.labels.overflows() {
            Content::FreeText
        } else {
            Content::Labels
        }
    }

    /// Whether, among labels, blank cells are too common to be missing ones.
    pub(super) fn has_blank_label(&self) -> bool {
        BLANK_SHARE * self.blanks_with_value > self.rows_with_value
    }

    /// In how many series a cell is filled past the last value.
    pub(super) fn futures(&self) -> usize {
        let is_labelled = self.content() == Content::Labels;
        let futures = |reach: &Reach| if is_labelled { reach.as_labels } else { reach.as_numbers };
        self.reaches.iter().map(futures).map(usize::from).sum()
    }
}

impl Cell {
    fn of(text: &str, numbers: &mut NumberReader) -> Self {
        // The reader is much the faster on a column of ordinary numbers.
        if numbers.read(text).is_ok_and(|number| !number.is_nan()) {
            return Self::Number;
        }
        match (Kind::of(text), truth(text)) {
            (Kind::Missing, _) => Self::Nil,
            (Kind::Number, _) => Self::Number,
            (Kind::Date, _) => Self::Time,
            (Kind::Text, Some(true)) => Self::Yes,
            (Kind::Text, Some(false)) => Self::No,
            (Kind::Text, None) if date::is_time_of_day(text) => Self::Time,
            (Kind::Text, None) => Self::Word,
        }
    }
}

pub(super) fn truth(text: &str) -> Option<bool> {
    let words = [("true", true), ("false", false), ("yes", true), ("no", false)];
    words.into_iter().find(|(word, _)| text.eq_ignore_ascii_case(word)).map(|(_, truth)| truth)
}
