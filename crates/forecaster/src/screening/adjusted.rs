//! A series without its season and its drift, on a scale where a jump means the same at any level.

use metrics::Sample;

use crate::history;

/// The fewest moves from which their usual size can be told.
const MIN_MOVES: usize = 7;
/// A jump is this many times the size that a tenth of the moves pass. For normal moves that is
/// five standard deviations.
const JUMP: f64 = 3.0;
/// It is also this many times the size that a fiftieth pass, so a spiky series keeps its spikes.
const JUMP_IF_SPIKY: f64 = 2.0;
/// And this many times the median of the moves about it, so a wild spell keeps its swings.
const JUMP_LOCALLY: f64 = 5.0;
/// The moves on each side that count as about it.
const NEARBY: usize = 8;

pub(super) struct Adjusted {
    /// NaN where one is missing.
    pub(super) values: Vec<f64>,
    /// What was taken out of each.
    pattern: Vec<f64>,
    /// A series that is never negative is taken in logarithms, after adding this.
    offset: Option<f64>,
    /// The size that a tenth of the series' own moves pass, with its season left in.
    large_move: f64,
    /// The least move that is a jump.
    limit: f64,
    /// How much further the series goes in two steps than in one: 1 for noise about a level, and
    /// √2 for a random walk.
    pub(super) persistence: f64,
}

impl Adjusted {
    /// Absent if nothing can be called odd: the series is too short, hardly moves or is mostly zero.
    pub(super) fn new(raw: &[f64], season: usize) -> Option<Self> {
        let (sizes, zeros) = (distances(raw, 1), raw.iter().filter(|&&value| value == 0.0).count());
        let count = sizes.values().len();
        if count < MIN_MOVES || raw.len() < 2 * season || 2 * zeros > raw.len() {
            return None;
        }
        let tenth = (count / 10).max(2);
        let large_move = Some(passed_by(&sizes, tenth)).filter(|&size| size > 0.0)?;
        // The offset keeps the noise of values near zero from looking large.
        let offset = history::is_never_negative(raw).then_some(large_move / 2.0);
        let scaled = |&value: &f64| offset.map_or(value, |offset| libm::log1p(value / offset));
        let scaled: Vec<_> = raw.iter().map(scaled).collect();
        let pattern = pattern(&scaled, season);
        let values: Vec<_> = scaled.iter().zip(&pattern).map(|(all, own)| all - own).collect();

        let [one, two] = [1, 2].map(|steps| distances(&values, steps));
        let times = |factor, size| multiple(offset.is_some(), factor, size);
        let few_moves = 1.0 + MIN_MOVES as f64 / count as f64;
        let limit = times(JUMP * few_moves, passed_by(&one, tenth))
            .max(times(JUMP_IF_SPIKY, passed_by(&one, (count / 50).max(tenth.min(8)))));
        let usual = |sizes: &Sample| {
            metrics::mean(&sizes.values()[..sizes.values().len().saturating_sub(tenth)])
        };
        let persistence = usual(&two)
            .zip(usual(&one))
            .filter(|(two, one)| two > one)
            .map_or(1.0, |(two, one)| two / one);
        Some(Self { values, pattern, offset, large_move, limit, persistence: persistence.min(2.0) })
    }

    /// The move to the value in place `at`, if it passes this `share` of what makes a jump.
    pub(super) fn jump(&self, at: usize, share: f64) -> Option<f64> {
        let change = self.values[at] - self.values[at - 1];
        let local = || {
            let nearby = at.saturating_sub(NEARBY + 1)..(at + NEARBY + 1).min(self.values.len());
            let usual = distances(&self.values[nearby], 1).quantile(0.5).unwrap_or(0.0);
            multiple(self.is_never_negative(), share.min(1.0) * JUMP_LOCALLY, usual)
        };
        // In a series with next to no noise, a slight kink is many deviations, and misleads nobody.
        let matters = || {
            let [from, to] = [at - 1, at].map(|place| self.restore(at, self.values[place]));
            (to - from).abs() > self.large_move
        };
        (change.abs() > self.limit(share) && matters() && change.abs() > local()).then_some(change)
    }

    /// A `share` of the least move that is a jump.
    pub(super) fn limit(&self, share: f64) -> f64 {
        multiple(self.is_never_negative(), share, self.limit)
    }

    /// The median of the values in these places, as far as there are any.
    pub(super) fn level(&self, places: std::ops::Range<usize>) -> Option<f64> {
        Sample::from_iter(places.filter_map(|at| self.values.get(at).copied())).quantile(0.5)
    }

    /// The series' own value for an adjusted one in place `at`.
    pub(super) fn restore(&self, at: usize, value: f64) -> f64 {
        let value = value + self.pattern[at];
        self.offset.map_or(value, |offset| (offset * libm::expm1(value)).max(0.0))
    }

    pub(super) fn is_never_negative(&self) -> bool {
        self.offset.is_some()
    }
}

/// A multiple of a move: of the change itself, even where the move is in logarithms.
fn multiple(in_logs: bool, factor: f64, size: f64) -> f64 {
    if in_logs { libm::log1p(factor * libm::expm1(size)) } else { factor * size }
}

fn distances(values: &[f64], steps: usize) -> Sample {
    values.iter().zip(values.iter().skip(steps)).map(|(from, to)| (to - from).abs()).collect()
}

/// The size that only `count` of `sizes` pass.
fn passed_by(sizes: &Sample, count: usize) -> f64 {
    sizes.values().iter().nth_back(count).copied().unwrap_or(0.0)
}

/// The path that each phase's median move makes. Of two middle moves the smaller is taken, so that
/// with two cycles a jump is laid on the cycle that has it.
fn pattern(values: &[f64], season: usize) -> Vec<f64> {
    let median = |phase| {
        let moves = values.windows(2).skip(phase).step_by(season).map(|pair| pair[1] - pair[0]);
        match Sample::from_iter(moves).values() {
            [] => 0.0,
            all => {
                let [low, high] = [all[(all.len() - 1) / 2], all[all.len() / 2]];
                if low.abs() < high.abs() { low } else { high }
            }
        }
    };
    let moves: Vec<_> = (0..season).map(median).collect();
    let advance = |sum: &mut f64, change: &f64| Some(std::mem::replace(sum, *sum + change));
    moves.iter().cycle().take(values.len()).scan(0.0, advance).collect()
}
