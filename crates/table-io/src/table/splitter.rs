//! Text to rows of cells, one row at a time and without allocating.

use std::borrow::Cow;
use std::io::{self, BufRead};

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::cell;
use super::record::{Record, Typed};
use super::text::Text;
use crate::error::Fault;
use crate::limits::{MAX_COLUMNS, MAX_LINES, MAX_ROW_BYTES};
use crate::options::Separator;

/// Splits text in which every line ends with a line feed.
///
/// `csv`'s own reader lets a row grow without limit and accepts a quote that is never closed,
/// which silently swallows the rest of a file. So this drives its parser with fixed buffers.
pub(super) struct Splitter<R> {
    text: R,
    parser: csv_core::Reader,
    separator: Separator,
    /// The cells of the current row, end to end.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    width: usize,
    line: u32,
    empty_lines_above: u32,
}

/// The cells of one row.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// The line on which the row starts.
    pub(super) line: u32,
    pub(super) empty_lines_above: u32,
    text: &'a str,
    ends: &'a [usize],
}

impl<R: BufRead> Splitter<R> {
    pub(super) fn new(text: R, separator: Separator) -> Self {
        let delimiter = match separator {
            Separator::Comma => b',',
            Separator::Semicolon => b';',
            Separator::Tab => b'\t',
            Separator::Pipe => b'|',
            Separator::Space => b' ',
            // This byte never occurs in UTF-8.
            Separator::None => 0xFF,
        };
        Self {
            text,
            parser: ReaderBuilder::new()
                .delimiter(delimiter)
                .terminator(Terminator::Any(b'\n'))
                .build(),
            separator,
            bytes: vec![0; MAX_ROW_BYTES + 1],
            ends: vec![0; MAX_COLUMNS],
            width: 0,
            line: 0,
            empty_lines_above: 0,
        }
    }

    /// The next row, or `None` at the end of the text.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<Row<'_>>, Fault> {
        if !self.find_row()? {
            return Ok(None);
        }
        let length = self.parse_row()?;
        if self.separator == Separator::Space {
            self.drop_empty_cells();
        }
        Ok(Some(Row {
            line: self.line,
            empty_lines_above: self.empty_lines_above,
            text: str::from_utf8(&self.bytes[..length]).expect("only ASCII was taken out of UTF-8"),
            ends: &self.ends[..self.width],
        }))
    }

    /// Passes empty lines, which the parser would skip without saying where the row starts.
    #[inline]
    fn find_row(&mut self) -> Result<bool, Fault> {
        self.empty_lines_above = 0;
        while let Some(&byte) = self.text.fill_buf()?.first() {
            // The text ends with one spare line feed.
            if self.parser.line() > u64::from(MAX_LINES) + u64::from(byte == b'\n') {
                return Err(Fault::TooManyLines);
            }
            self.line = self.parser.line() as u32;
            if byte != b'\n' {
                return Ok(true);
            }
            self.text.consume(1);
            self.parser.set_line(self.parser.line() + 1);
            self.empty_lines_above += 1;
        }
        Ok(false)
    }

    /// Fills `bytes` and `ends`, and returns the number of bytes.
    #[inline]
    fn parse_row(&mut self) -> Result<usize, Fault> {
        let line = self.line;
        let mut length = 0;
        self.width = 0;
        loop {
            let input = self.text.fill_buf()?;
            if input.is_empty() {
                return Err(Fault::UnclosedQuote { line });
            }
            let (bytes, ends) = (&mut self.bytes[length..], &mut self.ends[self.width..]);
            let (result, read, written, cells) = self.parser.read_record(input, bytes, ends);
            self.text.consume(read);
            length += written;
            self.width += cells;
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => return Err(Fault::RowTooLong { line }),
                ReadRecordResult::OutputEndsFull => return Err(Fault::TooManyColumns { line }),
                ReadRecordResult::Record | ReadRecordResult::End => return Ok(length),
            }
        }
    }

    /// Makes a run of separators count as one.
    fn drop_empty_cells(&mut self) {
        let (mut kept, mut start) = (0, 0);
        for index in 0..self.width {
            let end = self.ends[index];
            if end > start {
                self.ends[kept] = end;
                kept += 1;
            }
            start = end;
        }
        self.width = kept;
    }
}

impl Splitter<Text> {
    /// Goes back to the first row, if any has been read.
    pub(super) fn rewind(&mut self) -> io::Result<()> {
        if self.line == 0 {
            return Ok(());
        }
        self.parser.reset();
        self.text.rewind()
    }
}

impl<'a> Record<'a> for Row<'a> {
    fn line(self) -> u32 {
        self.line
    }

    fn empty_lines_above(self) -> u32 {
        self.empty_lines_above
    }

    #[inline(always)]
    fn typed(self, _: usize) -> Option<Typed> {
        None
    }

    #[inline(always)]
    fn text(self, column: usize) -> Cow<'a, str> {
        self.cell(column).into()
    }
}

impl<'a> Row<'a> {
    pub(super) fn width(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub(super) fn fills_only_its_first_cell(&self) -> bool {
        self.ends.first() == self.ends.last()
    }

    /// The trimmed text of a cell. Cells past the end of a short row are empty.
    #[inline(always)]
    pub(super) fn cell(&self, column: usize) -> &'a str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = column.checked_sub(1).map_or(0, |left| self.ends[left]);
        cell::trim(&self.text[start..end])
    }

    pub(super) fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }
}
