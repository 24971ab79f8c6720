//! Seasonal indices by classical decomposition, and the test for a season.

use numerics::sum_pairs;
use serde::{Deserialize, Serialize};

use crate::estimation::recent;

/// The least multiplicative index. Dividing by less would turn noise into spikes.
pub(crate) const MIN_FACTOR: f64 = 0.01;
/// The normal quantile of a two-sided test at 90%.
const CRITICAL: f64 = 1.644_853_626_951_472;
/// The most autocorrelations in the test's standard error. Longer seasons sample them evenly.
const MAX_LAGS: usize = 512;
/// The rounds of reweighting that tame outliers.
const ROUNDS: usize = 3;
/// The cycles before a series at which recency would be zero, so that a few cycles count much alike.
const HEAD_START: usize = 8;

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

    /// As [`fit`](Self::fit), but made for forecasting. Later cycles count for more and outliers for
    /// less, and the indices are drawn towards none by the share of their variance that noise
    /// explains (James and Stein's estimator). `None` if that is all of it.
    pub fn shrunk(values: &[f64], season: usize) -> Option<Self> {
        let plain = Self::fit(values, season)?;
        let departures = departures(recent(values, season), season, plain.multiplicative);
        if departures.len() <= season {
            return Some(plain); // Two bare cycles leave nothing to measure the noise by.
        }
        let mut fit = (0..ROUNDS).fold(plain, |fit, _| fit.reweighted(&departures).unwrap_or(fit));
        let kept = fit.share_of_signal(&departures);
        let neutral = f64::from(fit.multiplicative);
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
        Self::average(&departures(values, season, multiplicative), season, multiplicative, |_| 1.0)
    }

    /// Its kind and length, as they would stand in a sentence.
    pub fn describe(&self) -> String {
        let kind = if self.multiplicative { "multiplicative" } else { "additive" };
        format!("{kind} season of {}", self.indices.len())
    }

    /// Each phase's weighted mean of the `departures`, normalised over the cycle.
    fn average(
        departures: &[Departure],
        season: usize,
        multiplicative: bool,
        weight: impl Fn(&Departure) -> f64,
    ) -> Option<Self> {
        let mut phases = vec![(0.0, 0.0); season];
        for departure in departures {
            let ((sum, total), weight) = (&mut phases[departure.index % season], weight(departure));
            *sum += weight * departure.size;
            *total += weight;
        }
        let means: Vec<f64> = phases.iter().map(|(sum, total)| sum / total).collect();
        let centre = metrics::mean(&means)?;
        let indices = means.iter().map(|&mean| remove(multiplicative, centre, mean)).collect();
        Some(Self { multiplicative, indices }).filter(Self::is_valid)
    }

    /// One step towards Huber's estimate, whose knee is the mean size of the noise.
    fn reweighted(&self, departures: &[Departure]) -> Option<Self> {
        let (season, noise) = (self.indices.len(), |departure: &_| self.noise(departure).abs());
        let knee = departures.iter().map(noise).sum::<f64>() / departures.len() as f64;
        let weight =
            |departure: &Departure| departure.recency(season) * (knee / noise(departure)).min(1.0);
        Self::average(departures, season, self.multiplicative, weight)
    }

    /// The share of the indices' variance that the noise in the `departures` does not explain.
    fn share_of_signal(&self, departures: &[Departure]) -> f64 {
        let (season, neutral) = (self.indices.len(), f64::from(self.multiplicative));
        let squares = |terms: &[f64]| numerics::dot(terms, terms);
        let noises = Vec::from_iter(departures.iter().map(|departure| self.noise(departure)));
        let weights = Vec::from_iter(departures.iter().map(|departure| departure.recency(season)));
        let total = metrics::sum(&weights);
        let cycles = total * total / squares(&weights) / season as f64;
        let noise = squares(&noises) / (departures.len() - season) as f64 / cycles;
        let signal = squares(&Vec::from_iter(self.indices.iter().map(|index| index - neutral)));
        1.0 - noise * (season - 1) as f64 / signal
    }

    fn noise(&self, departure: &Departure) -> f64 {
        departure.size - self.at(departure.index)
    }

    fn at(&self, index: usize) -> f64 {
        self.indices[index % self.indices.len()]
    }
}

/// How far one value stands from the centred moving average.
struct Departure {
    index: usize,
    size: f64,
}

impl Departure {
    /// A weight that grows as the square of time, since seasons change. However long the series, it
    /// keeps over half of the precision that equal weights have on a fixed season.
    fn recency(&self, season: usize) -> f64 {
        let time = (self.index + HEAD_START * season) as f64;
        time * time
    }
}

fn departures(values: &[f64], season: usize, multiplicative: bool) -> Vec<Departure> {
    let departure =
        |(index, trend)| Departure { index, size: remove(multiplicative, trend, values[index]) };
    centred_average(values, season).map(departure).collect()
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
