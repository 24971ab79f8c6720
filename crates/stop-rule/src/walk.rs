//! The best play if each move is independent of all before it, found by backward induction.
//!
//! Where waiting costs or a rule may decline, careful play earns more than any simple baseline even
//! on a fair walk. A rule shows a pattern only by beating this play too.

use std::collections::BTreeMap;

use metrics::Sample;

use crate::Task;
use crate::episodes::Parts;

/// The most cells on each side of a gain of zero.
const MAX_REACH: usize = 200;
/// The most steps, times the square of the cells on each side. It bounds the time of long episodes.
const WORK: usize = 20_000_000;
/// Waiting must be worth more by this share, so that rounding does not break a tie.
const TIE: f64 = 1e-9;

/// The step at which the best play for a walk with the seen moves fires in each test episode.
pub(crate) fn steps(task: &Task, parts: &Parts) -> Vec<Option<usize>> {
    // Episodes that start with the same deadline are played alike.
    let mut by_deadline = BTreeMap::<_, Vec<_>>::new();
    for (at, episode) in parts.test.iter().enumerate() {
        by_deadline.entry(parts.deadline(episode)).or_default().push(at);
    }
    let reach = (WORK / by_deadline.keys().sum::<usize>()).isqrt().clamp(1, MAX_REACH);
    let (walk, mut steps) = (Walk::new(task, &parts.seen, reach), vec![None; parts.test.len()]);
    for (deadline, members) in by_deadline {
        let lengths = match parts.horizon {
            Some(_) => parts.seen.iter().map(|episode| episode.len() - 1).collect(),
            None => vec![deadline],
        };
        let waiting = walk.values_of_waiting(&hazards(&lengths, deadline));
        members.into_iter().for_each(|at| steps[at] = walk.step(&waiting, parts.test[at]));
    }
    steps
}

/// For each step from 0 to `deadline`, the chance that an episode which reaches it ends there.
fn hazards(lengths: &[usize], deadline: usize) -> Vec<f64> {
    let (mut ending, mut left) = (vec![0; deadline + 1], lengths.len());
    lengths.iter().for_each(|&length| ending[length] += 1);
    let hazard = |count: usize| {
        let reaching = left;
        left -= count;
        if left == 0 { 1.0 } else { count as f64 / reaching as f64 }
    };
    ending.into_iter().map(hazard).collect()
}

/// A random walk on a grid of gains.
struct Walk<'a> {
    task: &'a Task,
    /// The gain from one cell to the next.
    spacing: f64,
    /// The cells on each side of a gain of zero.
    reach: isize,
    /// Each move in cells, with its chance.
    moves: Vec<(isize, f64)>,
}

impl<'a> Walk<'a> {
    fn new(task: &'a Task, episodes: &[&[f64]], reach: usize) -> Self {
        let moves = || episodes.iter().flat_map(|e| e.windows(2)).map(|pair| task.gain(pair, 1));
        let farthest = |e: &&[f64]| e.iter().map(|value| (value - e[0]).abs()).fold(0.0, f64::max);
        let spans: Sample = episodes.iter().map(farthest).filter(|&span| span > 0.0).collect();
        let finest = 1.5 * spans.quantile(0.99).unwrap_or(1.0) / reach as f64;
        // Values in whole units must fall on cells, since a gain of exactly zero is not a gain.
        let unit = moves().map(f64::abs).filter(|&size| size > 0.0).reduce(f64::min).unwrap_or(0.0);
        let spacing = if unit > finest { unit / (unit / finest).floor() } else { finest };

        let mut weights = vec![0.0; 4 * reach + 1];
        for change in moves() {
            let (cell, share) = locate(change / spacing, 2 * reach);
            weights[cell] += 1.0 - share;
            weights[cell + 1] += share;
        }
        let (total, reach) = (metrics::sum(&weights), reach as isize);
        let chances = (-2 * reach..).zip(weights.into_iter().map(|weight| weight / total));
        Self { task, spacing, reach, moves: chances.filter(|&(_, chance)| chance > 0.0).collect() }
    }

    fn payoff(&self, cell: isize, step: usize) -> f64 {
        self.task.payoff_of(cell as f64 * self.spacing, step)
    }

    /// For each step and cell, what it is worth not to fire there and then to play at best.
    fn values_of_waiting(&self, hazards: &[f64]) -> Vec<Vec<f64>> {
        let cells = -self.reach..=self.reach;
        let (mut values, mut next) = (Vec::new(), vec![0.0; 6 * self.reach as usize + 1]);
        for (step, hazard) in hazards.iter().enumerate().rev() {
            let wait = |cell: isize| {
                let after = |&(by, chance)| chance * next[(cell + by + 3 * self.reach) as usize];
                let at_end = if self.task.may_decline { 0.0 } else { self.payoff(cell, step) };
                hazard * at_end + (1.0 - hazard) * self.moves.iter().map(after).sum::<f64>()
            };
            let waiting: Vec<_> = cells.clone().map(wait).collect();
            next = self.best_values(&waiting, step);
            values.push(waiting);
        }
        values.reverse();
        values
    }

    /// The better of firing and `waiting`, on every cell that a move from the grid can reach. Off
    /// the grid, waiting adds as much as it does at the edge.
    fn best_values(&self, waiting: &[f64], step: usize) -> Vec<f64> {
        let floor = if self.task.may_decline { 0.0 } else { f64::MIN };
        let best = |cell: isize| {
            let edge = cell.clamp(-self.reach, self.reach);
            let premium = waiting[(edge + self.reach) as usize] - self.payoff(edge, step);
            (self.payoff(cell, step) + premium.max(0.0)).max(floor)
        };
        (-3 * self.reach..=3 * self.reach).map(best).collect()
    }

    /// The first step of `episode` that pays as much as waiting is worth.
    fn step(&self, waiting: &[Vec<f64>], episode: &[f64]) -> Option<usize> {
        let edge = self.reach as f64 * self.spacing;
        (1..episode.len()).find(|&step| {
            let gain = self.task.gain(episode, step).clamp(-edge, edge);
            let (cell, share) = locate(gain / self.spacing, self.reach as usize);
            let worth = (1.0 - share) * waiting[step][cell] + share * waiting[step][cell + 1];
            self.task.payoff_of(gain, step) >= worth - TIE * worth.abs()
        })
    }
}

/// Among the cells from `-reach` to `reach`, the index of the one below `place`, and the share of
/// the way from it to the next.
fn locate(place: f64, reach: usize) -> (usize, f64) {
    let place = (place + reach as f64).max(0.0).min(2.0 * reach as f64);
    let cell = (place as usize).min(2 * reach - 1);
    (cell, place - cell as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reward;

    /// The worth of the game at its start, for a walk of ±1 that may end after these `lengths`.
    fn worth(task: Task, lengths: &[usize]) -> f64 {
        let walk = Walk::new(&task, &[&[0.0, 1.0, 2.0, 3.0], &[0.0, -1.0, -2.0, -3.0]], 9);
        walk.values_of_waiting(&hazards(lengths, 3))[0][9]
    }

    #[test]
    fn games_of_three_coin_tosses_are_worth_what_their_trees_give() {
        let decline = Task { may_decline: true, ..Task::default() };
        let above = Task { reward: Reward::Above, ..Task::default() };
        let cases = [
            (Task::default(), &[3][..], 0.0),
            // It ends at 3 in one way of eight, and at 1 in three.
            (decline, &[3], 0.75),
            // Half of the episodes end unannounced after one toss, so a first rise is taken.
            (decline, &[1, 3], 0.5 + 0.5 * 0.5 * 0.25),
            (above, &[3], 0.5 + 0.125),
            // After a first fall, it gives up at −2 and tosses once more at 0.
            (Task { cost: 0.1, ..above }, &[3], 0.5 * 0.9 + 0.5 * (0.5 * -0.2 + 0.5 * 0.2)),
        ];
        for (task, lengths, expected) in cases {
            assert!((worth(task, lengths) - expected).abs() < 1e-12, "{task:?}");
        }
    }

    #[test]
    fn a_hazard_is_the_share_of_those_left_that_end() {
        assert_eq!(hazards(&[1, 1, 2, 3], 4), [0.0, 0.5, 0.5, 1.0, 1.0]);
    }
}
