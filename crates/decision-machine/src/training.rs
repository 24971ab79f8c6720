//! What a pass is scored against.

use evo_engine::Stream;
use expr_tree::gates::GateTree;
use fearless_simd::dispatch;
use metrics::Fit;
use quantum_ops::{Direction, Joint, Mixture, State};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::pass::{Course, Pass, Sampler};

/// The training points, with all that scoring needs worked out once.
#[derive(Debug, Clone)]
pub(crate) struct Training {
    /// `x₀` and the points after it.
    pub(crate) positions: Vec<f64>,
    pub(crate) moves: Vec<f64>,
    /// The paper's traditional forecast. As in eq. 19, it leaves out `x₀`.
    pub(crate) mean: f64,
    /// The mean distance of each order, over that order (eq. 11).
    strides: Vec<f64>,
    /// What the joint system pays for a sure guess of up at each step. Its reward is linear in the
    /// belief and changes sign with the guess, so any decision earns its stake times its conviction.
    stakes: Vec<f64>,
    max_returns: f64,
    mae_mean: f64,
}

impl Sampler {
    /// The figures and the return of a fresh pass over the training points.
    pub(crate) fn score(&mut self, tree: &GateTree, on: &Training, rng: &mut Stream) -> (Fit, f64) {
        self.sample(tree, on.course(), rng);
        dispatch!(self.level, _ => on.score(&self.pass))
    }
}

impl Training {
    /// Absent if the points after the first never move.
    pub(crate) fn new(positions: Vec<f64>, order: usize) -> Option<Self> {
        let moves = differences(&positions, 1);
        let event = State::of_moves(&moves)?.density().project();
        let stride = |k| {
            let distances: Vec<_> = differences(&positions, k).iter().map(|d| d.abs()).collect();
            metrics::mean(&distances).map_or(0.0, |mean| mean / k as f64)
        };
        let sure_of_up = Joint::new(event, Mixture::certain(Direction::Up));
        let stake = |&change: &f64| {
            let reward = |way| sure_of_up.reward(way, Direction::Up, change.abs());
            Direction::of(change).map_or(0.0, reward)
        };
        let stakes: Vec<_> = moves.iter().map(stake).collect();
        let mean = metrics::mean(&positions[1..])?;
        let mae_mean = metrics::mae(&positions[1..], &vec![mean; moves.len()])?;
        (mae_mean > 0.0).then_some(Self {
            strides: (1..=order).map(stride).collect(),
            max_returns: stakes.iter().map(|stake| stake.abs()).sum(),
            stakes,
            mean,
            mae_mean,
            moves,
            positions,
        })
    }

    /// The same moves in a random order, from the same start. Missing points keep their place.
    pub(crate) fn shuffled(&self, rng: &mut impl Rng) -> Option<Self> {
        let observed: Vec<_> = self.positions.iter().copied().filter(|x| !x.is_nan()).collect();
        let mut moves = differences(&observed, 1);
        moves.shuffle(rng);
        let (mut positions, mut position) = (self.positions.clone(), observed[0]);
        for (place, change) in positions.iter_mut().filter(|x| !x.is_nan()).skip(1).zip(moves) {
            position += change;
            *place = position;
        }
        Self::new(positions, self.strides.len())
    }

    /// The way over the training points.
    pub(crate) fn course(&self) -> Course<'_> {
        let start = self.positions.iter().copied().find(|x| !x.is_nan()).unwrap_or(self.mean);
        self.course_from(start, self.moves.len())
    }

    pub(crate) fn course_from(&self, start: f64, steps: usize) -> Course<'_> {
        Course { start, steps, strides: &self.strides }
    }

    /// A pass's figures and its return (eq. 16).
    #[inline(always)]
    pub(crate) fn score(&self, pass: &Pass) -> (Fit, f64) {
        let returns = numerics::sum_pairs(&self.stakes, &pass.convictions, |stake, c| stake * c);
        // `new` has seen a move with a direction, so none of these is absent.
        let fit = Fit {
            sd: metrics::similarity_degree(&self.moves, &pass.convictions).unwrap_or(0.0),
            eol: metrics::effective_operational_level(returns, self.max_returns).unwrap_or(0.0),
            mae_machine: metrics::mae(&self.positions[1..], &pass.calculated).unwrap_or(f64::MAX),
            mae_mean: self.mae_mean,
        };
        (fit, returns)
    }
}

fn differences(values: &[f64], lag: usize) -> Vec<f64> {
    values.iter().zip(values.iter().skip(lag)).map(|(earlier, later)| later - earlier).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn training() -> Training {
        Training::new(vec![10.0, 14.0, 12.0, 12.0, 18.0], 2).unwrap()
    }

    #[test]
    fn a_pass_is_scored_as_by_hand() {
        // Moves +4, −2, 0, +6, so ω is 2/3 up and 1/3 down, and the best return is 22/3.
        let pass = Pass { convictions: vec![0.5, 0.75, -1.0, 0.25], calculated: vec![13.0; 4] };
        let (fit, returns) = training().score(&pass);
        let expected = 2.0 / 3.0 * (0.5 * 4.0 + 0.25 * 6.0) - 0.75 * 2.0 / 3.0;
        assert!((returns - expected).abs() < 1e-12 && (fit.eol - 0.25).abs() < 1e-12);
        assert_eq!((fit.sd, fit.mae_machine, fit.mae_mean), (2.0 / 3.0, 2.0, 2.0));
    }

    #[test]
    fn strides_are_mean_distances_over_their_order() {
        assert_eq!(training().strides, [3.0, (2.0 + 2.0 + 6.0) / 3.0 / 2.0]);
    }

    #[test]
    fn a_shuffle_keeps_the_ends_and_the_gaps() {
        let positions = vec![1.0, 2.0, 4.0, f64::NAN, 8.0, 16.0, 32.0];
        let training = Training::new(positions, 1).unwrap();
        let shuffled = training.shuffled(&mut evo_engine::stream(0, 0, 0)).unwrap().positions;
        assert!(shuffled[0] == 1.0 && shuffled[3].is_nan() && shuffled[6] == 32.0);
        assert_ne!(shuffled[..3], training.positions[..3]);
    }
}
