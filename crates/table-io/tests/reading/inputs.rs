//! Columns beside the values, whose future stands on the rows past the last value.

use std::sync::Arc;

use dataset::{Cells, Column, Frame, Input};
use table_io::{Error, Inputs, Options, Reading, read_series};

use crate::workbooks::xlsx;
use crate::{file, options, read, refuse, rows, try_read};

const FOUND: &str = "--inputs found";
const SALES: &str =
    "date,sales,price,promo\n2024-01-01,5,2.5,0\n2024-01-02,7,2,1\n2024-01-03,,3,1\n";
const SALES_READ: &str = "sales: 5 7 NaN, price: 2.5 2 3, promo: 0 1 1";

fn cells(input: &Input) -> String {
    let cell = |&value: &f64| match input.labels.get(value as usize) {
        Some(label) if !value.is_nan() => format!("<{label}>"),
        _ => value.to_string(),
    };
    Vec::from_iter(input.values.iter().map(cell)).join(" ")
}

/// Each series as its values and then its inputs, with labels in angle brackets.
fn describe(reading: Result<Reading, Error>) -> String {
    let series = reading.map(|reading| {
        let described = reading.series.iter().map(|series| {
            let values = Vec::from_iter(series.values.iter().map(f64::to_string)).join(" ");
            let inputs = series.inputs.iter().map(|x| format!(", {}: {}", x.name, cells(x)));
            format!("{}: {values}{}", series.id, String::from_iter(inputs))
        });
        described.collect::<Vec<_>>().join(" | ")
    });
    series.unwrap_or_else(|error| error.fault.to_string())
}

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, flags: &str, expected: &str) {
    assert_eq!(describe(try_read(bytes, flags)), expected);
}

fn require(text: &str, names: &[&str]) -> String {
    let inputs = Inputs::Required(names.iter().map(|&name| name.to_owned()).collect());
    describe(read_series(file(text).path(), &Options { inputs, ..Options::default() }))
}

fn names(text: &str, flags: &str) -> Vec<String> {
    read(text, flags).series.remove(0).inputs.into_iter().map(|input| input.name).collect()
}

#[test]
fn inputs_are_read_only_when_asked_for() {
    let text = "ds,y,price\n1,5,2\n2,,3\n";
    check(text, "", "y: 5 NaN");
    check(text, "--inputs none", "y: 5 NaN");
    check(text, FOUND, "y: 5 NaN, price: 2 3");
    refuse(SALES, "", &["--column one of"]);
}

#[test]
fn only_numbers_and_labels_with_a_future_are_found() {
    let text = ",ds,y,price,visits,due,opens,sky,empty\n\
                0,2024-01-01,5,2,9,2024-03-01,09:00,sun,\n\
                1,2024-01-02,,3,None,2024-03-09,09:30,rain,\n";
    assert_eq!(names(text, FOUND), ["price", "sky"]);
    check("ds,y,price\n1,5,2\n2,,3\n3,6,4\n", FOUND, "y: 5 NaN 6");
    check("ds,y,price\n2,6,2\n1,,3\n", FOUND, "y: NaN 6");
}

#[test]
fn more_than_half_of_the_series_must_have_the_future() {
    let half = "id,ds,y,p,q\na,1,5,1,1\nb,1,6,2,2\na,2,,3,3\nb,2,,4,\n";
    check(half, FOUND, "a: 5 NaN, p: 1 3 | b: 6 NaN, p: 2 4");
    check(format!("{half}c,1,7,5,5\n"), FOUND, "a: 5 NaN, p: 1 3 | b: 6 NaN, p: 2 4 | c: 7, p: 5");
    check("id,ds,y,p\na,1,5,1\nb,1,6,2\na,2,,3\n", FOUND, "a: 5 NaN | b: 6");
}

#[test]
fn inputs_follow_their_values_through_sorting_gaps_and_duplicates() {
    let text = "unique_id,ds,y,p,sky\nb,3,,30,fog\na,4,,4,sun\na,1,5,1,Sun\nb,2,8,20,sun\n\
                a,2,6,,rain\na,1,5,1,SUN\nTotal,,24,,\n";
    let expected = "b: 8 NaN, p: 20 30, sky: <sun> <fog> | \
                    a: 5 6 NaN NaN, p: 1 NaN NaN 4, sky: <sun> <rain> NaN <sun>";
    check(text, FOUND, expected);
    let series = read(text, FOUND).series;
    assert!(Arc::ptr_eq(&series[0].inputs[1].labels, &series[1].inputs[1].labels));
}

#[test]
fn rows_that_differ_only_in_an_input_conflict() {
    let text = "ds,y,p\n1,5,1\n2,6,2\n1,5,9\n3,,3\n";
    refuse(text, FOUND, &["lines 2 and 4", "input \"p\"", "for 1"]);
    check(text, "--inputs none", "y: 5 6 NaN");
}

#[test]
fn the_column_that_ends_first_holds_the_values() {
    check(SALES, FOUND, SALES_READ);
    let expected = "sales: 5 7 NaN NaN, price: 2.5 2 3 NaN, promo: 0 1 1 NaN";
    check(format!("{SALES}2024-01-04,,,\n"), FOUND, expected);
    check("p,v\n4,5\n9,7\n3,\n", FOUND, "v: 5 7 NaN, p: 4 9 3");
    let months = "shop,day,p,v\na,2/1/2025,4,\nb,12/1/2024,1,5\na,1/1/2025,3,7\n\
                  a,12/1/2024,2,6\nb,1/1/2025,8,\n";
    check(months, FOUND, "a: 6 7 NaN, p: 2 3 4 | b: 5 NaN, p: 1 8");
}

#[test]
fn otherwise_the_values_remain_a_choice() {
    for last in ["3,4,5,6", "3,,,6", "3,,,"] {
        let text = format!("t,a,b,c\n1,7,8,9\n2,9,9,7\n{last}\n");
        refuse(text, FOUND, &["--column one of \"a\", \"b\", \"c\""]);
    }
}

#[test]
fn named_inputs_need_no_future_and_take_no_other_role() {
    check("t,a,b,c\n1,5,6,7\n", "--inputs C,2", "b: 6, c: 7, a: 5");
    let text = "y,weather\n5,sun\n6,rain\n,sun\n";
    check(text, "--inputs weather", "y: 5 6 NaN, weather: <sun> <rain> <sun>");
    check("y,year\n5,2020\n6,2020\n", "--inputs year", "y: 5 6, year: 2020 2020");
    refuse(SALES, "--inputs price --column price", &["two roles", "--inputs"]);
    refuse(SALES, "--inputs cost", &["--inputs \"cost\" names no column"]);
    refuse("t,y,due\n1,5,2024-01-01\n", "--inputs due", &["\"due\" holds dates or times"]);
}

#[test]
fn a_model_finds_its_inputs_by_name_alone() {
    let expected = "sales: 5 7 NaN, PROMO: 0 1 1, price: 2.5 2 3";
    assert_eq!(require(SALES, &["PROMO", "price"]), expected);
    assert_eq!(require("t,y,\"a,b\",none\n1,5,6,7\n", &["a,b", "none"]), "y: 5, a,b: 6, none: 7");
    assert!(require(SALES, &["3"]).starts_with("the model needs the input \"3\""));
    assert_eq!(require("t,y,event\n1,5,\n2,,\n", &["event"]), "y: 5 NaN, event: <> <>");
}

#[test]
fn labelled_inputs_are_not_taken_for_ids() {
    let shops = "shop,ds,y,sky\na,1,5,sun\nb,1,6,fog\na,2,7,fog\nb,2,8,sun\na,3,,sun\nb,3,,sun\n";
    assert_eq!(read(shops, FOUND).columns.id.as_deref(), Some("shop"));
    assert_eq!(names(shops, FOUND), ["sky"]);
    let days = rows(99, |i| format!("{i},5,{}", ["sun", "fog"][i % 2]));
    refuse(format!("ds,y,sky\n{days}0,5,fog\n99,,sun\n"), FOUND, &["lines 2 and 101", "\"sky\""]);
}

#[test]
fn in_wide_form_each_series_has_the_inputs() {
    let text = "t,a,b,p\n1,5,6,1\n2,7,,2\n3,,,3\n";
    check(text, "--column a,b --inputs found", "a: 5 7 NaN, p: 1 2 3 | b: 6 NaN NaN, p: 1 2 3");
    check(text, "--column all --inputs found", "a: 5 7 NaN | b: 6 NaN NaN | p: 1 2 3");
    check(text, "--column all --inputs p", "a: 5 7 NaN, p: 1 2 3 | b: 6 NaN NaN, p: 1 2 3");
}

#[test]
fn blank_is_a_label_only_where_it_is_common() {
    check("ds,y,e\n1,5,\n2,6,fair\n4,,\n", FOUND, "y: 5 6 NaN NaN, e: <> <fair> NaN <>");
    let text = format!("ds,y,e\n{}9,5,\n10,,None\n", rows(9, |i| format!("{i},5, Été ")));
    let input = read(text.replacen("Été", "ÉTÉ", 1), FOUND).series.remove(0).inputs.remove(0);
    assert_eq!(*input.labels, ["ÉTÉ", "None"]);
    assert!(cells(&input).ends_with("<ÉTÉ> NaN <None>"));
    assert!(names(&text.replace("None", ""), FOUND).is_empty());
}

#[test]
fn truths_are_numbers_unless_yes_stands_among_blanks() {
    let text = "ds,y,a,b,c,d\n1,5,TRUE,no,yes,yes\n2,6,,Yes,,maybe\n3,,false,NO,,no\n";
    let expected = "y: 5 6 NaN, a: 1 NaN 0, b: 0 1 0, c: <yes> <> <>, d: <yes> <maybe> <no>";
    check(text, FOUND, expected);
}

#[test]
fn a_column_that_starts_below_the_sample_has_its_true_kind() {
    let head = rows(30_000, |i| format!("{i};5;;;\r"));
    let text = format!("\u{feff}ds;y;n;e;t\r\n{head}30000;6;1,5;fair;true\r\n30001;;2;;false\r\n");
    let inputs = read(text, FOUND).series.remove(0).inputs;
    let ends = ["NaN 1.5 2", "<> <fair> <>", "NaN 1 0"];
    assert_eq!(inputs.len(), 3);
    assert!(inputs.iter().zip(ends).all(|(input, end)| cells(input).ends_with(end)));
}

#[test]
fn a_stray_word_among_numbers_is_reported_if_the_column_is_an_input() {
    let text = "ds,y,p\n1,5,2\n2,6,tbc\n3,7,2\n4,,3\n";
    refuse(text, FOUND, &["line 3, column \"p\": \"tbc\" is not a number", "--inputs none"]);
    refuse(text, "--inputs p", &["line 3, column \"p\": \"tbc\" is not a number"]);
    refuse(text.replace("ds,y", "t,v"), FOUND, &["line 3, column \"p\"", "--inputs"]);
    check(text.replace(",,3", ",,"), FOUND, "y: 5 6 7 NaN");
}

#[test]
fn free_text_is_no_input() {
    let notes =
        |count| format!("ds,y,note\n{}{count},,n0\n", rows(count, |i| format!("{i},5,n{i}")));
    assert_eq!(names(&notes(1000), FOUND), ["note"]);
    assert!(names(&notes(1001), FOUND).is_empty());
    refuse(notes(1001), "--inputs note", &["\"note\" has more than 1000 different labels"]);
}

#[test]
fn inputs_are_few_and_differently_named() {
    let headings = |count| String::from_iter((0..count).map(|i| format!(",x{i}")));
    let wide = |count| format!("ds,y{}\n1,5{1}\n2,{1}\n", headings(count), ",7".repeat(count));
    assert_eq!(names(&wide(200), FOUND).len(), 200);
    refuse(wide(201), FOUND, &["201 columns", "--inputs"]);
    refuse(wide(201), &format!("--inputs {}", &headings(201)[1..]), &["201 columns"]);
    refuse("ds,y,x,x\n1,5,1,2\n2,,3,4\n", FOUND, &["more than one input is named \"x\""]);
}

#[test]
fn the_summary_names_the_inputs_and_does_not_miss_the_future() {
    let text = "ds;y;price;visits;promo\n1;5;2,5;7;no\n2;;2;8;no\n3;6;1.000,5;9;yes\n4;;3;;no\n";
    check(text, FOUND, "y: 5 NaN 6 NaN, price: 2.5 2 1000.5 3, promo: 0 0 1 0");
    assert_eq!(
        read(text, FOUND).summary,
        "2 values of \"y\", in steps of 1 by \"ds\", 1 missing, inputs \"price\", \"promo\"; \
         semicolon-separated, decimal comma; ignored \"visits\""
    );
}

#[test]
fn workbooks_and_other_encodings_are_read_again_alike() {
    check(xlsx(&[("a", &SALES.replace(',', "|"))]), FOUND, SALES_READ);
    let units = format!("\u{feff}{SALES}");
    check(Vec::from_iter(units.encode_utf16().flat_map(u16::to_le_bytes)), FOUND, SALES_READ);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_again_from_its_copy() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| std::fs::write(&pipe, SALES).unwrap());
        assert_eq!(describe(read_series(&pipe, &options(FOUND))), SALES_READ);
    });
}

#[test]
fn a_frame_in_memory_has_inputs_too() {
    let days = [3, 1, 2].map(|day| jiff::civil::date(2024, 1, day)).to_vec();
    let columns = vec![
        Column::new("date", days.clone()),
        Column::new("price", vec![3.0, 2.5, f64::NAN]),
        Column::new("sales", vec![f64::NAN, 5.0, 7.0]),
        Column::new("event", Cells::from_iter(["FAIR", " Fair", ""])),
        Column::new("due", days),
    ];
    let reading = read_series(table_io::Input::Frame(&Frame { columns }), &options(FOUND));
    assert_eq!(describe(reading), "sales: 5 7 NaN, price: 2.5 NaN 3, event: <FAIR> <> <FAIR>");
}
