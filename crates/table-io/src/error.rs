//! What can be wrong with a file, and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use wording::quoted;

use crate::limits::{
    MAX_CELLS, MAX_COLUMNS, MAX_INPUTS, MAX_LABELS, MAX_LINES, MAX_ROW_BYTES, MAX_SERIES,
};
use crate::options::{DateOrder, Decimal};

/// A fault, and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: Fault,
}

impl Error {
    pub(crate) fn new(path: &Path, fault: Fault) -> Self {
        Self { path: path.to_owned(), fault }
    }
}

/// What is wrong with a file, or with one series in it. Lines are counted from 1. A `unit` is
/// "line", or "row" for a table in memory.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Fault {
    #[error("no such file; check the name and the folder")]
    NotFound,
    #[error("this is a directory; name a file in it")]
    Directory,
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("this is binary data, not text; save the table as CSV in UTF-8")]
    Binary,
    #[error("the file is empty; it needs a column of numbers")]
    Empty,
    #[error("there is a header but no rows; add the data below it")]
    HeaderOnly,
    #[error(
        "found no column of numbers (line {line} reads {text:?}); \
         remove units and other text from the values, or give --separator"
    )]
    NoNumbers { line: u32, text: String },

    #[error(
        "this is an archive, or a workbook that is damaged or has a password; \
         unpack it, or save the table again as .xlsx or CSV"
    )]
    NotAWorkbook,
    #[error("sheet {name:?} cannot be read ({cause}); save it as CSV, or give another --sheet")]
    UnreadableSheet { name: String, cause: String },
    #[error("the sheet is empty; fill it, or give another --sheet")]
    EmptySheet,
    #[error("cannot tell which sheet holds the data; give --sheet one of {}", quoted(sheets))]
    AmbiguousSheet { sheets: Vec<String> },
    #[error("--sheet {name:?} names no sheet; choose one of {}", quoted(sheets))]
    UnknownSheet { name: String, sheets: Vec<String> },
    #[error("this is a text file, which has no sheets; leave out --sheet")]
    NoSheets,

    #[error("line {line}: a quote is opened and never closed; close it or remove it")]
    UnclosedQuote { line: u32 },
    #[error(
        "line {line} has {found} cells where the table has {expected}; \
         put quotes around a cell that holds the separator, or give --separator"
    )]
    Ragged { line: u32, found: usize, expected: usize },
    #[error("line {line} has only {text:?}, yet the table goes on; complete the row or remove it")]
    StrayNote { line: u32, text: String },
    #[error("{unit} {line}, column {column:?}: {value:?} {fault}")]
    Cell { unit: &'static str, line: u32, column: String, value: String, fault: CellFault },
    #[error("column {column:?} has {found} cells and the first has {expected}; make them equal")]
    UnequalColumns { column: String, found: usize, expected: usize },

    #[error("more than {MAX_LINES} rows or {MAX_COLUMNS} columns; split it")]
    FrameTooLarge,
    #[error("larger than {} MB, the limit for this kind of file; split it", limit / 1_000_000)]
    TooLarge { limit: u64 },
    #[error("more than {MAX_CELLS} cells; split the file, or remove the columns it does not need")]
    TooManyCells,
    #[error("more than {MAX_LINES} lines; split the file")]
    TooManyLines,
    #[error(
        "line {line} starts a row of more than {MAX_ROW_BYTES} bytes; \
         look for an unclosed quote, and put each value on its own row"
    )]
    RowTooLong { line: u32 },
    #[error("line {line} has more than {MAX_COLUMNS} cells; put each value on its own row")]
    TooManyColumns { line: u32 },
    #[error("more than {MAX_SERIES} series; check --id, or split the file")]
    TooManySeries,

    #[error("{option} {name:?} names no column; choose one of {}", quoted(columns))]
    UnknownColumn { option: &'static str, name: String, columns: Vec<String> },
    #[error(
        "more than one column is named {name:?}; give {option} a position, counted from 1, \
         among {}",
        quoted(columns)
    )]
    RepeatedName { option: &'static str, name: String, columns: Vec<String> },
    #[error("more than one column of values is named {name:?}; rename one, or leave it out")]
    RepeatedSeries { name: String },
    #[error("column {name:?} is given two roles; --column, --time, --id and --inputs must differ")]
    ColumnReused { name: String },
    #[error(
        "cannot tell which column {}; give {role} one of {}{}",
        role.job(), quoted(candidates), role.other_way()
    )]
    AmbiguousColumn { role: Role, candidates: Vec<String> },
    #[error(
        "each row is either two numbers or one with a decimal comma; \
         give --column 1, --column 2 or --decimal comma"
    )]
    AmbiguousComma,
    #[error("no column of values is left among {}; name one with --column", quoted(columns))]
    NoValueColumn { columns: Vec<String> },

    #[error(
        "the model needs the input {name:?} and the table lacks it; add that column to {}",
        quoted(columns)
    )]
    MissingInput { name: String, columns: Vec<String> },
    #[error("more than one input is named {name:?}; rename one")]
    RepeatedInput { name: String },
    #[error(
        "{found} columns would be inputs and the limit is {MAX_INPUTS}; name fewer with --inputs"
    )]
    TooManyInputs { found: usize },
    #[error(
        "the inputs of all series come to more than {MAX_CELLS} cells; \
         name fewer with --inputs, or fewer series with --column"
    )]
    TooManyInputCells,
    #[error(
        "column {column:?} has more than {MAX_LABELS} different labels, too many for an input; \
         merge the rare ones, or leave it out of --inputs"
    )]
    TooManyLabels { column: String },
    #[error(
        "column {column:?} holds dates or times, and an input holds numbers or labels; \
         convert them, or leave it out of --inputs"
    )]
    TimesAsInput { column: String },

    #[error("it has no column of dates; give one on each row, such as 2024-12-25")]
    NoDates,
    #[error("column {column:?} has no values; fill it or choose another with --column")]
    NoValues { column: String },
    #[error(
        "{unit}s {} and {} give different values for {time} ({} and {}); \
         remove one, tell series apart with --id, or use row order with --time none",
        lines[0], lines[1], values[0], values[1]
    )]
    Conflict { unit: &'static str, lines: [u32; 2], time: String, values: [f64; 2] },
    #[error(
        "{unit}s {} and {} give the input {column:?} different cells for {time}; \
         remove one, tell series apart with --id, or name other inputs with --inputs",
        lines[0], lines[1]
    )]
    InputConflict { unit: &'static str, lines: [u32; 2], time: String, column: String },
    #[error(
        "the times lie on no regular grid (the closest are {} on {unit} {} and {} on {unit} {}); \
         correct them, or use row order with --time none",
        times[0], lines[0], times[1], lines[1]
    )]
    Irregular { unit: &'static str, lines: [u32; 2], times: [String; 2] },
    #[error(
        "the times leave most of their grid empty (the widest gap is from {} on {unit} {} to {} \
         on {unit} {}); correct them, or use row order with --time none",
        times[0], lines[0], times[1], lines[1]
    )]
    Sparse { unit: &'static str, lines: [u32; 2], times: [String; 2] },
    #[error("no series is usable; in the first, {id:?}, {reason}")]
    NoneUsable { id: String, reason: Box<Fault> },

    #[error("cannot be written: {0}; choose another path")]
    Unwritable(io::Error),
    #[error("this is also an input, which writing would destroy; choose another path")]
    OutputIsInput,
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::IsADirectory => Self::Directory,
            _ => Self::Unreadable(cause),
        }
    }
}

/// What is wrong with one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum CellFault {
    #[error("is not a number; correct it, or leave the cell empty if the value is missing")]
    NotANumber,
    #[error(
        "is not a number, in a column that is an input because it runs past the last value; \
         correct it, leave the cell empty, name other inputs with --inputs, or give --inputs none"
    )]
    NotAnInputNumber,
    #[error("is infinite; correct it, or leave the cell empty if the value is missing")]
    Infinite,
    #[error("is not a number with a {0}; correct it, or give --decimal point or --decimal comma")]
    OtherDecimal(Decimal),
    #[error("may have decimals or thousands; give --decimal point or --decimal comma")]
    AmbiguousDecimal,
    #[error("is not a time; correct or remove the row, or use row order with --time none")]
    NotATime,
    #[error("is not a date with the {0}; correct it, or give --date-order dmy or --date-order mdy")]
    OtherDateOrder(DateOrder),
    #[error("may have the day or the month first; give --date-order dmy or --date-order mdy")]
    AmbiguousDateOrder,
    #[error("is not an id; name the row's series, or read a single series with --id none")]
    NoId,
}

/// What a column is used for. `Display` gives the flag that chooses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The values of a series.
    Value,
    /// Their times.
    Time,
    /// The series that each belongs to.
    Id,
    /// What may help to forecast them.
    Input,
}

impl Role {
    pub(crate) fn flag(self) -> &'static str {
        match self {
            Self::Value => "--column",
            Self::Time => "--time",
            Self::Id => "--id",
            Self::Input => "--inputs",
        }
    }

    fn other_way(self) -> &'static str {
        match self {
            Self::Value => ", or --column all to read each as a series",
            Self::Time => ", or the parts of one time between commas",
            Self::Id | Self::Input => "",
        }
    }

    fn job(self) -> &'static str {
        match self {
            Self::Value => "holds the values",
            Self::Time => "holds the times, if any (--time none)",
            Self::Id => "tells series apart, if any (--id none)",
            Self::Input => "is an input, if any (--inputs none)",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.flag())
    }
}
