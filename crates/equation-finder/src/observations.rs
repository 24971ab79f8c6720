//! Rows of measurements, checked once.

use std::collections::BTreeSet;

use crate::noise::{Noise, Sigma, floor, pick};

/// The most input columns.
pub const MAX_COLUMNS: usize = 200;
/// The fewest rows.
pub const MIN_ROWS: usize = 2;
/// Products of a few values beyond this size, or of their inverses, would overflow.
pub const LARGEST: f64 = 1e100;

/// Why rows cannot be used. Rows and columns are counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Unusable {
    /// There are too few rows.
    #[error("an equation needs at least {MIN_ROWS} complete rows, and there are {0}")]
    TooFewRows(usize),
    /// There are too many columns.
    #[error("there are {0} input columns, and the limit is {MAX_COLUMNS}; choose some")]
    TooManyColumns(usize),
    /// The columns, the target and any column of errors differ in length.
    #[error("the columns differ in length; give each a value for every row")]
    Lengths,
    /// A value is not finite, or is too large.
    #[error("{value:e} is beyond ±{LARGEST:e}; change its units")]
    Value {
        /// Its row.
        row: usize,
        /// The value.
        value: f64,
    },
    /// Squares of residuals, in errors, would overflow or vanish.
    #[error(
        "the target and its error span over 100 powers of ten; fit its logarithm, or check the error"
    )]
    Span,
    /// A stated error is not a positive number.
    #[error("a measurement error must be above zero, and this one is {value}")]
    Sigma {
        /// Its row, if each has its own.
        row: Option<usize>,
        /// The error.
        value: f64,
    },
}

/// Settings of some variables, what was measured at each, and what is known of its error.
#[derive(Debug, Clone)]
pub struct Observations {
    pub(crate) columns: Vec<Vec<f64>>,
    pub(crate) target: Vec<f64>,
    pub(crate) noise: Noise,
    /// The least size of which a proportional error is a share.
    pub(crate) floor: f64,
}

impl Observations {
    /// Checks the rows. Without a `sigma`, the error is determined from any repeated settings.
    pub fn new(
        columns: Vec<Vec<f64>>,
        target: Vec<f64>,
        sigma: Option<Sigma>,
    ) -> Result<Self, Unusable> {
        if columns.len() > MAX_COLUMNS {
            return Err(Unusable::TooManyColumns(columns.len()));
        }
        if target.len() < MIN_ROWS {
            return Err(Unusable::TooFewRows(target.len()));
        }
        for column in columns.iter().chain([&target]) {
            if column.len() != target.len() {
                return Err(Unusable::Lengths);
            }
            if let Some(row) = column.iter().position(|x| !(-LARGEST..=LARGEST).contains(x)) {
                return Err(Unusable::Value { row, value: column[row] });
            }
        }
        let noise = match sigma {
            Some(sigma) => Noise::Stated(checked(sigma, target.len())?),
            None => Noise::from_repeats(&columns, &target),
        };
        let weights =
            noise.sigmas(&target).into_iter().flat_map(|s| s.weights(&target, floor(&target)));
        let largest = target.iter().fold(1.0 / LARGEST, |most, y| y.abs().max(most));
        if !{ weights }.all(|weight| (1.0 / LARGEST..LARGEST).contains(&(weight * largest))) {
            return Err(Unusable::Span);
        }
        Ok(Self { floor: floor(&target), columns, target, noise })
    }

    /// The values of each variable.
    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }

    /// The measurements.
    pub fn target(&self) -> &[f64] {
        &self.target
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.target.len()
    }

    /// The number of distinct settings, or `most` if there are more.
    pub(crate) fn settings(&self, most: usize) -> usize {
        let mut seen = BTreeSet::new();
        for row in 0..self.rows() {
            seen.insert(Vec::from_iter(self.columns.iter().map(|column| column[row].to_bits())));
            if seen.len() >= most {
                break;
            }
        }
        seen.len()
    }

    /// Some rows of some columns.
    pub(crate) fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        Self {
            columns: columns.iter().map(|&column| pick(&self.columns[column], rows)).collect(),
            target: pick(&self.target, rows),
            noise: self.noise.select(rows),
            floor: self.floor,
        }
    }

    /// Some rows, whose error is determined afresh if it was not stated.
    pub(crate) fn keep(&self, rows: &[usize]) -> Self {
        let mut kept = self.select(rows, &Vec::from_iter(0..self.columns.len()));
        if !matches!(self.noise, Noise::Stated(_)) {
            kept.noise = Noise::from_repeats(&kept.columns, &kept.target);
        }
        kept
    }

    /// At most `count` rows, drawn at random.
    pub(crate) fn draw(&self, count: usize, seed: u64) -> Self {
        let mut rng = evo_engine::stream(seed, 0, count as u64);
        let rows = rand::seq::index::sample(&mut rng, self.rows(), count.min(self.rows()));
        self.select(&rows.into_vec(), &Vec::from_iter(0..self.columns.len()))
    }
}

fn checked(sigma: Sigma, rows: usize) -> Result<Sigma, Unusable> {
    let is_bad = |value: &f64| !(f64::MIN_POSITIVE..=f64::MAX).contains(value);
    match &sigma {
        Sigma::Constant(value) | Sigma::Share(value) if is_bad(value) => {
            Err(Unusable::Sigma { row: None, value: *value })
        }
        Sigma::Each(values) if let Some(row) = values.iter().position(is_bad) => {
            Err(Unusable::Sigma { row: Some(row), value: values[row] })
        }
        Sigma::Each(values) if values.len() != rows => Err(Unusable::Lengths),
        _ => Ok(sigma),
    }
}
