//! The measurement error: stated, determined from repeats, or unknown.

use std::cmp::Ordering;
use std::mem::discriminant;

use rayon::prelude::*;

/// Where a target reaches zero, a proportional error is never less than that of a value this share
/// of the typical one.
const FLOOR: f64 = 1e-3;

/// Residuals below this share of the values are the arithmetic's own.
pub(crate) const ROUNDING: f64 = 1e-11;

/// Repeats rule out a kind of error when the other is likelier by this many nats: 100 to 1.
const DECISIVE: f64 = 4.6;

/// So many degrees of freedom give an error to within an eighth.
const MANY: usize = 32;

/// The standard error of the measurements.
#[derive(Debug, Clone, PartialEq)]
pub enum Sigma {
    /// The same for every row.
    Constant(f64),
    /// This share of the true value, for which the fitted one stands in.
    Share(f64),
    /// One for each row.
    Each(Vec<f64>),
}

#[derive(Debug, Clone)]
pub(crate) enum Noise {
    Stated(Sigma),
    Repeats(Repeats),
    Unknown,
}

/// Rows that share their settings.
#[derive(Debug, Clone)]
pub(crate) struct Repeats {
    /// The errors that they support, likeliest first.
    sigmas: Vec<Sigma>,
    /// Each row's setting, counted from 0 with no gaps.
    setting_of: Vec<usize>,
}

pub(crate) fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row]).collect()
}

fn keeps_sign(values: &[f64]) -> bool {
    values.iter().all(|&y| y > 0.0) || values.iter().all(|&y| y < 0.0)
}

/// The least size of which a proportional error is a share.
pub(crate) fn floor(target: &[f64]) -> f64 {
    let least = target.iter().fold(f64::MAX, |least, y| least.min(y.abs()));
    // Values that fall through many decades, and never cross zero, keep their relative precision.
    (FLOOR * metrics::typical_size(target)).min(if keeps_sign(target) {
        least / 2.0
    } else {
        f64::MAX
    })
}

/// The unit of the last decimal digit that any of the first values has.
pub(crate) fn last_digit(values: &[f64]) -> f64 {
    let place = |value: &f64| {
        let text = format!("{:e}", value.abs());
        let (digits, exponent) = text.split_once('e')?;
        Some(exponent.parse::<i32>().ok()? - digits.len().saturating_sub(2) as i32)
    };
    let finest = values.iter().filter(|&&value| value != 0.0).take(256).filter_map(place).min();
    finest.map_or(0.0, |place| libm::exp10(place.into()))
}

/// Numbers the rows so that those alike in `columns` share a number.
pub(crate) fn settings_of(columns: &[&[f64]], rows: usize) -> Vec<usize> {
    let compare = |&a: &usize, &b: &usize| {
        let mut orders = columns.iter().map(|column| column[a].partial_cmp(&column[b]));
        orders.find_map(|order| order.filter(|order| order.is_ne())).unwrap_or(Ordering::Equal)
    };
    let (mut order, mut settings) = (Vec::from_iter(0..rows), vec![0; rows]);
    order.par_sort_unstable_by(compare);
    for (setting, alike) in order.chunk_by(|a, b| compare(a, b).is_eq()).enumerate() {
        alike.iter().for_each(|&row| settings[row] = setting);
    }
    settings
}

impl Sigma {
    /// One over each row's error, where the true values are near `values`.
    pub(crate) fn weights(&self, values: &[f64], floor: f64) -> Vec<f64> {
        match self {
            Self::Constant(sigma) => vec![sigma.recip(); values.len()],
            Self::Share(share) => {
                values.iter().map(|y| 1.0 / (share * y.abs().max(floor))).collect()
            }
            Self::Each(sigmas) => sigmas.iter().map(|sigma| sigma.recip()).collect(),
        }
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        match self {
            Self::Constant(sigma) => Self::Constant(sigma * factor),
            Self::Share(share) => Self::Share(share * factor),
            Self::Each(sigmas) => Self::Each(sigmas.iter().map(|sigma| sigma * factor).collect()),
        }
    }

    /// The two kinds that an error of unknown size may have, each about as large as the values.
    fn kinds(target: &[f64]) -> [Self; 2] {
        [Self::Constant(metrics::typical_size(target)), Self::Share(1.0)]
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Each(sigmas) => Self::Each(pick(sigmas, rows)),
            _ => self.clone(),
        }
    }
}

impl Noise {
    /// The constant or proportional error that the scatter of repeats supports.
    pub(crate) fn from_repeats(columns: &[Vec<f64>], target: &[f64]) -> Self {
        let setting_of = settings_of(&Vec::from_iter(columns.iter().map(|x| &x[..])), target.len());
        let mut repeats = Repeats { sigmas: Vec::new(), setting_of };
        // Rows that agree in every digit are copies, and say nothing of the error.
        let is_alike = |(mean, y): (f64, &f64)| (mean - y).abs() <= 1e-14 * y.abs();
        if repeats.means(target).into_iter().zip(target).all(is_alike) {
            return Self::Unknown;
        }
        let (dof, counts) = (repeats.dof() as f64, repeats.totals(|_| 1.0));
        let means = repeats.means(target);
        let mut judged = Sigma::kinds(target).map(|kind| {
            let weights = kind.weights(&means, floor(target));
            let variance = repeats.variance(target, &weights);
            let shares = repeats.setting_of.iter().map(|&setting| 1.0 - 1.0 / counts[setting]);
            let log_weights: f64 = shares.zip(&weights).map(|(s, &w)| s * libm::log(w)).sum();
            (log_weights - dof / 2.0 * libm::log(variance), variance, kind)
        });
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = judged[0].0 - DECISIVE;
        let supported = judged.into_iter().filter(|&(likelihood, ..)| likelihood > least);
        repeats.sigmas = supported.map(|(_, variance, kind)| kind.times(variance.sqrt())).collect();
        if repeats.sigmas.is_empty() { Self::Unknown } else { Self::Repeats(repeats) }
    }

    /// The errors that are possible, in the order in which a search tries them. If there are two,
    /// the residuals choose.
    pub(crate) fn sigmas(&self, target: &[f64]) -> Vec<Sigma> {
        match self {
            Self::Stated(sigma) => vec![sigma.clone()],
            Self::Repeats(repeats) => repeats.sigmas.clone(),
            Self::Unknown if keeps_sign(target) => Sigma::kinds(target).into_iter().rev().collect(),
            // Exact zeros, as in counts, would make any proportional error look right.
            Self::Unknown if target.contains(&0.0) => {
                vec![Sigma::Constant(metrics::typical_size(target))]
            }
            Self::Unknown => Sigma::kinds(target).into(),
        }
    }

    /// Of the errors that are possible, the one of `other`'s kind, or else the likeliest.
    pub(crate) fn sigma_like(&self, other: &Sigma, target: &[f64]) -> Sigma {
        let mut sigmas = self.sigmas(target);
        let is_like = |sigma: &Sigma| discriminant(sigma) == discriminant(other);
        sigmas.swap_remove(sigmas.iter().position(is_like).unwrap_or(0))
    }

    /// The noise of some of the rows. An error that many repeats have given is taken as known.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Stated(sigma) => Self::Stated(sigma.select(rows)),
            Self::Repeats(Repeats { sigmas, setting_of }) if rows.len() == setting_of.len() => {
                Self::Repeats(Repeats {
                    sigmas: sigmas.clone(),
                    setting_of: pick(setting_of, rows),
                })
            }
            Self::Repeats(repeats) if repeats.dof() >= MANY => {
                Self::Stated(repeats.sigmas[0].clone())
            }
            Self::Repeats(_) | Self::Unknown => Self::Unknown,
        }
    }
}

impl Repeats {
    pub(crate) fn settings(&self) -> usize {
        self.setting_of.iter().max().map_or(0, |last| last + 1)
    }

    /// The degrees of freedom of the error's estimate.
    pub(crate) fn dof(&self) -> usize {
        self.setting_of.len() - self.settings()
    }

    fn totals(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.settings()];
        (0..).zip(&self.setting_of).for_each(|(row, &setting)| totals[setting] += value(row));
        totals
    }

    /// For each row, the mean of its setting.
    fn means(&self, target: &[f64]) -> Vec<f64> {
        let (sums, counts) = (self.totals(|row| target[row]), self.totals(|_| 1.0));
        self.setting_of.iter().map(|&setting| sums[setting] / counts[setting]).collect()
    }

    /// The error's square, in the weights' unit. Readings that are rounded to the same value still
    /// have the error of that rounding.
    pub(crate) fn variance(&self, target: &[f64], weights: &[f64]) -> f64 {
        let (means, counts) = (self.means(target), self.totals(|_| 1.0));
        let squares = self.totals(|row| (target[row] - means[row]) * (target[row] - means[row]));
        let digit = last_digit(target);
        let share = |(&setting, weight): (&usize, &f64)| {
            let least = (counts[setting] - 1.0) * digit * digit / 12.0;
            squares[setting].max(least) / counts[setting] * weight * weight
        };
        self.setting_of.iter().zip(weights).map(share).sum::<f64>() / self.dof() as f64
    }

    /// The part of chi-square that no equation can remove.
    pub(crate) fn pure_error(&self, target: &[f64], weights: &[f64]) -> f64 {
        let scatter = self.means(target).into_iter().zip(target).zip(weights);
        scatter.map(|((mean, y), weight)| (y - mean) * weight).map(|r| r * r).sum()
    }
}
