//! Files that cannot be read, and what is said about them.

use table_io::{Fault, Options, read_series};

use crate::{refuse, rows, try_read};

#[test]
fn a_bad_cell_gives_path_line_column_value_and_a_next_step() {
    let error = try_read("t,y\n1,5\n2,about 6\n3,7\n", "").unwrap_err();
    let expected = "line 3, column \"y\": \"about 6\" is not a number; \
                    correct it, or leave the cell empty if the value is missing";
    assert_eq!(error.to_string(), format!("{}: {expected}", error.path.display()));
}

#[test]
fn a_bad_first_value_is_not_taken_for_a_header() {
    for file in ["t,y\n1,x\n2,5\n", "y\nx\n5\n6\n", "series,y\nz,x\na,5\na,6\n", "y\n#DIV/0!\n5\n"]
    {
        refuse(file, "", &["line 2, column \"y\"", "is not a number"]);
    }
}

#[test]
fn infinite_values_are_refused() {
    for value in ["inf", "-Infinity", "1e999"] {
        refuse(format!("y\n1.5\n{value}\n"), "", &["line 3", value, "is infinite"]);
    }
}

#[test]
fn line_numbers_hold_under_any_line_end_and_across_blocks() {
    let file = format!("t,y,note\n\n0,1,\"a\nb\"\n{}\n0,x,\n", rows(200_000, |_| "1,2,".into()));
    for end in ["\n", "\r\n", "\r"] {
        refuse(file.replace('\n', end), "", &["line 200006,"]);
    }
}

#[test]
fn rows_that_do_not_fit_are_refused() {
    refuse("t,y\n1,5\n2,1,234\n3,7\n", "", &["line 3 has 3 cells", "quotes"]);
    refuse("t,y\n1,1,5\n2,2,5\n", "", &["line 2 has 3 cells"]);
    refuse("t a b\n1 5 6\n2   7\n3 8 9\n", "--column a", &["line 3 has 2 cells"]);
    refuse("t,y,note\n1,5,a\n2,6,\"b\n3,7,c\n", "", &["line 3", "never closed"]);
    refuse("series,y\na,5\n,6\n", "", &["line 3", "is not an id"]);
    refuse("series,y\n1,5\n1,6\nNaN,7\n", "", &["line 4", "is not an id"]);
    refuse("t,y\n1,5\n,6\n", "", &["line 3", "is not a time"]);
}

#[test]
fn files_without_a_table_say_what_they_are() {
    refuse("", "", &["is empty"]);
    refuse("\u{feff} \r\n\n", "", &["is empty"]);
    refuse("ds,y\n", "", &["a header but no rows"]);
    refuse("ds,y\n1,\n2,NA\n", "", &["\"y\" has no values"]);
    refuse("weight\n5 kg\n6 kg\n", "--separator none", &["no column of numbers", "\"5 kg\""]);
    refuse((0..=255).collect::<Vec<u8>>(), "", &["binary"]);
    refuse(b"PK\x03\x04\x14\x00", "", &["archive", "or CSV"]);
}

#[test]
fn paths_without_a_file_say_what_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let fault = |path: &std::path::Path| read_series(path, &Options::default()).unwrap_err().fault;
    assert!(matches!(fault(&folder.path().join("absent.csv")), Fault::NotFound));
    assert!(matches!(fault(folder.path()), Fault::Directory));
}

#[test]
fn rows_past_the_limits_are_refused() {
    refuse("1,".repeat(20_000), "", &["line 1", "more than 16384 cells"]);
    refuse(format!("y\n1\n2\n{}", "9".repeat(200_000)), "", &["line 4", "131072 bytes"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    for (start, size, limit) in [("y\n1\n", 5 << 30, "4000 MB"), ("PK\x03\x04", 1 << 27, "100 MB")]
    {
        let file = crate::file(start);
        file.as_file().set_len(size).unwrap();
        let error = read_series(file.path(), &Options::default()).unwrap_err();
        assert!(error.to_string().contains(limit), "{error}");
    }
}
