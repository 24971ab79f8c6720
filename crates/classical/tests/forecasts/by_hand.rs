//! Series whose continuation is known.

use std::array::from_fn;

use classical::{Filter, Method, Model, Seasonal};

use crate::{assert_close, forecast, run};

const ESTIMATED: [Method; 4] =
    [Method::Theta, Method::DynamicTheta, Method::Smoothing, Method::Autoregression];

fn series(points: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
    (0..points).map(value).collect()
}

#[test]
fn the_naive_rules_match_a_hand_calculation() {
    let values = [1.0, 4.0, 2.0, 8.0, 3.0];
    assert_eq!(forecast(Method::LastValue, &values, 3), [3.0, 3.0]);
    assert_eq!(forecast(Method::Drift, &values, 3), [3.5, 4.0]);
    let seasonal = Method::SeasonalNaive.fit(&values, 3).unwrap();
    assert_eq!(run(&seasonal, &values), [2.0, 8.0, 3.0, 2.0]);
    assert_eq!(run(&seasonal, &values[..2]), [4.0, 1.0, 4.0, 4.0]);
}

#[test]
fn each_method_needs_the_values_that_it_documents() {
    let values = [1.0, 4.0, 2.0, 8.0, 3.0];
    let least = |method: Method| (0..=5).find(|&n| method.fit(&values[..n], 3).is_some());
    assert_eq!(Method::ALL.map(least), [1, 2, 3, 4, 4, 5, 5, 5].map(Some));
    assert_eq!(Method::SeasonalNaive.fit(&values, 1), None);
}

#[test]
fn a_constant_series_gives_that_constant() {
    for method in Method::ALL {
        for constant in
            [0.0, 0.7, -1.3].into_iter().filter(|&c| c > 0.0 || method != Method::Growth)
        {
            assert_close(forecast(method, &[constant; 30], 4), [constant; 6], 1e-12);
        }
    }
}

#[test]
fn steady_growth_is_continued_up_to_its_limit() {
    let forecasts: [f64; 200] =
        forecast(Method::Growth, &series(30, |t| libm::exp(0.05 * t as f64)), 1);
    assert_close([forecasts[10], forecasts[199]], [libm::exp(2.0), libm::exp(1.45 + 4.0)], 0.05);
    assert_eq!(Method::Growth.fit(&[1.0, 2.0, 0.0, 3.0, 4.0, 5.0], 1), None);
}

#[test]
fn a_line_is_continued_and_theta_halves_its_slope() {
    let line = series(30, |t| 0.1 * t as f64);
    for method in [Method::Drift, Method::DynamicTheta, Method::Smoothing, Method::Autoregression] {
        assert_close(forecast(method, &line, 1), [3.0, 3.1, 3.2], 5e-3);
    }
    assert_close(forecast(Method::Theta, &line, 1), [2.95, 3.0, 3.05], 1e-3);
}

#[test]
fn seasons_keep_their_phase_when_only_the_recent_stretch_is_fitted() {
    for season in [7, 12, 365] {
        let wave = |t: usize| (t % season) as f64 / season as f64 - 0.3;
        for method in ESTIMATED {
            let forecasts: [f64; 9] = forecast(method, &series(5003, wave), season);
            assert_close(forecasts, from_fn(|step| wave(5003 + step)), 1e-6);
        }
    }
}

#[test]
fn autoregression_reaches_the_seasonal_lag() {
    // The pattern flips its sign every 30 steps, so fixed indices of 30 phases cannot hold it.
    let value = |t: usize| ((t % 30).pow(3) % 31) as f64 / 31.0 * [1.0, -1.0][t / 30 % 2];
    let forecasts: [f64; 40] = forecast(Method::Autoregression, &series(150, value), 30);
    assert_close(forecasts, from_fn(|step| value(150 + step)), 1e-6);
}

#[test]
fn autoregression_does_not_follow_exponential_growth() {
    let growth = series(40, |t| libm::pow(1.2, t as f64 - 39.0));
    let [.., far]: [f64; 100] = forecast(Method::Autoregression, &growth, 1);
    assert!(far < 100.0, "{far}");
}

#[test]
fn a_multiplicative_model_follows_a_series_below_zero() {
    let value = |t: usize| (1.0 + 0.05 * t as f64) * [1.2, 0.8, 0.9, 1.1][t % 4];
    let falling = series(200, |t| 1.0 - 0.01 * t as f64);
    for method in ESTIMATED {
        let model = method.fit(&series(40, value), 4).unwrap();
        assert!(model.describe().contains("multiplicative"));
        assert_close(run(&model, &falling), [-1.0; 4], 1.0);
    }
}

#[test]
fn decoded_models_that_could_panic_or_explode_are_invalid() {
    for (adjustment, form) in [
        (r#"{"multiplicative":false,"indices":[]}"#, r#""Drift""#),
        (r#"{"multiplicative":true,"indices":[2,0]}"#, r#""Drift""#),
        ("null", r#"{"SeasonalNaive":0}"#),
        ("null", r#"{"SeasonalNaive":4000000000}"#),
        ("null", r#"{"Theta":{"dynamic":true,"alpha":0,"share":0,"start":0}}"#),
        ("null", r#"{"Smoothing":[]}"#),
        ("null", r#"{"Autoregression":{"constant":0,"reversion":0,"terms":[[0,0.5]]}}"#),
        ("null", r#"{"Autoregression":{"constant":0,"reversion":0,"terms":[[3,1.1]]}}"#),
    ] {
        let text = format!(r#"{{"adjustment":{adjustment},"form":{form}}}"#);
        assert!(!serde_json::from_str::<Model>(&text).unwrap().is_valid(), "{text}");
    }
}

#[test]
fn public_types_are_send_and_sync() {
    fn check<T: Send + Sync>() {}
    check::<(Method, Model, Filter, Seasonal)>();
}

#[test]
fn shrinking_keeps_an_exact_season_and_weakens_a_noisy_one() {
    let exact = [-1.0, 3.0].repeat(8);
    assert_eq!(Seasonal::shrunk(&exact, 2), Seasonal::fit(&exact, 2));
    // A wave of period 3 is noise to a season of 2.
    let noisy: Vec<f64> =
        exact.iter().zip([4.0, -4.0, 0.0].iter().cycle()).map(|(a, b)| a + b).collect();
    let [shrunk, fit] =
        [Seasonal::shrunk, Seasonal::fit].map(|f| f(&noisy, 2).unwrap().restore(1, 0.0));
    assert!(0.5 * fit < shrunk && shrunk < fit);
}

#[test]
fn shrunk_indices_resist_an_outlier_and_lean_to_later_cycles() {
    let swings = |values: &[f64]| {
        [Seasonal::shrunk, Seasonal::fit].map(|f| f(values, 2).unwrap().restore(1, 0.0))
    };
    let mut spiked = [-2.0, 2.0].repeat(20);
    spiked[21] += 20.0;
    let [shrunk, fit] = swings(&spiked);
    assert!((shrunk - 2.0).abs() < 0.1 && fit > 2.4, "{shrunk} {fit}");

    let [shrunk, fit] = swings(&[[-2.0, 2.0].repeat(10), [-4.0, 4.0].repeat(10)].concat());
    assert!(shrunk > 3.4 && (fit - 3.0).abs() < 0.1, "{shrunk} {fit}");
}
