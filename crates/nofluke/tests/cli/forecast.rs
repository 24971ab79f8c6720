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

/// Sixty weeks of days, with sales that double on promotion and fall to a tenth on these dates. The
/// last `future` rows have no sales.
fn shop(future: usize, closed: &[&str]) -> String {
    let noise = walk_gen::Process::Independent { max: 9 }.series(840, &mut walk_gen::stream(0, 0));
    let row = |at: usize| {
        let date = (jiff::civil::date(2023, 1, 2) + jiff::Span::new().days(at as i64)).to_string();
        let (promotion, share) = (at % 9 == 1, if closed.contains(&&*date) { 0.1 } else { 1.0 });
        let sales = (95.0 + noise[at]) * f64::from(1 + u8::from(promotion)) * share;
        let sales = if at + future < 420 { sales.to_string() } else { String::new() };
        format!(
            "{date},{sales},{},{}\n",
            if promotion { "Leaflet" } else { "none" },
            noise[420 + at]
        )
    };
    format!("date,sales,promotion,idle\n{}", (0..420).map(row).collect::<String>())
}

/// Each step's value, to the nearest hundred.
fn hundreds(found: &serde_json::Value) -> Vec<f64> {
    let steps = found["series"][0]["forecast"].as_array().unwrap().iter();
    steps.map(|step| (step["value"].as_f64().unwrap() / 100.0).round()).collect()
}

#[test]
fn rows_past_the_last_value_give_the_inputs_and_the_horizon_to_a_fit_and_to_a_saved_model() {
    let desk = Desk::new();
    desk.write("shop.csv", shop(7, &[]));
    let found = desk.json("forecast shop.csv --save m.nofluke");
    assert_eq!(hundreds(&found), [1.0, 1.0, 2.0, 1.0, 1.0, 1.0, 1.0]);
    let inputs = serde_json::json!([{"name": "promotion", "status": "used"}, {"name": "idle", "status": "dropped"}]);
    assert_eq!(found["series"][0]["inputs"], inputs);
    assert!(desk.stdout("forecast shop.csv").contains("Inputs dropped"));
    let bare = desk.json("forecast shop.csv --column sales --inputs none");
    assert_eq!((hundreds(&bare).len(), &bare["series"][0]["inputs"]), (6, &serde_json::json!([])));
    assert_eq!(
        desk.json("apply m.nofluke shop.csv")["series"][0]["forecast"],
        found["series"][0]["forecast"]
    );

    desk.write("plan.csv", shop(2, &[]).replace("2024-02-25,,none", "2024-02-25,,LEAFLET"));
    assert_eq!(hundreds(&desk.json("apply m.nofluke plan.csv")), [1.0, 2.0]);
    desk.write("gap.csv", shop(7, &[]).replace("2024-02-22,,none", "2024-02-22,,"));
    let gap = r#"input "promotion" of series "sales" has no value at 2024-02-22"#;
    desk.refuses("forecast gap.csv", gap);
    desk.refuses("apply m.nofluke gap.csv", gap);
    desk.refuses("forecast shop.csv --horizon 8", "has no value at 2024-02-26");
    desk.write("bare.csv", shop(7, &[]).replace("promotion", "other"));
    desk.refuses("apply m.nofluke bare.csv", r#""promotion""#);
}

#[test]
fn listed_holidays_are_named_and_forecast_and_their_file_is_checked() {
    let (desk, closed) = (Desk::new(), ["2023-04-10", "2023-08-15", "2024-02-23"]);
    desk.write("shop.csv", shop(7, &closed)).write("days.csv", closed.join("\n"));
    let found = desk.json("forecast shop.csv --holidays days.csv");
    assert_eq!(hundreds(&found), [1.0, 1.0, 2.0, 1.0, 0.0, 1.0, 1.0]);
    desk.write("named.csv", "Country;Day;Name\nFR;10.04.2023;Pâques\nFR;15.08.2023;Assomption\n");
    let named = desk.json("forecast shop.csv --holidays named.csv")["series"][0]["holidays"].take();
    assert!(named.to_string().contains(r#""Assomption","effect":-"#), "{named}");
    desk.refuses("forecast shop.csv --holidays days.csv --output days.csv", "also an input");
    desk.write("words.csv", "name\nEaster\n").write("sales.csv", sales(|_| true));
    desk.refuses("forecast shop.csv --holidays words.csv", "words.csv: it has no column of dates");
    desk.refuses("forecast sales.csv --holidays days.csv", "the series is monthly");
}

#[test]
fn a_flag_may_be_one_or_blank_and_no_series_may_lack_the_future_that_the_others_have() {
    let desk = Desk::new();
    desk.write("flag.csv", shop(7, &[]).replace("Leaflet", "1").replace("none", ""));
    assert_eq!(
        hundreds(&desk.json("forecast flag.csv --column sales")),
        [1.0, 1.0, 2.0, 1.0, 1.0, 1.0, 1.0]
    );
    let table = shop(7, &[]);
    let rows = |(id, count): (&str, _)| {
        String::from_iter(table.lines().skip(1).take(count).map(|row| format!("{id},{row}\n")))
    };
    let rows = [("a", 420), ("b", 420), ("c", 413)].map(rows).concat();
    desk.write("shops.csv", format!("id,date,sales,promotion,idle\n{rows}"));
    desk.refuses(
        "forecast shops.csv --column sales",
        r#"of series "c" has no value at 2024-02-19"#,
    );
}
