//! Where a table comes from.

use std::path::{Path, PathBuf};

use dataset::Frame;

/// A table to read.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    /// A text file or a workbook, or `-` for standard input.
    File(&'a Path),
    /// Columns in memory.
    Frame(&'a Frame),
}

impl<'a> Input<'a> {
    /// What messages call it.
    pub fn name(self) -> &'a Path {
        match self {
            Self::File(path) if path == "-" => Path::new("standard input"),
            Self::File(path) => path,
            Self::Frame(_) => Path::new("the table"),
        }
    }
}

impl<'a> From<&'a Path> for Input<'a> {
    fn from(path: &'a Path) -> Self {
        Self::File(path)
    }
}

impl<'a> From<&'a PathBuf> for Input<'a> {
    fn from(path: &'a PathBuf) -> Self {
        Self::File(path)
    }
}
