//! A file or a frame as named columns and a stream of rows. Nothing here knows of series.

mod cell;
pub(crate) mod date;
mod layout;
mod memory;
mod missing;
mod names;
mod number;
mod record;
mod rows;
mod sample;
mod separator;
mod source;
mod splitter;
mod text;
mod transcript;
mod words;
mod workbook;

use std::io::Cursor;
use std::path::Path;

pub(crate) use cell::{Kind, is_total};
use layout::Layout;
pub(crate) use missing::{is_missing, is_missing_label};
pub(crate) use names::find;
pub(crate) use number::NumberReader;
pub(crate) use record::{Record, Typed, Visitor};
pub(crate) use rows::Rows;
use rows::TextRows;
use text::Text;
use wording::excerpt;
use workbook::Worksheet;

use crate::error::{CellFault, Fault};
use crate::input::Input;
use crate::options::{Decimal, Options, Separator};
use crate::phrases::join;

/// What the head of a file shows of its table.
pub(crate) struct Table {
    layout: Layout,
    width: usize,
    decimal: Option<Decimal>,
    /// The decimal mark of the columns that show theirs, if they all have the same.
    agreed: Option<Decimal>,
    /// The name of the sheet, if the file is a workbook.
    sheet: Option<String>,
    is_file: bool,
}

/// One column of a [`Table`].
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    table: &'a Table,
    pub(crate) index: usize,
}

/// What a table must hold to be one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Numbers,
    /// Words will do.
    Anything,
}

pub(crate) fn open<'a>(
    input: Input<'a>,
    options: &Options,
    contents: Contents,
) -> Result<(Table, Rows<'a>), Fault> {
    match input {
        Input::File(path) => open_file(path, options, contents),
        Input::Frame(frame) => {
            let table =
                Table { is_file: false, ..Table::new(memory::layout(frame)?, options, None) };
            Ok((table, Rows::Memory(frame)))
        }
    }
}

/// Guesses the layout of the file at `path` from its head.
fn open_file(
    path: &Path,
    options: &Options,
    contents: Contents,
) -> Result<(Table, Rows<'static>), Fault> {
    let mut source = source::open(path)?;
    if workbook::is_workbook(&mut *source)? {
        let Worksheet { name, cells } = workbook::read(&mut *source, options.sheet.as_deref())?;
        let mark = options.decimal.unwrap_or_else(|| transcript::mark(&cells));
        let transcript = Cursor::new(transcript::transcribe(&cells, mark));
        let stated =
            Options { separator: Some(Separator::Tab), decimal: Some(mark), ..Options::default() };
        let text = Text::open(Box::new(transcript), encoding_rs::UTF_8)?;
        lay_out(text, &stated, contents, Some(name))
    } else if options.sheet.is_some() {
        Err(Fault::NoSheets)
    } else {
        let encoding = text::guess_encoding(&mut *source)?;
        lay_out(Text::open(source, encoding)?, options, contents, None)
    }
}

fn lay_out(
    text: Text,
    options: &Options,
    contents: Contents,
    sheet: Option<String>,
) -> Result<(Table, Rows<'static>), Fault> {
    let mut layout = separator::sniff(text.block(), options, contents)?;
    layout.drop_notes();
    let rows = Rows::Text(TextRows::new(text, &layout)?.into());
    Ok((Table::new(layout, options, sheet), rows))
}

fn agreed_mark(table: &Table) -> Option<Decimal> {
    let numeric = table.columns().filter(|column| column.kind() == Kind::Number);
    let mut marks = numeric.filter_map(|column| number::needed_mark(column.sample()));
    marks.next().filter(|&first| marks.all(|mark| mark == first))
}

impl Table {
    fn new(layout: Layout, options: &Options, sheet: Option<String>) -> Self {
        let (width, decimal) = (layout.width(), options.decimal);
        let table = Self { layout, width, decimal, agreed: None, sheet, is_file: true };
        Self { agreed: agreed_mark(&table), ..table }
    }

    /// What messages call the place of a row.
    pub(crate) fn unit(&self) -> &'static str {
        if self.is_file { "line" } else { "row" }
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.width).map(|index| self.column(index))
    }

    pub(crate) fn column(&self, index: usize) -> Column<'_> {
        Column { table: self, index }
    }

    pub(crate) fn separator(&self) -> Separator {
        self.layout.separator
    }

    pub(crate) fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    /// How the file is written, given the decimal `marks` that its numbers depended on.
    pub(crate) fn describe(&self, marks: impl Iterator<Item = Decimal> + Clone) -> String {
        let sheet = self.sheet.as_ref().map(|name| format!("sheet {name:?}"));
        let used = |mark| marks.clone().any(|used| used == mark).then(|| mark.to_string());
        join([
            sheet.or_else(|| self.is_file.then(|| self.separator().to_string())),
            (!self.has_header()).then(|| "no header".to_owned()),
            used(Decimal::Point).filter(|_| self.is_file && self.sheet.is_none()),
            used(Decimal::Comma),
        ])
    }

    /// How many title, comment and unit rows lie above the data.
    pub(crate) fn skipped_rows(&self) -> usize {
        self.layout.skipped
    }

    /// Whether an empty line stands for an empty cell, as it does in a lone column that is not
    /// double-spaced.
    pub(crate) fn empty_lines_are_cells(&self) -> bool {
        let rows = &self.layout.rows;
        self.is_file
            && self.width == 1
            && rows.windows(2).any(|pair| pair[0].line + 1 == pair[1].line)
    }
}

impl<'a> Column<'a> {
    /// The column's cell in the header, if there is a header.
    pub(crate) fn heading(self) -> Option<&'a str> {
        self.table.layout.header.as_ref().map(|names| names[self.index].as_str())
    }

    /// The heading, or `column 2` for want of one.
    pub(crate) fn name(self) -> String {
        let heading = self.heading().filter(|heading| !heading.is_empty());
        heading.map_or_else(|| self.name_by_position(), str::to_owned)
    }

    /// Whether the heading is `name` in any letter case.
    pub(crate) fn is_called(self, name: &str) -> bool {
        self.heading().is_some_and(|heading| heading.eq_ignore_ascii_case(name))
    }

    pub(crate) fn name_by_position(self) -> String {
        format!("column {}", self.index + 1)
    }

    pub(crate) fn table(self) -> &'a Table {
        self.table
    }

    /// Whether, as far as the first rows show, a stray separator is all that makes this a column.
    pub(crate) fn is_padding(self) -> bool {
        self.heading().is_none_or(str::is_empty) && self.kind() == Kind::Missing
    }

    /// What most of the first cells are.
    pub(crate) fn kind(self) -> Kind {
        Kind::commonest(self.table.layout.rows.iter().map(|row| row.kind(self.index)))
    }

    /// The first cells.
    pub(crate) fn sample(self) -> impl Iterator<Item = &'a str> + Clone {
        self.table.layout.rows.iter().map(move |row| row.cell(self.index))
    }

    pub(crate) fn number_reader(self) -> NumberReader {
        NumberReader::new(
            self.sample(),
            self.table.separator(),
            self.table.decimal,
            self.table.agreed,
        )
    }

    /// Places a fault at this column's cell in `row`.
    #[cold]
    pub(crate) fn fault<'r>(self, row: impl Record<'r>, fault: CellFault) -> Fault {
        let value = excerpt(&row.text(self.index));
        Fault::Cell { unit: self.table.unit(), line: row.line(), column: self.name(), value, fault }
    }
}
