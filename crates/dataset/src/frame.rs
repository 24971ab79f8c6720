//! A table of named columns, whose rows are in no particular order.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime, Time};

/// Words that mark a column as one that only numbers rows or repeats.
const SERIAL_WORDS: &str =
    "id row index idx no nr run trial rep repeat replicate sample subject unnamed";

/// Columns of equal length.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Frame {
    /// The columns, from left to right. Their names differ.
    pub columns: Vec<Column>,
}

/// One column of a [`Frame`].
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// One cell for each row.
    pub cells: Cells,
}

/// What a column holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// Finite numbers, with NaN where one is missing.
    Numbers(Vec<f64>),
    /// Text.
    Labels {
        /// Each distinct text, in order of first appearance.
        levels: Vec<String>,
        /// Each row's place in `levels`, if it has a value.
        codes: Vec<Option<u32>>,
    },
    /// Dates, or dates with times of day, on the local clock.
    Times(Vec<Option<DateTime>>),
}

impl Frame {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.rows())
    }
}

impl Column {
    /// A column of numbers, text or dates.
    pub fn new(name: impl Into<String>, cells: impl Into<Cells>) -> Self {
        Self { name: name.into(), cells: cells.into() }
    }

    /// The words of its name, in lower case.
    pub fn words(&self) -> Vec<String> {
        let words = self.name.split(|c: char| !c.is_alphanumeric() && c != '±');
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    }

    /// Whether it has a name such as `id`, `orderId` or `trial`, and no number with a fraction.
    pub fn holds_serial_numbers(&self) -> bool {
        let numbers = if let Cells::Numbers(numbers) = &self.cells { &numbers[..] } else { &[] };
        let words = self.words();
        let is_serial = |word: &String| SERIAL_WORDS.split(' ').any(|serial| serial == word);
        let is_filler =
            |word: &String| word == "number" || word.chars().all(|c| c.is_ascii_digit());
        let is_id = self.name.ends_with("Id") || words.last().is_some_and(|last| last == "id");
        (is_id || words.iter().any(is_serial) && words.iter().all(|w| is_serial(w) || is_filler(w)))
            && numbers.iter().all(|number| number.is_nan() || number.fract() == 0.0)
    }
}

impl Cells {
    /// How many there are.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Labels { codes, .. } => codes.len(),
            Self::Times(times) => times.len(),
        }
    }

    /// One cell as a file would hold it. A missing one is empty.
    pub fn text(&self, row: usize) -> Cow<'_, str> {
        let text = match self {
            Self::Numbers(numbers) => {
                (!numbers[row].is_nan()).then(|| numbers[row].to_string().into())
            }
            Self::Labels { levels, codes } => {
                codes[row].and_then(|code| levels.get(code as usize)).map(Cow::from)
            }
            Self::Times(times) => times[row].map(|time| match time.time() == Time::midnight() {
                true => time.date().to_string().into(),
                false => time.to_string().into(),
            }),
        };
        text.unwrap_or_default()
    }
}

/// Empty text is missing.
impl<T: AsRef<str>> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let (mut levels, mut places) = (Vec::new(), BTreeMap::new());
        let code = |cell: T| {
            let cell = Some(cell.as_ref()).filter(|cell| !cell.is_empty())?;
            if !places.contains_key(cell) {
                places.insert(cell.to_owned(), levels.len() as u32);
                levels.push(cell.to_owned());
            }
            Some(places[cell])
        };
        let codes = cells.into_iter().map(code).collect();
        Self::Labels { levels, codes }
    }
}

impl From<Vec<f64>> for Cells {
    fn from(numbers: Vec<f64>) -> Self {
        Self::Numbers(numbers)
    }
}

impl From<Vec<Date>> for Cells {
    fn from(dates: Vec<Date>) -> Self {
        Self::Times(dates.into_iter().map(|date| Some(date.into())).collect())
    }
}

#[test]
fn serial_numbers_are_whole_and_named_as_such() {
    let is_serial =
        |name, last| Column::new(name, vec![1.0, f64::NAN, last]).holds_serial_numbers();
    assert!(
        ["ID", "order_id", "orderId", "Run no.", "Unnamed: 0"].iter().all(|n| is_serial(*n, 7.0))
    );
    assert!(!is_serial("ID", 7.5) && !is_serial("fluid", 7.0) && !is_serial("run time", 7.0));
}
