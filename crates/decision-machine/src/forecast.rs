//! Paths sampled past the last point that the machine was given.

use evo_engine::stream;
use expr_tree::gates::GateTree;
use metrics::Sample;
use schemars::JsonSchema;
use serde::Serialize;

use crate::pass::Sampler;
use crate::settings::Purpose;
use crate::{Settings, Split};

/// The paths whose mean is the paper's average forecast.
const PATHS: u64 = 1000;

/// How far a forecast was from the verify points (a column of Table 4).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Errors {
    /// The mean absolute error.
    pub mae: Option<f64>,
    /// The mean absolute percentage error.
    pub mape: Option<f64>,
}

/// One forecast of the verify points.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Forecast {
    /// A value for each point.
    pub values: Vec<f64>,
    /// Its errors.
    #[serde(flatten)]
    pub errors: Errors,
}

/// The forecasts of Table 2, and the simplest baseline beside them.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Verification {
    /// The training mean, which is the paper's baseline.
    pub traditional: Forecast,
    /// The last training value, which the paper does not compare with.
    pub last_value: Forecast,
    /// Three single paths, F1 to F3.
    pub singles: [Forecast; 3],
    /// The mean of 1,000 further paths.
    pub average: Forecast,
}

impl Verification {
    pub(crate) fn new(tree: &GateTree, split: &Split, settings: &Settings) -> Self {
        let (actual, seed) = (split.verify(), settings.seed_for(Purpose::Verify));
        let judge = |values: Vec<f64>| {
            let (mae, mape) = (metrics::mae(actual, &values), metrics::mape(actual, &values));
            Forecast { values, errors: Errors { mae, mape } }
        };
        let future = Paths::sample(tree, split, split.training(), actual.len(), seed);
        Self {
            traditional: judge(vec![split.training.mean; actual.len()]),
            last_value: judge(vec![future.start; actual.len()]),
            average: judge(future.steps.iter().filter_map(Sample::mean).collect()),
            singles: future.singles.map(judge),
        }
    }
}

/// Where sampled paths go from the last observed value.
#[derive(Debug, Clone, PartialEq)]
pub struct Paths {
    /// That value.
    pub start: f64,
    /// Three single paths.
    pub singles: [Vec<f64>; 3],
    /// For each step, the positions of 1,000 further paths.
    pub steps: Vec<Sample>,
}

impl Paths {
    pub(crate) fn new(tree: &GateTree, split: &Split, settings: &Settings) -> Self {
        let known = [split.training(), split.verify()].concat();
        Self::sample(tree, split, &known, settings.horizon, settings.seed_for(Purpose::Future))
    }

    /// The share of one step's paths that are above the last observed value.
    pub fn p_up(&self, step: &Sample) -> f64 {
        step.rank(self.start).map_or(0.5, |below| 1.0 - below)
    }

    fn sample(tree: &GateTree, split: &Split, known: &[f64], steps: usize, seed: u64) -> Self {
        // Missing points after the last observed one are stepped over like any others.
        let missing = known.iter().rev().take_while(|value| value.is_nan()).count();
        let start = known[known.len() - 1 - missing];
        let course = split.training.course_from(start, missing + steps);
        let mut sampler = Sampler::default();
        let mut path = |index| {
            sampler.sample(tree, course, &mut stream(seed, 0, index)).calculated[missing..].to_vec()
        };
        let singles = [0, 1, 2].map(&mut path);
        let paths: Vec<_> = (3..3 + PATHS).map(path).collect();
        Self {
            start,
            singles,
            steps: (0..steps).map(|step| paths.iter().map(|path| path[step]).collect()).collect(),
        }
    }
}
