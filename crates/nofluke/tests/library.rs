//! The library, on tables in memory.

use std::time::Duration;

use jiff::ToSpan;
use jiff::civil::date;
use nofluke::apply::Applied;
use nofluke::concepts::{Entities, Question};
use nofluke::options::{Horizon, Integers, Level, Season, Share};
use nofluke::*;
use serde_json::to_value;
use walk_gen::Process;

fn walk(points: usize) -> Vec<f64> {
    Process::WALK.series(points, &mut walk_gen::stream(0, 0))
}

/// A monitor whose time ran out long ago.
fn overdue() -> Monitor {
    let monitor = Monitor::new(|_| {}, Some(Duration::ZERO));
    monitor.stage("Waiting", 1);
    while !monitor.is_overdue() {
        std::thread::sleep(Duration::from_millis(20));
    }
    monitor
}

#[test]
fn columns_in_memory_give_what_the_same_file_gives() {
    let mut days = Vec::from_iter(date(2024, 1, 1).series(7.days()).take(60));
    let mut values = walk(60);
    // Out of order, with a week absent and a value missing.
    days.swap(3, 50);
    (_, _, values[9]) = (days.remove(20), values.remove(20), f64::NAN);
    let shops: Cells = ["north"; 59].into_iter().collect();
    let lines = days.iter().zip(&values).map(|(day, value)| format!("north,{day},{value}\n"));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("shop,week,sold\n{}", String::from_iter(lines))).unwrap();
    let columns =
        [Column::new("shop", shops), Column::new("week", days), Column::new("sold", values)];

    let run = |table| forecast(&table, &Default::default(), &Monitor::default()).unwrap();
    let (own, read) = (run(Table::new(columns)), run(Table::file(file.path())));
    assert_eq!(own.series[0].forecast.iter().next().unwrap().time, "2025-02-24");
    assert_eq!(to_value(&own).unwrap(), to_value(&read).unwrap());
}

#[test]
fn an_error_names_its_row_and_spells_an_option_for_each_front() {
    let fail = |columns: Vec<Column>, target: &str| {
        let options = equation::Options { target: Some(target.into()), ..Default::default() };
        equation(&Table::new(columns), &options, &Monitor::default()).unwrap_err()
    };
    let (x, y) = (Column::new("x", vec![1.0, 2.0, 3.0]), |y| Column::new("y", y));
    let unknown = fail(vec![x.clone(), y(vec![1.0; 3])], "z");
    assert!(unknown.to_string().starts_with("the table: target= \"z\" names no column"));
    assert!(unknown.for_shell().starts_with("the table: --target \"z\" names no column"));
    let infinite = fail(vec![x.clone(), y(vec![1.0, f64::INFINITY, 2.0])], "y").to_string();
    assert!(infinite.starts_with("the table: row 2, column \"y\""), "{infinite}");
    assert!(fail(vec![x, y(vec![1.0])], "y").to_string().contains("make them equal"));
    assert!(matches!(*fail(Vec::new(), "y").kind, ErrorKind::Table(_)));
}

#[test]
fn no_option_can_be_out_of_range() {
    assert!(
        Horizon::new(0).is_err() && Horizon::new(10_001).is_err() && Horizon::new(10_000).is_ok()
    );
    assert!(Level::new(f64::NAN).is_err() && "1.5".parse::<Share>().is_err());
    assert!("a=2:1".parse::<experiment::Variable>().is_err());
    let none =
        experiment(|_: &[f64]| Ok::<_, Error>(0.0), &[], &Default::default(), &Monitor::default());
    assert!(matches!(*none.unwrap_err().kind, ErrorKind::Option(_)));
}

#[test]
fn thousands_of_columns_are_refused() {
    let column = |at| Column::new(format!("x{at}_err"), vec![1.0, 2.0, 4.0]);
    let table = Table::new((0..16_384).map(column));
    let error = equation(&table, &Default::default(), &Monitor::default()).unwrap_err();
    assert!(error.to_string().contains("16383 input columns"), "{error}");
}

#[test]
fn a_short_rule_is_saved_in_a_few_kilobytes_and_still_leads_back_to_its_theory() {
    let table = Table::file(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/orders.csv"));
    let entities = Entities::Rows { table: &table, entity: Some("order"), keep: &[] };
    let question = Some(Question::Target("delivery".into()));
    let options = concepts::Options { question, ..Default::default() };
    let found = concepts(entities, &options, &Monitor::default()).unwrap();
    let mut bytes = Vec::new();
    found.model().write(&mut bytes).unwrap();
    assert!(bytes.len() < 8000, "{}", bytes.len());
    let again = concepts(
        Entities::Theory(&Model::read(&bytes[..]).unwrap()),
        &options,
        &Monitor::default(),
    );
    assert_eq!(to_value(again.unwrap()).unwrap(), to_value(&found).unwrap());
    let unasked =
        concepts(Entities::Theory(&found.model()), &Default::default(), &Monitor::default());
    assert_eq!(unasked.unwrap().model().model, found.model().model);
}

#[test]
fn a_reading_that_is_no_number_ends_an_experiment_and_stays_out_of_its_log() {
    let (file, mut count) = (tempfile::NamedTempFile::new().unwrap(), 0);
    let log = Some(experiment::Log { path: file.path().into(), ..Default::default() });
    let options = experiment::Options { log, ..Default::default() };
    let mut apparatus = |settings: &[f64]| {
        count += 1;
        Ok::<_, Error>(if count == 3 { f64::NAN } else { 3.0 * settings[0] })
    };
    let mut run = || experiment(&mut apparatus, &["x=1:9".parse()?], &options, &Monitor::default());
    assert!(matches!(*run().unwrap_err().kind, ErrorKind::Reading { .. }));
    assert_eq!(run().unwrap().fitted.equation.python, "3*x");
}

#[test]
fn a_season_too_long_to_fit_in_time_is_followed_naively() {
    let values = Vec::from_iter(walk(3000).into_iter().cycle().take(24_000));
    let options = forecast::Options { season: Season::new(3000).ok(), ..Default::default() };
    let found = forecast(&Table::new([Column::new("y", values)]), &options, &overdue()).unwrap();
    assert_eq!(found.series[0].forecaster.parts()[0].kind, "seasonal naive");
}

#[test]
fn with_no_time_at_all_each_job_still_gives_a_usable_result() {
    let (monitor, xs) = (overdue(), Vec::from_iter((0..2000).map(f64::from)));
    let series = Table::new([Column::new("y", walk(2000))]);
    let found = forecast(&series, &Default::default(), &monitor).unwrap();
    assert!(found.cut_short && found.unfinished.is_none());
    assert!(forecast::rule(&found.series[0].forecaster.parts()).contains("Theta"));
    assert!(found.series[0].forecast.iter().all(|step| step.bands[0].low < step.bands[0].high));
    let applied = apply(&found.model(), &series, &Default::default(), &monitor).unwrap().result;
    let Applied::Forecast(applied) = applied else { panic!("{applied:?}") };
    assert!(applied.series[0].forecast.iter().eq(found.series[0].forecast.iter()));
    assert!(stop(&series, &Default::default(), &monitor).unwrap().cut_short);

    let signs: Cells = xs.iter().map(|&x| if x < 700.0 { "low" } else { "high" }).collect();
    let squares = Vec::from_iter(xs.iter().map(|x| x * x));
    let table = Table::new([
        Column::new("x", squares),
        Column::new("y", walk(2000)),
        Column::new("z", signs),
    ]);
    let fitted = equation(&table, &Default::default(), &monitor).unwrap();
    assert!(fitted.cut_short == Some(true) && fitted.rows == 2000);
    assert!(!fitted.summary().to_text().contains("No law was found"));
    let options =
        concepts::Options { question: Some(Question::Target("z".into())), ..Default::default() };
    let explained = concepts(&table, &options, &monitor).unwrap();
    assert!(explained.cut_short && explained.explanation.as_ref().unwrap().exact);
    let bare =
        concepts(Entities::Integers(Integers::new(9).unwrap()), &Default::default(), &monitor);
    assert!(bare.unwrap().summary().to_text().contains("cut short"));
}

#[test]
fn results_can_be_sent_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Table, Model, Error, Monitor, Outcome<Applied>, forecast::Forecasts)>();
    is_shareable::<(paper::Runs, stop::StopRule, experiment::Experiment, concepts::Concepts)>();
}
