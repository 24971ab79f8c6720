//! The different texts of a column, whatever their letter case.

use crate::limits::MAX_LABELS;
use crate::series::interner::Interner;

#[derive(Default)]
pub(super) struct Labels {
    /// Each label as it was first written.
    pub(super) spellings: Vec<String>,
    lowercase: Interner,
    /// The latest cell in lower case. Keeping it saves an allocation a cell.
    buffer: String,
}

impl Labels {
    /// Whether there are more than [`MAX_LABELS`], so that no more are kept.
    pub(super) fn overflows(&self) -> bool {
        self.spellings.len() > MAX_LABELS
    }

    pub(super) fn find(&mut self, cell: &str) -> Option<usize> {
        if cell.is_ascii() {
            cell.clone_into(&mut self.buffer);
            self.buffer.make_ascii_lowercase();
        } else {
            self.buffer = cell.to_lowercase();
        }
        self.lowercase.find(&self.buffer)
    }

    /// The place of `cell`, which is added if it is new.
    pub(super) fn place(&mut self, cell: &str) -> Option<usize> {
        if self.overflows() {
            return None;
        }
        Some(self.find(cell).unwrap_or_else(|| {
            self.spellings.push(cell.to_owned());
            self.lowercase.add(&self.buffer)
        }))
    }
}
