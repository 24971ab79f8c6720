//! Autoregression in Dickey and Fuller's form, which nests levels and differences:
//!
//! next move = constant + reversion × (last value − mean) + Σ coefficient × earlier move.

use numerics::NormalEquations;
use serde::{Deserialize, Serialize};

use crate::estimation::{STRETCH, aicc, recent};
use crate::naive::Lags;

/// The most consecutive lags, and the values that each of them needs.
const MAX_ORDER: usize = 24;
const VALUES_PER_LAG: usize = 6;
/// The longest lag of any kind. The test for explosive roots costs its square.
const MAX_LAG: usize = 2048;
/// More values than this leave enough rows to score even the longest lag of a season of 2.
const MIN_SEASONAL: usize = 7;
/// What reversion must gain beyond a parameter's usual price of 2. Under a unit root its t
/// statistic is not normal, and the 5% critical value is −2.86.
const UNIT_ROOT_PENALTY: f64 = 2.86 * 2.86 - 2.0;
/// Growth by at most this factor a step counts as a unit root, not an explosive one.
const MAX_GROWTH: f64 = 1.0 + 1e-6;

/// The columns of the regression. Those of the lagged moves follow.
const CONSTANT: usize = 0;
const REVERSION: usize = 1;
const FIRST_LAG: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Autoregression {
    constant: f64,
    /// Zero in a model of differences.
    reversion: f64,
    /// The lags of the earlier moves, each with its coefficient.
    terms: Vec<(usize, f64)>,
}

/// The regressors of one model, besides the constant.
struct Candidate {
    reverts: bool,
    lags: Vec<usize>,
}

impl Candidate {
    /// Where its regressors stand in a regression on `all_lags`, which are sorted.
    fn columns(&self, all_lags: &[usize]) -> Vec<usize> {
        let lags = self.lags.iter().map(|lag| FIRST_LAG + all_lags.partition_point(|l| l < lag));
        [CONSTANT].into_iter().chain(self.reverts.then_some(REVERSION)).chain(lags).collect()
    }
}

impl Autoregression {
    /// The model of least AICc among those that are not explosive.
    pub(crate) fn fit(values: &[f64], season: usize) -> Option<Self> {
        let mean = values.iter().fold(RunningMean::default(), |mean, &v| mean.with(v)).value;
        let values = recent(values, season);
        ranked(values, mean, season)
            .filter_map(|candidate| Self::estimate(values, mean, candidate))
            .find(|model| !model.is_explosive())
    }

    /// Least squares on every row that the candidate's own lags allow.
    fn estimate(values: &[f64], mean: f64, mut candidate: Candidate) -> Option<Self> {
        candidate.lags.sort_unstable();
        let (normal, _) = regression(values, mean, &candidate.lags);
        let mut solution =
            normal.select(&candidate.columns(&candidate.lags)).solve(0.0)?.into_iter();
        let constant = solution.next()?;
        let reversion = if candidate.reverts { solution.next()? } else { 0.0 };
        Some(Self {
            constant,
            reversion,
            terms: candidate.lags.into_iter().zip(solution).collect(),
        })
    }

    /// Runs the Levinson recursion backwards on the coefficients of the levels: the roots are
    /// stable if every partial autocorrelation is inside ±1.
    fn is_explosive(&self) -> bool {
        let mut coefficients = vec![0.0; self.depth() + 1];
        coefficients[0] = 1.0 + self.reversion;
        for &(lag, coefficient) in &self.terms {
            coefficients[lag - 1] += coefficient;
            coefficients[lag] -= coefficient;
        }
        let mut shrink = 1.0;
        for coefficient in &mut coefficients {
            shrink /= MAX_GROWTH;
            *coefficient *= shrink;
        }
        while let Some(partial) = coefficients.pop() {
            if partial.abs() >= 1.0 {
                return true;
            }
            let pairs = coefficients.iter().zip(coefficients.iter().rev());
            coefficients =
                pairs.map(|(a, b)| (a + partial * b) / (1.0 - partial * partial)).collect();
        }
        false
    }

    /// The longest lag of a move.
    fn depth(&self) -> usize {
        self.terms.iter().map(|&(lag, _)| lag).max().unwrap_or(0)
    }

    pub(crate) fn describe(&self) -> String {
        let reverts = self.reversion != 0.0;
        let kind = if reverts { "levels" } else { "differences" };
        format!("autoregression of order {} on {kind}", self.depth() + usize::from(reverts))
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.constant.is_finite()
            && self.reversion.is_finite()
            && self.terms.len() <= MAX_LAG
            && self.terms.iter().all(|(lag, c)| (1..=MAX_LAG).contains(lag) && c.is_finite())
            && !self.is_explosive()
    }
}

/// Every order, on levels and on differences, with and without the seasonal lags, best first.
/// All are scored on the same rows, as AICc requires.
fn ranked(values: &[f64], mean: f64, season: usize) -> impl Iterator<Item = Candidate> {
    let short: Vec<usize> = (1..=MAX_ORDER.min(values.len() / VALUES_PER_LAG)).collect();
    let mut extras = vec![vec![]];
    if (2..MAX_LAG).contains(&season) && values.len() > (3 * season).max(MIN_SEASONAL) {
        extras.extend([
            vec![season],
            vec![season, season + 1],
            vec![season - 1, season, season + 1],
        ]);
    }
    let mut all_lags = [short.clone(), extras.concat()].concat();
    all_lags.sort_unstable();
    all_lags.dedup();
    let (normal, rows) = regression(values, mean, &all_lags);

    let mut scored = Vec::new();
    for (extra, reverts) in extras.iter().flat_map(|extra| [(extra, false), (extra, true)]) {
        let lags = extra.iter().chain(short.iter().filter(|lag| !extra.contains(lag)));
        let widest = Candidate { reverts, lags: lags.copied().collect() };
        let errors = normal.select(&widest.columns(&all_lags)).nested_errors(0.0);
        let penalty = if reverts { UNIT_ROOT_PENALTY } else { 0.0 };
        for (count, error) in errors.skip(usize::from(reverts)).enumerate().skip(extra.len()) {
            if let Some(score) = aicc(error, rows, 1 + usize::from(reverts) + count) {
                let lags = widest.lags[..count].to_vec();
                scored.push((score + penalty, Candidate { reverts, lags }));
            }
        }
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.into_iter().map(|(_, candidate)| candidate)
}

/// The regression of each move on the constant, the distance from `mean` and the moves at the
/// sorted `lags`, with its number of rows.
fn regression(values: &[f64], mean: f64, lags: &[usize]) -> (NormalEquations, usize) {
    let moves: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let times = lags.last().copied().unwrap_or(0)..moves.len();
    let mut row = vec![1.0; FIRST_LAG + lags.len() + 1];
    let mut normal = NormalEquations::new(row.len() - 1);
    for time in times.clone() {
        row[REVERSION] = values[time] - mean;
        // The response is the move at lag 0.
        for (regressor, lag) in row[FIRST_LAG..].iter_mut().zip(lags.iter().chain([&0])) {
            *regressor = moves[time - lag];
        }
        normal.add(&row);
    }
    (normal, times.len())
}

/// The mean of the values so far, which slowly forgets those before the recent stretch. A model
/// that reverts to it, and not to a stored level, suits a series at any level.
#[derive(Debug, Clone, Copy, Default)]
struct RunningMean {
    count: usize,
    value: f64,
}

impl RunningMean {
    fn with(self, value: f64) -> Self {
        let count = STRETCH.min(self.count + 1);
        Self { count, value: self.value + (value - self.value) / count as f64 }
    }
}

/// An autoregression part of the way through a series. Moves before the first count as zero.
#[derive(Debug, Clone)]
pub(crate) struct State<'a> {
    model: &'a Autoregression,
    mean: RunningMean,
    moves: Lags,
}

impl<'a> State<'a> {
    pub(crate) fn new(model: &'a Autoregression) -> Self {
        Self { model, mean: RunningMean::default(), moves: Lags::new(model.depth().max(1)) }
    }

    pub(crate) fn observe(&mut self, previous: f64, value: f64) {
        self.mean = self.mean.with(value);
        self.moves.push(value - previous);
    }

    pub(crate) fn forecast(&self, last: f64, out: &mut [f64]) {
        let Autoregression { constant, reversion, terms } = self.model;
        // Later steps look back on earlier ones, so `out` holds moves until all are known.
        let mut distance = last - self.mean.value;
        for step in 0..out.len() {
            let earlier =
                |lag| if lag <= step { out[step - lag] } else { self.moves.get(lag - step) };
            let echo: f64 =
                terms.iter().map(|&(lag, coefficient)| coefficient * earlier(lag)).sum();
            out[step] = constant + reversion * distance + echo;
            distance += out[step];
        }
        let mut value = last;
        for forecast in out {
            value += *forecast;
            *forecast = value;
        }
    }
}
