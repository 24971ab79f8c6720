//! Episodes, and their division into training, validation and test.

use metrics::Estimate;
use rand::Rng;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Error, MAX_STEPS};

const MIN_EPISODES: usize = 8;
/// The fewest separate test episodes for a verdict.
const MIN_TESTS: usize = 20;
/// The fewest batches of overlapping test windows for a verdict.
const MIN_BATCHES: usize = 5;
/// A batch of windows spans this many horizons, so that neighbouring batches hardly overlap.
const BATCH_HORIZONS: usize = 3;
/// About the most steps that a search looks at in a quarter of the data. More would cost time and
/// memory, and leave a small rule much as it is.
const QUARTER_STEPS: usize = 200_000;

/// Runs of values, none of them missing. Each starts with its original.
#[derive(Debug, Clone)]
pub enum Episodes<'a> {
    /// Independent episodes, of any lengths.
    Separate(Vec<&'a [f64]>),
    /// The overlapping windows of one long series.
    Windows {
        /// The series.
        series: &'a [f64],
        /// The steps in each window.
        horizon: usize,
    },
}

/// How many episodes served each purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Sizes {
    /// To evolve rules.
    pub training: usize,
    /// To choose among them.
    pub validation: usize,
    /// To judge the chosen one.
    pub test: usize,
    /// How many independent test episodes those amount to, where they overlap.
    pub independent: usize,
}

/// Half of the episodes to train on, a quarter to validate and a quarter to test.
#[derive(Debug)]
pub(crate) struct Parts<'a> {
    /// The training episodes, then the validation episodes.
    pub(crate) seen: Vec<&'a [f64]>,
    pub(crate) training: usize,
    pub(crate) test: Vec<&'a [f64]>,
    /// The steps that every episode counts down from, unless each has its own.
    pub(crate) horizon: Option<usize>,
    /// How many consecutive episodes make one that is nearly independent of the next.
    batch: usize,
    min_batches: usize,
}

impl<'a> Parts<'a> {
    pub(crate) fn new(
        episodes: &Episodes<'a>,
        known_lengths: bool,
        rng: &mut impl Rng,
    ) -> Result<Self, Error> {
        match *episodes {
            Episodes::Separate(ref all) => Self::at_random(all, known_lengths, rng),
            Episodes::Windows { series, horizon } => Self::by_time(series, horizon),
        }
    }

    fn at_random(
        all: &[&'a [f64]],
        known_lengths: bool,
        rng: &mut impl Rng,
    ) -> Result<Self, Error> {
        let mut seen: Vec<_> = all.iter().copied().filter(|episode| episode.len() > 1).collect();
        if seen.len() < MIN_EPISODES {
            return Err(Error::TooFewEpisodes { found: seen.len(), needed: MIN_EPISODES });
        }
        seen.iter().try_for_each(|episode| check(episode, episode.len() - 1))?;
        let steps = seen.iter().map(|episode| episode.len() - 1);
        let horizon = steps.clone().max().filter(|_| !known_lengths);
        let affordable = QUARTER_STEPS / (steps.sum::<usize>() / seen.len());
        let quarter = (seen.len() / 4).min(affordable.max(linear_cnf::WORD));

        // Sorted first, so that the order in which they were given plays no part.
        seen.sort_by(|a, b| a.partial_cmp(b).expect("the values were checked"));
        seen.shuffle(rng);
        let test = seen.split_off(3 * quarter);
        Ok(Self { seen, training: 2 * quarter, test, horizon, batch: 1, min_batches: MIN_TESTS })
    }

    /// A window's length of values is left out between the parts, which so share no move and
    /// little memory.
    fn by_time(series: &'a [f64], horizon: usize) -> Result<Self, Error> {
        check(series, horizon)?;
        let needed = 4 * (horizon + MIN_EPISODES) + 2 * horizon;
        if series.len() < needed {
            return Err(Error::TooShort { found: series.len(), needed, horizon });
        }
        let quarter = (series.len() - 2 * horizon) / 4;
        let stride =
            ((quarter - horizon) * horizon).div_ceil(QUARTER_STEPS).min(quarter.div_ceil(64));
        let windows =
            |from: usize, len: usize| series[from..from + len].windows(horizon + 1).step_by(stride);
        let mut seen: Vec<_> = windows(0, 2 * quarter).collect();
        let training = seen.len();
        seen.extend(windows(2 * quarter + horizon, quarter));
        Ok(Self {
            seen,
            training,
            test: windows(series.len() - quarter, quarter).collect(),
            horizon: Some(horizon),
            batch: if stride >= horizon { 1 } else { (BATCH_HORIZONS * horizon).div_ceil(stride) },
            min_batches: MIN_BATCHES,
        })
    }

    /// The steps that `episode` is known to have at most, when it starts.
    pub(crate) fn deadline(&self, episode: &[f64]) -> usize {
        self.horizon.unwrap_or(episode.len() - 1)
    }

    pub(crate) fn sizes(&self) -> Sizes {
        let (training, test) = (self.training, self.test.len());
        Sizes {
            training,
            validation: self.seen.len() - training,
            test,
            independent: test / self.batch,
        }
    }

    /// The mean of one figure for each of some consecutive episodes, allowing for their overlap.
    pub(crate) fn estimate(&self, figures: &[f64]) -> Estimate {
        Estimate::of_batches(figures, (figures.len() / self.batch).max(2))
            .expect("a part has two episodes")
    }

    pub(crate) fn can_judge(&self) -> bool {
        self.sizes().independent >= self.min_batches
    }
}

fn check(values: &[f64], steps: usize) -> Result<(), Error> {
    if !(1..=MAX_STEPS).contains(&steps) {
        return Err(Error::Steps(steps));
    }
    values.iter().try_for_each(|&value| check_value(value))
}

pub(crate) fn check_value(value: f64) -> Result<(), Error> {
    if value.abs() <= 1e290 { Ok(()) } else { Err(Error::Value(value)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_are_split_by_time_with_a_gap() {
        let series: Vec<_> = (0..1000).map(f64::from).collect();
        let parts = Parts::by_time(&series, 10).unwrap();
        let (training, validation) = parts.seen.split_at(parts.training);
        for (earlier, later) in [(training, validation), (validation, &parts.test)] {
            assert!(later[0][0] - earlier.last().unwrap()[10] > 10.0);
        }
        assert_eq!((parts.test.last().unwrap()[10], parts.batch), (999.0, 30));
    }
}
