//! One value of a table, and the ways to write a number.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

/// The powers of ten that are written out. Above them an `f64` runs out of exact integer digits.
const POSITIONAL: Range<i32> = -4..15;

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
    /// A number with `decimals` places, in scientific notation from 10¹⁵ up.
    pub fn fixed(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        Self::number(value.into(), |value| fixed(value, decimals))
    }

    /// A number with `digits` significant digits, or all its integer digits if those are more.
    /// Below 10⁻⁴ and from 10¹⁵ up it is in scientific notation.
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

fn exact(value: f64) -> String {
    let is_positional = value == 0.0 || (1e-4..1e15).contains(&value.abs());
    if is_positional { value.to_string() } else { format!("{value:e}") }
}

fn fixed(value: f64, decimals: usize) -> String {
    if exponent(&format!("{value:e}")) >= POSITIONAL.end {
        return format!("{value:.*e}", decimals.max(2));
    }
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    // The exponent is read after rounding, which can carry: 9.996 to three digits is 10.0.
    let places = digits.saturating_sub(1);
    let scientific = format!("{value:.places$e}");
    match exponent(&scientific) {
        power if POSITIONAL.contains(&power) => {
            fixed(value, places.saturating_add_signed(-power as isize))
        }
        _ => scientific,
    }
}

/// The power of ten of a finite number written with `{:e}`.
pub(crate) fn exponent(scientific: &str) -> i32 {
    let power = scientific.split_once('e').and_then(|(_, power)| power.parse().ok());
    power.expect("a finite number in scientific notation has an exponent")
}
