//! Daily and hourly series with inputs, several seasons, holidays and small counts, each made from
//! a known truth.

use control::{Effort, Monitor};
use dataset::{Grid, Input, Series};
use forecaster::*;
use jiff::civil::{Date, Weekday, date};
use jiff::{SignedDuration, Span};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use walk_gen::{normal, stream};

/// A Monday.
const START: Date = date(2018, 1, 1);
const DAILY: Grid = Grid::Days { start: START, step: 1 };
const HOURLY: Grid =
    Grid::Clock { start: START.at(0, 0, 0, 0), step: SignedDuration::from_hours(1), offset: None };

fn day(at: usize) -> Date {
    START + Span::new().days(at as i64)
}

fn place(date: Date) -> usize {
    (date - START).get_days() as usize
}

fn noise(count: usize, index: u64) -> Vec<f64> {
    let rng = &mut stream(7, index);
    (0..count).map(|_| normal(rng)).collect()
}

/// Noise of unit size that keeps this share of itself from step to step.
fn weather(count: usize, kept: f64, index: u64) -> Vec<f64> {
    let next = |last: &mut f64, shock: f64| {
        *last = kept * *last + (1.0 - kept * kept).sqrt() * shock;
        Some(*last)
    };
    noise(count, index).into_iter().scan(0.0, next).collect()
}

fn poisson(rate: f64, rng: &mut impl RngExt) -> f64 {
    let arrivals = (0..).scan(0.0, |time, _| {
        *time -= libm::log(rng.random());
        Some(*time)
    });
    arrivals.take_while(|&time| time < rate).count() as f64
}

fn input(name: &str, values: &[f64]) -> Input {
    Input { name: name.into(), values: values.into(), labels: [].into() }
}

/// The `truth` with noise of this size, but missing from place `known` on.
fn observed(truth: &[f64], deviation: f64, known: usize, grid: Grid, inputs: Vec<Input>) -> Series {
    let noisy = truth.iter().zip(noise(known, 999)).map(|(truth, draw)| truth + deviation * draw);
    let values = noisy.chain(std::iter::repeat(f64::NAN)).take(truth.len()).collect();
    Series { id: String::new(), values, grid, inputs }
}

fn settings(horizon: usize) -> Settings {
    Settings { horizon, effort: Effort::QUICK.times(0.5), ..Settings::default() }
}

fn fit_with(series: &Series, settings: &Settings) -> Finding {
    fit(&[series.into()], settings, &Monitor::default()).series.remove(0).unwrap()
}

/// The finding, and the mean error of its forecast of the rest of the `truth`.
fn error(series: &Series, truth: &[f64]) -> (Finding, f64) {
    let rest = &truth[SeriesInput::from(series).end()..];
    let found = fit_with(series, &settings(rest.len()));
    let error = metrics::mae(rest, &found.forecast.values).unwrap();
    (found, error)
}

fn used(found: &Finding) -> Vec<&str> {
    found.drivers.inputs.iter().map(|(name, _)| &**name).collect()
}

fn holidays(found: &Finding) -> Vec<&str> {
    let mut names = Vec::from_iter(found.drivers.holidays.iter().map(|own| &*own.name));
    names.sort_unstable();
    names
}

/// A load that rises with heat and with cold, and five days after an advertisement.
fn load() -> (Series, Vec<f64>) {
    let (heat, advert) = (weather(630, 0.8, 1), noise(630, 2));
    let truth = |at: usize| 200.0 + 30.0 * heat[at].abs() + 8.0 * advert[at.saturating_sub(5)];
    let truth = Vec::from_iter((0..630).map(truth));
    let inputs =
        vec![input("heat", &heat), input("advert", &advert), input("idle", &noise(630, 3))];
    (observed(&truth, 2.0, 600, DAILY, inputs), truth)
}

#[test]
fn inputs_act_through_a_bend_and_after_a_delay_and_an_idle_one_is_dropped() {
    let (series, truth) = load();
    let (found, error) = error(&series, &truth);
    assert!(error < 1.5, "{error}");
    assert_eq!(used(&found), ["advert", "heat"]);
    assert_eq!((found.evidence.verdict, &*found.patterns), (Verdict::Law, &[Pattern::Input][..]));
    assert_eq!(found.model.forecast((&series).into(), 0, 30).unwrap(), found.forecast);
    let bare = SeriesInput { inputs: &series.inputs[1..], ..(&series).into() };
    assert!(matches!(found.model.forecast(bare, 0, 1), Err(Error::NoInput { .. })));
}

#[test]
fn an_input_acts_by_the_hour_and_at_weekends_and_a_label_by_its_name() {
    let count = 24 * 98;
    let (sun, sky) = (weather(count, 0.9, 1), weather(count, 0.7, 2));
    let codes = Vec::from_iter(sky.iter().map(|&own| f64::from(own > 0.0) + f64::from(own > 1.0)));
    let truth = |at: usize| {
        let slope =
            20.0 * f64::from((9..18).contains(&(at % 24))) + 10.0 * f64::from(at / 24 % 7 >= 5);
        300.0 + 2.0 * (at % 24) as f64 + slope * sun[at] + [0.0, 15.0, -25.0][codes[at] as usize]
    };
    let truth = Vec::from_iter((0..count).map(truth));
    let labels = ["clear", "mist", "rain"].map(String::from);
    let inputs = vec![input("sun", &sun), Input { labels: labels.into(), ..input("sky", &codes) }];
    let mut series = observed(&truth, 2.0, count - 72, HOURLY, inputs);
    let (found, error) = error(&series, &truth);
    assert!(error < 2.0, "{error}");

    // Another file may meet the labels in another order, and in another case.
    series.inputs[1].labels = ["RAIN", "Mist", "clear"].map(String::from).into();
    series.inputs[1].values.iter_mut().for_each(|code| *code = 2.0 - *code);
    assert_eq!(found.model.forecast((&series).into(), 0, 72).unwrap(), found.forecast);
}

#[test]
fn an_input_with_no_future_speaks_for_as_many_steps_as_it_leads() {
    let mut orders = noise(406, 1);
    let truth =
        Vec::from_iter((0..406).map(|at: usize| 100.0 + 20.0 * orders[at.saturating_sub(3)]));
    orders[400..].fill(f64::NAN);
    let series = observed(&truth, 1.0, 400, Grid::Rows, vec![input("orders", &orders)]);
    let found = fit_with(&series, &settings(6));
    assert_eq!(found.drivers.inputs, [("orders".into(), false)]);
    let (near, far) = found.forecast.values.split_at(3);
    assert!(metrics::mae(&truth[400..403], near).unwrap() < 2.0, "{near:?}");
    assert!(far.iter().all(|value| (value - 100.0).abs() < 8.0), "{far:?}");
    let width = |step| found.forecast.band(step, 0.8)[1] - found.forecast.band(step, 0.8)[0];
    assert!(width(4) > 5.0 * width(1), "{} {}", width(4), width(1));
}

#[test]
fn a_flag_acts_on_a_weekday_that_it_has_never_marked_and_a_wild_cell_costs_no_input() {
    let is_closed = |at: usize| at == 402 || at.is_multiple_of(13) && at % 7 != 402 % 7;
    let (closed, mut heat) =
        (Vec::from_iter((0..406).map(|at| f64::from(is_closed(at)))), noise(406, 1));
    let truth = Vec::from_iter((0..406).map(|at| 200.0 - 100.0 * closed[at] + 20.0 * heat[at]));
    heat[150] = -9999.0;
    let series =
        observed(&truth, 2.0, 400, DAILY, vec![input("closed", &closed), input("heat", &heat)]);
    let (_, error) = error(&series, &truth);
    assert!(error < 3.0, "{error}");
}

#[test]
fn no_forecast_sees_a_later_value_whatever_the_inputs() {
    let (series, _) = load();
    let mut changed = series.clone();
    changed.values[500..600].reverse();
    let [found, other] = [&series, &changed].map(|own| fit_with(own, &settings(30)));
    let early =
        |found: &Finding| Vec::from_iter(found.backtest.iter().copied().filter(|own| own.0 < 500));
    assert!(early(&found).len() > 300 && early(&found) == early(&other));
    assert_ne!(found.backtest, other.backtest);
    let [plain, tampered] =
        [&series, &changed].map(|own| found.model.predictions(own.into(), 0).unwrap());
    assert!(plain[1..=500] == tampered[1..=500] && plain[501] != tampered[501]);
}

#[test]
fn noise_of_several_kinds_rarely_gets_an_input_a_cycle_a_holiday_or_a_law() {
    let kinds: [fn(u64) -> Vec<f64>; 4] = [
        |index| noise(800, index),
        |index| noise(800, index).iter().map(|draw| draw * draw * draw).collect(),
        |index| walk_gen::Process::WALK.series(800, &mut stream(7, index)),
        |index| Vec::from_iter((0..800).scan(stream(7, index), |rng, _| Some(poisson(1.5, rng)))),
    ];
    for (kind, draw) in kinds.into_iter().enumerate() {
        let found = |index| {
            let values = [draw(index), vec![f64::NAN; 7]].concat();
            let inputs = vec![input("slow", &weather(807, 0.97, index + 100))];
            fit_with(&Series { id: String::new(), values, grid: DAILY, inputs }, &settings(7))
        };
        let all = Vec::from_iter((0..40).map(found));
        let count = |test: fn(&Finding) -> bool| all.iter().filter(|own| test(own)).count();
        let counts = [
            count(|own| !own.drivers.inputs.is_empty()),
            count(|own| !own.drivers.cycles.is_empty()),
            count(|own| !own.drivers.holidays.is_empty()),
            count(|own| own.evidence.verdict == Verdict::Law),
        ];
        // At 5%, more than 6 of 40 has a chance of 0.3%.
        assert!(counts.iter().all(|&count| count <= 6), "kind {kind}: {counts:?}");
    }
}

#[test]
fn a_day_and_a_week_are_kept_together() {
    let truth = |at: usize| {
        let is_open = (8..19).contains(&(at % 24));
        10.0 + f64::from(is_open) * if at / 24 % 7 < 5 { 90.0 } else { 30.0 }
    };
    let truth = Vec::from_iter((0..24 * 42).map(truth));
    let (found, error) = error(&observed(&truth, 2.0, 24 * 39, HOURLY, Vec::new()), &truth);
    assert!(error < 1.5, "{error}");
    assert_eq!(
        (found.model.season().length, &*found.drivers.cycles),
        (24, &[(Cycle::Week, 168.0)][..])
    );
}

/// A railway's traffic, which is a fifth of a working day's on each day that `is_off`.
fn traffic(days: usize, is_off: impl Fn(Date) -> bool) -> Vec<f64> {
    let usual = |at: usize| [1000.0, 1040.0, 1050.0, 1030.0, 990.0, 500.0, 400.0][at % 7];
    (0..days).map(|at| if is_off(day(at)) { 200.0 } else { usual(at) }).collect()
}

#[test]
fn holidays_are_found_from_the_dates_named_and_moved_off_weekends() {
    let easters =
        [(2018, 4, 1), (2019, 4, 21), (2020, 4, 12), (2021, 4, 4), (2022, 4, 17), (2023, 4, 9)];
    let is_off = |today: Date| {
        let yesterday = today.yesterday().unwrap();
        let is_fixed = |own: Date| [(12, 25), (1, 1), (7, 4)].contains(&(own.month(), own.day()));
        let thursday =
            date(today.year(), 11, 1).nth_weekday_of_month(4, Weekday::Thursday).unwrap();
        is_fixed(today)
            || is_fixed(yesterday) && yesterday.weekday() == Weekday::Sunday
            || [today, yesterday].contains(&thursday)
            || easters.iter().any(|&(year, month, day)| yesterday == date(year, month, day))
    };
    let (truth, known) = (traffic(place(date(2023, 5, 1)), is_off), place(date(2022, 11, 1)));
    let (found, _) = error(&observed(&truth, 15.0, known, DAILY, Vec::new()), &truth);
    let thursday = "the fourth Thursday of November";
    let after = format!("the day after {thursday}");
    assert_eq!(
        holidays(&found),
        ["1 January", "25 December", "4 July", "Easter Monday", &after, thursday]
    );
    assert!(found.drivers.moves_holidays && found.forecast.screening.outliers.is_empty());
    for ((at, truth), value) in (known..).zip(&truth[known..]).zip(&found.forecast.values) {
        assert!((value - truth).abs() < 70.0, "{}: {value} for {truth}", day(at));
    }
}

#[test]
fn two_christmases_are_enough() {
    let truth = traffic(place(date(2020, 12, 31)), |own| (own.month(), own.day()) == (12, 25));
    let known = place(date(2020, 12, 20));
    let (found, error) = error(&observed(&truth, 30.0, known, DAILY, Vec::new()), &truth);
    assert!(holidays(&found) == ["25 December"] && error < 25.0, "{:?} {error}", found.drivers);
}

#[test]
fn listed_holidays_serve_a_short_history_and_a_later_list() {
    let dates = [date(2018, 2, 19), date(2018, 4, 3), date(2018, 5, 28), date(2018, 7, 4)];
    let truth = traffic(200, |own| dates.contains(&own));
    let listed = |dates: &[Date]| {
        Vec::from_iter(dates.iter().map(|&date| ListedDay { date, name: date.to_string() }))
    };
    let series = observed(&truth, 15.0, 180, DAILY, Vec::new());
    let found = fit_with(&series, &Settings { holidays: listed(&dates[..3]), ..settings(20) });
    let whole = fit_with(&series, &Settings { holidays: listed(&dates), ..settings(20) });
    assert!((whole.forecast.values[place(dates[3]) - 180] - 200.0).abs() < 50.0);
    let mut blend = found.model.blend().clone();
    blend.list_holidays(&listed(&dates[3..]));
    let later = Forecaster::new(blend, Ensemble::default())
        .unwrap()
        .forecast((&series).into(), 0, 20)
        .unwrap();
    let step = place(dates[3]) - 180;
    assert!(found.forecast.values[step] > 1000.0 && (later.values[step] - 200.0).abs() < 50.0);
}

#[test]
fn a_closure_that_has_come_only_at_weekends_is_one_on_a_weekday_too() {
    let dates = [2021, 2022, 2023].map(|year| date(year, 12, 25));
    let usual = |at: usize| [100.0, 100.0, 100.0, 100.0, 120.0, 150.0, 0.0][at % 7];
    let value = |(at, draw): (usize, f64)| match at < place(date(2021, 1, 1)) {
        true => f64::NAN,
        false => usual(at) * (1.0 + 0.02 * draw) * f64::from(!dates.contains(&day(at))),
    };
    let values = noise(place(dates[2]), 0).into_iter().enumerate().map(value).collect();
    let series = Series { id: String::new(), values, grid: DAILY, inputs: Vec::new() };
    let holidays = dates.map(|date| ListedDay { date, name: "Christmas".into() }).into();
    let forecast = fit_with(&series, &Settings { holidays, ..settings(2) }).forecast;
    assert!(forecast.values[0] < 10.0 && forecast.values[1] > 90.0, "{forecast:?}");
}

#[test]
fn a_holiday_that_is_lost_in_each_series_is_found_in_all_together() {
    let series = |index| {
        let value = |(at, draw): (usize, f64)| {
            100.0 + 10.0 * draw - 20.0 * f64::from((day(at).month(), day(at).day()) == (8, 15))
        };
        let values = noise(1100, index).into_iter().enumerate().map(value).collect();
        Series { id: String::new(), values, grid: DAILY, inputs: Vec::new() }
    };
    let all = Vec::from_iter((0..9).map(series));
    let keeps = |found: &Finding| holidays(found).contains(&"15 August");
    let together =
        fit(&Vec::from_iter(all.iter().map(SeriesInput::from)), &settings(1), &Monitor::default());
    let together = together.series.iter().flatten().filter(|own| keeps(own)).count();
    let alone = all.iter().filter(|own| keeps(&fit_with(own, &settings(1)))).count();
    assert!(together >= 7 && alone <= 3, "{together} {alone}");
}

#[test]
fn a_count_gets_the_quantiles_of_poissons_distribution_with_and_without_a_promotion() {
    let (rng, promotion) =
        (&mut stream(7, 0), Vec::from_iter((0..2002).map(|at| f64::from(at % 11 == 10))));
    let count =
        |(at, on): (usize, &f64)| if at < 2000 { poisson(2.0 + 4.0 * on, rng) } else { f64::NAN };
    let values = promotion.iter().enumerate().map(count).collect();
    let series = Series {
        id: String::new(),
        values,
        grid: DAILY,
        inputs: vec![input("promotion", &promotion)],
    };
    let Finding { model, forecast, .. } = fit_with(&series, &settings(2));
    assert!(model.is_count());
    // The deciles of Poisson's distribution with means of 2 and 6.
    for (step, expected) in [[0.0, 2.0, 4.0], [3.0, 6.0, 9.0]].into_iter().enumerate() {
        let [low, high] = forecast.band(step, 0.8);
        let is_near =
            |(found, expected): (f64, f64)| found.fract() == 0.0 && (found - expected).abs() <= 1.0;
        assert!(
            [low, forecast.values[step], high].into_iter().zip(expected).all(is_near),
            "{forecast:?}"
        );
    }
    assert!(forecast.path(rng).iter().all(|count| count.fract() == 0.0));
}

#[test]
fn bands_are_wider_at_the_hours_that_are_harder_and_on_the_side_of_the_long_tail() {
    let value = |(at, draw): (usize, f64)| {
        let scale = if (12..20).contains(&(at % 24)) { 12.0 } else { 3.0 };
        500.0
            + 30.0 * libm::sin(at as f64 * std::f64::consts::TAU / 24.0)
            + scale * libm::exp(0.7 * draw)
    };
    let values = noise(24 * 200, 0).into_iter().enumerate().map(value).collect();
    let series = Series { id: String::new(), values, grid: HOURLY, inputs: Vec::new() };
    let forecast = fit_with(&series, &settings(24)).forecast;
    // The deciles of that noise are 0.59 of its scale below its median and 1.45 above.
    for (step, scale) in [(4, 3.0), (15, 12.0)] {
        let [low, high] = forecast.band(step, 0.8).map(|end| (end - forecast.values[step]) / scale);
        assert!((-0.9..-0.4).contains(&low) && (1.0..2.0).contains(&high), "{step}: {low} {high}");
    }
}

#[test]
fn effects_give_the_same_bytes_on_any_processor() {
    let found = numerics::simd::at_each_level(|| fit_with(&load().0, &settings(30)));
    assert!(found.iter().all(|own| *own == found[0]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_values_and_inputs_give_finite_ordered_bands_and_a_model_that_repeats_them(
        count in 3_usize..900,
        grid in prop::sample::select(vec![DAILY, HOURLY, Grid::Rows, Grid::Weekdays { start: START }]),
        scales in prop::array::uniform2(prop::sample::select(vec![0.0, 1e-200, 1.0, 1e6, 1e280])),
        gaps in 0.0..0.9,
        is_whole: bool,
        has_future: bool,
        seed in 0_u64..1000,
    ) {
        let (rng, draws) = (&mut stream(seed, 0), noise(count + 9, seed));
        let mut cells = |scale: f64, known: usize| {
            let cell = |(at, draw): (usize, &f64)| match at >= known || (3..count).contains(&at) && rng.random_bool(gaps) {
                true => f64::NAN,
                false if is_whole => (draw * draw).floor() * scale,
                false => (draw + (at % 24) as f64) * scale,
            };
            Vec::from_iter(draws.iter().enumerate().map(cell))
        };
        let inputs = vec![input("x", &cells(scales[1], if has_future { count + 9 } else { 3 }))];
        let series = Series { id: String::new(), values: cells(scales[0], count), grid, inputs };
        let Finding { model, forecast, .. } = fit_with(&series, &settings(9));
        prop_assert!(model.blend().is_valid(&Ensemble::default()));
        for (step, &value) in forecast.values.iter().enumerate() {
            let [low, high] = forecast.band(step, 0.95);
            prop_assert!(low.is_finite() && low <= value && value <= high && high.is_finite(), "{low} {value} {high}");
        }
        prop_assert_eq!(model.forecast((&series).into(), 0, 9).unwrap().values, forecast.values);
    }
}
