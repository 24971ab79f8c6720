//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use control::{Effort, Monitor};
use forecaster::{SeriesInput, Settings, fit};
use walk_gen::Process;

/// The blend, forecast and evidence of the first of `count` walks with momentum and a season.
fn first_of(count: u64, points: usize) -> String {
    let series = |index| {
        let walk = Process::MOMENTUM.series(points, &mut walk_gen::stream(0, index));
        Vec::from_iter(walk.iter().zip([9.0, 0.0, -4.0, 2.0].iter().cycle()).map(|(a, b)| a + b))
    };
    let all: Vec<_> = (0..count).map(series).collect();
    let inputs: Vec<_> = all.iter().map(|values| SeriesInput::undated(values)).collect();
    let settings = Settings { effort: Effort::QUICK, ..Settings::default() };
    let found = fit(&inputs, &settings, &Monitor::default()).series.remove(0).unwrap();
    let bands: Vec<_> = (0..6).map(|step| found.forecast.band(step, 0.8)).collect();
    let (parts, values, evidence) = (found.model.parts(), found.forecast.values, found.evidence);
    format!("{parts:#?}\n{values:.5?}\n{bands:.4?}\n{evidence:#.5?}")
}

#[test]
fn one_series() {
    insta::assert_snapshot!(first_of(1, 300));
}

#[test]
fn a_series_among_many() {
    insta::assert_snapshot!(first_of(40, 60));
}
