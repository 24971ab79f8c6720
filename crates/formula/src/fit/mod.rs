//! Weighted least squares.
//!
//! Constants that enter linearly are solved directly at every trial point, and the others move by
//! Levenberg–Marquardt steps: variable projection, in Kaufman's (1975) form. Steps are damped by
//! the lengths of the columns, so no result depends on the units of a constant.

mod uncertainty;

use std::ops::Range;

use numerics::Triangle;
use rayon::prelude::*;
pub use uncertainty::Uncertainty;

use crate::tape::{BLOCK, Tape, blocks};
use crate::{Formula, Op};

/// Rows to fit.
#[derive(Debug, Clone, Copy)]
pub struct Data<'a> {
    /// The values of each variable.
    pub columns: &'a [Vec<f64>],
    /// What the formula should give.
    pub target: &'a [f64],
    /// One over each row's standard error.
    pub weights: &'a [f64],
}

/// When a fit ends.
#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// The most steps that are tried.
    pub trials: usize,
    /// The fit has converged when no step promises to remove this share of the misfit.
    pub tolerance: f64,
}

impl Patience {
    /// As far as the arithmetic allows.
    pub const FULL: Self = Self { trials: 2000, tolerance: 1e-18 };
}

/// The formula has no finite value on some row, with the constants that it started from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the formula is not finite on every row")]
pub struct NotFinite;

/// A formula with its best constants.
#[derive(Debug, Clone)]
pub struct Fit {
    /// The formula.
    pub formula: Formula,
    /// The sum of squared weighted residuals.
    pub chi_square: f64,
    /// False if patience ran out first.
    pub converged: bool,
    triangle: Triangle,
    /// The slot of each column of the triangle.
    slots: Vec<usize>,
}

/// The damping of the first step, and that at which steps no longer change any digit.
const DAMPING: Range<f64> = 1e-3..1e16;

impl Formula {
    /// Minimises the weighted sum of squares, starting from the present constants.
    pub fn fit(&self, data: Data, patience: Patience) -> Result<Fit, NotFinite> {
        self.fit_until(data, patience, |_| false)
    }

    /// The same, but it asks before each step whether to give up, with the count of those so far.
    pub fn fit_until(
        &self,
        data: Data,
        patience: Patience,
        gives_up: impl Fn(usize) -> bool,
    ) -> Result<Fit, NotFinite> {
        let mut problem = Problem::new(self, data);
        let mut constants = self.constants();
        let mut misfit = problem.solve_linear(&mut constants).ok_or(NotFinite)?;
        let mut here = problem.linearise(&constants, constants.len());
        let mut scales = vec![0.0_f64; constants.len()];
        let (mut damping, mut growth, mut converged) = (DAMPING.start, 2.0, false);
        for tried in 0..patience.trials {
            let promised = here.misfit_after(problem.linear) - here.misfit_after(constants.len());
            converged = promised <= patience.tolerance * misfit || damping > DAMPING.end;
            if converged || gives_up(tried) {
                break;
            }
            for (j, scale) in scales.iter_mut().enumerate().skip(problem.linear) {
                *scale = scale.max(here.length_after(problem.linear, j));
            }
            let step = here.damped(scales.iter().map(|scale| scale * damping.sqrt())).step();
            let mut trial = constants.clone();
            problem.slots.iter().zip(&step).for_each(|(&slot, step)| trial[slot] += step);
            match problem.solve_linear(&mut trial).filter(|&reached| reached < misfit) {
                Some(reached) => {
                    // Nielsen's (1999) rule: the better the step was foreseen, the less damping.
                    let foreseen = (misfit - reached) / (misfit - here.misfit_at(&step));
                    let excess = 2.0 * foreseen.clamp(0.0, 1.0) - 1.0;
                    damping *= (1.0 - excess * excess * excess).max(0.1);
                    (constants, misfit, growth) = (trial, reached, 2.0);
                    here = problem.linearise(&constants, constants.len());
                }
                None => (damping, growth) = (damping * growth, growth * 2.0),
            }
        }
        let (formula, chi_square) = (self.clone().with_constants(&constants), here.misfit_after(0));
        let fit = Fit { formula, chi_square, converged, triangle: here, slots: problem.slots };
        chi_square.is_finite().then_some(fit).ok_or(NotFinite)
    }

    /// The slots of constants in which the formula is jointly linear.
    pub fn linear_constants(&self) -> Vec<usize> {
        let mut linear = Vec::new();
        for slot in 0..self.constants().len() {
            linear.push(slot);
            if self.degree_in(&linear) > 1 {
                linear.pop();
            }
        }
        linear
    }

    /// 0 if the formula is free of these constants, 1 if it is linear in them, and otherwise 2.
    fn degree_in(&self, slots: &[usize]) -> u8 {
        self.0.fold(|op, operands: &[u8]| match (op, operands) {
            (Op::Constant { slot, .. }, _) => slots.contains(&usize::from(*slot)).into(),
            (Op::Add | Op::Subtract, &[a, b]) => a.max(b),
            (Op::Multiply, &[a, b]) => (a + b).min(2),
            (Op::Divide, &[a, 0]) | (Op::Negate, &[a]) => a,
            _ => 2 * u8::from(operands.iter().any(|&degree| degree > 0)),
        })
    }
}

struct Problem<'a> {
    formula: &'a Formula,
    data: Data<'a>,
    /// All slots, the linear ones first.
    slots: Vec<usize>,
    linear: usize,
    workspace: (Tape, Vec<f64>),
}

impl<'a> Problem<'a> {
    fn new(formula: &'a Formula, data: Data<'a>) -> Self {
        let linear = formula.linear_constants();
        let others = (0..formula.constants().len()).filter(|slot| !linear.contains(slot));
        let slots = linear.iter().copied().chain(others).collect();
        let workspace = (Tape::new(formula), Vec::new());
        Self { formula, data, slots, linear: linear.len(), workspace }
    }

    /// Sets the linear constants to their best values, and returns the misfit if it is finite.
    fn solve_linear(&mut self, constants: &mut [f64]) -> Option<f64> {
        // From zero, since a start of the wrong size would swamp the target in the residuals.
        self.slots[..self.linear].iter().for_each(|&slot| constants[slot] = 0.0);
        let triangle = self.linearise(constants, self.linear);
        self.slots.iter().zip(&triangle.step()).for_each(|(&slot, &step)| constants[slot] = step);
        let misfit = triangle.misfit_after(self.linear);
        (misfit.is_finite() && constants.iter().all(|value| value.is_finite())).then_some(misfit)
    }

    /// The linear model in the first `count` of the slots.
    fn linearise(&mut self, constants: &[f64], count: usize) -> Triangle {
        let (slots, Data { columns, target, weights }) = (&self.slots[..count], self.data);
        let part = |(tape, matrix): &mut (Tape, Vec<f64>), rows: Range<usize>| {
            tape.forward(constants, columns, rows.clone());
            let (target, weights) = (&target[rows.clone()], &weights[rows]);
            tape.backward(weights, slots, matrix);
            let rows = tape.root().iter().zip(target).zip(weights);
            matrix.extend(rows.map(|((value, target), weight)| (target - value) * weight));
            Triangle::of(matrix, count + 1)
        };
        if target.len() <= BLOCK {
            return part(&mut self.workspace, 0..target.len());
        }
        let all = Vec::from_iter(blocks(target.len())).into_par_iter().with_min_len(8);
        let parts = all.map_init(|| (Tape::new(self.formula), Vec::new()), part);
        Triangle::stack(&parts.collect::<Vec<_>>())
    }
}
