use crate::Settings;
use crate::training::Training;

/// The longest series that the protocol takes.
pub const MAX_POINTS: usize = 100_000;
/// The highest order of distance in eq. 11.
pub const MAX_ORDER: usize = 9;
/// With fewer training moves, most passes of a coin meet the rules.
const MIN_MOVES: usize = 5;
/// The greatest size of a value, which leaves room for sums over the longest series.
const MAX_VALUE: f64 = 1e290;

/// Why the protocol cannot run on a series.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// There is too little to train and verify on.
    #[error(
        "it has {points} points, but the paper's method needs {needed}: {} to train on and {horizon} to verify; add points or shorten the horizon",
        needed - horizon
    )]
    TooShort {
        /// The points that are not missing.
        points: usize,
        /// The fewest that would do.
        needed: usize,
        /// How many of those are held back.
        horizon: usize,
    },
    /// The series passes [`MAX_POINTS`].
    #[error(
        "it has {0} points, but the paper's method takes at most {MAX_POINTS}; use a part of it"
    )]
    TooLong(usize),
    /// The training points after the start are all equal, or no move between neighbours is known.
    #[error(
        "it is constant, or has no two neighbouring values that differ, between its first point and the {0} held back to verify; choose another column or a shorter horizon"
    )]
    Constant(usize),
    /// A value is so large that sums would overflow.
    #[error("it holds {0:e}, but values must be within ±{MAX_VALUE:e}; rescale it")]
    TooLarge(f64),
    /// The order of eq. 11 is out of range.
    #[error("the order is {0}, but it must be from 1 to {MAX_ORDER}")]
    Order(usize),
}

/// A series that the protocol can run on, cut into training and verify points.
#[derive(Debug, Clone)]
pub struct Split {
    pub(crate) training: Training,
    verify: Vec<f64>,
}

impl Split {
    /// Holds back the last `settings.horizon` points of `series`, in which NaN is a missing value.
    /// Missing values at the end are dropped first.
    pub fn new(series: &[f64], settings: &Settings) -> Result<Self, Error> {
        let Settings { horizon, order, .. } = *settings;
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::Order(order));
        }
        if series.len() > MAX_POINTS {
            return Err(Error::TooLong(series.len()));
        }
        if let Some(&value) = series.iter().find(|value| value.abs() > MAX_VALUE) {
            return Err(Error::TooLarge(value));
        }
        let observed = |values: &[f64]| values.iter().filter(|value| !value.is_nan()).count();
        let series = &series[..series.iter().rposition(|x| !x.is_nan()).map_or(0, |last| last + 1)];
        let (training, verify) = series.split_at(series.len().saturating_sub(horizon));
        if observed(training) <= MIN_MOVES {
            let needed = horizon.saturating_add(MIN_MOVES + 1);
            return Err(Error::TooShort { points: observed(series), needed, horizon });
        }
        let training = Training::new(training.to_vec(), order).ok_or(Error::Constant(horizon))?;
        Ok(Self { training, verify: verify.to_vec() })
    }

    /// The starting point and the training points.
    pub fn training(&self) -> &[f64] {
        &self.training.positions
    }

    /// The move that led to each training point.
    pub fn moves(&self) -> &[f64] {
        &self.training.moves
    }

    /// How many points there are in all.
    pub fn points(&self) -> usize {
        self.training().len() + self.verify.len()
    }

    /// The points held back.
    pub fn verify(&self) -> &[f64] {
        &self.verify
    }
}
