//! What a rule sees at each step: the gain, the latest moves, the steps left and the original.

use linear_cnf::MAX_INPUTS;
use metrics::Sample;
use serde::{Deserialize, Serialize};

use crate::decimal::{self, FINE};
use crate::{MAX_WINDOW, Settings};

/// The most units that all but the rarest gains span. Thresholds then have three or four digits,
/// and sums mostly fit in the kernel's fast lanes.
pub(crate) const SPAN: f64 = 3000.0;
/// The most episodes that are looked at to choose the units.
const SAMPLED: usize = 500;

/// One step's inputs, each times [`FINE`].
pub(crate) type Row = [i128; MAX_INPUTS];

/// A kind of input that a rule may weigh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// How much better the value is than the original.
    Gain,
    /// One of the latest changes in value.
    Move,
    /// The steps still to come.
    StepsLeft,
    /// The episode's first value.
    Original,
}

/// The inputs, with the powers of ten that make them integers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inputs {
    window: usize,
    minimise: bool,
    /// The unit of gains and moves.
    pub(crate) exponent: i32,
    /// The unit of the original.
    level_exponent: i32,
}

impl Inputs {
    /// Takes the data's own last decimal as the unit, or a coarser one where that is too fine.
    pub(crate) fn suited_to(episodes: &[&[f64]], settings: &Settings) -> Self {
        let sample = episodes.iter().step_by(episodes.len().div_ceil(SAMPLED));
        let values =
            sample.clone().flat_map(|episode| episode.iter()).filter(|&&value| value != 0.0);
        let last_decimal = values.map(|&value| decimal::digits(value).1).min().unwrap_or(0);
        let fitting = |size: Option<f64>| decimal::exponent_for(size?, SPAN);

        let gains = sample
            .clone()
            .flat_map(|episode| episode.iter().map(|value| (value - episode[0]).abs()));
        let gain = gains.filter(|&gain| gain > 0.0).collect::<Sample>().quantile(0.99);
        let exponent = last_decimal.max(fitting(gain).unwrap_or(last_decimal));

        let levels: Sample = sample.map(|episode| episode[0]).collect();
        let [low, high] = levels.central(0.98);
        let range = fitting(high.zip(low).map(|(high, low)| high - low));
        // The middle level is added back to a threshold at the end, and must fit in 32 bits.
        let middle = levels.quantile(0.5).and_then(|level| decimal::exponent_for(level.abs(), 1e9));
        let level_exponent = [range, middle].into_iter().flatten().fold(exponent, i32::max);
        Self { window: settings.window, minimise: settings.task.minimise, exponent, level_exponent }
    }

    /// Whether these could have come from [`Inputs::suited_to`].
    pub(crate) fn are_valid(&self) -> bool {
        let in_range = |exponent| (-400..=400).contains(exponent);
        (1..=MAX_WINDOW).contains(&self.window)
            && in_range(&self.exponent)
            && in_range(&self.level_exponent)
    }

    /// The index of the original, which is the last input.
    pub(crate) fn level(&self) -> usize {
        self.window + 1
    }

    /// An original of ordinary size, in whole units.
    pub(crate) fn level_in_units(&self, original: f64) -> i32 {
        i32::try_from(decimal::fine(original, self.level_exponent) / i128::from(FINE)).unwrap_or(0)
    }

    pub(crate) fn kind(&self, input: usize) -> Input {
        match input {
            0 => Input::Gain,
            _ if input < self.window => Input::Move,
            _ if input < self.level() => Input::StepsLeft,
            _ => Input::Original,
        }
    }

    pub(crate) fn names(&self) -> Vec<linear_cnf::Input> {
        let name = |name: &str, exponent| linear_cnf::Input::new(name, exponent);
        let moves = (1..self.window).map(|age| name(&format!("move{age}"), self.exponent));
        let rest = [name("steps_left", 0), name("original", self.level_exponent)];
        [name("gain", self.exponent)].into_iter().chain(moves).chain(rest).collect()
    }

    /// Shows `visit` the inputs at each step from 1 on, of `steps` in all, until it returns true.
    /// Returns that step. Moves from before the original count as 0.
    pub(crate) fn find_step(
        &self,
        episode: &[f64],
        steps: usize,
        mut visit: impl FnMut(usize, &Row) -> bool,
    ) -> Option<usize> {
        let mut row = Row::default();
        row[self.level()] = decimal::fine(*episode.first()?, self.level_exponent);
        let original = decimal::fine(episode[0], self.exponent);
        let mut previous = original;
        (1..episode.len().min(steps + 1)).find(|&step| {
            let value = decimal::fine(episode[step], self.exponent);
            row[0] = value - previous;
            row.copy_within(..self.window - 1, 1);
            row[0] = if self.minimise { original - value } else { value - original };
            row[self.window] = (steps - step) as i128 * i128::from(FINE);
            previous = value;
            visit(step, &row)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_holds_the_gain_the_latest_moves_the_steps_left_and_the_original() {
        let episode = [10.25, 10.5, 10.0, 11.0];
        let (inputs, mut rows) = (Inputs::suited_to(&[&episode], &Settings::default()), Vec::new());
        inputs.find_step(&episode, 5, |_, row| {
            rows.push(row[..5].iter().map(|value| value / i128::from(FINE)).collect::<Vec<_>>());
            false
        });
        assert_eq!(rows, [[25, 25, 0, 4, 1025], [-25, -50, 25, 3, 1025], [75, 100, -50, 2, 1025]]);
    }
}
