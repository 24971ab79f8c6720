//! Expected forecasts are `Model(season_length).fit(y).predict(4)["mean"]` in statsforecast 2.1.1,
//! rounded to two decimals. The series were drawn with NumPy and rounded to whole numbers.

use std::array::from_fn;

use classical::{Method, Seasonal};

use crate::{assert_close, forecast, run};

/// A drifting walk seen through noise.
const TRENDED: [i16; 40] = [
    99, 106, 108, 109, 108, 110, 117, 122, 121, 119, 118, 116, 115, 118, 113, 116, 117, 118, 117,
    121, 123, 126, 132, 130, 134, 135, 139, 138, 137, 133, 137, 140, 141, 141, 148, 144, 145, 149,
    151, 159,
];
/// A drifting walk times a season of 4 and noise.
const QUARTERLY: [i16; 40] = [
    124, 94, 79, 118, 126, 96, 81, 133, 138, 107, 90, 146, 154, 118, 98, 157, 168, 126, 100, 161,
    169, 130, 110, 169, 180, 134, 110, 176, 180, 141, 116, 182, 189, 145, 124, 187, 205, 156, 130,
    200,
];
/// A walk about zero plus a season of 4 and noise.
const SIGNED: [i16; 40] = [
    12, -3, -17, 6, 15, -2, -13, 4, 14, 2, -10, 14, 18, 5, -7, 14, 18, 4, -12, 13, 16, -3, -13, 9,
    14, 1, -12, 10, 16, 0, -15, 4, 14, -1, -16, 8, 11, -4, -19, 5,
];
/// An autoregression with coefficients 0.9 and −0.6.
const REVERTING: [i16; 40] = [
    106, 104, 104, 99, 105, 106, 101, 110, 107, 94, 92, 96, 107, 104, 103, 105, 99, 97, 94, 108,
    107, 100, 90, 89, 97, 107, 105, 100, 89, 87, 108, 120, 110, 90, 80, 88, 101, 105, 97, 102,
];

#[track_caller]
fn check(method: Method, series: [i16; 40], season: usize, expected: [f64; 4], tolerance: f64) {
    assert_close(forecast(method, &series.map(f64::from), season), expected, tolerance);
}

#[test]
fn theta_matches_theta() {
    check(Method::Theta, TRENDED, 1, [159.41, 160.01, 160.6, 161.19], 0.2);
    check(Method::Theta, QUARTERLY, 4, [210.3, 159.37, 131.21, 204.72], 0.2);
    check(Method::Theta, SIGNED, 4, [10.53, -4.35, -17.5, 4.39], 0.2);
}

/// On plain seasonal indices, as statsforecast has it. The two score different first errors, which
/// moves θ. The series' steps are 2 or more.
#[test]
fn plain_dynamic_theta_matches_dynamic_optimized_theta() {
    let plain = |series: [i16; 40], season| -> [f64; 4] {
        let values = series.map(f64::from);
        let Some(seasonal) = Seasonal::detect(&values, season) else {
            return forecast(Method::DynamicTheta, &values, 1);
        };
        let adjusted: [f64; 40] = from_fn(|at| seasonal.remove(at, values[at]));
        let ahead: [f64; 4] = forecast(Method::DynamicTheta, &adjusted, 1);
        from_fn(|step| seasonal.restore(40 + step, ahead[step]))
    };
    assert_close(plain(TRENDED, 1), [159.61, 160.31, 161.02, 161.74], 1.0);
    assert_close(plain(QUARTERLY, 4), [211.7, 161.12, 133.21, 208.7], 1.0);
    assert_close(plain(SIGNED, 4), [10.58, -4.26, -17.38, 4.54], 0.2);
}

/// Ours differs by design, since its seasonal indices lean to later cycles.
#[test]
fn dynamic_theta_stays_near_dynamic_optimized_theta() {
    check(Method::DynamicTheta, QUARTERLY, 4, [211.7, 161.12, 133.21, 208.7], 1.0);
    check(Method::DynamicTheta, SIGNED, 4, [10.58, -4.26, -17.38, 4.54], 0.5);
}

/// AutoETS chooses one form where we average: (M,A,N), (M,A,M) and (A,N,A) in turn.
#[test]
fn smoothing_is_near_auto_ets() {
    check(Method::Smoothing, TRENDED, 1, [160.4, 161.99, 163.58, 165.17], 2.0);
    check(Method::Smoothing, QUARTERLY, 4, [211.94, 161.24, 133.85, 209.77], 1.0);
    check(Method::Smoothing, SIGNED, 4, [10.6, -4.27, -17.53, 4.6], 0.3);
}

#[test]
fn smoothing_finds_the_form_that_auto_ets_chooses() {
    let describe =
        |series: [i16; 40]| Method::Smoothing.fit(&series.map(f64::from), 4).unwrap().describe();
    assert!(describe(QUARTERLY).starts_with("linear exponential smoothing, multiplicative season"));
    assert!(describe(SIGNED).starts_with("simple exponential smoothing, additive season of 4"));
}

/// `AutoRegressive(2, include_mean=True)` maximises the exact likelihood, not least squares.
#[test]
fn autoregression_finds_the_order_and_is_near_auto_regressive() {
    let values = REVERTING.map(f64::from);
    let model = Method::Autoregression.fit(&values, 1).unwrap();
    assert_eq!(model.describe(), "autoregression of order 2 on levels");
    assert_close(run(&model, &values), [103.85, 101.82, 99.05, 98.36], 0.3);
}

/// From `seasonal_decompose` in statsmodels 0.15.0, which statsforecast's Theta calls.
#[test]
fn indices_match_seasonal_decompose() {
    let restored = |series: [i16; 40], value| {
        let seasonal = Seasonal::detect(&series.map(f64::from), 4).unwrap();
        [0, 1, 2, 3].map(|phase| seasonal.restore(phase, value))
    };
    assert_close(restored(QUARTERLY, 1.0), [1.201394, 0.905635, 0.741725, 1.151245], 1e-6);
    assert_close(restored(SIGNED, 0.0), [12.211806, -2.635417, -15.746528, 6.170139], 1e-6);
    assert_eq!(Seasonal::detect(&TRENDED.map(f64::from), 12), None);
}
