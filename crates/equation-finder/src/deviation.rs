//! Systematic deviation: residuals that depend on a variable.

use rayon::prelude::*;

use crate::LEVEL;

/// The most ranges into which a variable is cut.
const BINS: usize = 10;
/// The most rows from which their edges are taken.
const EDGE_ROWS: usize = 1024;

/// The mean residual differs between ranges of a variable by more than chance allows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Deviation {
    /// The variable's column.
    pub column: usize,
    /// The chance of so large a difference.
    pub p_value: f64,
    /// The share of the residuals' variance that it accounts for.
    pub share: f64,
}

/// The deviations, largest first. `are_standard` says that the residuals' error is known to be 1,
/// and their variance is taken to be no less than `least`.
pub(crate) fn deviations(
    columns: &[Vec<f64>],
    residuals: &[f64],
    are_standard: bool,
    least: f64,
) -> Vec<Deviation> {
    let tests = columns.len() * (1 + usize::from(are_standard));
    let mut found = dependences(columns, residuals, are_standard, least);
    found.retain(|deviation| deviation.p_value < LEVEL / tests as f64);
    found
}

/// A one-way analysis of variance for each column, the strongest first.
pub(crate) fn dependences(
    columns: &[Vec<f64>],
    ys: &[f64],
    are_standard: bool,
    least: f64,
) -> Vec<Deviation> {
    let mean = metrics::mean(ys).unwrap_or(0.0);
    let total = numerics::sum_pairs(ys, ys, |y, _| (y - mean) * (y - mean));
    let test = |(column, xs): (usize, &Vec<f64>)| {
        let edges = edges(xs);
        let mut bins = [(0.0, 0.0); BINS];
        for (x, y) in xs.iter().zip(ys) {
            let (count, sum) = &mut bins[edges.iter().filter(|&edge| edge <= x).count()];
            (*count, *sum) = (*count + 1.0, *sum + y - mean);
        }
        let filled = bins.iter().filter(|(count, _)| *count > 0.0);
        let between: f64 = filled.clone().map(|(count, sum)| sum * sum / count).sum();
        let dof = filled.count() - 1;
        let within_dof = ys.len() - dof - 1;
        let within = ((total - between) / within_dof as f64).max(least);
        let by_scatter = numerics::tail::chi_square(between / within, dof, Some(within_dof));
        let by_error = if are_standard {
            numerics::tail::chi_square(between / within.max(1.0), dof, None)
        } else {
            1.0
        };
        let share = if total > 0.0 { between / total } else { 0.0 };
        Deviation { column, p_value: by_scatter.min(by_error), share }
    };
    let mut all: Vec<_> = columns.par_iter().enumerate().map(test).collect();
    all.sort_by(|a, b| b.share.total_cmp(&a.share));
    all
}

/// Where each range but the first begins, so that they hold about equally many rows.
fn edges(xs: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<_> = xs.iter().copied().step_by((xs.len() / EDGE_ROWS) | 1).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let bins = (xs.len() / 3).clamp(3, BINS);
    (1..bins).map(|bin| sorted[bin * sorted.len() / bins]).collect()
}
