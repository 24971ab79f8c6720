//! The world of *The Art of Doing Science*: a hidden line, and a theory that descends towards it.

/// The notebook's own reality and noise.
pub const REALITY: Line = Line { slope: 0.5, intercept: 0.5 };
/// The standard deviation of a measurement.
pub const NOISE: f64 = 0.2;
/// The steps of a descent.
pub const STEPS: usize = 60;
/// The share of the gradient that one step takes.
const RATE: f64 = 0.1;

/// y = slope × x + intercept
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// The rise for each unit of x.
    pub slope: f64,
    /// The value at 0.
    pub intercept: f64,
}

impl Line {
    /// The notebook's first theory.
    pub const START: Self = Self { slope: 2.0, intercept: 2.0 };

    /// The value at `x`.
    pub fn at(self, x: f64) -> f64 {
        self.slope * x + self.intercept
    }

    /// The mean absolute error of its values at `xs`, which should be `ys`.
    pub fn error(self, xs: &[f64], ys: &[f64]) -> f64 {
        let values: Vec<_> = xs.iter().map(|&x| self.at(x)).collect();
        metrics::mae(ys, &values).unwrap_or(f64::INFINITY)
    }

    /// One step down the gradient of the mean absolute error on `ys` at `xs`.
    ///
    /// The notebook steps along the gradient of the predictions, scaled by their error from the
    /// hidden truth. That is not a descent, and no experimenter could do it.
    fn improved(self, xs: &[f64], ys: &[f64]) -> Self {
        let side = |x: f64, y: f64| f64::from(self.at(x).total_cmp(&y) as i8);
        let step = RATE / xs.len() as f64;
        Self {
            slope: self.slope - step * numerics::sum_pairs(xs, ys, |x, y| side(x, y) * x),
            intercept: self.intercept - step * numerics::sum_pairs(xs, ys, side),
        }
    }
}

/// The theories of a hidden line, with the data that they saw and the reality that they did not.
#[derive(Debug, Clone)]
pub struct Descent {
    /// The hidden line.
    pub reality: Line,
    /// Its measured values, at the [`positions`].
    pub data: Vec<f64>,
    /// The theory before the first step, and after each.
    pub theories: Vec<Line>,
}

impl Descent {
    /// Samples `reality` once, and lets a theory descend on those data.
    pub fn new(reality: Line, noise: f64, seed: u64) -> Self {
        let data = sample(|x| reality.at(x), &positions(), noise, seed);
        Self { reality, theories: descent(|_| data.clone()), data }
    }
}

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

#[test]
fn a_step_follows_the_gradient_worked_by_hand() {
    // The line is above the first two points and below the third: the gradient is (−2/3, 1/3).
    let Line { slope, intercept } = Line::START.improved(&[-1.0, 1.0, 2.0], &[-1.0, 0.0, 9.0]);
    assert!((slope - (2.0 + 0.2 / 3.0)).abs() + (intercept - (2.0 - 0.1 / 3.0)).abs() < 1e-12);
}
