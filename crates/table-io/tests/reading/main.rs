//! Files in, series or messages out, through the public API alone.

mod columns;
mod faults;
mod formats;
mod frames;
mod inputs;
mod properties;
mod times;
mod wide;
mod workbooks;

use table_io::{Error, Inputs, Options, Reading, read_series};

/// The options for flags written as on the command line. `--inputs found` looks for inputs.
fn options(flags: &str) -> Options {
    let words: Vec<_> = flags.split_whitespace().collect();
    let flag = |name| words.chunks(2).find(|pair| pair[0] == name).map(|pair| pair[1].to_owned());
    Options {
        column: flag("--column"),
        time: flag("--time"),
        id: flag("--id"),
        inputs: match flag("--inputs") {
            None => Inputs::None,
            Some(word) if word == "found" => Inputs::Found,
            Some(names) => Inputs::Given(names),
        },
        sheet: flag("--sheet"),
        separator: flag("--separator").map(|word| word.parse().expect("a separator")),
        decimal: flag("--decimal").map(|word| word.parse().expect("a decimal mark")),
        date_order: flag("--date-order").map(|word| word.parse().expect("a date order")),
        usual: None,
    }
}

fn file(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, bytes).expect("room to write");
    file
}

fn try_read(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Reading, Error> {
    read_series(file(bytes).path(), &options(flags))
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>, flags: &str) -> Reading {
    try_read(bytes, flags).expect("a readable file")
}

/// Checks each series, written as its id if it has one, its step, its first time and its values.
#[track_caller]
fn check(bytes: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let found = try_read(&bytes, flags).map(|Reading { series, columns, .. }| {
        let described = series.iter().map(|series| {
            let id = columns.id.as_ref().map_or(String::new(), |_| format!("{} ", series.id));
            let values: Vec<_> = series.values.iter().map(f64::to_string).collect();
            format!("{id}{} from {}: {}", series.grid, series.grid.label(0), values.join(" "))
        });
        described.collect::<Vec<_>>().join(" | ")
    });
    let found = found.unwrap_or_else(|error| error.to_string());
    assert_eq!(found, expected, "in {:?}", String::from_utf8_lossy(bytes.as_ref()));
}

#[track_caller]
fn refuse(bytes: impl AsRef<[u8]>, flags: &str, phrases: &[&str]) {
    let message = try_read(bytes, flags).expect_err("a fault").fault.to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "{message:?} lacks {phrase:?}");
    }
}

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| row(index) + "\n").collect()
}
