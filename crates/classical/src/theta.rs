//! The Theta method in the state-space form of Fiorucci, Pellegrini, Louzada, Petropoulos and
//! Koehler (2016): simple exponential smoothing plus a share of the least-squares line.

use numerics::NormalEquations;
use serde::{Deserialize, Serialize};

/// The range of α in the paper.
const ALPHA: (f64, f64) = (0.1, 0.99);
/// The search for α tries this many even steps, then halves the step this many times.
const STEPS: usize = 8;
const HALVINGS: usize = 6;
/// One more value than there are parameters.
const MIN_VALUES: usize = 4;
/// The share of the line that θ = 2 gives.
const STANDARD_SHARE: f64 = 0.5;
/// Settles the share where the data leave it open, as a constant series does.
const RIDGE: f64 = 1e-12;
/// A weight this small is dropped before it decays into slow subnormal numbers.
const NEGLIGIBLE: f64 = 1e-30;

/// The parameters of either Theta method. Both read values relative to the first.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Theta {
    /// Whether θ is estimated, and the line revised at every step, forecasts included.
    pub(crate) dynamic: bool,
    alpha: f64,
    /// 1 − 1/θ.
    share: f64,
    /// The initial level.
    start: f64,
}

impl Theta {
    pub(crate) fn fit(values: &[f64], dynamic: bool) -> Option<Self> {
        if values.len() < MIN_VALUES {
            return None;
        }
        let values: Vec<f64> = values.iter().map(|value| value - values[0]).collect();
        let line = (!dynamic).then(|| values.iter().fold(Line::default(), |line, &v| line.with(v)));
        let best_of = |best: Option<(f64, Self)>, alpha: f64| {
            let trial = Self::profile(&values, line, alpha.clamp(ALPHA.0, ALPHA.1));
            best.into_iter().chain(trial).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let mut step = (ALPHA.1 - ALPHA.0) / STEPS as f64;
        let mut best = (0..=STEPS).map(|i| ALPHA.0 + step * i as f64).fold(None, best_of);
        for _ in 0..HALVINGS {
            step /= 2.0;
            let alpha = best?.1.alpha;
            best = [alpha - step, alpha + step].into_iter().fold(best, best_of);
        }
        best.map(|(_, theta)| theta)
    }

    /// The least squared error at `alpha`, with its model. Forecasts are linear in the start and
    /// the share, so regression finds those. The standard method has a `fixed` line.
    fn profile(values: &[f64], fixed: Option<Line>, alpha: f64) -> Option<(f64, Self)> {
        let mut state =
            State::new(Self { dynamic: fixed.is_none(), alpha, share: 0.0, start: 0.0 });
        let mut rows = Vec::with_capacity(values.len());
        for &value in values {
            rows.push([state.decay, state.trend(fixed.unwrap_or(state.line)), value - state.level]);
            state.observe(value);
        }
        let share = if fixed.is_some() {
            STANDARD_SHARE
        } else {
            NormalEquations::of(rows.iter().copied()).solve(RIDGE)?[1].clamp(0.0, 1.0)
        };
        let start =
            NormalEquations::of(rows.iter().map(|[decay, trend, e]| [*decay, e - share * trend]));
        let theta = Self { share, start: start.solve(0.0)?[0], ..state.theta };
        Some((start.nested_errors(0.0).next()?, theta))
    }

    pub(crate) fn is_valid(&self) -> bool {
        (ALPHA.0..=ALPHA.1).contains(&self.alpha)
            && (0.0..=1.0).contains(&self.share)
            && self.start.is_finite()
    }
}

/// The least-squares line through the values so far, against times 1, 2, ….
#[derive(Debug, Clone, Copy, Default)]
struct Line {
    count: f64,
    mean: f64,
    slope: f64,
}

impl Line {
    fn with(self, value: f64) -> Self {
        let count = self.count + 1.0;
        let shift = (value - self.mean) / count;
        let slope = ((count - 2.0) * self.slope + 6.0 * shift) / (count + 1.0);
        Self { count, mean: self.mean + shift, slope }
    }

    fn intercept(self) -> f64 {
        self.mean - self.slope * (self.count + 1.0) / 2.0
    }
}

/// A Theta model part of the way through a series, whose values it takes relative to the first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct State {
    theta: Theta,
    level: f64,
    /// The weight that the start still has in the level.
    decay: f64,
    line: Line,
}

impl State {
    pub(crate) fn new(theta: Theta) -> Self {
        Self { theta, level: theta.start, decay: 1.0, line: Line::default() }
    }

    pub(crate) fn observe(&mut self, value: f64) {
        let keep = 1.0 - self.theta.alpha;
        self.level = self.theta.alpha * value + keep * self.level;
        self.decay = if self.decay > NEGLIGIBLE { keep * self.decay } else { 0.0 };
        self.line = self.line.with(value);
    }

    pub(crate) fn forecast(&self, origin: f64, out: &mut [f64]) {
        let mut ahead = *self;
        for forecast in out {
            let line = if self.theta.dynamic { ahead.line } else { self.line };
            let value = ahead.level + self.theta.share * ahead.trend(line);
            ahead.observe(value);
            *forecast = origin + value;
        }
    }

    /// How far smoothing from zero would lag behind `line` at the next step.
    fn trend(&self, line: Line) -> f64 {
        let alpha = self.theta.alpha;
        self.decay * line.intercept() + (1.0 - self.decay * (1.0 - alpha)) / alpha * line.slope
    }
}
