//! A table of named columns, whose rows are in no particular order.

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
}

impl Frame {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| match &column.cells {
            Cells::Numbers(numbers) => numbers.len(),
            Cells::Labels { codes, .. } => codes.len(),
        })
    }
}
