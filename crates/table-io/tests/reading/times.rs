//! Times to grids.

use crate::{check, read, refuse, rows};

/// A file with these times, whose values count its rows.
fn at(times: &str) -> String {
    let times: Vec<_> = times.split('|').collect();
    format!("date,y\n{}", rows(times.len(), |row| format!("{},{}", times[row], row + 1)))
}

#[test]
fn each_calendar_is_found_and_absent_rows_keep_their_place() {
    let cases = [
        ("0|2|6", "in steps of 2 from 0"),
        ("0.1|0.2|0.4", "in steps of 0.1 from 0.1"),
        ("1949.083|1949.167|1949.333", "in steps of 0.083 from 1949.083"),
        (
            "2024-01-05 23:30|2024-01-05 23:45|2024-01-06 00:15",
            "every 15 minutes from 2024-01-05T23:30:00",
        ),
        ("2024-01-05|2024-01-06|2024-01-08", "daily from 2024-01-05"),
        ("2024-01-11|2024-01-12|2024-01-16", "on weekdays from 2024-01-11"),
        ("1958-03-28|1958-04-04|1958-04-18", "weekly from 1958-03-28"),
        ("2024-01-30|2024-02-29|2024-04-30", "monthly from 2024-01-30"),
        ("Nov 2023|Dec 2023|Feb 2024", "monthly from 2023-11-01"),
        ("202311|202312|202402", "monthly from 2023-11-01"),
        ("20240131|20240201|20240203", "daily from 2024-01-31"),
        ("45292|45323|45383", "monthly from 2024-01-01"),
        ("2023-Q4|2024-Q1|2024-Q3", "quarterly from 2023-10-01"),
        ("2020-12-31|2021-12-31|2023-12-31", "yearly from 2020-12-31"),
    ];
    for (times, grid) in cases {
        check(at(times), "", &format!("{grid}: 1 2 NaN 3"));
    }
}

#[test]
fn month_ends_lead_to_month_ends() {
    assert_eq!(read(at("2023-06-30|2023-09-30"), "").series[0].grid.label(2), "2023-12-31");
}

#[test]
fn a_change_of_offset_breaks_neither_hours_nor_days() {
    let hours = "2024-10-27T02:00+02:00|2024-10-27T02:00+01:00|2024-10-27T03:00+01:00";
    check(at(hours), "", "hourly from 2024-10-27T01:00:00+01:00: 1 2 3");
    let days = "2024-03-09 00:00-05:00|2024-03-10 00:00-05:00|2024-03-11 00:00-04:00";
    check(at(days), "", "daily from 2024-03-09: 1 2 3");
}

#[test]
fn rows_are_sorted_only_by_a_time_column() {
    check(at("3|2|1"), "", "in steps of 1 from 1: 3 2 1");
    check(at("2024-02|2024-03|2024-01"), "", "monthly from 2024-01-01: 3 1 2");
    check(at("3|2|1"), "--time none", "in row order from 1: 1 2 3");
}

#[test]
fn the_whole_column_settles_day_and_month() {
    check(at("11/01/2024|12/01/2024|13/01/2024"), "", "daily from 2024-01-11: 1 2 3");
    check(at("01/11/2024|01/12/2024|01/13/2024"), "", "daily from 2024-01-11: 1 2 3");
    check(at("01.02.2024|01.03.2024"), "", "monthly from 2024-02-01: 1 2");
    check(at("11/1/2023|12/1/2023|1/1/2024"), "", "monthly from 2023-11-01: 1 2 3");
    refuse(at("13/01/2024|01/14/2024"), "", &["line 3", "with the day first"]);
}

#[test]
fn the_date_that_settles_the_order_may_come_late() {
    let early = rows(3000, |id| format!("s{id},01/12/2024,1"));
    let reading = read(format!("series,date,y\n{early}s0,01/13/2024,2\n"), "");
    assert_eq!(reading.series[2999].grid.label(0), "2024-01-12");
}

#[test]
fn an_unsettled_order_needs_the_flag() {
    let file = at("01/02/2024|01/03/2024");
    refuse(&file, "", &["line 2", "\"01/02/2024\"", "--date-order dmy"]);
    check(&file, "--date-order dmy", "monthly from 2024-02-01: 1 2");
    check(&file, "--date-order mdy", "daily from 2024-01-02: 1 2");
}

#[test]
fn duplicates_count_once_and_conflicts_name_both_lines() {
    check("t,y\n1,5\n2,6\n1,5\n", "", "in steps of 1 from 1: 5 6");
    refuse(at("2024-01-01|2024-01-02|2024-01-01"), "", &["lines 2 and 4", "2024-01-01 (1 and 3)"]);
}

#[test]
fn times_off_any_grid_point_at_row_order() {
    for times in ["0|7|12|25", "0.1|0.37|0.52|1.3", "2024-01-01|2024-02-01|2024-02-15|2024-04-01"] {
        refuse(at(times), "", &["no regular grid", "--time none"]);
    }
    refuse(at("Jan|Feb"), "", &["line 2", "\"Jan\" is not a time", "--time none"]);
}

#[test]
fn a_stray_time_is_named_and_makes_no_giant_grid() {
    refuse(at("1|2|3|9000000000000000000"), "", &["on line 5", "--time none"]);
    refuse(at("2024-01-01|2204-01-02|2024-01-03|2024-01-04"), "", &["2204-01-02 on line 3"]);
}

#[test]
fn a_faulty_series_costs_the_others_nothing() {
    let faulty = "series,t,y\nclash,1,1\nclash,1,2\nblank,1,\nfar,1,1\nfar,2,1\nfar,999,1\n";
    let file = format!("{faulty}good,1,5\ngood,2,6\n");
    check(&file, "", "good in steps of 1 from 1: 5 6");
    let ids: Vec<_> = read(file, "").unusable.into_iter().map(|series| series.id).collect();
    assert_eq!(ids, ["clash", "blank", "far"]);
    refuse(faulty, "", &["no series is usable", "\"clash\"", "lines 2 and 3"]);
}

#[test]
fn a_time_in_parts_is_put_together() {
    let hours = "Date,Time,y\n31/01/2024,23:00,1\n31/01/2024,22:00,2\n01/02/2024,01:00,3\n";
    check(hours, "", "hourly from 2024-01-31T22:00:00: 2 1 NaN 3");
    assert_eq!(read(hours, "").columns.time.unwrap(), "Date,Time");
    refuse(format!("{hours}01/02/2024,noon,4\n"), "", &["line 5", "\"01/02/2024 noon\" is not"]);

    let midnight = "hourly from 2024-01-31T23:00:00: 1 2 3";
    check("date,hour,y\n2024-01-31,23,1\n2024-01-31,24,2\n2024-02-01,1,3\n", "", midnight);
    check("date,time,y\n20240131,23:00,1\n20240201,0:00,2\n20240201,1:00,3\n", "", midnight);

    let months = "monthly from 2020-11-01: 3 4 NaN 5";
    check("year,month,y\n2020,11,3\n2020,12,4\n2021,2,5\n", "", months);
    check("Month,Year,y\nNov,2020,3\nDec,2020,4\nFeb,2021,5\n", "", months);
    check("a,b,y\n2020,11,3\n2020,12,4\n2021,2,5\n", "--time a,b", months);
    check("year,quarter,y\n2020,3,3\n2020,4,4\n2021,1,5\n", "", "quarterly from 2020-07-01: 3 4 5");
    check(
        "year,month,day,y\n2020,1,30,3\n2020,1,31,4\n2020,2,1,5\n",
        "",
        "daily from 2020-01-30: 3 4 5",
    );
    check(
        "year,month,day,y\n2020,2,1,3\n2020,2,2,4\n2020,2,3,5\n",
        "",
        "daily from 2020-02-01: 3 4 5",
    );
}

#[test]
fn the_minute_of_a_daily_reading_is_no_part_of_its_time() {
    check(
        "date,time,y\n2024-01-01,07:12,1\n2024-01-02,07:45,2\n",
        "",
        "daily from 2024-01-01: 1 2",
    );
}

#[test]
fn series_may_share_some_dates_or_more_than_are_remembered() {
    let file = "id,ds,y\na,2024-01,1\nb,2024-03,2\na,2024-02,3\nb,2024-01,4\nb,2024-02,5\n";
    check(file, "", "a monthly from 2024-01-01: 1 3 | b monthly from 2024-01-01: 4 5 2");

    let start = jiff::civil::date(2024, 1, 1).at(0, 0, 0, 0);
    let row = |row: usize| {
        let time = start + jiff::SignedDuration::from_mins(row as i64 / 2);
        format!("s{},{time},{}", row % 2, row / 2)
    };
    for series in read(format!("series,ds,y\n{}", rows(200_100, row)), "").series {
        assert_eq!(series.values, Vec::from_iter((0..100_050).map(f64::from)));
    }
}

#[test]
fn dates_that_weekends_and_holidays_moved_keep_their_month_or_week() {
    let dated =
        |dates: &str| String::from_iter(dates.split(' ').map(|day| format!("2024-{day},1\n")));
    let ends = dated("01-31 02-29 03-28 04-30 06-28");
    let reading = read(&ends, "");
    assert_eq!(reading.series[0].grid.label(6), "2024-07-31");
    assert!(reading.series[0].values[4].is_nan());
    assert!(reading.summary.contains("moved dates"), "{}", reading.summary);

    check(dated("01-02 02-01 03-01 04-01 05-01 06-03"), "", "monthly from 2024-01-01: 1 1 1 1 1 1");
    check(dated("03-15 03-22 03-28 04-05 04-12"), "", "weekly from 2024-03-15: 1 1 1 1 1");
    refuse(dated("01-31 02-26 02-29 03-28 04-30"), "", &["--time none"]);
}
