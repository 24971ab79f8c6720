//! Verdicts, bands and forecasts on the series that people have: noisy, short, or with odd values.

use control::{Effort, Monitor};
use forecaster::*;
use rand::RngExt;
use walk_gen::{Process, normal, stream};

fn settings(horizon: usize) -> Settings {
    Settings { horizon, effort: Effort::QUICK.times(0.5), ..Settings::default() }
}

fn undated(values: &[f64]) -> Finding {
    fit(&[SeriesInput::undated(values)], &settings(6), &Monitor::default())
        .series
        .remove(0)
        .unwrap()
}

fn in_months(values: &[f64]) -> SeriesInput<'_> {
    let grid = dataset::Grid::Months { start: jiff::civil::date(2015, 1, 1), step: 1, day: 1 };
    SeriesInput { values, grid, inputs: &[] }
}

fn monthly(values: &[f64]) -> Finding {
    let input = in_months(values);
    fit(&[input], &settings(12), &Monitor::default()).series.remove(0).unwrap()
}

/// Each value from the one before it, its place and a normal draw.
type Step = fn(f64, f64, f64) -> f64;

fn series(step: Step, points: u32, index: u64) -> Vec<f64> {
    let (rng, mut last) = (&mut stream(0, index), 100.0);
    let next = |at: u32| {
        last = step(last, at.into(), normal(rng));
        last
    };
    (0..points).map(next).collect()
}

fn sales(points: u32, index: u64) -> Vec<f64> {
    let (rng, mut level) = (&mut stream(1, index), 100.0);
    let phase = rng.random_range(0.0..12.0);
    let next = |at: u32| {
        level *= 1.002 + 0.01 * normal(rng);
        let season = libm::sin((f64::from(at) + phase) * std::f64::consts::FRAC_PI_6);
        level * (1.0 + 0.25 * season) * (1.0 + 0.04 * normal(rng))
    };
    (0..points).map(next).collect()
}

#[test]
fn series_that_need_no_pattern_are_rarely_a_law_and_their_own_baseline_is_the_usual_best() {
    let kinds: [(Step, Baseline); 6] = [
        (|_, _, e| 100.0 + 5.0 * e, Baseline::Level),
        (|_, _, e| libm::exp(e).floor(), Baseline::Level),
        (|_, at, e| 0.5 * at - 30.0 + 5.0 * e, Baseline::Line),
        (|_, at, e| libm::exp(0.03 * at + 0.1 * e), Baseline::LogLine),
        (|last, _, e| last + (0.5 * e).round(), Baseline::LastValue),
        (|last, _, e| last * libm::exp(0.03 + 0.02 * e), Baseline::LogDrift),
    ];
    for (step, baseline) in kinds {
        let all: Vec<_> =
            (0..60).map(|index| undated(&series(step, 120, index)).evidence).collect();
        // At the 5% level, more than 7 of 60 has a chance of 1%.
        assert!(all.iter().filter(|own| own.verdict == Verdict::Law).count() <= 7, "{baseline:?}");
        assert!(all.iter().filter(|own| own.best == Some(baseline)).count() > 30, "{baseline:?}");
    }
}

#[test]
fn a_law_is_named_and_has_less_error_than_every_baseline() {
    let pull: Step = |last, _, e| 100.0 + 0.55 * (last - 100.0) + e;
    let laws = [
        (undated(&series(pull, 400, 0)), Pattern::PullToLevel),
        (undated(&Process::MOMENTUM.series(800, &mut stream(0, 0))), Pattern::Momentum),
        (undated(&sales(96, 0)), Pattern::Season),
    ];
    for (Finding { evidence, patterns, .. }, pattern) in laws {
        assert_eq!((evidence.verdict, patterns), (Verdict::Law, vec![pattern]));
        assert!(
            evidence.forecaster.mae < evidence.baseline.mae
                && evidence.baseline.mae <= evidence.last_value.mae
        );
    }
}

#[test]
fn noise_about_a_level_that_shifts_once_is_no_law() {
    let shifted: Step = |_, at, e| if at < 200.0 { 40.0 + 2.0 * e } else { 100.0 + 2.0 * e };
    let found = undated(&series(shifted, 360, 0));
    assert_eq!(
        (found.evidence.verdict, found.forecast.screening.shifts[0].at),
        (Verdict::Luck, 200)
    );
    assert!((found.forecast.values[5] - 100.0).abs() < 2.0);
}

#[test]
fn the_verdict_counts_the_machines_that_series_share() {
    let draw = |index| Process::Momentum { p_repeat: 0.8 }.series(50, &mut stream(0, index));
    let all: Vec<_> = (0..200).map(draw).collect();
    let inputs: Vec<_> = all.iter().map(|values| SeriesInput::undated(values)).collect();
    let error = |inputs: &[SeriesInput]| -> f64 {
        let found = fit(inputs, &settings(1), &Monitor::default()).series.into_iter().flatten();
        found
            .map(|one| one.evidence.forecaster.mae.unwrap() / one.evidence.last_value.mae.unwrap())
            .sum()
    };
    assert!(error(&inputs) < 0.95 * inputs.chunks(5).map(error).sum::<f64>());
}

#[test]
fn two_years_of_a_season_give_bands_that_cover() {
    for known in [24, 27, 30] {
        let covered = |index| {
            let values = sales(known + 12, index);
            let (past, future) = values.split_at(known as usize);
            let forecast = monthly(past).forecast;
            let bands = (0..12).map(|step| forecast.band(step, 0.95));
            bands.zip(future).filter(|([low, high], value)| (low..=high).contains(value)).count()
        };
        assert!((0..25).map(covered).sum::<usize>() >= 267, "{known}");
    }
}

#[test]
fn so_do_thirty_months_of_many_series() {
    let all: Vec<_> = (0..40).map(|index| sales(42, index)).collect();
    let inputs = all.iter().map(|own| in_months(&own[..30]));
    let found = fit(&Vec::from_iter(inputs), &settings(12), &Monitor::default());
    let covered = |(one, values): (&Finding, &Vec<f64>)| {
        let bands = (0..12).map(|step| one.forecast.band(step, 0.95));
        bands.zip(&values[30..]).filter(|([low, high], value)| (low..=high).contains(value)).count()
    };
    assert!(found.series.iter().flatten().zip(&all).map(covered).sum::<usize>() >= 428);
}

#[test]
fn odd_values_and_a_new_level_hardly_add_to_the_error() {
    let error = |places: std::ops::Range<usize>, factor: f64| -> f64 {
        let one = |index| {
            let mut values = sales(84, index);
            values[places.clone()].iter_mut().for_each(|value| *value *= factor);
            let forecast = monthly(&values[..72]).forecast;
            metrics::mae(&values[72..], &forecast.values).unwrap()
                / metrics::mean(&values[72..]).unwrap()
        };
        (0..8).map(one).sum()
    };
    let clean = error(0..0, 1.0);
    for (places, factor) in
        [(71..72, 5.0), (71..72, 0.3), (40..41, 10.0), (50..54, 0.2), (63..84, 2.0)]
    {
        assert!(error(places.clone(), factor) < 1.4 * clean, "{places:?} times {factor}");
    }
}

#[test]
fn a_product_that_has_stopped_selling_does_not_come_back() {
    assert_eq!(monthly(&[sales(66, 0), vec![0.0; 6]].concat()).forecast.values, [0.0; 12]);
}

#[test]
fn a_saved_forecaster_refuses_other_units_but_not_one_wild_value() {
    let values = sales(72, 0);
    let model = monthly(&values).model;
    let times = |factor: f64| {
        let scaled = Vec::from_iter(values.iter().map(|value| value * factor));
        model.forecast(in_months(&scaled), 0, 1)
    };
    assert!(
        [1e-3, 0.01, 100.0]
            .iter()
            .all(|&factor| matches!(times(factor), Err(Error::OtherScale { .. })))
    );
    assert!(times(0.5).is_ok() && times(3.0).is_ok());
    assert!(
        model.forecast(in_months(&[&values[..], &[1e9]].concat()), 0, 1).unwrap().values[0] < 200.0
    );
}
