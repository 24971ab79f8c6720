//! The rows of the regression.
//!
//! A series' level and its chief season wander, and would pass for the effect of anything else that
//! moves slowly. So every column, and the response, is replaced by what exponential smoothing fails
//! to foresee of it. Least squares on those is a regression with Holt and Winters' errors.

use std::ops::Range;

use numerics::{Matrix, NormalEquations, dot_padded};

use super::Window;
use super::source::Source;
use crate::ridge;

/// The age, in days or in longer steps, at which a row counts half.
const HALF_WEIGHT: f32 = 180.0;
/// The most parts of a day while links, smoothings and sources are compared.
pub(super) const COARSE_BLOCKS: usize = 8;

/// How fast the smoothing follows the level, and each phase of the season.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Gains {
    pub(super) level: f32,
    pub(super) season: f32,
}

/// The columns of some sources, and then the response under each of some links.
#[derive(Clone)]
pub(super) struct Design<'a> {
    pub(super) window: &'a Window<'a>,
    pub(super) rows: Matrix,
    pub(super) regressors: usize,
    /// Zero for a row that has no value, or nothing to be compared with.
    pub(super) weights: Vec<f32>,
}

impl<'a> Design<'a> {
    /// `responses` has the values of `window` under each link.
    pub(super) fn new(sources: &[Source], responses: &[&[f32]], window: &'a Window) -> Self {
        let (regressors, count) = (sources.iter().map(Source::width).sum(), window.places.len());
        let (mut rows, mut filled) = (Matrix::new(count, regressors + responses.len()), 0);
        let mut put = |columns: &[&[f32]]| {
            for at in 0..count {
                let cells = rows.row_mut(at)[filled..].iter_mut();
                cells.zip(columns).for_each(|(cell, column)| *cell = column[at]);
            }
            filled += columns.len();
        };
        for source in sources {
            put(&Vec::from_iter(source.columns(window).iter().map(Vec::as_slice)));
        }
        put(responses);
        let half = HALF_WEIGHT * window.steps_a_day() as f32;
        let weight = |(at, value): (usize, &f64)| {
            if value.is_nan() { 0.0 } else { half / (half + (count - at) as f32) }
        };
        Self {
            window,
            rows,
            regressors,
            weights: window.values().iter().enumerate().map(weight).collect(),
        }
    }

    /// What smoothing with these `gains` and this `season` fails to foresee of each row.
    pub(super) fn whitened(mut self, gains: Gains, season: usize) -> Self {
        if gains.level > 0.0 {
            subtract_means(&mut self.rows, &mut self.weights, gains.level, 1);
        }
        subtract_means(&mut self.rows, &mut self.weights, gains.season, season);
        self
    }

    /// Which of so many `blocks` of the day the row in place `at` falls in.
    fn block(&self, at: usize, blocks: usize) -> usize {
        usize::from(self.window.calendar.blocks[at]) * blocks / self.window.blocks
    }

    /// The equations of the rows in `places`, for each of so many `blocks` of the day.
    pub(super) fn equations(&self, places: Range<usize>, blocks: usize) -> Vec<NormalEquations> {
        let mut members = vec![Vec::new(); blocks];
        for at in places.filter(|&at| self.weights[at] > 0.0) {
            members[self.block(at, blocks)].push((at, self.weights[at]));
        }
        members.into_iter().map(|rows| self.rows.equations(rows)).collect()
    }

    /// Those of all the rows, in a few blocks.
    pub(super) fn coarse_equations(&self) -> Vec<NormalEquations> {
        self.equations(0..self.weights.len(), self.window.blocks.min(COARSE_BLOCKS))
    }

    /// The response in place `link`, less what the coefficients of its block make of each row. It is
    /// zero where a row has no weight.
    pub(super) fn residuals(&self, link: usize, blocks: &[Vec<f64>]) -> Vec<f32> {
        let width = self.rows.row(0).len();
        let padded = |own: &Vec<f64>| {
            Vec::from_iter((0..width).map(|at| own.get(at).map_or(0.0, |&own| own as f32)))
        };
        let blocks = Vec::from_iter(blocks.iter().map(padded));
        let residual = |(at, &weight): (usize, &f32)| {
            let (row, block) = (self.rows.row(at), &blocks[self.block(at, blocks.len())]);
            if weight > 0.0 { row[self.regressors + link] - dot_padded(row, block) } else { 0.0 }
        };
        self.weights.iter().enumerate().map(residual).collect()
    }

    /// Gives Huber's weights to the rows whose `residuals` are above `knee` times the mean size.
    pub(super) fn downweigh(&mut self, residuals: &[f32], knee: f32) {
        let knee = (knee * self.mean(|at| residuals[at].abs().into()) as f32).max(1e-9);
        let weights = self.weights.iter_mut().zip(residuals);
        weights.for_each(|(weight, &residual)| *weight *= ridge::huber(residual, knee));
    }

    /// The weighted mean of a figure of each row.
    pub(super) fn mean(&self, figure: impl Fn(usize) -> f64) -> f64 {
        let rows = self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
        let add = |(sum, total), (at, &weight): (usize, &f32)| {
            (sum + f64::from(weight) * figure(at), total + f64::from(weight))
        };
        let (sum, total) = rows.fold((0.0, f64::MIN_POSITIVE), add);
        sum / total
    }
}

/// Takes from each row the running mean of the earlier rows of its phase. Each mean is a plain one
/// until the `gain` is the greater weight.
fn subtract_means(rows: &mut Matrix, weights: &mut [f32], gain: f32, season: usize) {
    let (mut means, mut counts) = (Matrix::new(season, rows.row(0).len()), vec![0.0_f32; season]);
    let phases = weights.iter_mut().enumerate().zip((0..season).cycle());
    for ((at, weight), phase) in phases.filter(|((_, weight), _)| **weight > 0.0) {
        // A mean of few rows is itself noisy.
        *weight *= counts[phase] / (counts[phase] + 1.0);
        counts[phase] += 1.0;
        let gain = gain.max(1.0 / counts[phase]);
        for (cell, mean) in rows.row_mut(at).iter_mut().zip(means.row_mut(phase)) {
            // Means that have all but died away would be subnormal, and slow.
            *cell = if (*cell - *mean).abs() < 1e-12 { 0.0 } else { *cell - *mean };
            *mean += gain * *cell;
        }
    }
}

#[test]
fn a_row_loses_the_mean_of_its_phase_as_worked_by_hand() {
    let (mut rows, mut weights) = (Matrix::new(7, 1), [1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
    let values = [2.0, 10.0, 6.0, 0.0, 8.0, 11.0, 7.0];
    (0..7).for_each(|at| rows.row_mut(at)[0] = values[at]);
    subtract_means(&mut rows, &mut weights, 0.5, 2);
    assert_eq!([2, 4, 5, 6].map(|at| rows.row(at)[0]), [4.0, 4.0, 1.0, 1.0]);
    assert_eq!(weights, [0.0, 0.0, 0.5, 0.0, 2.0 / 3.0, 0.5, 0.75]);
}
