//! Small counts and mostly-zero demand, whose forecast is a distribution on whole numbers.

use serde::{Deserialize, Serialize};

/// The greatest mean of a count that is small.
const SMALL: f64 = 8.0;
/// Demand of any size is intermittent if this share of its values are zero, and if a zero follows
/// this share of the others. Opening hours and daylight give long runs instead.
const INTERMITTENT: (f64, f64) = (0.4, 0.3);
/// The greatest count, which bounds the terms of a distribution that are summed.
const MAX_COUNT: f64 = 2000.0;
/// A series that moves less than this share of what Poisson's counts do is a level, such as a stock
/// or a rating.
const MIN_DISPERSION: f64 = 0.55;
/// The squared share by which the true rate is off a forecast, before any evidence, and the
/// information that this counts as.
const PRIOR_DOUBT: (f64, f64) = (0.05, 10.0);
const MAX_DOUBT: f64 = 3.0;
/// The counts above zero that stand for there being no extra zeros.
const ZEROS_PRIOR: f64 = 10.0;
const MAX_TERMS: u32 = 100_000;

/// Whether `values`, of which some may be missing, are such counts. The latest decide.
pub(crate) fn are_counts(values: &[f64]) -> bool {
    let is_count =
        |value: &f64| value.is_nan() || value.fract() == 0.0 && (0.0..=MAX_COUNT).contains(value);
    if !values.iter().all(is_count) || !values.iter().any(|&value| value > 0.0) {
        return false;
    }
    let latest = &values[values.len().saturating_sub((values.len() / 4).max(48))..];
    let known = Vec::from_iter(latest.iter().copied().filter(|value| !value.is_nan()));
    let mean = metrics::mean(&known).unwrap_or(0.0);
    let sales = known.iter().filter(|&&value| value > 0.0).count() as f64;
    let ends = known.array_windows().filter(|[before, now]| *before > 0.0 && *now == 0.0).count();
    let is_intermittent = sales <= (1.0 - INTERMITTENT.0) * known.len() as f64
        && ends as f64 >= INTERMITTENT.1 * sales;
    let moves = half_squared_moves(&known, 1) / (known.len() - 1).max(1) as f64;
    is_intermittent || mean <= SMALL && moves >= MIN_DISPERSION * mean
}

fn half_squared_moves(values: &[f64], lag: usize) -> f64 {
    let lag = lag.min(values.len());
    numerics::sum_pairs(&values[lag..], &values[..values.len() - lag], |a, b| (a - b) * (a - b))
        / 2.0
}

/// The variance of a count over its mean when its rate is known: 1 for Poisson's, and more for
/// demand that comes in lots. Moves show it, since the rate hardly changes in one step or one cycle.
pub(crate) fn dispersion(values: &[f64], season: usize) -> f64 {
    let values = &values[values.len().saturating_sub(1000.max(4 * season))..];
    // Two counts with a little more than Poisson's spread stand in where there are hardly any.
    let over = |lag: usize| {
        let total =
            metrics::sum(&values[lag..]).midpoint(metrics::sum(&values[..values.len() - lag]));
        (half_squared_moves(values, lag) + 2.6) / (total + 2.0)
    };
    let lags = [1, season].into_iter().filter(|&lag| lag == 1 || 3 * lag < values.len());
    lags.map(over).fold(f64::MAX, f64::min).max(1.0)
}

/// How the counts of one series scatter about their rate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scatter {
    dispersion: f64,
    /// How much of the dispersion beyond Poisson's comes from extra zeros, as when all orders are of
    /// one size, and not from a long tail.
    from_zeros: f64,
}

impl Scatter {
    /// The share from zeros is the one that gives the latest `values` as many zeros as they have.
    pub(crate) fn new(values: &[f64], season: usize) -> Self {
        let (dispersion, latest) =
            (dispersion(values, season), &values[values.len().saturating_sub(400)..]);
        let (mean, sales) = (
            metrics::mean(latest).unwrap_or(0.0),
            latest.iter().filter(|&&own| own > 0.0).count() as f64,
        );
        let miss = |&from_zeros: &f64| {
            let own = NegativeBinomial::new(mean, Self { dispersion, from_zeros }, 0.0);
            (own.chance_above(0.0) - sales / latest.len() as f64).abs()
        };
        let shares = (0..=8).map(|eighths| f64::from(eighths) / 8.0);
        let best = shares.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(0.0);
        Self { dispersion, from_zeros: best * sales / (sales + ZEROS_PRIOR) }
    }
}

/// A forecast of a count that had not been seen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) step: u32,
    pub(crate) rate: f64,
    pub(crate) count: f64,
    /// The series' [`dispersion`].
    pub(crate) dispersion: f64,
}

/// At each step ahead, the variance of the true rate over the square of its forecast.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Doubt(Vec<f64>);

impl Doubt {
    /// By weighted moments, with each step drawn towards the one before.
    pub(crate) fn new(outcomes: impl Iterator<Item = Outcome>, steps: usize) -> Self {
        let mut tallies = vec![(0.0, 0.0); steps];
        for Outcome { step, rate, count, dispersion } in outcomes {
            let spread = dispersion + 0.3 * rate;
            let weight = 1.0 / (spread * spread * f64::from(step));
            let excess = (count - rate) * (count - rate) - dispersion * rate;
            let tally = &mut tallies[step as usize - 1];
            *tally = (tally.0 + weight * excess, tally.1 + weight * rate * rate);
        }
        let next = |doubt: &mut f64, (excess, information): (f64, f64)| {
            let own = (excess + PRIOR_DOUBT.1 * *doubt) / (information + PRIOR_DOUBT.1);
            *doubt = own.clamp(0.0, MAX_DOUBT);
            Some(*doubt)
        };
        Self(tallies.into_iter().scan(PRIOR_DOUBT.0, next).collect())
    }

    /// The distribution of a count at `step`, from 0.
    pub(crate) fn about(&self, mean: f64, scatter: Scatter, step: usize) -> NegativeBinomial {
        NegativeBinomial::new(mean, scatter, self.0[step.min(self.0.len() - 1)])
    }

    pub(crate) fn is_valid(&self) -> bool {
        !self.0.is_empty() && self.0.iter().all(|doubt| (0.0..=MAX_DOUBT).contains(doubt))
    }
}

/// Poisson's distribution with a rate that is itself uncertain, and with extra zeros.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct NegativeBinomial {
    /// The chance of an extra zero. The rest is the distribution otherwise.
    zeros: f64,
    mean: f64,
    /// The variance over the mean, which is above 1.
    ratio: f64,
}

impl NegativeBinomial {
    /// The one of this mean, whose variance is that of the `scatter` and of this much `doubt`.
    fn new(mean: f64, Scatter { dispersion, from_zeros }: Scatter, doubt: f64) -> Self {
        let (mean, lot) = (mean.clamp(1e-9, 10.0 * MAX_COUNT), from_zeros * (dispersion - 1.0));
        let ratio = (dispersion - lot + doubt * mean).max(1.0 + 1e-6);
        Self { zeros: lot / (mean + lot), mean: mean + lot, ratio }
    }

    /// The chance of at most 0, of at most 1, and so on.
    fn cumulative(self) -> impl Iterator<Item = f64> {
        let (size, odds) = (self.mean / (self.ratio - 1.0), 1.0 - 1.0 / self.ratio);
        // The chance of zero may underflow, so until it matters a term is kept as a logarithm.
        let (mut log, mut total) = (-size * libm::log1p(self.ratio - 1.0), 0.0);
        let mut term = libm::exp(log);
        (0..MAX_TERMS).map(f64::from).map(move |count| {
            total += term;
            let factor = odds * (size + count) / (count + 1.0);
            if log < -600.0 {
                log += libm::log(factor);
                term = libm::exp(log);
            } else {
                term *= factor;
            }
            self.zeros + (1.0 - self.zeros) * total
        })
    }

    /// The least count that is not passed with this chance or more.
    pub(crate) fn quantile(self, chance: f64) -> f64 {
        self.cumulative().take_while(|&total| total < chance).count() as f64
    }

    pub(crate) fn chance_above(self, count: f64) -> f64 {
        let within = self.cumulative().take((count + 1.0) as usize).last();
        (1.0 - within.unwrap_or(0.0)).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distribution_matches_the_geometric_and_poissons() {
        // With a mean of 1 and a variance of 2, each count is half as likely as the one before.
        let geometric = NegativeBinomial { zeros: 0.0, mean: 1.0, ratio: 2.0 };
        assert_eq!(
            [0.4, 0.6, 0.9, 0.99].map(|chance| geometric.quantile(chance)),
            [0.0, 1.0, 3.0, 6.0]
        );
        assert!((geometric.chance_above(2.0) - 0.125).abs() < 1e-12);
        let poisson =
            |mean| NegativeBinomial::new(mean, Scatter { dispersion: 1.0, from_zeros: 0.0 }, 0.0);
        assert!((poisson(2.0).chance_above(1.0) - (1.0 - 3.0 * libm::exp(-2.0))).abs() < 1e-5);
        assert_eq!(
            [0.025, 0.5, 0.975].map(|chance| poisson(1000.0).quantile(chance)),
            [938.0, 1000.0, 1062.0]
        );
    }

    #[test]
    fn demand_is_counted_but_levels_and_opening_hours_are_not() {
        let is_count = |cycle: &[f64]| are_counts(&cycle.repeat(20));
        assert!(is_count(&[0.0, 3.0, 1.0, 0.0, 2.0]) && is_count(&[0.0, 0.0, 120.0, 0.0, 80.0]));
        assert!(!is_count(&[5.0, 5.0, 6.0, 6.0]) && !is_count(&[0.0, 0.0, 1.5]));
        assert!(!is_count(&[[0.0; 8], [50.0; 8]].concat()) && !is_count(&[0.0]));
    }
}
