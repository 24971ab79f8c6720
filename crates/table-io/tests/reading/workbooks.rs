//! Spreadsheet files, which each test writes for itself.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Workbook};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::frames::{describe, sheet};
use crate::{check, read, refuse};

/// A workbook of named sheets, each written as lines of cells between `|`, from cell B3 on.
/// `@45292` is a date, `'1.5` is text, and a sheet whose name starts with a point is hidden.
pub(crate) fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut book = Workbook::new();
    let date = Format::new().set_num_format("dd/mm/yyyy hh:mm");
    for (name, text) in sheets {
        let sheet = book.add_worksheet().set_name(*name).expect("a valid name");
        sheet.set_hidden(name.starts_with('.'));
        for (row, line) in (2..).zip(text.lines()) {
            for (column, cell) in (1..).zip(line.split('|')) {
                let days = cell.strip_prefix('@').and_then(|days| days.parse::<f64>().ok());
                let written = match (days, cell.parse::<f64>()) {
                    (Some(days), _) => sheet.write_with_format(row, column, days, &date),
                    (_, Ok(number)) => sheet.write(row, column, number),
                    _ => sheet.write(row, column, cell.trim_matches('\'').replace('¶', "\n")),
                };
                written.expect("a cell in range");
            }
        }
    }
    book.save_to_buffer().expect("room to write")
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet>\
         <table:table table:name=\"Log\">{rows}</table:table>\
         </office:spreadsheet></office:body></office:document-content>"
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).expect("a new name");
        archive.write_all(text.as_bytes()).expect("room to write");
    }
    archive.finish().expect("room to write").into_inner()
}

const SALES: &str = "Sales report\n\nMonth|Net¶sales\n@45292|987\n@45323|1.234\n@45383|5";

#[test]
fn dates_and_numbers_are_taken_as_stored() {
    let book = xlsx(&[("2024", SALES)]);
    check(&book, "", "monthly from 2024-01-01: 987 1.234 NaN 5");
    assert_eq!(
        read(&book, "").summary,
        "3 values of \"Net sales\", monthly by \"Month\", 1 missing; sheet \"2024\"; \
         skipped 1 title or unit row"
    );
}

#[test]
fn times_that_drift_from_being_filled_down_are_rounded() {
    let book = xlsx(&[("a", "t|y\n@45292.5|1\n@45292.74999997|2\n@45292.99999994|3")]);
    assert_eq!(read(book, "").series[0].grid.label(2), "2024-01-02T00:00:00");
}

#[test]
fn numbers_stored_as_text_never_change_the_others() {
    let book = xlsx(&[("a", "y\n1.234\n'2,5\n3.456")]);
    assert_eq!(read(&book, "").series[0].values, [1.234, 2.5, 3.456]);
}

#[test]
fn the_only_shown_table_is_taken() {
    let sheets = [("Notes", "Read me\nIn euros"), ("Data", "x|ok\n1|\"a\"\n2|b"), ("Blank", "")];
    let book = xlsx(&[&sheets[..], &[(".old", SALES)]].concat());
    assert_eq!(describe(&sheet(&book, "")), "x: 1 2 | ok: '\"a\"' 'b'");
    assert_eq!(sheet(&book, "").line(0), 4);
    assert_eq!(read(&book, "--sheet .old").series[0].values.len(), 4);
}

#[test]
fn one_of_several_tables_must_be_named() {
    let book = xlsx(&[("North", "y\n1\n2"), ("South", "y\n3\n4")]);
    refuse(&book, "", &["--sheet one of \"North\", \"South\""]);
    refuse(&book, "--sheet West", &["\"West\" names no sheet", "\"North\", \"South\""]);
    for flags in ["--sheet south", "--sheet 2"] {
        assert_eq!(read(&book, flags).series[0].values, [3.0, 4.0]);
    }
}

#[test]
fn what_is_not_a_workbook_with_a_table_says_so() {
    let book = xlsx(&[("a", SALES)]);
    refuse(&book[..book.len() / 2], "", &["damaged"]);
    refuse(xlsx(&[("a", "")]), "", &["sheet is empty"]);
    refuse("y\n1\n2\n", "--sheet a", &["has no sheets"]);
}

#[test]
fn open_document_dates_times_and_numbers_are_read() {
    let row = |time: &str, y: f64| {
        format!(
            "<table:table-row><table:table-cell office:date-value=\"2024-01-31\"/>\
             <table:table-cell office:time-value=\"{time}\"/>\
             <table:table-cell office:value=\"{y}\"/></table:table-row>"
        )
    };
    let book = ods(&(row("PT09H00M00S", 1.5) + &row("PT09H30M00S", 2.0)));
    assert_eq!(
        describe(&sheet(book, "")),
        "column 1: '2024-01-31' '2024-01-31' | column 2: '09:00:00' '09:30:00' | column 3: 1.5 2"
    );
}
