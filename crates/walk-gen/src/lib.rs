#![doc = include_str!("../README.md")]

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// Where every walk starts (eq. 1a).
pub const START: i32 = 100;
/// The longest move of a walk (eq. 1b). The shortest is 1.
pub const MAX_DISTANCE: i32 = 9;

/// The generator for the series numbered `index` under `seed`.
pub fn stream(seed: u64, index: u64) -> Pcg64 {
    // PCG's own stream parameter gives correlated neighbours, so the index is hashed in instead.
    let key = Pcg64::seed_from_u64(seed).next_u64();
    Pcg64::seed_from_u64(key.wrapping_add(index))
}

/// A draw from the standard normal law, by the Box–Muller transform.
pub fn normal(rng: &mut impl Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
}

/// The law of a series. All but [`Process::Independent`] start at [`START`] and move by 1 to
/// [`MAX_DISTANCE`]; they differ in how the direction is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Process {
    /// Each move is up with a fixed chance.
    Drift {
        /// The chance of a rise.
        p_up: f64,
    },
    /// Each move tends to repeat the direction of the last.
    Momentum {
        /// The chance of a repeat.
        p_repeat: f64,
    },
    /// Moves tend to lead back to the start.
    Reverting {
        /// How much the chance of a rise falls for each unit above the start.
        pull: f64,
    },
    /// Each value is drawn afresh, uniformly from 1 to `max`.
    Independent {
        /// The greatest value.
        max: i32,
    },
}

impl Process {
    /// The paper's walk: a fair coin gives each direction.
    pub const WALK: Self = Self::Drift { p_up: 0.5 };
    /// A walk that rises six times in ten.
    pub const DRIFT: Self = Self::Drift { p_up: 0.6 };
    /// A walk that repeats its direction seven times in ten.
    pub const MOMENTUM: Self = Self::Momentum { p_repeat: 0.7 };
    /// A walk whose chance of a rise is (50 − gain) / 100.
    pub const REVERTING: Self = Self::Reverting { pull: 0.01 };
    /// Independent draws from 1 to 1,000.
    pub const INDEPENDENT: Self = Self::Independent { max: 1000 };

    /// The series without end, from its first value on.
    pub fn values(self, rng: &mut impl Rng) -> impl Iterator<Item = i64> {
        let mut state = None;
        std::iter::repeat_with(move || {
            let next = match (self, state) {
                (Self::Independent { max }, _) => State::at(rng.random_range(1..=max).into()),
                (_, None) => State::at(START.into()),
                (_, Some(state)) => {
                    let sign = if rng.random::<f64>() < self.p_up(state) { 1 } else { -1 };
                    state.moved(sign, rng.random_range(1..=MAX_DISTANCE))
                }
            };
            state = Some(next);
            next.value
        })
    }

    /// The first `points` values.
    pub fn series(self, points: usize, rng: &mut impl Rng) -> Vec<f64> {
        self.values(rng).take(points).map(|value| value as f64).collect()
    }

    /// Every state that can follow `state`, with its probability.
    pub fn transitions(self, state: State) -> Vec<(State, f64)> {
        if let Self::Independent { max } = self {
            return (1..=max).map(|v| (State::at(v.into()), 1.0 / f64::from(max))).collect();
        }
        let p_up = self.p_up(state);
        let moves = |(sign, p): (i8, f64)| {
            (1..=MAX_DISTANCE).map(move |d| (state.moved(sign, d), p / f64::from(MAX_DISTANCE)))
        };
        [(1, p_up), (-1, 1.0 - p_up)].into_iter().flat_map(moves).collect()
    }

    fn p_up(self, State { value, sign }: State) -> f64 {
        let gain = (value - i64::from(START)) as f64;
        match self {
            Self::Drift { p_up } => p_up,
            Self::Momentum { p_repeat } => 0.5 + (p_repeat - 0.5) * f64::from(sign),
            Self::Reverting { pull } => (0.5 - pull * gain).clamp(0.0, 1.0),
            Self::Independent { max } => 1.0 - value as f64 / f64::from(max),
        }
    }
}

/// All that the next value of a [`Process`] depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    /// The current value.
    pub value: i64,
    /// The sign of the move that led here, or 0 where there was none.
    pub sign: i8,
}

impl State {
    /// The state of a series that starts at `value`.
    pub fn at(value: i64) -> Self {
        Self { value, sign: 0 }
    }

    fn moved(self, sign: i8, distance: i32) -> Self {
        Self { value: self.value + i64::from(sign) * i64::from(distance), sign }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: usize = 100_000;

    fn moves(process: Process) -> Vec<f64> {
        process.series(POINTS, &mut stream(0, 0)).windows(2).map(|w| w[1] - w[0]).collect()
    }

    /// Four standard errors of a share.
    fn assert_share(hits: impl Iterator<Item = bool>, expected: f64) {
        let share = hits.filter(|&hit| hit).count() as f64 / POINTS as f64;
        assert!((share - expected).abs() < 2.0 / (POINTS as f64).sqrt(), "{share} vs {expected}");
    }

    #[test]
    fn the_walk_makes_each_of_eighteen_moves_equally_often() {
        let moves = moves(Process::WALK);
        for size in (-9..=9).filter(|&size| size != 0) {
            assert_share(moves.iter().map(|&m| m == f64::from(size)), 1.0 / 18.0);
        }
        assert_share(moves.windows(2).map(|m| m[0] * m[1] > 0.0), 0.5);
    }

    #[test]
    fn drift_and_momentum_have_their_stated_chances() {
        assert_share(moves(Process::DRIFT).iter().map(|&m| m > 0.0), 0.6);
        assert_share(moves(Process::MOMENTUM).windows(2).map(|m| m[0] * m[1] > 0.0), 0.7);
    }

    #[test]
    fn a_reverting_walk_cannot_pass_the_point_of_certain_return() {
        let series = Process::REVERTING.series(POINTS, &mut stream(0, 0));
        assert!(series.iter().all(|value| (value - 100.0).abs() < 59.0));
    }

    #[test]
    fn independent_draws_are_uniform() {
        let series = Process::INDEPENDENT.series(POINTS, &mut stream(0, 0));
        assert!(series.iter().all(|value| (1.0..=1000.0).contains(value)));
        assert_share(series.iter().map(|&value| value <= 250.0), 0.25);
    }

    #[test]
    fn transitions_give_the_expected_move_worked_by_hand() {
        let state = State { value: 120, sign: 1 };
        let expected = |process: Process| -> f64 {
            process.transitions(state).iter().map(|(next, p)| p * (next.value - 120) as f64).sum()
        };
        assert!((expected(Process::MOMENTUM) - (0.7 - 0.3) * 5.0).abs() < 1e-9);
        assert!((expected(Process::REVERTING) - (0.3 - 0.7) * 5.0).abs() < 1e-9);
        assert!((expected(Process::INDEPENDENT) - 380.5).abs() < 1e-9);
    }

    #[test]
    fn streams_differ_by_seed_and_index_and_extend_shorter_series() {
        let walk = |seed, index, points| Process::WALK.series(points, &mut stream(seed, index));
        assert_eq!(walk(1, 2, 40)[..20], walk(1, 2, 20));
        assert_ne!(walk(1, 2, 20), walk(2, 1, 20));
        assert_ne!(walk(1, 2, 20), walk(1, 3, 20));
    }
}
