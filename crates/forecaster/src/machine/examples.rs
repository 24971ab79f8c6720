//! What a machine learns from: the inputs at many origins, and what followed.

use linear_cnf::Columns;
use rand::Rng;
use rand::seq::{IndexedRandom, index};

use super::FeatureSet;
use super::inputs::{Input, MAX_INPUTS};
use super::past::Past;
use super::regression::{Row, TARGET};
use super::training_window::TrainingWindow;
use crate::history::power_of_ten;

/// About how many runs the examples are cut into for sampling, and the fewest examples in one.
const RUNS: (usize, usize) = (300, 16);

/// The mean and standard deviation of one column.
#[derive(Debug, Clone, Copy)]
pub(super) struct Standard {
    pub(super) mean: f64,
    pub(super) deviation: f64,
}

#[derive(Debug)]
pub(crate) struct Examples {
    pub(super) features: FeatureSet,
    pub(super) inputs: Vec<[f64; MAX_INPUTS]>,
    pub(super) standards: Vec<Standard>,
    /// Each example's standardised inputs, with no target.
    rows: Vec<Row>,
    /// For each example in turn, the change over 1 to `steps` steps, or NaN.
    changes: Vec<f64>,
    pub(super) steps: usize,
    /// The mean size of a move, which is the targets' unit.
    pub(super) distance: f64,
}

impl Examples {
    /// From the origins of each window. Absent if there is no move to learn.
    pub(crate) fn new(
        windows: &[TrainingWindow],
        inputs: Vec<Input>,
        relative: bool,
        steps: usize,
    ) -> Option<Self> {
        let mut features = FeatureSet { inputs, relative, exponents: Vec::new() };
        let (mut inputs, mut changes) = (Vec::new(), Vec::new());
        for window in windows {
            let (values, observed, mut past) =
                (window.adjusted(), &window.history.observed, Past::default());
            for (now, &value) in values[..window.origins.end - 1].iter().enumerate() {
                past.push(value);
                let is_wanted = window.origins.contains(&past.len());
                if is_wanted && observed[now] && observed[now + 1] && features.unit(&past) > 0.0 {
                    let change = |then: usize| match values.get(then) {
                        Some(later) if observed[then] => (later - value) / features.unit(&past),
                        _ => f64::NAN,
                    };
                    inputs.push(features.read(&past));
                    changes.extend((now + 1..=now + steps).map(change));
                }
            }
        }
        let distances: Vec<_> = changes.iter().step_by(steps).map(|change| change.abs()).collect();
        let distance = metrics::mean(&distances).filter(|&distance| distance > 0.0)?;
        let standards: Vec<_> =
            (0..features.inputs.len()).map(|input| standard(&inputs, input)).collect();
        // Guards see two or three digits of each input's spread.
        features.exponents = standards
            .iter()
            .map(|standard| numerics::magnitude(standard.deviation / 30.0))
            .collect();
        let rows = inputs.iter().map(|inputs| standardised(inputs, &standards)).collect();
        Some(Self { features, inputs, standards, rows, changes, steps, distance })
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// At most `most` places, from half of the runs of consecutive examples. Neighbours share much of
    /// their future, so samples that were drawn one by one would all hold the same accidents.
    pub(super) fn sample(&self, most: usize, rng: &mut impl Rng) -> Vec<usize> {
        let length = (self.len() / RUNS.0).max(RUNS.1);
        let runs = self.len().div_ceil(length);
        let run = |run: usize| run * length..self.len().min((run + 1) * length);
        let half: Vec<_> =
            index::sample(rng, runs, runs.div_ceil(2)).into_iter().flat_map(run).collect();
        half.sample(rng, most).copied().collect()
    }

    /// The constant and the inputs.
    pub(super) fn lanes(&self) -> usize {
        self.standards.len() + 1
    }

    /// The examples at these places whose change over `step` steps is known, with it as the target.
    pub(super) fn rows(&self, places: &[usize], step: usize) -> Vec<Row> {
        let changes = places.iter().map(|&at| (at, self.changes(at)[step - 1]));
        let mut rows = Vec::with_capacity(places.len());
        rows.extend(changes.filter(|own| !own.1.is_nan()).map(|(at, change)| self.row(at, change)));
        rows
    }

    /// The examples at these places, with one target that sums up all the steps.
    pub(super) fn summary_rows(&self, places: &[usize]) -> Vec<Row> {
        let summary = |at| {
            let per_step =
                (1..).zip(self.changes(at)).map(|(step, change)| change / f64::from(step).sqrt());
            metrics::mean(&per_step.collect::<Vec<_>>()).unwrap_or(0.0)
        };
        places.iter().map(|&at| self.row(at, summary(at))).collect()
    }

    /// The inputs at these places as guards see them, and what was taken from each to fit 16 bits.
    pub(super) fn columns(&self, places: &[usize]) -> (Columns, Vec<i32>) {
        let column = |(input, standard): (usize, &Standard)| {
            let unit = power_of_ten(self.features.exponents[input]);
            // An input near zero keeps its origin, where thresholds are often best.
            let centre = Some((standard.mean / unit) as i32)
                .filter(|c| c.unsigned_abs() > 1000)
                .unwrap_or(0);
            let rounded =
                |&at: &usize| ((self.inputs[at][input] / unit).ceil() - f64::from(centre)) as i16;
            (places.iter().map(rounded).collect::<Vec<_>>(), centre)
        };
        let (columns, centres) = self.standards.iter().enumerate().map(column).unzip();
        (Columns::new(columns), centres)
    }

    /// The largest move seen.
    pub(super) fn reach(&self) -> f64 {
        self.changes.iter().step_by(self.steps).fold(0.0, |most, change| change.abs().max(most))
    }

    fn changes(&self, at: usize) -> &[f64] {
        &self.changes[at * self.steps..][..self.steps]
    }

    fn row(&self, at: usize, target: f64) -> Row {
        let mut row = self.rows[at];
        row[TARGET] = (target / self.distance) as f32;
        row
    }
}

fn standard(rows: &[[f64; MAX_INPUTS]], input: usize) -> Standard {
    let column: Vec<_> = rows.iter().map(|row| row[input]).collect();
    let mean = metrics::mean(&column).unwrap_or(0.0);
    let squares = numerics::sum_pairs(&column, &column, |a, b| (a - mean) * (b - mean));
    let deviation = (squares / column.len() as f64).sqrt();
    // An input that varies only by rounding must not be magnified into a signal.
    Standard { mean, deviation: if deviation > 1e-13 { deviation } else { 1.0 } }
}

fn standardised(inputs: &[f64], standards: &[Standard]) -> Row {
    let mut row = Row::default();
    row[0] = 1.0;
    for ((lane, input), standard) in row[1..].iter_mut().zip(inputs).zip(standards) {
        *lane = ((input - standard.mean) / standard.deviation) as f32;
    }
    row
}
