//! The world of *The Art of Doing Science*: a hidden line, and a theory that descends towards it.

use crate::theorist::{Line, Theorist};

/// The notebook's own reality and noise.
pub const REALITY: Line = Line { slope: 0.5, intercept: 0.5 };
/// The standard deviation of a measurement.
pub const NOISE: f64 = 0.2;
/// The steps of a descent.
pub const STEPS: usize = 60;

/// From −2 to 2 in steps of 0.1.
pub fn positions() -> Vec<f64> {
    (-20..=20).map(|tenths| f64::from(tenths) / 10.0).collect()
}

/// `reality` at each of `xs`, with normal noise.
pub fn sample(reality: impl Fn(f64) -> f64, xs: &[f64], noise: f64, seed: u64) -> Vec<f64> {
    let rng = &mut walk_gen::stream(seed, 0);
    xs.iter().map(|&x| reality(x) + noise * walk_gen::normal(rng)).collect()
}

/// The theories from [`Line::START`] on. Before each step, `data` gives the values at
/// [`positions`] that the theory then sees.
pub fn descent(mut data: impl FnMut(usize) -> Vec<f64>) -> Vec<Line> {
    let (xs, mut theories) = (positions(), vec![Line::START]);
    for step in 0..STEPS {
        theories.push(theories[step].improved(&xs, &data(step)));
    }
    theories
}

/// The mean absolute error of a theory's predictions of `ys` at `xs`.
pub fn error(theory: &impl Theorist, xs: &[f64], ys: &[f64]) -> f64 {
    metrics::mae(ys, &theory.predict(xs)).unwrap_or(f64::INFINITY)
}
