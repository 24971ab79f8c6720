//! Finding the length of a series' season.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The longest season that is looked for without a calendar.
const LONGEST: usize = 400;
/// The normal score that a season of the calendar must reach.
const LIKELY: f64 = 2.0;
/// The same for any other, of which hundreds are tried.
const CERTAIN: f64 = 4.5;
/// With fewer cycles than this, a wandering one can keep time by chance, so more is asked.
const CYCLES: usize = 8;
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
    let strongest = |all: &[Vec<f64>], lengths: &mut dyn Iterator<Item = usize>, bar: f64| {
        let mean_score = |length| {
            metrics::mean(&all.iter().map(|moves| score(moves, length)).collect::<Vec<_>>())
        };
        let bar = (bar / (all.len() as f64).sqrt()).max(if all.len() > 1 { COMMON } else { 0.0 });
        let scored = lengths.filter_map(|length| Some((length, mean_score(length)?)));
        scored.filter(|scored| scored.1 > bar).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    };
    let moves: Vec<_> = series.iter().map(|values| clipped_moves(values)).collect();
    if let Some(length) = strongest(&moves, &mut calendar.iter().copied(), LIKELY) {
        return Some(Season { length, source: SeasonSource::Dates });
    }
    let longest = moves.iter().map(Vec::len).max()? / 3;
    let surprises: Vec<_> = moves.iter().map(|moves| whitened(moves)).collect();
    let length = strongest(&surprises, &mut (2..=longest.min(LONGEST)), CERTAIN)?;
    let is_sure =
        |moves: &Vec<f64>| moves.len() >= CYCLES * length || score(moves, length) > 1.5 * CERTAIN;
    (series.len() > 1 || is_sure(&surprises[0]))
        .then_some(Season { length, source: SeasonSource::Data })
}

/// The moves about their mean, in mean distances and with the wildest cut back. Missing ones are NaN.
pub(crate) fn clipped_moves(values: &[f64]) -> Vec<f64> {
    let moves: Vec<_> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let drift = metrics::mean(&moves).unwrap_or(0.0);
    let distance = metrics::mae(&moves, &vec![drift; moves.len()]).unwrap_or(0.0);
    moves.iter().map(|change| ((change - drift) / distance).clamp(-6.0, 6.0)).collect()
}

/// What two earlier moves do not explain. A cycle that wanders, as the sunspots' does, is explained
/// by them, and so is not taken for a season.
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
