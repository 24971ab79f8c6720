//! What a user may state about a file, so that it need not be guessed.

use std::fmt;
use std::str::FromStr;

/// Overrides for each guess. The default guesses everything.
///
/// A column is given by its name, in any letter case, or by its position counted from 1.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `--column`: the column of values. Several between commas, or `all`, are a series each.
    pub column: Option<String>,
    /// `--time`: the column of times, its parts between commas, or `none` for row order.
    pub time: Option<String>,
    /// `--id`: the column that tells series apart, or `none` for a single series.
    pub id: Option<String>,
    /// `--inputs`: the other columns to read beside the values.
    pub inputs: Inputs,
    /// `--sheet`: the sheet of a workbook, given like a column.
    pub sheet: Option<String>,
    /// `--separator`: what stands between cells.
    pub separator: Option<Separator>,
    /// `--decimal`: the decimal mark.
    pub decimal: Option<Decimal>,
    /// `--date-order`: how to read a date such as 01/02/2024.
    pub date_order: Option<DateOrder>,
    /// The columns that a model was fitted with. Each is taken if the file has it and no option
    /// above says otherwise.
    pub usual: Option<Columns>,
}

/// Which columns become the [`dataset::Series::inputs`].
#[derive(Debug, Clone, Default)]
pub enum Inputs {
    /// No column.
    #[default]
    None,
    /// Those that are filled in on rows past the last value.
    Found,
    /// `--inputs`: names or positions between commas, or `none`.
    Given(String),
    /// The names that a saved model needs. The inputs come in this order and spelling.
    Required(Vec<String>),
}

/// The names of the columns that were used, as [`Options`] accepts them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Columns {
    /// The column of values, or in wide form what `--column` was given.
    pub column: String,
    /// The column of times.
    pub time: Option<String>,
    /// The column that tells series apart.
    pub id: Option<String>,
}

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// `comma` or `,`
    Comma,
    /// `semicolon` or `;`
    Semicolon,
    /// `tab`
    Tab,
    /// `pipe` or `|`
    Pipe,
    /// `space`: any run of spaces.
    Space,
    /// `none`: each line is one cell.
    None,
}

/// The mark before a number's fraction. The other mark may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// `point`: 1,234.5
    Point,
    /// `comma`: 1.234,5
    Comma,
}

/// The order of day and month in a date that ends with its year.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    /// `dmy`: 31/01/2024
    DayFirst,
    /// `mdy`: 01/31/2024
    MonthFirst,
}

/// A word that is not one of an option's choices.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not one of {choices}")]
pub struct UnknownChoice {
    given: String,
    choices: &'static str,
}

impl FromStr for Separator {
    type Err = UnknownChoice;

    fn from_str(word: &str) -> Result<Self, UnknownChoice> {
        match word.to_lowercase().as_str() {
            "comma" | "," => Ok(Self::Comma),
            "semicolon" | ";" => Ok(Self::Semicolon),
            "tab" | "\t" | "\\t" => Ok(Self::Tab),
            "pipe" | "|" => Ok(Self::Pipe),
            "space" | " " => Ok(Self::Space),
            "none" => Ok(Self::None),
            _ => Err(unknown(word, "comma, semicolon, tab, pipe, space, none")),
        }
    }
}

impl FromStr for Decimal {
    type Err = UnknownChoice;

    fn from_str(word: &str) -> Result<Self, UnknownChoice> {
        match word.to_lowercase().as_str() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(unknown(word, "point, comma")),
        }
    }
}

impl FromStr for DateOrder {
    type Err = UnknownChoice;

    fn from_str(word: &str) -> Result<Self, UnknownChoice> {
        match word.to_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(unknown(word, "dmy, mdy")),
        }
    }
}

fn unknown(word: &str, choices: &'static str) -> UnknownChoice {
    UnknownChoice { given: word.to_owned(), choices }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Comma => "comma-separated",
            Self::Semicolon => "semicolon-separated",
            Self::Tab => "tab-separated",
            Self::Pipe => "pipe-separated",
            Self::Space => "space-separated",
            Self::None => "one column",
        })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Point => "decimal point",
            Self::Comma => "decimal comma",
        })
    }
}

impl fmt::Display for DateOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DayFirst => "day first",
            Self::MonthFirst => "month first",
        })
    }
}
