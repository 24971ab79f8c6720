//! Plain tables.

use dataset::Cells;
use table_io::{Sheet, read_frame};

use crate::{file, options, rows};

#[track_caller]
pub(crate) fn sheet(bytes: impl AsRef<[u8]>, flags: &str) -> Sheet {
    read_frame(file(bytes).path(), &options(flags)).expect("a readable file")
}

/// Each column as its name and its cells, with labels in quotes.
pub(crate) fn describe(sheet: &Sheet) -> String {
    let columns = sheet.frame.columns.iter().map(|column| {
        let cells: Vec<_> = match &column.cells {
            Cells::Numbers(numbers) => numbers.iter().map(f64::to_string).collect(),
            Cells::Times(_) => panic!("a frame is read as numbers and labels"),
            Cells::Labels { levels, codes } => {
                let label = |code: u32| format!("'{}'", levels[code as usize]);
                codes.iter().map(|code| code.map_or("?".to_owned(), label)).collect()
            }
        };
        format!("{}: {}", column.name, cells.join(" "))
    });
    columns.collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(describe(&sheet(text, "")), expected, "in {text:?}");
}

#[test]
fn rows_keep_their_order_and_their_repeats() {
    check("t,y\n2,5\n1,3.5E0\n1,3.5E0\n", "t: 2 1 1 | y: 5 3.5 3.5");
    check("date,y\n2024-02-01,1\n2024-01-01,2\n", "date: '2024-02-01' '2024-01-01' | y: 1 2");
}

#[test]
fn missing_cells_keep_their_place_and_none_is_a_label() {
    check(
        "x,roof\n1,none\nNA,Na\n.,-\n#N/A,\n2,flat\n",
        "x: 1 NaN NaN NaN 2 | roof: 'none' 'Na' ? ? 'flat'",
    );
    check("x,class\n1,+\n2,-\n", "x: 1 2 | class: '+' '-'");
}

#[test]
fn words_alone_make_a_table() {
    let expected = "name: 'red fox' 'sea hen' | flies: 'no' 'yes'";
    check("name,flies\nred fox,no\nsea hen,yes\n", expected);
    check("Some animals;\n\nname;flies\nred fox;no\nsea hen;yes\n", expected);
    check("a  b\nx  y\nz  w\n", "a: 'x' 'z' | b: 'y' 'w'");
    check("name\nred fox\nhen\n", "name: 'red fox' 'hen'");
    check("a,x\nb,x\na,y\n", "column 1: 'a' 'b' 'a' | column 2: 'x' 'x' 'y'");
}

#[test]
fn a_number_among_labels_does_not_move_the_header() {
    check(
        "car,doors\nvan,many\nbus,more\ncab,4\n",
        "car: 'van' 'bus' 'cab' | doors: 'many' 'more' '4'",
    );
    check(
        "name,ok\nApollo 11 crew,yes\nApollo 13 crew,no\n",
        "name: 'Apollo 11 crew' 'Apollo 13 crew' | ok: 'yes' 'no'",
    );
}

#[test]
fn every_column_gets_a_name_of_its_own() {
    check("x,,x,\n1,2,3,\n4,5,6,\n", "x: 1 4 | column 2: 2 5 | column 3: 3 6");
}

#[test]
fn row_numbers_and_totals_are_left_out_and_reported() {
    let sheet = sheet(",x,y\n0,1.5,2\n1,3,\nTotal,4.5,2\n", "");
    assert_eq!(describe(&sheet), "x: 1.5 3 | y: 2 NaN");
    assert_eq!(
        sheet.summary,
        "2 rows of \"x\", \"y\", 1 missing cell; comma-separated, decimal point; \
         skipped 1 totals row, left out the row numbers in column 1"
    );
    assert_eq!(sheet.find("--target", "3").unwrap(), 1);
    check("x,y\n1,2\n3,4\nTotal,6\n", "x: 1 3 | y: 2 4");
}

#[test]
fn a_column_is_found_by_name_then_by_any_case_then_by_position() {
    let sheet = sheet("t,T,Mass\n1,2,3\n", "");
    let found = ["t", "T", "mass", "2"].map(|given| sheet.find("--target", given).unwrap());
    assert_eq!(found, [0, 1, 2, 1]);
    assert_eq!(
        sheet.find("--target", "z").unwrap_err().fault.to_string(),
        r#"--target "z" names no column; choose one of "t", "T", "Mass""#
    );
}

#[test]
fn a_typing_mistake_leaves_a_column_numeric_and_is_placed() {
    for above in [0, 3, 3000] {
        let numbers = |count| rows(count, |row| format!("a,{row},{row}"));
        let sheet = sheet(format!("k,x,y\n\n{}a,1,1O\n{}", numbers(above), numbers(3)), "");
        assert_eq!([0, 1, 2].map(|column| sheet.is_numeric(column)), [false, true, true]);
        assert_eq!(sheet.numbers(1).unwrap().len(), above + 4);
        assert_eq!(sheet.line(above) as usize, above + 3);
        let message = sheet.numbers(2).unwrap_err().fault.to_string();
        assert!(message.starts_with(&format!("line {}, column \"y\": \"1O\" is not", above + 3)));
    }
}

#[test]
fn titles_and_units_are_skipped_beside_labels_too() {
    let expected = "k: 'a' 'b' 'c' | y: 1 2 3";
    for above in ["k,y\n,-\n", "k,y\n,(kg)\n", "Run 7, bench A\n\nk,y\n"] {
        check(&format!("{above}a,1\nb,2\nc,3\n"), expected);
    }
}

#[test]
fn years_may_name_columns() {
    check("land,2021,2022\nPeru,5,6\n", "land: 'Peru' | 2021: 5 | 2022: 6");
}

#[test]
fn one_column_settles_the_decimal_mark_of_another() {
    check("price;volume\n953,75;28.268\n12,5;567\n", "price: 953.75 12.5 | volume: 28268 567");
    let open = sheet("price;volume\n953;28.268\n12;567\n", "");
    assert!(open.is_numeric(1));
    assert!(open.numbers(1).unwrap_err().to_string().contains("give --decimal"));
}

#[test]
fn labels_that_look_alike_are_pointed_out() {
    let summary = sheet("x,size\n1,short\n2,long\n3,Short\n", "").summary;
    assert!(summary.ends_with(r#"kept "short" and "Short" as different labels"#), "{summary}");
    assert!(sheet("x,k\n1,café\n2,cafe\u{301}\n", "").summary.ends_with("different labels"));
}

#[test]
fn units_in_words_and_numbered_headings_are_not_data() {
    check("x,v\nm,m/s\n1,2\n3,4\n", "x: 1 3 | v: 2 4");
    check("m,V\n1,2\n3,4\n", "m: 1 3 | V: 2 4");
    check(",0,1\n0,5,2\n1,7,3\n", "0: 5 7 | 1: 2 3");
}

#[test]
fn footnotes_are_left_out_and_a_bare_label_is_a_row() {
    check("x,y\n1,2\n3,4\nSource: my lab,\nMay 3rd\n", "x: 1 3 | y: 2 4");
    check("k,y\na,2\nb,\n\nSource: my lab\n", "k: 'a' 'b' | y: 2 NaN");
}
