//! The fitness of one sampled pass over the training moves.

use radiate::TreeNode;
use radiate::random_provider::RdRand;

use crate::gates::{Symbol, belief_in_up, strategy};

const MIN_SD: f64 = 0.8;
const MIN_EOL: f64 = 0.3;
/// A single objective is a single `f32` in radiate, so the return breaks ties by a small weight.
const TIE_BREAK: f64 = 1e-4;

#[derive(Clone)]
pub struct Training {
    positions: Vec<f64>,
    /// Each move times the frequency of its direction: what a sure guess of up earns (eq. 15).
    stakes: Vec<f64>,
    /// The first- and second-order terms of eq. 11.
    strides: [f64; 2],
    /// The number of moves that have a direction.
    directed: f64,
    max_return: f64,
    /// The total absolute error of the training mean.
    mean_error: f64,
}

impl Training {
    pub fn new(positions: Vec<f64>) -> Self {
        let differences = |lag: usize| positions.windows(lag + 1).map(move |w| w[lag] - w[0]);
        let count = |sign: f64| differences(1).filter(|change| change * sign > 0.0).count() as f64;
        let directed = count(1.0) + count(-1.0);
        let stakes: Vec<_> = differences(1).map(|d| d * count(d.signum()) / directed).collect();
        let strides = [1, 2].map(|lag| mean(differences(lag).map(f64::abs)) / lag as f64);
        let level = mean(positions[1..].iter().copied());
        let mean_error = positions[1..].iter().map(|position| (position - level).abs()).sum();
        let max_return = stakes.iter().map(|stake| stake.abs()).sum();
        Self { positions, stakes, strides, directed, max_return, mean_error }
    }

    /// Greater for less shortfall from the three rules, then for more return.
    pub fn fitness(&self, tree: &TreeNode<Symbol>, rng: &mut RdRand<'_>) -> f64 {
        let (mut correct, mut earned, mut error) = (0.0, 0.0, 0.0);
        let mut calculated = self.positions[0];
        for (stake, observed) in self.stakes.iter().zip(&self.positions[1..]) {
            let up = belief_in_up(strategy(tree, rng));
            let (sign, belief) =
                if rng.random::<f64>() < up { (1.0, up) } else { (-1.0, 1.0 - up) };
            let jitter = if rng.bool(0.5) { 1.0 } else { -1.0 };
            calculated += sign * self.strides[0] + jitter * self.strides[1];
            correct += f64::from(sign * stake > 0.0);
            earned += sign * belief * stake;
            error += (calculated - observed).abs();
        }
        let (sd, eol) = (correct / self.directed, earned / self.max_return);
        let misses = [MIN_SD - sd, MIN_EOL - eol, error / self.mean_error - 1.0];
        TIE_BREAK * eol - misses.iter().map(|miss| miss.max(0.0)).sum::<f64>()
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
