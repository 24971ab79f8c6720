//! The measurement error: stated, determined from repeats, or unknown.

use std::cmp::Ordering;
use std::mem::discriminant;

use rayon::prelude::*;

use crate::observations::pick;

/// Where a target reaches zero, a proportional error is never less than that of a value this share
/// of the typical one.
const FLOOR: f64 = 1e-3;

/// Repeats rule out a kind of error when the other is likelier by this many nats.
const DECISIVE: f64 = 2.0;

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

/// The median size of the values that are not zero, or 1.
pub(crate) fn typical(values: &[f64]) -> f64 {
    let mut sizes: Vec<_> = values.iter().map(|x| x.abs()).filter(|&x| x > 0.0).collect();
    let middle = sizes.len() / 2;
    if sizes.is_empty() { 1.0 } else { *sizes.select_nth_unstable_by(middle, f64::total_cmp).1 }
}

fn keeps_sign(values: &[f64]) -> bool {
    values.iter().all(|&y| y > 0.0) || values.iter().all(|&y| y < 0.0)
}

/// The least size of which a proportional error is a share.
pub(crate) fn floor(target: &[f64]) -> f64 {
    let least = target.iter().fold(f64::MAX, |least, y| least.min(y.abs()));
    // Values that fall through many decades, and never cross zero, keep their relative precision.
    (FLOOR * typical(target)).min(if keeps_sign(target) { least / 2.0 } else { f64::MAX })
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

    /// Whether the two are of one kind.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other)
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
        [Self::Constant(typical(target)), Self::Share(1.0)]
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
        if repeats.dof() == 0 {
            return Self::Unknown;
        }
        let (dof, counts) = (repeats.dof() as f64, repeats.totals(|_| 1.0));
        let means = repeats.means(target);
        let mut judged = Sigma::kinds(target).map(|kind| {
            let weights = kind.weights(&means, floor(target));
            let variance = repeats.pure_error(target, &weights) / dof;
            let shares = repeats.setting_of.iter().map(|&setting| 1.0 - 1.0 / counts[setting]);
            let log_weights: f64 = shares.zip(&weights).map(|(s, &w)| s * libm::log(w)).sum();
            (log_weights - dof / 2.0 * libm::log(variance), variance, kind)
        });
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Rows that agree in every digit are copies, and say nothing of the error.
        if judged[0].1 < 1e-28 {
            return Self::Unknown;
        }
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
            Self::Unknown => Sigma::kinds(target).into(),
        }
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

    /// The part of chi-square that no equation can remove.
    pub(crate) fn pure_error(&self, target: &[f64], weights: &[f64]) -> f64 {
        let scatter = self.means(target).into_iter().zip(target).zip(weights);
        scatter.map(|((mean, y), weight)| (y - mean) * weight).map(|r| r * r).sum()
    }
}
