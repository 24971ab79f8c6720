//! Which column plays which role.

use table_io::Columns;

use crate::{check, read, refuse, rows};

#[test]
fn common_shapes_need_no_options() {
    let cases = [
        ("5\n7\n6\n", "in row order from 1: 5 7 6"),
        ("time\n5\n7\n6\n", "in row order from 1: 5 7 6"),
        ("DS,Y\n1821,5\n1822,7\n", "in steps of 1 from 1821: 5 7"),
        ("point,position\n0,1\n1,2\n2,3\n", "in steps of 1 from 0: 1 2 3"),
        ("Close,Date\n5,2024-01-01\n7,2024-01-02\n", "daily from 2024-01-01: 5 7"),
        ("2024-01-01,5\n2024-01-02,7\n", "daily from 2024-01-01: 5 7"),
        ("n,level\n1,5\n2,7\n3,6\n", "in steps of 1 from 1: 5 7 6"),
        ("episode,reward\n1,5\n2,7\n3,6\n", "in steps of 1 from 1: 5 7 6"),
        ("ds,y,temperature\n1,5,20\n2,7,21\n", "in steps of 1 from 1: 5 7"),
        ("# x y\n0 5\n1 7\n2 6\n", "in steps of 1 from 0: 5 7 6"),
    ];
    for (file, expected) in cases {
        check(file, "", expected);
    }
}

#[test]
fn row_labels_are_not_values() {
    check(",y\n0,5\n1,7\n", "", "in steps of 1 from 0: 5 7");
    check(",0\n0,5\n1,7\n", "", "in steps of 1 from 0: 5 7");
    check(",y\n7,5\n2,7\n4,6\n", "", "in row order from 1: 5 7 6");
    check(",ds,y\n0,2024-01,5\n1,2024-02,7\n", "", "monthly from 2024-01-01: 5 7");
    check("\"y\"\n\"1\" 5\n\"2\" 7\n\"3\" 6\n", "", "in steps of 1 from 1: 5 7 6");
}

#[test]
fn long_form_keeps_ids_as_written_and_in_order() {
    let expected = "9 in steps of 1 from 1: 5 6 | 007 in steps of 1 from 1: 7 8";
    for header in ["unique_id,ds,y", "series,point,value"] {
        check(format!("{header}\n9,1,5\n007,1,7\n9,2,6\n007,2,8\n"), "", expected);
    }
    let expected = "1 in row order from 1: 5 6 4 | 2 in row order from 1: 7 8 9";
    for header in ["episode,price", "trial,price"] {
        check(format!("{header}\n1,5\n1,6\n1,4\n2,7\n2,8\n2,9\n"), "", expected);
    }
}

#[test]
fn text_is_an_id_only_where_it_tells_series_apart() {
    let expected = "NA in steps of 1 from 1: 5 6 | Total in steps of 1 from 1: 7 8";
    check("shop,t,y\nNA,1,5\nTotal,1,7\nNA,2,6\nTotal,2,8\n", "", expected);
    check("t,y,state\n1,5,ok\n2,6,ok\n3,7,new\n4,8,new\n", "", "in steps of 1 from 1: 5 6 7 8");
    refuse("y,state\n5,ok\n6,new\n7,ok\n", "", &["--id one of \"state\"", "--id none"]);
    check("y,state\n5,ok\n6,new\n7,ok\n", "--id none", "in row order from 1: 5 6 7");
}

#[test]
fn the_first_series_may_be_longer_than_the_sample() {
    let file = format!("shop,t,y\n{}", rows(6000, |i| format!("s{},{},1", i / 3000, i % 3000)));
    let lengths: Vec<_> = read(file, "").series.iter().map(|series| series.values.len()).collect();
    assert_eq!(lengths, [3000, 3000]);
}

#[test]
fn a_real_choice_lists_the_candidates() {
    let prices = "Date,Open,Close\n2024-01-01,1,2\n2024-01-02,3,4\n";
    refuse(prices, "", &["--column one of \"Open\", \"Close\""]);
    check(prices, "--column close", "daily from 2024-01-01: 2 4");
    check(prices, "--column 2", "daily from 2024-01-01: 1 3");
    refuse("step,hour,y\n1,1,3\n2,2,4\n", "", &["--time one of \"step\", \"hour\""]);
}

#[test]
fn values_and_times_are_not_mistaken_for_each_other() {
    refuse("units,price\n10,5\n20,7\n30,6\n", "", &["--column one of \"units\", \"price\""]);
    refuse("run,time\n1,12\n2,15\n3,11\n4,14\n", "", &["--column one of \"run\", \"time\""]);
    refuse("y,ds\nhigh,1\nlow,2\n", "", &["column \"y\"", "not a number"]);
    refuse("unique_id,ds,y\na,1,5 kg\na,2,6 kg\n", "", &["column \"y\"", "not a number"]);
}

#[test]
fn stated_columns_must_exist_once_and_differ() {
    refuse("t,y\n1,5\n", "--time when", &["--time \"when\"", "\"t\", \"y\""]);
    refuse("y,y\n1,5\n", "--column y", &["more than one column", "position"]);
    refuse("t,y\n1,5\n", "--column y --time y", &["two roles"]);
    refuse("date\n2024-01-01\n", "", &["no column of values"]);
}

#[test]
fn the_columns_used_are_reported() {
    let reading = read("Series,Point,Value\na,1,5\n", "");
    let (time, id) = (Some("Point".to_owned()), Some("Series".to_owned()));
    assert_eq!(reading.columns, Columns { column: "Value".to_owned(), time, id });
    assert_eq!(read("Sales\n5\n", "").series[0].id, "Sales");
}
