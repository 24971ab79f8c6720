//! Fitting series whose future is known, series that are noise, and awkward ones.

use control::{Effort, Monitor};
use forecaster::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use walk_gen::Process;

fn quick() -> Settings {
    Settings { effort: Effort::QUICK.times(0.75), ..Settings::default() }
}

fn fit_all(series: &[Vec<f64>], settings: &Settings) -> Findings {
    let inputs: Vec<_> = series.iter().map(|values| SeriesInput::undated(values)).collect();
    fit(&inputs, settings, &Monitor::default())
}

fn fit_one(values: &[f64], settings: &Settings) -> Finding {
    fit_all(&[values.to_vec()], settings).series.remove(0).unwrap()
}

fn walk(process: Process, points: usize, index: u64) -> Vec<f64> {
    process.series(points, &mut walk_gen::stream(0, index))
}

/// A tent map, which is linear on each side of 50.
fn tent(points: usize) -> Vec<f64> {
    std::iter::successors(Some(31.4), |&x: &f64| Some(1.9 * x.min(100.0 - x)))
        .take(points)
        .collect()
}

#[test]
fn a_machine_finds_the_tent_map_that_no_linear_method_can() {
    let series = tent(401);
    let found = fit_one(&series[..400], &Settings { horizon: 1, ..Settings::default() });
    assert_eq!(found.evidence.verdict, Verdict::Law);
    assert!(found.evidence.forecaster.mae.unwrap() < 0.3 * found.evidence.last_value.mae.unwrap());
    assert!((found.forecast.values[0] - series[400]).abs() < 1.0);
    assert!(found.model.parts()[0].regimes.len() > 1);
}

/// Works out a printed sum such as `3 - 0.5*level + 2*move1`.
fn evaluate(sum: &str, past: &[f64]) -> f64 {
    let back = |steps: usize| past[past.len() - 1 - steps];
    let factor = |text: &str| match text
        .split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()))
    {
        ("level", _) => back(0),
        ("-level", _) => -back(0),
        ("move", age) => back(age.parse::<usize>().unwrap() - 1) - back(age.parse().unwrap()),
        ("gap", span) => {
            back(0)
                - (0..span.parse().unwrap()).map(back).sum::<f64>() / span.parse::<f64>().unwrap()
        }
        _ => text.parse().unwrap(),
    };
    sum.replace(" - ", " + -1*")
        .split(" + ")
        .map(|term| term.split('*').map(factor).product::<f64>())
        .sum()
}

/// Follows a machine's printed lines by hand.
fn follow(lines: &[String], past: &[f64]) -> f64 {
    let holds = |test: &str| match (test.split_once(" > "), test.split_once(" <= ")) {
        (Some((sum, bound)), _) => evaluate(sum, past) > bound.parse().unwrap(),
        (_, other) => evaluate(other.unwrap().0, past) <= other.unwrap().1.parse().unwrap(),
    };
    let fires = |guard: &str| {
        guard.split(" AND ").all(|any| any.trim_matches(['(', ')']).split(" OR ").any(holds))
    };
    let mut laws = lines.iter().map(|line| line.split_once("next move = ").unwrap());
    let (_, law) =
        laws.find(|(guard, _)| guard.is_empty() || fires(&guard[3..guard.len() - 2])).unwrap();
    past[past.len() - 1] + evaluate(law, past)
}

#[test]
fn what_is_printed_is_what_made_the_forecast() {
    let series: Vec<_> = tent(700).iter().map(|value| 1000.0 * value).collect();
    let model = fit_one(&series[..600], &Settings { horizon: 1, ..Settings::default() }).model;
    let (parts, predictions) =
        (model.parts(), model.predictions(SeriesInput::undated(&series), 0).unwrap());
    assert!(parts.iter().all(|part| !part.regimes.is_empty()), "{parts:?}");
    for row in 600..700 {
        let by_hand: f64 =
            parts.iter().map(|part| part.weight * follow(&part.regimes, &series[..row])).sum();
        assert!((by_hand - predictions[row]).abs() < 1e-6, "{by_hand} vs {}", predictions[row]);
    }
}

#[test]
fn drifting_walks_in_calm_and_wild_spells_are_rarely_a_law_and_momentum_is() {
    let spells = |index| {
        let (rng, mut size, mut position) = (&mut walk_gen::stream(1, index), 1.0_f64, 0.0);
        let step = |_| {
            size = (size * rng.random_range(0.7..1.4)).clamp(0.1, 10.0);
            position += 0.3 + size * rng.random_range(-1.0..1.0);
            position
        };
        (0..200).map(step).collect::<Vec<_>>()
    };
    let is_law = |series: &Vec<f64>| fit_one(series, &quick()).evidence.verdict == Verdict::Law;
    assert!((0..100).map(spells).filter(is_law).count() <= 5);
    assert!((0..30).map(|index| walk(Process::MOMENTUM, 300, index)).filter(is_law).count() >= 27);
}

#[test]
fn among_many_walks_the_bands_cover_and_one_unusable_series_costs_nothing() {
    let whole: Vec<_> = (0..600).map(|index| walk(Process::WALK, 46, index)).collect();
    let mut known: Vec<_> = whole.iter().map(|walk| walk[..40].to_vec()).collect();
    let found = fit_all(&known, &quick());
    for chance in [0.8, 0.95] {
        let held = |(finding, walk): (&Finding, &Vec<f64>)| {
            let bands = (0..6).map(|step| finding.forecast.band(step, chance));
            bands
                .zip(&walk[40..])
                .filter(|([low, high], value)| (low..=high).contains(value))
                .count()
        };
        let share =
            found.series.iter().flatten().zip(&whole).map(held).sum::<usize>() as f64 / 3600.0;
        assert!((share - chance).abs() < 0.04, "{share}");
    }
    known.push(vec![1.0, f64::NAN]);
    let mut with_stub = fit_all(&known, &quick());
    assert_eq!(with_stub.series.pop(), Some(Err(Error::TooShort { found: 1, needed: 3 })));
    assert_eq!(with_stub, found);
}

#[test]
fn a_law_too_faint_for_any_one_series_is_learned_across_them() {
    let whole: Vec<_> =
        (0..1500).map(|index| walk(Process::Momentum { p_repeat: 0.85 }, 15, index)).collect();
    let known: Vec<_> = whole.iter().map(|walk| walk[..14].to_vec()).collect();
    let found = fit_all(&known, &Settings { horizon: 1, ..quick() });
    let pairs = || found.series.iter().flatten().zip(&whole);
    let ours: f64 =
        pairs().map(|(finding, walk)| (finding.forecast.values[0] - walk[14]).abs()).sum();
    let last: f64 = whole.iter().map(|walk| (walk[13] - walk[14]).abs()).sum();
    assert!(ours < 0.8 * last, "{}", ours / last);
    let blend = found.series[0].as_ref().unwrap().model.blend();
    assert!(Forecaster::new(blend.clone(), found.shared.clone()).is_ok());
    assert_eq!(Forecaster::new(blend.clone(), Ensemble::default()), Err(Error::Invalid));
}

#[test]
fn gaps_keep_a_season_in_phase_and_so_does_a_later_start() {
    let pattern = [10.0, 30.0, 20.0, 50.0, 15.0];
    let mut series: Vec<_> = (0..83).map(|at| pattern[at % 5]).collect();
    [0, 31, 32, 60].into_iter().for_each(|gap| series[gap] = f64::NAN);
    let found = fit_one(&series, &quick());
    assert_eq!(found.model.season(), Season { length: 5, source: SeasonSource::Data });
    let later = found.model.forecast(SeriesInput::undated(&series[42..]), 42, 6).unwrap();
    for forecast in [&found.forecast, &later] {
        assert!(
            forecast
                .values
                .iter()
                .zip(83..)
                .all(|(value, at)| (value - pattern[at % 5]).abs() < 0.5),
            "{forecast:?}"
        );
    }
    assert!(found.backtest.iter().all(|trial| ![31, 32, 33, 60, 61].contains(&trial.0)));
}

fn noise(points: usize) -> Vec<f64> {
    walk(Process::Independent { max: 7 }, points, 0).iter().map(|value| value - 4.0).collect()
}

#[test]
fn daily_data_keeps_both_its_week_and_its_year_also_from_a_few_late_rows() {
    let truth = |day: usize| {
        let year = libm::sin(day as f64 * std::f64::consts::TAU / 365.25);
        100.0 + 30.0 * year + if day % 7 == 6 { 20.0 } else { 0.0 }
    };
    let values: Vec<_> =
        noise(1500).iter().enumerate().map(|(day, noise)| truth(day) + noise).collect();
    let from = |first: usize| {
        let start = jiff::civil::date(2020, 1, 1) + jiff::Span::new().days(first as i64);
        SeriesInput {
            values: &values[first..],
            grid: dataset::Grid::Days { start, step: 1 },
            inputs: &[],
        }
    };
    let settings = Settings { horizon: 200, ..quick() };
    let found = fit(&[from(0)], &settings, &Monitor::default()).series.remove(0).unwrap();
    let late = found.model.forecast(from(1490), 1490, 200).unwrap();
    let expected: Vec<_> = (1500..1700).map(truth).collect();
    for forecast in [&found.forecast, &late] {
        assert!(metrics::mae(&expected, &forecast.values).unwrap() < 5.0);
        assert!(forecast.spread() > 1.5);
    }
}

#[test]
fn steady_growth_two_bare_cycles_and_a_late_shock_are_forecast_sensibly() {
    let growth = |at: usize| 100.0 * libm::pow(1.08, at as f64);
    let series: Vec<_> =
        noise(50).iter().enumerate().map(|(at, e)| growth(at) * (1.0 + e / 300.0)).collect();
    assert!((fit_one(&series, &quick()).forecast.values[5] / growth(55) - 1.0).abs() < 0.05);

    let quarters =
        fit_one(&[100.0, 120.0, 90.0, 200.0].repeat(2), &Settings { season: Some(4), ..quick() });
    assert!(quarters.forecast.values[2] < 105.0 && quarters.forecast.values[3] > 185.0);

    let [low, high] = fit_one(&[noise(80), vec![200.0]].concat(), &quick()).forecast.band(0, 0.95);
    assert!(low < 0.0 && high > 200.0, "{low} to {high}");
}

#[test]
fn a_series_that_is_mostly_zero_is_unlikely_to_rise_from_it() {
    let mut series: Vec<_> =
        noise(200).iter().map(|&value| if value == 3.0 { 5.0 } else { 0.0 }).collect();
    series.push(0.0);
    let forecast = fit_one(&series, &quick()).forecast;
    assert!(forecast.p_up(0) < 0.25 && forecast.values[0] < 1.0, "{forecast:?}");
}

#[test]
fn a_prediction_uses_earlier_rows_only() {
    let series = walk(Process::MOMENTUM, 150, 0);
    let model = fit_one(&series[..100], &quick()).model;
    let tampered = [&series[..120], &[-5.0; 30]].concat();
    let [plain, tampered] =
        [series, tampered].map(|rows| model.predictions(SeriesInput::undated(&rows), 0).unwrap());
    assert!(
        plain[0].is_nan() && plain[1..=120] == tampered[1..=120] && plain[121] != tampered[121]
    );
}

#[test]
fn a_constant_a_line_and_four_points_get_what_they_should() {
    let constant = fit_one(&[0.3; 50], &quick());
    assert_eq!(constant.forecast.values, [0.3; 6]);
    let width = |found: &Finding| found.forecast.band(0, 0.95)[1] - 0.3;
    assert!((0.03..0.3).contains(&width(&fit_one(&[0.3; 3], &quick()))));
    assert!((1e-4..0.003).contains(&width(&constant)));
    assert_eq!(constant.evidence.verdict, Verdict::Luck);

    let line = fit_one(&Vec::from_iter((0..60).map(|at| 0.1 * f64::from(at))), &quick());
    assert!((line.forecast.values[5] - 6.5).abs() < 0.02 && line.evidence.verdict == Verdict::Luck);

    let short = fit_one(&[10.0, 12.0, 11.0, 13.0], &quick());
    let [low, high] = short.forecast.band(0, 0.95);
    assert!(
        short.evidence.verdict == Verdict::TooShort && low < 8.0 && (16.0..50.0).contains(&high)
    );
}

#[test]
fn scale_changes_no_verdict_and_hardly_any_digit() {
    let series = walk(Process::MOMENTUM, 120, 1);
    let plain = fit_one(&series, &quick());
    for scale in [1e-200, 1e200] {
        let scaled = fit_one(&Vec::from_iter(series.iter().map(|value| value * scale)), &quick());
        assert_eq!(scaled.evidence.verdict, plain.evidence.verdict);
        assert!((scaled.forecast.values[0] / scale - plain.forecast.values[0]).abs() < 1.0);
    }
}

#[test]
fn every_vector_level_and_thread_count_gives_the_same_bits() {
    let series: Vec<_> = (0..12).map(|index| walk(Process::REVERTING, 70, index)).collect();
    let found = numerics::simd::at_each_level(|| fit_all(&series, &quick()));
    assert!(found.iter().all(|findings| *findings == found[0]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 400, ..Default::default() })]

    #[test]
    fn any_series_gets_finite_ordered_bands_that_keep_its_sign(
        series in prop::collection::vec(prop_oneof![6 => Just(0.0), 1 => Just(f64::NAN), 2 => 0.0..9.0, 1 => -1.0..1e6], 3..70),
        season in prop::option::of(1..30_usize),
        horizon in 1..60_usize,
        scale in prop::sample::select(vec![1e-200, 1.0, 1e200]),
    ) {
        let series: Vec<f64> = series.iter().map(|value| value * scale).collect();
        let settings = Settings { season, horizon, effort: Effort::NORMAL.times(0.04), ..quick() };
        prop_assume!(series.iter().filter(|value| !value.is_nan()).count() >= 3);
        let found = fit_one(&series, &settings);
        let floor = if series.iter().any(|&value| value < 0.0) { f64::MIN } else { 0.0 };
        prop_assert!(found.model.blend().is_valid(&Ensemble::default()));
        prop_assert!((found.model.parts().iter().map(|part| part.weight).sum::<f64>() - 1.0).abs() < 1e-9);
        // A series of zeros has no scale of its own.
        let most = if series.iter().any(|value| value.abs() > 0.0) { 1e9 * scale } else { 100.0 };
        let path = found.forecast.path(&mut walk_gen::stream(0, 0));
        for (step, &value) in found.forecast.values.iter().enumerate() {
            let [low, high] = found.forecast.band(step, 0.95);
            prop_assert!([floor, low, value, high, most].is_sorted(), "{low:e} {value:e} {high:e} {:?}", found.model.parts());
            prop_assert!((0.0..=1.0).contains(&found.forecast.p_up(step)) && path[step].is_finite());
        }
    }
}
