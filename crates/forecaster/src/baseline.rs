//! The forecasts that need no pattern.

use numerics::NormalEquations;
use schemars::JsonSchema;
use serde::Serialize;

/// A baseline is fitted again when the values known have grown by one part in this many.
const REFRESH: usize = 24;

/// A forecast that needs no pattern. A law must beat them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Baseline {
    /// The last value.
    LastValue,
    /// The last value plus the mean or the median move so far.
    Drift,
    /// Drift in logarithms.
    LogDrift,
    /// The mean or the median so far.
    Level,
    /// The least-squares line so far, through the mean or the median of what it leaves.
    Line,
    /// That line in logarithms.
    LogLine,
}

/// A forecast as `carried × last value + intercept + slope × place`.
type Coefficients = [f64; 3];
type Estimator = fn(&[f64]) -> Option<Coefficients>;

/// Each baseline's forecast of the `values` in `places`, which rise, from the values before each.
pub(crate) fn forecasts(values: &[f64], places: &[usize]) -> Vec<(Baseline, Vec<f64>)> {
    // With skewed noise the median has the least absolute error, and the mean the least squared.
    let plain: [(_, Estimator); 7] = [
        (Baseline::LastValue, |_| Some([1.0, 0.0, 0.0])),
        (Baseline::Drift, mean_drift),
        (Baseline::Drift, median_drift),
        (Baseline::Level, |past| Some([0.0, metrics::mean(past)?, 0.0])),
        (Baseline::Level, |past| Some([0.0, median(past.iter().copied())?, 0.0])),
        (Baseline::Line, line),
        (Baseline::Line, median_line),
    ];
    let mut all = Vec::from(plain.map(|(name, fit)| (name, run(fit, values, places))));
    if values.iter().all(|&value| value > 0.0) {
        let logs: Vec<_> = values.iter().map(|&value| libm::log(value)).collect();
        let in_logs = |fit| run(fit, &logs, places).into_iter().map(libm::exp).collect();
        all.push((Baseline::LogDrift, in_logs(mean_drift)));
        all.push((Baseline::LogDrift, in_logs(median_drift)));
        all.push((Baseline::LogLine, in_logs(line)));
        all.push((Baseline::LogLine, in_logs(median_line)));
    }
    all
}

fn run(fit: Estimator, values: &[f64], places: &[usize]) -> Vec<f64> {
    let (mut fitted, mut coefficients) = (0, [1.0, 0.0, 0.0]);
    let forecast = |&at: &usize| {
        if at > fitted + fitted / REFRESH {
            (fitted, coefficients) = (at, fit(&values[..at]).unwrap_or(coefficients));
        }
        let [carried, intercept, slope] = coefficients;
        carried * values[at - 1] + intercept + slope * at as f64
    };
    places.iter().map(forecast).collect()
}

/// By selection, since a long series needs hundreds.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let (middle, is_even) = (values.len().checked_sub(1)? / 2, values.len().is_multiple_of(2));
    let (_, &mut low, above) = values.select_nth_unstable_by(middle, f64::total_cmp);
    Some(if is_even { low.midpoint(metrics::range(above.iter().copied())[0]) } else { low })
}

fn mean_drift(past: &[f64]) -> Option<Coefficients> {
    let (last, earlier) = past.split_last()?;
    Some([1.0, (last - earlier.first()?) / earlier.len() as f64, 0.0])
}

fn median_drift(past: &[f64]) -> Option<Coefficients> {
    Some([1.0, median(past.windows(2).map(|pair| pair[1] - pair[0]))?, 0.0])
}

fn line(past: &[f64]) -> Option<Coefficients> {
    let rows = past.iter().enumerate().map(|(at, value)| [1.0, at as f64, value - past[0]]);
    let fit = NormalEquations::of(rows).solve(0.0)?;
    Some([0.0, past[0] + fit[0], fit[1]])
}

fn median_line(past: &[f64]) -> Option<Coefficients> {
    let [.., slope] = line(past)?;
    Some([
        0.0,
        median(past.iter().enumerate().map(|(at, value)| value - slope * at as f64))?,
        slope,
    ])
}

#[test]
fn each_baseline_matches_a_hand_calculation() {
    let found = forecasts(&[1.0, 2.0, 4.0, 8.0, 99.0], &[4]);
    let expected = [8.0, 8.0 + 7.0 / 3.0, 10.0, 3.75, 3.0, 9.5, 9.55, 16.0, 16.0, 16.0, 16.0];
    assert_eq!(found.len(), expected.len());
    for ((name, forecast), expected) in found.iter().zip(expected) {
        assert!((forecast[0] - expected).abs() < 1e-9, "{name:?}: {forecast:?}");
    }
}
