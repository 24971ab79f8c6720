//! The final fit: which sources stay, and with what coefficients.

use std::ops::Range;

use control::Monitor;

use super::design::{COARSE_BLOCKS, Design};
use super::draft::{Draft, RIDGE};
use super::selection::{Group, STRETCHES, Validation};
use super::source::{FREE, Source};
use super::{Term, Window};
use crate::ridge::Ridge;

/// How many times more a source must save in a count, where one large order can pass for an effect.
const COUNT_BAR: f64 = 1.5;
/// The least share of the size that holidays seemed to have which the regression must confirm.
const BORNE_OUT: f64 = 0.25;
/// The mean residuals past which a row is wild.
const WILD: f32 = 3.0;
/// The days, or longer steps, over which the latest rows correct the inputs' coefficients.
const RECENT: f32 = 30.0;
/// The days that the earlier rows count as in that correction: where the sources explain everything,
/// and more for each time that the noise outweighs them.
const EARLIER: (f64, f64) = (5.0, 30.0);

/// The `sources` that help, fitted with Huber's weights. Counts keep least squares, for their mean.
pub(super) fn fit(
    sources: Vec<Source>,
    draft: &Draft,
    window: &Window,
    is_count: bool,
    monitor: &Monitor,
) -> Vec<Term> {
    let mut design = draft.design(&sources, window);
    let prior = Vec::from_iter(sources.iter().flat_map(Source::prior));
    let residuals =
        design.residuals(0, &RIDGE.times(0.3).solve(&design.coarse_equations(), &prior));
    let unexplained = unexplained(&design, &residuals);
    let ridge = RIDGE.times(unexplained);
    let kept = helpful(sources, design.clone(), &residuals, ridge, is_count, monitor);
    if kept.is_empty() || monitor.is_overdue() {
        return Vec::new();
    } else if !is_count {
        design.downweigh(&residuals, 1.0);
    }
    let (columns, count) =
        (Vec::from_iter(kept.iter().flat_map(|(_, group)| group.clone())), residuals.len());
    let whole = Vec::from_iter(
        design.equations(0..count, window.blocks).iter().map(|own| own.select(&columns)),
    );
    let mut blocks = vec![vec![0.0; design.regressors]; window.blocks];
    let prior = Vec::from_iter(columns.iter().map(|&column| prior[column]));
    add(&mut blocks, &columns, &ridge.solve(&whole, &prior));
    let inputs = kept.iter().filter(|(source, _)| source.input().is_some());
    let inputs = Vec::from_iter(inputs.flat_map(|(_, group)| group.clone()));
    if !inputs.is_empty() {
        favour_latest(&mut design, &blocks, unexplained);
        let change = design.equations(0..count, 1)[0].select(&inputs);
        add(&mut blocks, &inputs, &ridge.solve_about_zero(&[change]));
    }
    let term = |(source, group): (Source, Range<usize>)| {
        let own = |block: &Vec<f64>| block[group.clone()].iter().map(|&own| own as f32).collect();
        Term { source, coefficients: blocks.iter().map(own).collect() }
    };
    kept.into_iter().map(term).filter_map(borne_out).collect()
}

/// `term` without the falls, or the rises, among its holidays if the regression leaves little of them.
fn borne_out(mut term: Term) -> Option<Term> {
    if let Source::Holidays { holidays, scale } = &mut term.source {
        for side in 0..2 {
            let slopes =
                Vec::from_iter(term.coefficients.iter().map(|own| f64::from(FREE * own[side])));
            if metrics::mean(&slopes)? < BORNE_OUT * *scale && !holidays.forget(side == 1) {
                return None;
            }
        }
    }
    Some(term)
}

/// The `sources` that help on unseen rows, each with its columns.
fn helpful(
    sources: Vec<Source>,
    mut design: Design,
    residuals: &[f32],
    ridge: Ridge,
    is_count: bool,
    monitor: &Monitor,
) -> Vec<(Source, Range<usize>)> {
    // Huber's usual weights favour the rows that the fit of every source happens to suit, and so
    // would vouch for any source. Only wild rows are held back here.
    if !is_count {
        design.downweigh(residuals, WILD);
    }
    let (count, blocks) = (residuals.len(), design.window.blocks.min(COARSE_BLOCKS));
    let stretch =
        |at: usize| design.equations(at * count / STRETCHES..(at + 1) * count / STRETCHES, blocks);
    let validation = Validation::new(&Vec::from_iter((0..STRETCHES).map(stretch)), ridge);
    let noise = variance(&design, residuals) * if is_count { COUNT_BAR } else { 1.0 };
    let group = |end: &mut usize, source: &Source| {
        *end += source.width();
        let refines = sources.iter().position(|other| source.refines(other));
        Some(Group { columns: *end - source.width()..*end, bar: source.bar() * noise, refines })
    };
    let groups = Vec::from_iter(sources.iter().scan(0, group));
    let is_kept = validation.choose(&groups, monitor);
    let all = sources.into_iter().zip(groups.into_iter().map(|group| group.columns));
    all.zip(is_kept).filter(|own| own.1).map(|own| own.0).collect()
}

/// Adds coefficients for these `columns` to each block. One set serves them all.
fn add(blocks: &mut [Vec<f64>], columns: &[usize], more: &[Vec<f64>]) {
    for (block, more) in blocks.iter_mut().zip(more.iter().cycle()) {
        columns.iter().zip(more).for_each(|(&column, more)| block[column] += more);
    }
}

/// The share of the response's variance that is left, as mean sizes measure it.
fn unexplained(design: &Design, residuals: &[f32]) -> f64 {
    let whole = design.mean(|at| design.rows.row(at)[design.regressors].abs().into());
    let share = design.mean(|at| residuals[at].abs().into()) / whole.max(f64::MIN_POSITIVE);
    (share * share).clamp(1e-4, 0.99)
}

/// The weighted variance of one independent error. Those of neighbouring rows move together, so they
/// are summed over a few days or steps.
fn variance(design: &Design, residuals: &[f32]) -> f64 {
    let batch = (4 * design.window.steps_a_day()).min(residuals.len() / 8);
    let (mut squares, mut total) = (0.0, f64::MIN_POSITIVE);
    for (residuals, weights) in residuals.chunks(batch).zip(design.weights.chunks(batch)) {
        let sum: f32 = residuals.iter().zip(weights).map(|(own, weight)| own * weight).sum();
        squares += f64::from(sum) * f64::from(sum);
        total += f64::from(weights.iter().sum::<f32>());
    }
    (squares / total).max(1e-10)
}

/// Makes what the coefficients of the `blocks` leave the response, and gives the latest rows more
/// weight, since what an input does changes over time. The more noise, the less they are favoured.
fn favour_latest(design: &mut Design, blocks: &[Vec<f64>], unexplained: f64) {
    let (residuals, day) = (design.residuals(0, blocks), design.window.steps_a_day() as f32);
    let days = EARLIER.0 + EARLIER.1 * unexplained / (1.0 - unexplained);
    let total: f64 = design.weights.iter().map(|&weight| f64::from(weight)).sum();
    let (lasting, mut fading) =
        ((days * design.mean(|at| design.weights[at].into()) / total) as f32 * day, 1.0);
    for (at, &residual) in residuals.iter().enumerate().rev() {
        design.rows.row_mut(at)[design.regressors] = residual;
        design.weights[at] *= lasting + fading;
        fading = (fading * (1.0 - 1.0 / (RECENT * day))).max(1e-9);
    }
}
