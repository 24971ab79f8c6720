//! The rows of a direct regression for one range of steps, and their fit.

use std::ops::RangeInclusive;

use numerics::{Matrix, dot_padded};

use super::{Features, Row, Trace, WIDTH, levels};
use crate::history::History;
use crate::ridge::{self, Ridge};

/// The age, in days or in longer steps, at which a row counts half.
const HALF_WEIGHT: usize = 365;
/// What is added to a rate to give the variance by which its row is weighed.
const LEAST_VARIANCE: f32 = 0.2;
/// The knee of each round of Huber's weights, in mean residuals.
const KNEES: [f32; 2] = [2.0, 0.7];

/// The rows for one range of steps.
pub(super) struct Examples {
    rows: Matrix,
    /// Each row's weight and block.
    labels: Vec<(f32, usize)>,
}

impl Examples {
    /// With room for so many rows.
    pub(super) fn new(rows: usize) -> Self {
        Self { rows: Matrix::new(rows, WIDTH), labels: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// Adds the latest values of `trace`, each as seen from one of `steps` before.
    pub(super) fn extend(
        &mut self,
        trace: &Trace,
        history: &History,
        steps: RangeInclusive<usize>,
        shape: Shape,
    ) {
        let (first, end) = (self.labels.len(), trace.seen);
        let earliest = match &trace.features {
            Features::Levels(levels) => levels.first_origin() + 3,
            Features::Rates(_) => 3,
        };
        let half_life =
            (HALF_WEIGHT * history.week.map_or(1, |week| week.steps_a_day)).min(end) as f32;
        let (mut noise, width) = (0.0, steps.end() + 1 - steps.start());
        for target in end.saturating_sub(shape.rows)..end {
            // Every step meets every phase, whatever the season.
            let step = steps.start()
                + ((target as u64).wrapping_mul(0x9e37_79b9) as u32 >> 8) as usize % width;
            let Some(origin) = target.checked_sub(step).filter(|&origin| origin >= earliest) else {
                continue;
            };
            if !history.observed[origin] || !history.observed[target] {
                continue;
            }
            let row: &mut Row =
                self.rows.row_mut(self.labels.len()).try_into().expect("it is that wide");
            let (response, variance) = match &trace.features {
                Features::Levels(own) => (own.value(target) - own.read(origin, step, row), 1.0),
                Features::Rates(own) => {
                    let rate = own.read(origin, step, row);
                    (own.value(target) - rate, rate as f32 + LEAST_VARIANCE)
                }
            };
            row[WIDTH - 1] = response as f32;
            noise += f64::from(row[..levels::NOISY].iter().map(|cell| cell.abs()).sum::<f32>());
            let recency = half_life / (half_life + (end - target) as f32);
            self.labels.push((recency / variance, trace.block(target, shape.blocks)));
        }
        // Each series counts alike, whatever its units and its noise.
        let deviation = 1.25 * noise / (levels::NOISY * (self.labels.len() - first)) as f64;
        let variance = match trace.features {
            Features::Levels(_) => (deviation * deviation).max(1e-12),
            Features::Rates(_) => crate::counts::dispersion(&history.values[..end], history.season),
        };
        self.labels[first..].iter_mut().for_each(|label| label.0 /= variance as f32);
    }

    /// The coefficients of each block. Counts keep least squares, for their mean.
    pub(super) fn solve(
        &self,
        prior: &Row,
        ridge: Ridge,
        blocks: usize,
        is_robust: bool,
    ) -> Vec<Row> {
        let (prior, mut fits) = (prior.map(f64::from), vec![*prior; blocks]);
        for knee in if is_robust { &KNEES[..] } else { &[f32::INFINITY] } {
            let residual = |(at, &(weight, block)): (usize, &(f32, usize))| {
                let row = self.rows.row(at);
                (row[WIDTH - 1] - dot_padded(row, &fits[block])).abs() * weight.sqrt()
            };
            let residuals = Vec::from_iter(self.labels.iter().enumerate().map(residual));
            let total: f64 = residuals.iter().map(|&own| f64::from(own)).sum();
            let knee = knee * (total / residuals.len() as f64).max(1e-20) as f32;
            let equations = |block| {
                let rows = self.labels.iter().zip(&residuals).enumerate();
                let rows = rows.filter(|(_, (label, _))| label.1 == block);
                self.rows.equations(
                    rows.map(|(at, (label, &own))| (at, label.0 * ridge::huber(own, knee))),
                )
            };
            let solved =
                ridge.solve(&Vec::from_iter((0..blocks).map(equations)), &prior[..WIDTH - 1]);
            let padded =
                |fit: &Vec<f64>| std::array::from_fn(|at| fit.get(at).map_or(0.0, |&c| c as f32));
            fits = solved.iter().map(padded).collect();
        }
        fits
    }
}

/// How many rows a series gives, and in how many blocks.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) blocks: usize,
}
