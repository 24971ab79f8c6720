//! The forecasters against statsforecast, hand calculations and arbitrary input.

mod by_hand;
mod properties;
mod statsforecast;

use classical::{Method, Model};

/// The forecasts of `model` after it has observed `values`.
fn run<const STEPS: usize>(model: &Model, values: &[f64]) -> [f64; STEPS] {
    let mut filter = model.filter();
    values.iter().for_each(|&value| filter.observe(value));
    let mut forecasts = [f64::NAN; STEPS];
    filter.forecast(&mut forecasts);
    forecasts
}

fn forecast<const STEPS: usize>(method: Method, values: &[f64], season: usize) -> [f64; STEPS] {
    run(&method.fit(values, season).unwrap(), values)
}

#[track_caller]
fn assert_close<const N: usize>(actual: [f64; N], expected: [f64; N], tolerance: f64) {
    let close = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance);
    assert!(close, "{actual:?} is not within {tolerance} of {expected:?}");
}
