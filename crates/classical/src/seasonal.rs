//! Seasonal indices by classical decomposition, and the test for a season.

use metrics::sum_pairs;
use serde::{Deserialize, Serialize};

use crate::estimation::recent;

/// The least multiplicative index. Dividing by less would turn noise into spikes.
pub(crate) const MIN_FACTOR: f64 = 0.01;
/// The normal quantile of a two-sided test at 90%.
const CRITICAL: f64 = 1.644_853_626_951_472;
/// The most autocorrelations in the test's standard error. Longer seasons sample them evenly.
const MAX_LAGS: usize = 512;

/// One index for each phase of a season. Phase 0 is that of the first value of the series.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seasonal {
    pub(crate) multiplicative: bool,
    pub(crate) indices: Vec<f64>,
}

impl Seasonal {
    /// As [`fit`](Self::fit), if the autocorrelation at the seasonal lag is significant at 90%.
    pub fn detect(values: &[f64], season: usize) -> Option<Self> {
        Self::fit(values, season).filter(|_| is_seasonal(recent(values, season), season))
    }

    /// The indices of the recent values: multiplicative if all of those are positive and no index
    /// is under 0.01, else additive. `None` without two whole cycles of a season of 2 or more.
    pub fn fit(values: &[f64], season: usize) -> Option<Self> {
        let values = recent(values, season.max(1));
        Self::decompose(values, season, true).or_else(|| Self::decompose(values, season, false))
    }

    /// As [`fit`](Self::fit), with the indices drawn towards none by the share of their variance
    /// that noise explains (James and Stein's estimator). `None` if that is all of it.
    pub fn shrunk(values: &[f64], season: usize) -> Option<Self> {
        let mut fit = Self::fit(values, season)?;
        let values = recent(values, season);
        let neutral = f64::from(fit.multiplicative);
        let (mut squares, mut count) = (0.0, 0.0);
        for (index, trend) in centred_average(values, season) {
            let noise = remove(fit.multiplicative, trend, values[index]) - fit.at(index);
            (squares, count) = (squares + noise * noise, count + 1.0);
        }
        let phases = season as f64;
        if count <= phases {
            return Some(fit); // Two bare cycles leave nothing to measure the noise by.
        }
        let noise = squares / (count - phases) / (count / phases);
        let signal = sum_pairs(&fit.indices, &fit.indices, |a, b| (a - neutral) * (b - neutral));
        let kept = 1.0 - noise * (phases - 1.0) / signal;
        fit.indices.iter_mut().for_each(|index| *index = neutral + kept * (*index - neutral));
        (kept > 0.0).then_some(fit)
    }

    /// The seasonally adjusted `value`, which stands at `index` in the series.
    pub fn remove(&self, index: usize, value: f64) -> f64 {
        remove(self.multiplicative, self.at(index), value)
    }

    /// The inverse of [`remove`](Self::remove).
    pub fn restore(&self, index: usize, value: f64) -> f64 {
        restore(self.multiplicative, self.at(index), value)
    }

    /// Whether decoded indices are safe to use.
    pub fn is_valid(&self) -> bool {
        let least = if self.multiplicative { MIN_FACTOR } else { f64::MIN };
        !self.indices.is_empty() && self.indices.iter().all(|i| (least..=f64::MAX).contains(i))
    }

    /// Each phase's mean departure from the centred moving average, normalised over the cycle.
    pub(crate) fn decompose(values: &[f64], season: usize, multiplicative: bool) -> Option<Self> {
        if season < 2 || values.len() / 2 < season || (multiplicative && !all_positive(values)) {
            return None;
        }
        let mut phases = vec![(0.0, 0.0); season];
        for (index, trend) in centred_average(values, season) {
            let (sum, count) = &mut phases[index % season];
            *sum += remove(multiplicative, trend, values[index]);
            *count += 1.0;
        }
        let means: Vec<f64> = phases.iter().map(|(sum, count)| sum / count).collect();
        let centre = metrics::mean(&means)?;
        let indices = means.iter().map(|&mean| remove(multiplicative, centre, mean)).collect();
        Some(Self { multiplicative, indices }).filter(Self::is_valid)
    }

    /// Its kind and length, as they would stand in a sentence.
    pub fn describe(&self) -> String {
        let kind = if self.multiplicative { "multiplicative" } else { "additive" };
        format!("{kind} season of {}", self.indices.len())
    }

    fn at(&self, index: usize) -> f64 {
        self.indices[index % self.indices.len()]
    }
}

#[inline(always)]
pub(crate) fn remove(multiplicative: bool, component: f64, value: f64) -> f64 {
    if multiplicative { value / component } else { value - component }
}

#[inline(always)]
pub(crate) fn restore(multiplicative: bool, component: f64, value: f64) -> f64 {
    if multiplicative { value * component } else { value + component }
}

pub(crate) fn all_positive(values: &[f64]) -> bool {
    values.iter().all(|&value| value > 0.0)
}

/// The mean of one cycle about each position that has half a cycle on both sides.
fn centred_average(values: &[f64], season: usize) -> impl Iterator<Item = (usize, f64)> {
    let half = season / 2;
    let mut sum = metrics::sum(&values[..2 * half]);
    values.windows(2 * half + 1).enumerate().map(move |(start, window)| {
        let (first, last) = (window[0], window[2 * half]);
        // The window of an even season meets one phase at both ends, so each counts half.
        let overlap = if season.is_multiple_of(2) { (first + last) / 2.0 } else { 0.0 };
        let average = (sum + last - overlap) / season as f64;
        sum += last - first;
        (start + half, average)
    })
}

/// Whether the autocorrelation at the seasonal lag stands out from Bartlett's standard error.
fn is_seasonal(values: &[f64], season: usize) -> bool {
    let (n, mean) = (values.len(), metrics::mean(values).unwrap_or(0.0));
    let covariance =
        |lag: usize| sum_pairs(&values[lag..], &values[..n - lag], |a, b| (a - mean) * (b - mean));
    let variance = covariance(0);
    let squared_correlation = |lag| {
        let correlation = covariance(lag) / variance;
        correlation * correlation
    };
    let stride = season.div_ceil(MAX_LAGS);
    let shorter = stride as f64 * (1..season).step_by(stride).map(squared_correlation).sum::<f64>();
    let varies = values.iter().any(|&value| value != values[0]);
    varies && squared_correlation(season) > CRITICAL * CRITICAL * (1.0 + 2.0 * shorter) / n as f64
}
