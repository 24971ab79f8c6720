//! Episodes laid out so that a rule plays 64 of them with each machine word.

use std::cmp::Reverse;
use std::ops::Range;

use linear_cnf::Columns;
use numerics::bits::{self, Bits, WORD};

use crate::Task;
use crate::decimal::FINE;
use crate::inputs::Inputs;

/// Up to [`WORD`] episodes of similar length. A word holds one step of each.
#[derive(Debug)]
struct Block {
    words: Range<usize>,
    /// The episodes' places in the list that the matrix was made from.
    episodes: Vec<usize>,
}

/// Every step of some episodes, with rounded inputs and what stopping there pays.
#[derive(Debug)]
pub(crate) struct EpisodeMatrix {
    pub(crate) columns: Columns,
    /// The payoff of each row, over `unit`.
    payoffs: Vec<f32>,
    unit: f64,
    /// The rows that end their episode.
    last: Bits,
    blocks: Vec<Block>,
    episodes: usize,
    may_decline: bool,
}

impl EpisodeMatrix {
    /// `centre` is taken from the original, so that a high level still fits in 16 bits.
    pub(crate) fn new(
        episodes: &[&[f64]],
        horizon: Option<usize>,
        inputs: &Inputs,
        centre: i32,
        task: &Task,
    ) -> Self {
        let blocks = blocks(episodes);
        let words = blocks.last().map_or(0, |block| block.words.end);
        let mut columns = vec![vec![0; words * WORD]; inputs.level() + 1];
        let (mut payoffs, mut last) = (vec![0.0; words * WORD], vec![0; words]);
        let each_payoff =
            episodes.iter().flat_map(|e| (1..e.len()).map(|step| task.payoff(e, Some(step))));
        let unit = each_payoff.map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);

        for block in &blocks {
            for (lane, episode) in block.episodes.iter().map(|&at| episodes[at]).enumerate() {
                let word = |step| block.words.start + step - 1;
                last[word(episode.len() - 1)] |= 1 << lane;
                inputs.find_step(episode, horizon.unwrap_or(episode.len() - 1), |step, row| {
                    let at = word(step) * WORD + lane;
                    payoffs[at] = (task.payoff(episode, Some(step)) / unit) as f32;
                    for (input, column) in columns.iter_mut().enumerate() {
                        column[at] =
                            rounded(row[input], if input == inputs.level() { centre } else { 0 });
                    }
                    false
                });
            }
        }
        let (columns, may_decline) = (Columns::new(columns), task.may_decline);
        Self { columns, payoffs, unit, last, blocks, episodes: episodes.len(), may_decline }
    }

    /// The mean payoff of stopping at the first row of each episode that `fires`, and its
    /// standard deviation.
    pub(crate) fn value(&self, fires: &Bits) -> (f64, f64) {
        let (mut total, mut squares) = (0.0, 0.0);
        self.play(fires, |_, _, payoff| {
            total += f64::from(payoff);
            squares += f64::from(payoff * payoff);
        });
        let (mean, mean_square) = (total / self.episodes as f64, squares / self.episodes as f64);
        (mean * self.unit, (mean_square - mean * mean).max(0.0).sqrt() * self.unit)
    }

    /// The share of its standard deviation that is taken off a rule's mean payoff: some standard
    /// errors, but never so many that a small sample would drive out every rule that waits.
    ///
    /// Of rules that are truly equal, the one with the most scattered payoffs is the likeliest to
    /// lead by luck.
    pub(crate) fn risk_penalty(&self) -> f64 {
        (3.0 / (self.episodes as f64).sqrt()).min(0.05)
    }

    /// The payoff of each episode.
    pub(crate) fn payoffs(&self, fires: &Bits) -> Vec<f64> {
        let mut payoffs = vec![0.0; self.episodes];
        self.play(fires, |block, lane, payoff| {
            payoffs[block.episodes[lane]] = f64::from(payoff) * self.unit;
        });
        payoffs
    }

    #[inline(always)]
    fn play(&self, fires: &Bits, mut take: impl FnMut(&Block, usize, f32)) {
        let forced = if self.may_decline { 0 } else { !0 };
        for block in &self.blocks {
            let mut playing = !0 >> (WORD - block.episodes.len());
            for word in block.words.clone() {
                let stops = playing & (fires[word] | self.last[word] & forced);
                playing &= !(stops | self.last[word]);
                bits::for_each(&[stops], |lane| {
                    take(block, lane, self.payoffs[word * WORD + lane]);
                });
                if playing == 0 {
                    break;
                }
            }
        }
    }
}

/// Sorted by length, so that few rows are padding.
fn blocks(episodes: &[&[f64]]) -> Vec<Block> {
    let mut order: Vec<_> = (0..episodes.len()).collect();
    order.sort_by_key(|&at| Reverse(episodes[at].len()));
    let mut end = 0;
    let block = |members: &[usize]| {
        let start = end;
        end += episodes[members[0]].len() - 1;
        Block { words: start..end, episodes: members.to_vec() }
    };
    order.chunks(WORD).map(block).collect()
}

/// Rounded up, which keeps `input > threshold` exact for any whole threshold.
fn rounded(fine: i128, centre: i32) -> i16 {
    let units = -(-fine).div_euclid(FINE.into()) - i128::from(centre);
    units.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[cfg(test)]
mod tests {
    use linear_cnf::{Firing, Form, Mutator, Rule};
    use walk_gen::Process;

    use super::*;
    use crate::{Policy, Settings};

    #[test]
    fn the_matrix_pays_what_the_policy_earns_on_episodes_of_unequal_length() {
        let walk = |n| Process::WALK.series(2 + n as usize % 30, &mut walk_gen::stream(0, n));
        let walks: Vec<_> = (0..150).map(walk).collect();
        let episodes: Vec<_> = walks.iter().map(Vec::as_slice).collect();
        for seed in 0..40 {
            let task =
                Task { may_decline: seed % 2 == 0, minimise: seed % 3 == 0, ..Task::default() };
            let inputs = Inputs::suited_to(&episodes, &Settings { task, ..Settings::default() });
            let matrix = EpisodeMatrix::new(&episodes, None, &inputs, 0, &task);
            let mutator = Mutator { columns: &matrix.columns, inputs: 5, max_size: 4, reach: 1.0 };
            let rng = &mut evo_engine::stream(seed, 0, 0);
            let first = Rule::single(Form::Cnf, mutator.perceptron(rng));
            let rule = (0..8).fold(first, |rule, _| mutator.mutate(&rule, rng));

            let (mut firing, mut fires) = (Firing::default(), Bits::new());
            firing.update(&rule, &matrix.columns);
            firing.combine(&rule, &mut fires);
            let policy = Policy { rule, inputs, task, horizon: None };
            for (episode, paid) in episodes.iter().zip(matrix.payoffs(&fires)) {
                let earned = task.payoff(episode, policy.choose(episode, episode.len() - 1).step());
                assert!((paid - earned).abs() < 1e-4, "{}", policy.text());
            }
        }
    }
}
