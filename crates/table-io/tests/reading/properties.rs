//! Claims about all files, tried on seeded random ones.

use dataset::Cells;
use jiff::{Span, civil::date};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

use table_io::read_frame;

use crate::frames::sheet;
use crate::workbooks::xlsx;
use crate::{options, read, try_read};

const CELLS: &str = "|ds|y|series|Total|NA|#|# a|\"|é|0|1|2|3|-1|0.5|1,5|1.234|1e308|-1e308|5e-324|\
    9223372036854775807|-9223372036854775808|2024-01-31|01/02/2024|13/01/2024|0000-01-01|45292|\
    9999-12-31T23:59:59-23:59|2024-Q1|Q9 2024|2024Q99|20240131|9:30|$|(kg)|sep=;|\
    year|month|day|2024|-|+|a b|column 2";
const MOMENTS: &str = "@0.5|@-1|@60|@45292|@2958465.9999999|@1e300";
const FLAGS: &str = "|--column 2 --time 1|--time none|--id 1|--separator space|--column all|\
    --time 1,2|--inputs found|--inputs 2|--inputs 3 --time 1|--inputs found --column all";

fn sheet_cells() -> Vec<&'static str> {
    CELLS.split('|').chain(MOMENTS.split('|')).collect()
}

fn assert_sound(file: &[u8], flags: &str) {
    for series in try_read(file, flags).map(|reading| reading.series).unwrap_or_default() {
        assert!(series.values.iter().any(|value| value.is_finite()));
        assert!(series.values.iter().all(|value| !value.is_infinite()));
        assert!(!series.grid.label(series.values.len()).is_empty());
        assert!(series.inputs.iter().all(|input| input.values.len() == series.values.len()));
    }
    let Ok(sheet) = read_frame(crate::file(file).path(), &options(flags)) else { return };
    let rows = sheet.frame.rows();
    assert!(rows > 0 && (0..rows).map(|row| sheet.line(row)).is_sorted_by(|a, b| a < b));
    for (place, column) in sheet.frame.columns.iter().enumerate() {
        assert_eq!(sheet.find("--target", &column.name).ok(), Some(place));
        match (&column.cells, sheet.numbers(place)) {
            (Cells::Numbers(_), Ok(numbers)) => {
                assert!(numbers.len() == rows && !numbers.iter().any(|n| n.is_infinite()));
            }
            (Cells::Labels { codes, .. }, Err(_)) => assert_eq!(codes.len(), rows),
            other => panic!("cells and numbers disagree: {other:?}"),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_never_panic(noise in vec(any::<u8>(), 0..60), rows in 0..40_usize) {
        assert_sound(&["1,2\n".repeat(rows).as_bytes(), &noise].concat(), "");
    }

    #[test]
    fn arbitrary_tables_never_panic(
        rows in vec(vec(select(CELLS.split('|').collect::<Vec<_>>()), 1..4), 0..7),
        separator in select(&[",", ";", " ", "\t"]),
        flags in select(FLAGS.split('|').collect::<Vec<_>>()),
    ) {
        let lines: Vec<_> = rows.iter().map(|cells| cells.join(separator)).collect();
        assert_sound(lines.join("\n").as_bytes(), flags);
    }

    #[test]
    fn arbitrary_sheets_never_panic_whole_or_damaged(
        rows in vec(vec(select(sheet_cells()), 1..4), 0..7),
        damage in vec(any::<(Index, u8)>(), 0..3),
    ) {
        let lines: Vec<_> = rows.iter().map(|cells| cells.join("|")).collect();
        let mut book = xlsx(&[("a", &lines.join("\n"))]);
        for (place, byte) in damage {
            *place.get_mut(&mut book) = byte;
        }
        assert_sound(&book, "");
    }

    #[test]
    fn every_number_of_a_plain_table_comes_back_in_its_row(
        rows in vec((-1e9..1e9_f64, -5..5_i32), 1..30),
        separator in select(&[",", ";", "\t", "  "]),
    ) {
        let lines = rows.iter().map(|(x, y)| format!("{x}{separator}{y}\n"));
        let sheet = sheet(format!("x{separator}y\n{}", lines.collect::<String>()), "");
        let (x, y): (Vec<_>, Vec<_>) = rows.iter().map(|&(x, y)| (x, f64::from(y))).unzip();
        prop_assert_eq!([sheet.numbers(0).unwrap(), sheet.numbers(1).unwrap()], [x, y]);
    }

    #[test]
    fn every_value_comes_back_under_its_date_in_any_row_order(
        indices in subsequence(Vec::from_iter(0..40_i64), 30..40).prop_shuffle(),
        values in vec(-1e9..1e9_f64, 40),
        start in 0..40_000_i64,
        step in select(vec![Span::new().days(1), Span::new().days(7), Span::new().months(1)]),
        format in select(&["%Y-%m-%d", "%d %b %Y", "%B %-d, %Y"]),
    ) {
        let rows: Vec<_> = indices.into_iter().zip(values).collect();
        let start = date(1930, 1, 1).checked_add(Span::new().days(start)).unwrap();
        let day = |index| start.checked_add(step.checked_mul(index).unwrap()).unwrap();
        let lines = rows.iter().map(|&(index, y)| format!("{};{y}\n", day(index).strftime(format)));
        let series = read(lines.collect::<String>(), "").series.remove(0);

        let present = series.values.iter().enumerate().filter(|(_, value)| !value.is_nan());
        let found: Vec<_> = present.map(|(index, &y)| (series.grid.label(index), y)).collect();
        let mut expected: Vec<_> = rows.iter().map(|&(i, y)| (day(i).to_string(), y)).collect();
        expected.sort_by(|a, b| a.0.cmp(&b.0));
        prop_assert_eq!(found, expected);
    }
}
