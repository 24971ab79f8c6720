use crate::Desk;

/// Month ends from January 2015 with a peak each December, less the rows that `keep` drops.
fn sales(keep: impl Fn(usize) -> bool) -> String {
    let noise = walk_gen::Process::Independent { max: 5 }.series(96, &mut walk_gen::stream(0, 0));
    let row = |at: usize| {
        let (year, month) = (2015 + at / 12, at % 12 + 1);
        let day = [31, 28 + usize::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
            [month - 1];
        format!("{year}-{month:02}-{day},{}\n", noise[at] + if month == 12 { 300.0 } else { 100.0 })
    };
    format!("month,sales\n{}", (0..94).filter(|&at| keep(at)).map(row).collect::<String>())
}

fn assert_december_peaks(series: &serde_json::Value) {
    let (steps, value) =
        (&series["forecast"], |step: usize| series["forecast"][step]["value"].as_f64().unwrap());
    assert_eq!(
        (&steps[1]["time"], &steps[3]["time"]),
        (&"2022-12-31".into(), &"2023-02-28".into())
    );
    assert!((value(0) - 103.0).abs() < 10.0 && (value(1) - 303.0).abs() < 15.0, "{steps}");
}

#[test]
fn absent_rows_keep_the_season_and_a_saved_model_keeps_it_on_a_later_file() {
    let desk = Desk::new();
    desk.write("sales.csv", sales(|at| !(40..43).contains(&at)));
    let found =
        desk.json("forecast sales.csv --threads 1 --save m.nofluke --report m.html --output m.csv");
    assert_eq!(found, desk.json("forecast sales.csv --threads 3"));
    let series = &found["series"][0];
    assert_eq!((&series["verdict"], &series["season"]), (&"law".into(), &12.into()));
    assert_december_peaks(series);
    assert!(desk.read("m.html").contains("The backtest"));
    assert!(
        desk.read("m.csv").starts_with("id,time,value,p_up,lo80,hi80,lo95,hi95\nsales,2022-11-30,")
    );

    let applied = desk.json("apply m.nofluke sales.csv");
    assert_eq!(applied["series"][0]["forecast"], series["forecast"]);
    assert!(applied["series"][0]["predictions"][0].is_null());
    desk.write("later.csv", sales(|at| at >= 53));
    assert_december_peaks(&desk.json("apply m.nofluke later.csv")["series"][0]);
    desk.write("daily.csv", "month,sales\n2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n");
    desk.refuses("apply m.nofluke daily.csv", "its times do not continue");
}

#[test]
fn many_series_share_machines_and_an_unusable_one_is_reported() {
    let desk = Desk::new();
    desk.write("many.csv", desk.stdout("generate --kind momentum --count 400") + "stub,0,1\n");
    let found =
        desk.json("forecast many.csv --effort quick --horizon 1 --level 50 --save m.nofluke");
    assert_eq!(
        (found["series"].as_array().unwrap().len(), &found["skipped"][0]["id"]),
        (400, &"stub".into())
    );
    assert!(
        found["series"][0]["forecast"][0]["lo50"].is_number()
            && found["shared_machines"][0][0].is_string()
    );
    let applied = desk.json("apply m.nofluke many.csv --level 50");
    assert_eq!(applied["series"][59]["forecast"], found["series"][59]["forecast"]);
}

#[test]
fn options_of_the_other_method_are_bad_usage() {
    let status = |line| Desk::new().run(line).status.code();
    assert_eq!(status("forecast x.csv --tree X"), Some(2));
    assert_eq!(status("forecast x.csv --method paper --save m"), Some(2));
}

#[test]
fn an_outlier_is_named_and_a_period_can_be_left_out() {
    let desk = Desk::new();
    desk.write("sales.csv", sales(|at| at < 93) + "2022-10-31,2000\n");
    let outliers = &desk.json("forecast sales.csv --save m.nofluke")["series"][0]["outliers"];
    assert_eq!(
        (&outliers[0]["time"], &outliers[0]["value"]),
        (&"2022-10-31".into(), &2000.0.into())
    );
    assert!(desk.stdout("forecast sales.csv").contains("2000 at 2022-10-31 (expected 10"));
    assert_eq!(&desk.json("apply m.nofluke sales.csv")["series"][0]["outliers"], outliers);

    desk.write("less.csv", sales(|at| at < 93 && !(38..41).contains(&at)));
    let excluded = desk.json("forecast sales.csv --exclude 2018-03..2018-05 --exclude 2022-10..");
    assert_eq!(excluded["series"], desk.json("forecast less.csv")["series"]);
    desk.refuses("forecast sales.csv --exclude 2031", "run from 2015-01-31 to 2022-10-31");
}

#[test]
fn a_model_with_no_season_refuses_another_step_but_not_another_start() {
    let desk = Desk::new();
    let days = |first: u32, step: u32| {
        let rows = (0..4).map(|at| format!("2024-01-{:02},{}\n", first + at * step, 10 + at % 3));
        format!("day,y\n{}", rows.collect::<String>())
    };
    desk.write("weekly.csv", days(1, 7))
        .write("later.csv", days(3, 7))
        .write("daily.csv", days(1, 1));
    desk.stdout("forecast weekly.csv --save m.nofluke");
    desk.stdout("apply m.nofluke later.csv");
    desk.write("years.csv", "day,y\n2001,10\n2002,11\n2003,12\n")
        .refuses("apply m.nofluke years.csv", "in steps of 1");
    desk.refuses(
        "apply m.nofluke daily.csv",
        "it is daily, but the model's series went 2024-01-01, 2024-01-08",
    );
}
