//! Maximum likelihood for one form, by Levenberg–Marquardt inside a box. One pass over the series
//! gives every derivative, and one more tries every damping.

use std::array::from_fn;

use numerics::NormalEquations;

use super::likelihood::{ALPHA, BETA, GAMMA, LANES, Lanes, Likelihood, OFFSET, PHI, Point, SLOPE};
use super::{Member, Trend};
use crate::estimation::aicc;

/// The box. α stays clear of 0 so that the level forgets its start, and φ has its usual range.
const LOWER: Point = [0.01, 0.0, 0.0, 0.8, f64::MIN, f64::MIN];
const UPPER: Point = [0.9999, 1.0, 1.0, 0.98, f64::MAX, f64::MAX];
/// The pairs of α and β / α that the search may start from.
const STARTS: [(f64, f64); LANES] = [
    (0.03, 0.01),
    (0.15, 0.01),
    (0.4, 0.01),
    (0.9, 0.01),
    (0.15, 0.2),
    (0.4, 0.2),
    (0.9, 0.2),
    (0.9, 0.7),
];
/// The values that the initial level and slope are guessed from.
const HEAD: usize = 10;
/// The ridges tried at each step, on derivatives of unit length.
const DAMPINGS: Lanes = [1e-6, 1e-3, 0.01, 0.1, 0.4, 1.5, 6.0, 40.0];
/// The step of the finite differences.
const NUDGE: f64 = 1e-6;
/// The most parameters that one form leaves free.
const MAX_FREE: usize = 5;
const MAX_STEPS: usize = 12;
/// The search ends at a step that takes less than this off the AICc.
const TOLERANCE: f64 = 0.02;

/// The fitted form with its AICc, or `None` if the series is too short for it.
pub(super) fn fit(mut likelihood: Likelihood) -> Option<(f64, Member)> {
    let free = free_parameters(&likelihood);
    let points = likelihood.values.len();
    let parameters = free.len() + likelihood.seasonal.indices.len() - 1;

    let starts = starts(&likelihood)?;
    let (mut loss, mut point) = best(&mut likelihood, &starts)?;
    for _ in 0..MAX_STEPS {
        let steps = steps(&mut likelihood, &point, &free);
        let Some(next) = best(&mut likelihood, &steps).filter(|next| next.0 < loss) else { break };
        let gain = points as f64 * (1.0 - next.0 / loss);
        (loss, point) = next;
        if gain < TOLERANCE {
            break;
        }
    }
    Some((aicc(loss, points, parameters)?, likelihood.member(&point)))
}

fn free_parameters(likelihood: &Likelihood) -> Vec<usize> {
    let trend: &[usize] = match likelihood.trend {
        Trend::None => &[],
        // A damped initial slope dies out, so freeing it would only bend the fit to the first values.
        Trend::Damped => &[BETA, PHI],
        Trend::Linear => &[BETA, SLOPE],
    };
    let season: &[usize] = if likelihood.seasonal.indices.len() > 1 { &[GAMMA] } else { &[] };
    [&[ALPHA, OFFSET], trend, season].concat()
}

/// Points spread over the gains, with initial states from a line through the first values.
fn starts(Likelihood { values, seasonal, trend, .. }: &Likelihood) -> Option<[Point; LANES]> {
    let trended = f64::from(*trend != Trend::None);
    let first = seasonal.remove(0, *values.first()?);
    let row = |(time, &value): (usize, _)| {
        [1.0, trended * (time + 1) as f64, seasonal.remove(time, value) - first]
    };
    let line = NormalEquations::of(values.iter().take(HEAD).enumerate().map(row));
    // Without a trend the second column is empty, and the least ridge sets its slope to zero.
    let line = line.solve(f64::MIN_POSITIVE)?;
    let gamma = if seasonal.indices.len() > 1 { 0.05 } else { 0.0 };
    let phi = if *trend == Trend::Damped { 0.95 } else { 1.0 };
    Some(STARTS.map(|(alpha, beta)| [alpha, trended * beta, gamma, phi, line[0], line[1]]))
}

/// The likeliest of the `points`, with its loss.
fn best(likelihood: &mut Likelihood, points: &[Point; LANES]) -> Option<(f64, Point)> {
    let losses = likelihood.evaluate(points).into_iter().zip(*points);
    losses.filter(|(loss, _)| loss.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Where each damping leads from `point`.
fn steps(likelihood: &mut Likelihood, point: &Point, free: &[usize]) -> [Point; LANES] {
    // The first lanes each nudge one parameter, and the last stays put.
    let mut probes = [*point; LANES];
    for (probe, &parameter) in probes.iter_mut().zip(free) {
        probe[parameter] += NUDGE;
    }
    likelihood.evaluate(&probes);
    let changes = |row: &Lanes| -> Lanes { from_fn(|i| row[i] - row[LANES - 1]) };

    let (mut squares, mut gradient) = ([0.0; LANES], [0.0; LANES]);
    for row in &likelihood.residuals {
        let changes = changes(row);
        squares = from_fn(|i| squares[i] + changes[i] * changes[i]);
        gradient = from_fn(|i| gradient[i] + changes[i] * row[LANES - 1]);
    }
    // A parameter that has no effect, or is pressed against its bound, gets a column of zeros.
    let mut scales = [0.0; LANES];
    for (i, &parameter) in free.iter().enumerate() {
        let bound = if gradient[i] > 0.0 { LOWER[parameter] } else { UPPER[parameter] };
        if squares[i] > 0.0 && point[parameter] != bound {
            scales[i] = 1.0 / squares[i].sqrt();
        }
    }
    let normal = NormalEquations::of(likelihood.residuals.iter().map(|row| {
        let changes = changes(row);
        from_fn::<_, { MAX_FREE + 1 }, _>(|i| {
            if i < MAX_FREE { changes[i] * scales[i] } else { -row[LANES - 1] }
        })
    }));
    let normal = normal.select(&Vec::from_iter(0..free.len()));
    DAMPINGS.map(|damping| {
        let mut next = *point;
        let step = normal.solve(damping).unwrap_or_default();
        for ((&p, step), scale) in free.iter().zip(step).zip(scales) {
            next[p] = (point[p] + NUDGE * scale * step).clamp(LOWER[p], UPPER[p]);
        }
        next
    })
}
