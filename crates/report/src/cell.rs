//! One value of a table, and the ways to write a number.

use std::borrow::Cow;
use std::fmt;

use wording::{exact, fixed, significant};

/// One value of a [`Table`](crate::Table). It also displays on its own, for use in a sentence.
///
/// The numeric constructors turn `None`, NaN and the infinities into [`Cell::Absent`].
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// Words, which each format escapes.
    Text(String),
    /// A formatted number, which aligns right.
    Number(String),
    /// A finite number in full. Result tables hold millions, so it is written only when it is shown.
    Exact(f64),
    /// No value: a dash for people, an empty field in CSV.
    Absent,
    /// A highlighted cell.
    Marked(Box<Cell>),
}

impl Cell {
    /// A number as [`fixed`] writes it.
    pub fn fixed(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        Self::number(value.into(), |value| fixed(value, decimals))
    }

    /// A number as [`significant`] writes it.
    pub fn significant(value: impl Into<Option<f64>>, digits: usize) -> Self {
        Self::number(value.into(), |value| significant(value, digits))
    }

    /// A share of 1 as a percentage with `decimals` places.
    pub fn percent(share: impl Into<Option<f64>>, decimals: usize) -> Self {
        Self::number(share.into().map(|share| share * 100.0), |value| fixed(value, decimals) + "%")
    }

    /// The fewest digits that parse back to the same number.
    pub fn exact(value: impl Into<Option<f64>>) -> Self {
        finite(value.into()).map_or(Self::Absent, Self::Exact)
    }

    /// The same cell, highlighted: red and bold in HTML, bold in Markdown, plain elsewhere.
    #[must_use]
    pub fn marked(self) -> Self {
        if self.is_marked() { self } else { Self::Marked(Box::new(self)) }
    }

    pub(crate) fn is_marked(&self) -> bool {
        matches!(self, Self::Marked(_))
    }

    pub(crate) fn is_number(&self) -> bool {
        match self {
            Self::Marked(cell) => cell.is_number(),
            cell => matches!(cell, Self::Number(_) | Self::Exact(_)),
        }
    }

    /// What a person reads, before any escaping.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) | Self::Number(text) => text.into(),
            Self::Exact(value) => exact(*value).into(),
            Self::Absent => "–".into(),
            Self::Marked(cell) => cell.text(),
        }
    }

    fn number(value: Option<f64>, write: impl FnOnce(f64) -> String) -> Self {
        finite(value).map_or(Self::Absent, |value| Self::Number(write(value)))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text())
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count.to_string())
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Number(count.to_string())
    }
}

fn finite(value: Option<f64>) -> Option<f64> {
    // Adding zero turns −0 into 0 and changes nothing else.
    value.filter(|value| value.is_finite()).map(|value| value + 0.0)
}
