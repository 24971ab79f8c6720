//! What the estimators share: the stretch that they read and the criterion that ranks their fits.

/// The values that parameters are estimated on, unless the season asks for more.
pub(crate) const STRETCH: usize = 1000;
/// The cycles of a long season that parameters are estimated on.
const CYCLES: usize = 6;
/// Fits with a smaller mean squared error are exact but for rounding, and the simplest should win.
const EXACT: f64 = 1e-20;

/// The end of a series, of bounded length and starting at the same phase of the season.
pub(crate) fn recent(values: &[f64], season: usize) -> &[f64] {
    let excess = values.len().saturating_sub(STRETCH.max(season.saturating_mul(CYCLES)));
    &values[excess - excess % season..]
}

/// Akaike's criterion with the small-sample correction (Hurvich and Tsai, 1989), or `None` if
/// the points are too few. The error variance is counted here, on top of `parameters`.
pub(crate) fn aicc(squared_error: f64, points: usize, parameters: usize) -> Option<f64> {
    let (n, k) = (points as f64, parameters as f64 + 1.0);
    (n > k + 1.0 && squared_error.is_finite())
        .then(|| n * libm::log((squared_error / n).max(EXACT)) + 2.0 * k * n / (n - k - 1.0))
}
