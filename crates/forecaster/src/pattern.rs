//! What a law consists of.

use metrics::Estimate;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Drivers;

/// The latest values whose mean is the level that a series may be pulled to.
const LEVEL_SPAN: usize = 24;
/// The standard errors by which a pattern must show.
const BAR: f64 = 2.0;

/// Something about a series that tells its future.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// It repeats with a fixed period.
    Season,
    /// It follows other columns.
    Input,
    /// Some days of the year move it.
    Holidays,
    /// A move tends to be followed by another the same way.
    Momentum,
    /// It tends to return to where it has lately been.
    PullToLevel,
    /// Its latest values tell the next in some other way.
    Other,
}

/// The patterns that the `values` in `places` show, given that they have a law. The effects of
/// the `drivers` have been taken out of them.
pub(crate) fn find(
    values: &[f64],
    places: &[usize],
    season: usize,
    drivers: &Drivers,
) -> Vec<Pattern> {
    let path = without_season_and_drift(values, season);
    let change = |at: usize| path[at] - path[at - 1];
    let foretells = |signal: &dyn Fn(usize) -> f64| {
        let products: Vec<_> = places.iter().map(|&at| signal(at) * change(at)).collect();
        Estimate::of(&products).is_some_and(|product| product.t() > BAR)
    };
    let gap = |at: usize| {
        metrics::mean(&path[at.saturating_sub(LEVEL_SPAN)..at]).unwrap_or(0.0) - path[at - 1]
    };
    let is_seasonal =
        !drivers.cycles.is_empty() || season > 1 && crate::season::is_sure(values, season);
    let shown = [
        (Pattern::Season, is_seasonal),
        (Pattern::Input, !drivers.inputs.is_empty()),
        (Pattern::Holidays, !drivers.holidays.is_empty()),
        (Pattern::Momentum, foretells(&|at| change(at - 1))),
        // Noise about a season or other effects looks like a pull, and is no pattern of its own.
        (Pattern::PullToLevel, !is_seasonal && *drivers == Drivers::default() && foretells(&gap)),
    ];
    let shown: Vec<_> =
        shown.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect();
    if shown.is_empty() { vec![Pattern::Other] } else { shown }
}

/// The path of the moves, each less the mean move of its phase.
fn without_season_and_drift(values: &[f64], season: usize) -> Vec<f64> {
    let moves: Vec<_> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let mean =
        |phase| metrics::mean(&Vec::from_iter(moves[phase..].iter().copied().step_by(season)));
    let means: Vec<_> = (0..season.min(moves.len())).filter_map(mean).collect();
    let mut path = vec![0.0];
    for (change, usual) in moves.iter().zip(means.iter().cycle()) {
        path.push(path[path.len() - 1] + change - usual);
    }
    path
}
