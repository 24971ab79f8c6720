use crate::{MAX_INPUTS, Perceptron, WORD};

/// One input in a word's worth of rows. It is aligned so that no vector straddles two cache lines.
#[derive(Debug, Clone)]
#[repr(align(64))]
pub(crate) struct Block(pub(crate) [i16; WORD]);

impl Block {
    /// Rows past the last are zero.
    fn new(values: &[i16]) -> Self {
        let mut block = [0; WORD];
        block[..values.len()].copy_from_slice(values);
        Self(block)
    }
}

/// One input's values, a word's worth at a time.
#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub(crate) blocks: Vec<Block>,
    /// The greatest size of a value.
    pub(crate) reach: u16,
    /// The mean distance of the values from their mean.
    pub(crate) spread: f64,
}

/// Rows of integer inputs, stored column by column.
#[derive(Debug, Clone)]
pub struct Columns {
    pub(crate) columns: Vec<Column>,
    rows: usize,
}

impl Columns {
    /// Takes one list of values for each input.
    ///
    /// # Panics
    ///
    /// If the lists differ in length or are empty, or there are none or more than [`MAX_INPUTS`].
    pub fn new(inputs: Vec<Vec<i16>>) -> Self {
        let rows = inputs.first().map_or(0, Vec::len);
        assert!(rows > 0 && inputs.len() <= MAX_INPUTS, "a table has rows and few inputs");
        assert!(inputs.iter().all(|values| values.len() == rows), "columns are equally long");
        let column = |values: Vec<i16>| {
            let mean = values.iter().map(|&v| i64::from(v)).sum::<i64>() / rows as i64;
            let distance: i64 = values.iter().map(|&v| (i64::from(v) - mean).abs()).sum();
            let reach = values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
            let blocks = values.chunks(WORD).map(Block::new).collect();
            Column { blocks, reach, spread: distance as f64 / rows as f64 }
        };
        Self { columns: inputs.into_iter().map(column).collect(), rows }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.columns.len()
    }

    /// One input in one row.
    pub fn value(&self, input: usize, row: usize) -> i16 {
        self.columns[input].blocks[row / WORD].0[row % WORD]
    }

    /// The greatest size that a perceptron's sum can have here.
    pub(crate) fn bound(&self, test: &Perceptron) -> i64 {
        let term = |(i, w): (usize, i16)| i64::from(w.abs()) * i64::from(self.columns[i].reach);
        test.terms().map(term).sum()
    }
}
