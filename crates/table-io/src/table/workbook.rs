//! Chooses the sheet of a workbook that holds the table.

use std::io::{Cursor, SeekFrom};

use calamine::{Data, DataType, Range, Reader, SheetType, SheetVisible};

use super::names::search;
use super::source::{self, Source};
use crate::error::Fault;
use crate::limits::MAX_WORKBOOK_BYTES;

/// How a zip archive starts (`.xlsx`, `.ods`), and a compound file (`.xls`).
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

pub(super) struct Worksheet {
    pub(super) name: String,
    pub(super) cells: Range<Data>,
}

/// Goes by content, since standard input has no name and many an `.xls` is text.
pub(super) fn is_workbook(source: &mut dyn Source) -> Result<bool, Fault> {
    let start = source::next_bytes(source, 4)?;
    source.rewind()?;
    Ok(SIGNATURES.contains(&start.as_slice()))
}

/// The sheet that `given` names, or else the only one that holds a table.
pub(super) fn read(source: &mut dyn Source, given: Option<&str>) -> Result<Worksheet, Fault> {
    let size = source.seek(SeekFrom::End(0))?;
    source::check_size(size, MAX_WORKBOOK_BYTES)?;
    source.rewind()?;
    let bytes = source::next_bytes(source, size as usize)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes.as_slice()))
        .map_err(|_| Fault::NotAWorkbook)?;
    let names = candidates(book.sheets_metadata(), given)?;
    let sheets = names.into_iter().map(|name| match book.worksheet_range(&name) {
        Ok(cells) => Ok(Worksheet { name, cells }),
        Err(cause) => Err(Fault::UnreadableSheet { name, cause: cause.to_string() }),
    });
    choose(sheets.collect::<Result<_, _>>()?)
}

/// The names of the sheets that may be meant. A hidden one must be asked for.
fn candidates(sheets: &[calamine::Sheet], given: Option<&str>) -> Result<Vec<String>, Fault> {
    let Some(given) = given else {
        let is_shown = |sheet: &&calamine::Sheet| {
            sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
        };
        return Ok(sheets.iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect());
    };
    let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let positions: Vec<_> = names.iter().cloned().enumerate().collect();
    match search(&positions, given) {
        Ok(place) => Ok(vec![names[place].clone()]),
        Err(_) => Err(Fault::UnknownSheet { name: given.to_owned(), sheets: names }),
    }
}

fn choose(mut sheets: Vec<Worksheet>) -> Result<Worksheet, Fault> {
    sheets.retain(|sheet| !sheet.cells.is_empty());
    if sheets.iter().any(Worksheet::may_be_table) {
        sheets.retain(Worksheet::may_be_table);
    }
    if sheets.len() > 1 {
        return Err(Fault::AmbiguousSheet { sheets: sheets.into_iter().map(|s| s.name).collect() });
    }
    sheets.pop().ok_or(Fault::EmptySheet)
}

impl Worksheet {
    /// A title, or one column of prose, is a note about the data.
    fn may_be_table(&self) -> bool {
        let has_number = || self.cells.used_cells().any(|(_, _, c)| c.is_float() || c.is_int());
        self.cells.height() > 1 && (self.cells.width() > 1 || has_number())
    }
}
