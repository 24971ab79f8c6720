//! One table, saved in many ways.

use crate::{check, read, refuse, rows};

const CLEAN: &str = "date,price\n2024-01-13,1234.5\n2024-01-14,-2\n2024-01-15,0.25\n";
const READ: &str = "daily from 2024-01-13: 1234.5 -2 0.25";

#[track_caller]
fn same(file: impl AsRef<[u8]>) {
    check(&file, "", READ);
    assert_eq!(read(&file, "").columns.column, "price");
}

#[test]
fn any_separator_with_either_decimal_mark() {
    for separator in [";", "\t", "|", "    ", " ; "] {
        same(CLEAN.replace(',', separator));
        same(CLEAN.replace(',', separator).replace('.', ","));
    }
    same(CLEAN.replace(',', ", "));
    same(CLEAN.replace('\n', ",\n"));
    same(format!("sep=;\n{}", CLEAN.replace(',', ";")));
}

#[test]
fn any_line_end() {
    for end in ["\r\n", "\r", "\r\r\n", "\n\n"] {
        same(CLEAN.replace('\n', end));
    }
    same(CLEAN.trim_end());
}

#[test]
fn quotes_symbols_and_thousands() {
    same("\"date\", \"price\"\n\"13 Jan, 2024\",\"$1,234.50\"\n2024-01-14,($2)\n2024-01-15,$.25");
    same("date;price\n13.01.2024;1.234,50 €\n14.01.2024;-2 €\n15.01.2024;0,25 €\n");
    same("date\tprice\n1/13/24\t1\u{a0}234,5%\n1/14/24\t−2%\n1/15/24\t0,25%\n");
}

#[test]
fn rows_that_are_not_data() {
    for title in ["Prices", "Prices,\n,", "Source,Acme\nRows,3\nOn,2024-02-01\n", "# a, b", "```"] {
        same(format!("{title}\n{CLEAN}"));
    }
    for units in ["(day),(USD)", ",kg", "---,---", "Ticker,ACME\nDate,"] {
        same(CLEAN.replace("price\n", &format!("price\n{units}\n")));
    }
    for filler in ["", "  ", ",", "# checked, twice", "NA,NA"] {
        same(CLEAN.replace("-2\n", &format!("-2\n{filler}\n")));
    }
    same(format!("{CLEAN}Total,1232.75\n"));
    same(format!("# {CLEAN}"));
    check("item,sold\nnuts,1\nbolts,2\nTotal,3\n", "", "in row order from 1: 1 2");
}

#[test]
fn unicode_and_windows_encodings() {
    let text = "series,Größe\nKöln,1 €\nKöln,2 €\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    for file in [marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows] {
        check(&file, "--column größe", "Köln in row order from 1: 1 2");
    }
}

#[test]
fn the_first_accent_may_come_late() {
    let text = format!("series,y\n{}Düsseldorf Süd,2\n", "Bonn,1\n".repeat(50_000));
    let reading = read(encoding_rs::WINDOWS_1252.encode(&text).0, "");
    assert_eq!(reading.series[1].id, "Düsseldorf Süd");
}

#[test]
fn missing_values_keep_their_place() {
    for missing in ["", "NA", "NaN", "null", "#N/A", ".", "-"] {
        check(
            format!("t,y\n1,{missing}\n2,5\n3,{missing}\n"),
            "",
            "in steps of 1 from 1: NaN 5 NaN",
        );
        check(format!("y\n4\n5\n{missing}\n6\n\n"), "", "in row order from 1: 4 5 NaN 6");
    }
    check("y\n4\n\"\"\n5\n6\n", "", "in row order from 1: 4 NaN 5 6");
    check("t,y\n1,4\n2\n3,6\n", "", "in steps of 1 from 1: 4 NaN 6");
}

#[test]
fn a_double_spaced_column_has_nothing_missing() {
    check("y\n\n4\n\n5\n\n6\n", "", "in row order from 1: 4 5 6");
}

#[test]
fn a_lone_column_may_have_decimal_commas() {
    check("y\n1,5\n2,25\n", "", "in row order from 1: 1.5 2.25");
    check("1,5\n2\n2,25\n", "", "in row order from 1: 1.5 2 2.25");
    refuse("12,5\n12,7\n13,1\n", "", &["--decimal comma", "--column 2"]);
    check("12,5\n12,7\n13,1\n", "--decimal comma", "in row order from 1: 12.5 12.7 13.1");
    check("12,5\n12,7\n13,1\n", "--column 2", "in row order from 1: 5 7 1");
}

#[test]
fn thousands_or_decimals_are_not_guessed() {
    let file = "t;y\n1;1.234\n2;987\n";
    refuse(file, "", &["line 2", "\"1.234\"", "--decimal point", "--decimal comma"]);
    check(file, "--decimal comma", "in steps of 1 from 1: 1234 987");
    check(file, "--decimal point", "in steps of 1 from 1: 1.234 987");
    refuse("t;y\n1;1,5\n2;2,5\n3;3.5\n", "", &["line 4", "with a decimal comma"]);
}

#[test]
fn the_first_fraction_may_come_late() {
    let file = format!("t;y\n{}3000;2,5\n", rows(3000, |t| format!("{t};7")));
    assert_eq!(read(file, "").series[0].values[2999..], [7.0, 2.5]);
}

#[test]
fn the_summary_names_each_guess() {
    let file =
        "Sales\n\nDay;Sold;Note\n15/01/2024;2,5;a\n13/01/2024;1;b\n13/01/2024;1;b\n12/01/2024;1\n";
    assert_eq!(
        read(file, "").summary,
        "3 values of \"Sold\", daily by \"Day\", 1 missing; semicolon-separated, decimal comma, \
         day first; sorted by time, skipped 1 title or unit row, skipped 1 duplicate row, \
         ignored \"Note\""
    );
}

#[test]
fn a_pound_sign_may_be_the_only_special_character() {
    for text in ["cost\n£5\n£6.5\n", "t,Cost (£)\n1,£5.00\n2,£6.50\n", "t;cost\n1;5 £\n2;6,5 £\n"]
    {
        let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(text);
        assert_eq!(read(bytes, "").series[0].values, [5.0, 6.5], "{text}");
    }
}

#[test]
fn prose_is_a_footnote_only_below_the_table() {
    let reading = read("n,y\n1,5\n2,7\n3,6\n,\nSource: ONS,\n", "");
    assert_eq!(reading.series[0].values, [5.0, 7.0, 6.0]);
    assert!(reading.summary.ends_with("skipped 1 footnote"), "{}", reading.summary);
    refuse("t,y\n1,5\nSecond run\n2,7\n", "", &["line 3 has only \"Second run\""]);
}
