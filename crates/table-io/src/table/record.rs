//! One row, whether it came from text or from memory.

use std::borrow::Cow;

use jiff::civil::DateTime;

use crate::error::Fault;

/// A cell that needs no parsing.
pub(crate) enum Typed {
    Number(f64),
    Time(DateTime),
}

pub(crate) trait Record<'a>: Copy {
    /// Its line in a file, or its row in memory, from 1.
    fn line(self) -> u32;

    fn empty_lines_above(self) -> u32;

    fn typed(self, column: usize) -> Option<Typed>;

    /// A cell as trimmed text, which is slow for a typed one.
    fn text(self, column: usize) -> Cow<'a, str>;

    /// Whether a cell would be missing in a column of numbers.
    fn lacks_number(self, column: usize) -> bool {
        match self.typed(column) {
            Some(typed) => matches!(typed, Typed::Number(number) if number.is_nan()),
            None => super::is_missing(&self.text(column)),
        }
    }

    /// Whether its first cell announces totals.
    #[inline(always)]
    fn is_total(self) -> bool {
        self.typed(0).is_none() && super::is_total(&self.text(0))
    }
}

/// What takes a table's rows in turn.
pub(crate) trait Visitor {
    fn visit<'a>(&mut self, row: impl Record<'a>) -> Result<(), Fault>;
}
