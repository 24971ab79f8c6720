//! Law or luck: whether forecasts from earlier points beat every forecast that needs no pattern.

use std::fmt;

use metrics::Estimate;
use quantum_ops::{Direction, Joint, Mixture, State};
use schemars::JsonSchema;
use serde::Serialize;

use crate::baseline::{self, Baseline};
use crate::history::History;

/// The level of the test.
const LEVEL: f64 = 0.05;
/// The fewest unseen points for a verdict.
const MIN_POINTS: usize = 16;
/// The weight of the latest departure from a baseline in the mean of them.
const LASTING: f64 = 0.15;
/// Errors below this, on values of about unit size, are those of rounding.
const ROUNDING: f64 = 1e-12;

/// What the unseen points show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The forecast beats every baseline, at the 5% level.
    Law,
    /// There is no such evidence.
    Luck,
    /// There are too few points to tell.
    TooShort,
}

/// Its word in JSON.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A forecast of one unseen point from the point before it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) at: usize,
    pub(crate) forecast: f64,
    /// The usual size of an error then.
    pub(crate) scale: f64,
    /// The size of 1 in the user's units then.
    pub(crate) unit: f64,
}

/// How one rule did on the unseen points, one step ahead.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Scores {
    /// The share of directions guessed.
    pub direction_accuracy: Option<f64>,
    /// The share of the greatest reward earned, staking all on each direction guessed.
    pub eol: Option<f64>,
    /// The mean absolute error.
    pub mae: Option<f64>,
}

/// The verdict and what it rests on.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Evidence {
    /// The verdict.
    #[serde(skip)]
    pub verdict: Verdict,
    /// The chance of evidence this strong if some baseline could not be bettered.
    #[serde(skip)]
    pub p_value: Option<f64>,
    /// The baseline with the least error.
    #[serde(skip)]
    pub best: Option<Baseline>,
    /// How many unseen points were forecast.
    pub points: usize,
    /// The forecasts' scores.
    pub forecaster: Scores,
    /// Those of the baseline with the least error.
    pub baseline: Scores,
    /// Those of the last value plus the mean move so far.
    pub drift: Scores,
    /// Those of the last value, which guesses no direction.
    pub last_value: Scores,
}

impl Evidence {
    pub(crate) fn new(history: &History, trials: &[Trial]) -> Self {
        let values = &history.values;
        let (places, ours): (Vec<_>, Vec<_>) =
            trials.iter().map(|trial| (trial.at, trial.forecast)).unzip();
        let baselines = baseline::forecasts(values, &places);
        let moves_to = |ends: &[f64]| {
            let change = |(trial, end): (&Trial, &f64)| (end - values[trial.at - 1]) * trial.unit;
            Vec::from_iter(trials.iter().zip(ends).map(change))
        };
        let moves = moves_to(&Vec::from_iter(places.iter().map(|&at| values[at])));
        let score = |forecasts: &[f64]| scores(&moves, &moves_to(forecasts));
        let of =
            |name| score(&baselines.iter().find(|own| own.0 == name).expect("it always applies").1);
        let errors = baselines
            .iter()
            .filter_map(|own| Some((metrics::mae(&moves, &moves_to(&own.1))?, own)));
        let best = errors.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best);

        let p_value = (trials.len() >= MIN_POINTS).then(|| {
            baselines.iter().map(|(_, own)| p_value(values, trials, own)).fold(0.0, f64::max)
        });
        let last_value = Scores { direction_accuracy: None, eol: None, ..of(Baseline::LastValue) };
        Self {
            verdict: verdict(history, p_value),
            p_value,
            best: best.map(|best| best.0),
            points: trials.len(),
            forecaster: score(&ours),
            baseline: best
                .filter(|best| best.0 != Baseline::LastValue)
                .map_or(last_value, |best| score(&best.1)),
            drift: of(Baseline::Drift),
            last_value,
        }
    }
}

fn verdict(History { values, observed, .. }: &History, p_value: Option<f64>) -> Verdict {
    let still = (1..values.len()).filter(|&at| observed[at] && values[at] == values[at - 1]);
    match p_value {
        // A series that hardly moves gives nothing to test, however long it is.
        None if still.count() >= 2 * MIN_POINTS => Verdict::Luck,
        None => Verdict::TooShort,
        Some(..=LEVEL) => Verdict::Law,
        Some(_) => Verdict::Luck,
    }
}

/// The chance of doing so well against a `baseline` that cannot be bettered.
///
/// The forecast must have the smaller error. Then the test is Clark and West's: where the forecast
/// departs from the baseline, does the value? Each departure is known before its value, so under
/// the null their product has mean zero whatever the tails or the volatility. A departure that
/// lasts is only another estimate of the trend, so each counts from the mean of those before it.
fn p_value(values: &[f64], trials: &[Trial], baseline: &[f64]) -> f64 {
    let (mut gains, mut agreements, mut lasting) = (Vec::new(), Vec::new(), 0.0);
    for (trial, base) in trials.iter().zip(baseline) {
        let (departure, miss) = (trial.forecast - base, values[trial.at] - base);
        gains.push((miss.abs() - (miss - departure).abs() - ROUNDING) * trial.unit);
        agreements.push((departure - lasting) / trial.scale * miss);
        lasting += LASTING * (departure - lasting);
    }
    match [gains, agreements].map(|terms| Estimate::of(&terms)) {
        [Some(gain), Some(agreement)] if gain.mean > 0.0 => gain.p_value().min(agreement.p_value()),
        [gain, _] => gain.map_or(1.0, |gain| gain.p_value()),
    }
}

fn scores(moves: &[f64], guesses: &[f64]) -> Scores {
    let eol = State::of_moves(moves).and_then(|state| {
        let event = state.density().project();
        let reward = |change: f64, guess: f64| {
            let (way, action) = Direction::of(change).zip(Direction::of(guess))?;
            Some(Joint::new(event, Mixture::certain(action)).reward(way, action, change.abs()))
        };
        let returns = |guesses| {
            numerics::sum_pairs(moves, guesses, |change, guess| {
                reward(change, guess).unwrap_or(0.0)
            })
        };
        metrics::effective_operational_level(returns(guesses), returns(moves))
    });
    Scores {
        direction_accuracy: metrics::similarity_degree(moves, guesses),
        eol,
        mae: metrics::mae(moves, guesses),
    }
}

#[test]
fn scores_match_a_hand_calculation() {
    // Two rises and a fall: the best return is (2/3)·10 + (1/3)·2, and the wrong guess costs (2/3)·6.
    let found = scores(&[4.0, -2.0, 6.0], &[1.0, -1.0, -1.0]);
    assert_eq!((found.direction_accuracy, found.mae), (Some(2.0 / 3.0), Some(11.0 / 3.0)));
    assert!((found.eol.unwrap() - (-2.0 / 22.0)).abs() < 1e-12);
}
