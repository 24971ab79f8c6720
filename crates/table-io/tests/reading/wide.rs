//! A column a series.

use table_io::{Options, read_series};

use crate::{file, read, refuse};

const SHOPS: &str = "month,north,south,note\n2024-02,2,,x\n2024-01,1,5,\n2024-03,3,7,\n";

fn series(text: &str, flags: &str) -> String {
    let series = read(text, flags).series;
    Vec::from_iter(series.iter().map(|s| format!("{} {:?}", s.id, s.values))).join(" | ")
}

#[test]
fn the_choice_of_columns_points_to_wide_form() {
    refuse(SHOPS, "", &["--column one of \"north\", \"south\"", "--column all"]);
}

#[test]
fn all_or_some_columns_are_a_series_each() {
    assert_eq!(series(SHOPS, "--column all"), "north [1.0, 2.0, 3.0] | south [5.0, NaN, 7.0]");
    assert_eq!(series(SHOPS, "--column South,2"), "south [5.0, NaN, 7.0] | north [1.0, 2.0, 3.0]");
    assert_eq!(
        read(SHOPS, "--column all").summary,
        "5 values of \"north\", \"south\", 2 series, monthly by \"month\", 1 missing; \
         comma-separated; sorted by time, ignored \"note\""
    );
    refuse(SHOPS, "--column north,west", &["\"west\" names no column"]);
    refuse("t,a,a\n1,5,6\n2,7,8\n", "--column all", &["is named \"a\"; rename one"]);
}

#[test]
fn a_real_name_comes_before_a_keyword_or_a_list() {
    let file = "t,a,all,\"a,all\"\n1,5,6,7\n";
    assert_eq!(series(file, "--column all"), "all [6.0]");
    assert_eq!(series(file, "--column a,all"), "a,all [7.0]");
}

#[test]
fn ids_and_columns_combine() {
    let file = "series,t,a,b\nx,1,1,2\ny,1,3,4\nx,2,5,6\n";
    let expected = "x: a [1.0, 5.0] | x: b [2.0, 6.0] | y: a [3.0] | y: b [4.0]";
    assert_eq!(series(file, "--column all"), expected);
}

#[test]
fn an_empty_column_is_reported_and_costs_the_others_nothing() {
    let reading = read("t,a,b\n1,5,\n2,7,\n", "--column all");
    assert_eq!((reading.series[0].id.as_str(), reading.unusable[0].id.as_str()), ("a", "b"));
}

#[test]
fn the_columns_of_a_model_are_found_again() {
    let text = "date,time,a,b,c\n2024-01-01,09:00,5,7,9\n2024-01-01,10:00,6,8,4\n";
    for flags in ["--column all", "--column a,c"] {
        let fitted = read(text, flags);
        let options = Options { usual: Some(fitted.columns), ..Options::default() };
        assert_eq!(read_series(file(text).path(), &options).unwrap().series, fitted.series);
    }
}
