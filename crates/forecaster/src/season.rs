//! Finding the length of a series' season.

use numerics::NormalEquations;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The longest season that is looked for without a calendar.
const LONGEST: usize = 400;
/// The normal score that a season of the calendar must reach.
const LIKELY: f64 = 2.0;
/// That which it must reach to be named as a law.
const SURE: f64 = 3.0;
/// That which any other season must reach, of which hundreds are tried.
const CERTAIN: f64 = 4.5;
/// With fewer cycles than this, a wandering one can keep time by chance, so more is asked.
const CYCLES: usize = 8;
/// The lengths that get the slower, exact test.
const SHORTLIST: usize = 6;
/// The mean score that one season must reach over many series to be taken for all of them.
const COMMON: f64 = 1.0;

/// A season, and how it was known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Season {
    /// Its steps. 1 means that there is none.
    pub length: usize,
    /// Where that came from.
    pub source: SeasonSource,
}

/// How a season was known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SeasonSource {
    /// The user stated it.
    Given,
    /// The dates suggested it and the data bore it out.
    Dates,
    /// It was looked for in the data.
    Data,
}

/// The strongest season that these series share, if any is strong enough. `calendar` has the
/// lengths that their dates suggest.
pub(crate) fn find(series: &[&[f64]], calendar: &[usize]) -> Option<Season> {
    let moves: Vec<_> = series.iter().map(|values| clipped_moves(values)).collect();
    let bar = |alone: f64| match series.len() {
        1 => alone,
        count => (alone / (count as f64).sqrt()).max(COMMON),
    };
    // The shortest that shows is the chief one. Longer cycles are then effects.
    let shown = ranked(&moves, calendar.iter().copied(), score).into_iter();
    if let Some(length) = shown.filter(|own| own.1 > bar(LIKELY)).map(|own| own.0).min() {
        return Some(Season { length, source: SeasonSource::Dates });
    }
    let longest = moves.iter().map(Vec::len).max()? / 3;
    let surprises: Vec<_> = moves.iter().map(|moves| whitened(moves)).collect();
    let likeliest = ranked(&surprises, 2..=longest.min(LONGEST), score);
    let shortlist = likeliest.iter().take(SHORTLIST).map(|scored| scored.0);
    let &(length, score) = ranked(&moves, shortlist, score_beyond_lags).first()?;
    let has_few_cycles = series.len() == 1 && series[0].len() < CYCLES * length;
    (score > bar(CERTAIN) * if has_few_cycles { 1.5 } else { 1.0 })
        .then_some(Season { length, source: SeasonSource::Data })
}

/// Whether a season of this length is sure enough to be named as a law. One that is only likely is
/// still worth fitting, since its indices are shrunk.
pub(crate) fn is_sure(values: &[f64], length: usize) -> bool {
    let moves = clipped_moves(values);
    moves.len() < 4 * length
        || score(&moves, length) > CERTAIN
        || score_beyond_lags(&moves, length) > SURE
}

/// The size of a season of this length: the sum of the sizes of its phases' mean moves.
pub(crate) fn swing(values: &[f64], length: usize) -> f64 {
    let moves = Vec::from_iter(values.array_windows().map(|[before, now]| now - before));
    let mean =
        |phase| metrics::mean(&Vec::from_iter(moves[phase..].iter().copied().step_by(length)));
    (0..length.min(moves.len())).filter_map(mean).map(f64::abs).sum()
}

/// Each of `lengths` with its mean score over all the series, best first.
fn ranked(
    series: &[Vec<f64>],
    lengths: impl Iterator<Item = usize>,
    score: fn(&[f64], usize) -> f64,
) -> Vec<(usize, f64)> {
    let scored = |length| {
        let scores: Vec<_> = series.iter().map(|moves| score(moves, length)).collect();
        Some((length, metrics::mean(&scores)?))
    };
    let mut all: Vec<_> = lengths.filter_map(scored).collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all
}

/// The moves about their mean, in mean distances and with the wildest cut back. Missing ones are NaN.
pub(crate) fn clipped_moves(values: &[f64]) -> Vec<f64> {
    let moves: Vec<_> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let drift = metrics::mean(&moves).unwrap_or(0.0);
    let distance = metrics::mae(&moves, &vec![drift; moves.len()]).unwrap_or(0.0);
    moves.iter().map(|change| ((change - drift) / distance).clamp(-6.0, 6.0)).collect()
}

/// What two earlier moves do not explain.
fn whitened(moves: &[f64]) -> Vec<f64> {
    let covariance = |lag: usize| {
        let later = moves.iter().skip(lag);
        moves.iter().zip(later).map(|(a, b)| a * b).filter(|product| !product.is_nan()).sum::<f64>()
    };
    let (r1, r2) = (covariance(1) / covariance(0), covariance(2) / covariance(0));
    // Yule–Walker for two lags. Only smoothness is taken out: a zigzag may itself be the season.
    let second = if r1 > 0.0 { (r2 - r1 * r1) / (1.0 - r1 * r1) } else { 0.0 };
    let first = r1.max(0.0) * (1.0 - second);
    moves.windows(3).map(|m| m[2] - first * m[1] - second * m[0]).collect()
}

/// How far the phases' mean moves differ, as the normal score of an F test. It is NaN
/// without two cycles.
pub(crate) fn score(moves: &[f64], length: usize) -> f64 {
    let (mut phases, mut squares) = (vec![(0.0, 0.0); length.min(moves.len())], 0.0);
    for cycle in moves.chunks(length) {
        for (phase, change) in phases.iter_mut().zip(cycle).filter(|pair| !pair.1.is_nan()) {
            *phase = (phase.0 + change, phase.1 + 1.0);
            squares += change * change;
        }
    }
    let (total, count) = phases.iter().fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    if count < 2.0 * length as f64 - 1.0 {
        return f64::NAN;
    }
    let explained: f64 = phases.iter().map(|(sum, count)| sum * sum / f64::max(*count, 1.0)).sum();
    let (between, within) = (length as f64 - 1.0, count - length as f64);
    let f =
        (explained - total * total / count) / between / ((squares - explained).max(1e-9) / within);
    numerics::tail::fisher_score(f, between, within)
}

/// The same for what the phases add to a regression on the latest moves. A cycle that wanders, as
/// the sunspots' does, is explained by those moves, and so is not taken for a season.
fn score_beyond_lags(moves: &[f64], length: usize) -> f64 {
    const LAGS: usize = 3;
    let rows = moves.array_windows::<{ LAGS + 1 }>().enumerate();
    let rows: Vec<_> = rows.filter(|(_, row)| row.iter().all(|change| !change.is_nan())).collect();
    // Taking each phase's means out of every column is the same as fitting a constant for each.
    let squared_error = |length: usize| {
        let mut phases = vec![([0.0; LAGS + 1], 0.0); length];
        for &(at, row) in &rows {
            let (sums, count) = &mut phases[at % length];
            (*sums, *count) = (std::array::from_fn(|lag| sums[lag] + row[lag]), *count + 1.0);
        }
        let centred = |&(at, row): &(usize, &[f64; LAGS + 1])| -> [f64; LAGS + 1] {
            let (sums, count) = &phases[at % length];
            std::array::from_fn(|lag| row[lag] - sums[lag] / count)
        };
        NormalEquations::of(rows.iter().map(centred)).nested_errors(1e-9).last().unwrap_or(f64::NAN)
    };
    let (without, with) = (squared_error(1), squared_error(length).max(1e-12));
    let (between, within) = (length as f64 - 1.0, rows.len() as f64 - (length + LAGS) as f64);
    numerics::tail::fisher_score((without - with) / between / (with / within), between, within)
}

#[cfg(test)]
mod tests {
    use walk_gen::Process;

    use super::*;

    fn walk(index: u64, pattern: &[f64]) -> Vec<f64> {
        let walk = Process::WALK.series(120, &mut walk_gen::stream(0, index));
        walk.iter().zip(pattern.iter().cycle()).map(|(value, season)| value + season).collect()
    }

    #[test]
    fn a_season_is_found_from_the_dates_or_the_data() {
        let values = walk(0, &[0.0, 20.0, 5.0, 0.0, -30.0, 0.0, 10.0]);
        let found = |calendar: &[usize]| find(&[&values], calendar).map(|s| (s.length, s.source));
        assert_eq!(found(&[7, 365]), Some((7, SeasonSource::Dates)));
        assert_eq!(found(&[]), Some((7, SeasonSource::Data)));
    }

    #[test]
    fn a_smooth_season_is_found_and_a_wandering_cycle_is_not() {
        let noise = |index| {
            let draws = Process::INDEPENDENT.series(96, &mut walk_gen::stream(0, index));
            draws.into_iter().map(|draw| draw / 500.0 - 1.0)
        };
        let smooth = |index| {
            let wave = |at: u8| 5.0 * libm::sin(f64::from(at) * std::f64::consts::FRAC_PI_6);
            Vec::from_iter(noise(index).zip(0..).map(|(noise, at)| wave(at) + noise))
        };
        let wandering = |index| {
            let step = |past: &mut [f64; 2], noise| {
                *past = [1.6 * past[0] - 0.85 * past[1] + noise, past[0]];
                Some(past[0])
            };
            Vec::from_iter(noise(index).scan([0.0; 2], step))
        };
        let length = |values: Vec<f64>| find(&[&values], &[]).map(|season| season.length);
        assert!((0..100).all(|index| length(smooth(index)) == Some(12)));
        assert!((0..100).filter_map(|index| length(wandering(index))).count() <= 2);
    }

    #[test]
    fn random_walks_have_none() {
        assert!((0..300).all(|index| find(&[&walk(index, &[0.0])], &[]).is_none()));
    }

    #[test]
    fn the_score_matches_the_tabled_five_percent_point() {
        // Two phases of six moves, ±√(F/10) about which each scatters by ±1: F(1, 10) = 4.965.
        let offset = (4.965_f64 / 10.0).sqrt();
        let moves = [offset + 1.0, -offset + 1.0, offset - 1.0, -offset - 1.0].repeat(3);
        assert!((score(&moves, 2) - 1.645).abs() < 0.04);
    }
}
