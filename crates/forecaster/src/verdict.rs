//! Law or luck: whether forecasts from earlier points predict the move less its drift.

use std::fmt;

use metrics::Estimate;
use quantum_ops::{Direction, Joint, Mixture, State};
use schemars::JsonSchema;
use serde::Serialize;

use crate::history::History;

/// The level of the test.
const LEVEL: f64 = 0.05;
/// The fewest unseen points for a verdict.
const MIN_POINTS: usize = 16;
/// How many standard errors from the mean move the true drift is allowed to lie.
const DRIFT_RANGE: f64 = 1.5;

/// What the unseen points show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The past predicts the expected move beyond drift, at the 5% level.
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
    /// The autoregression's own forecast, which is the most sensitive to a faint linear law.
    pub(crate) linear: f64,
    /// The usual size of an error then.
    pub(crate) unit: f64,
}

/// How one rule did on the unseen points, one step ahead.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Scores {
    /// The share of directions guessed.
    pub sd: Option<f64>,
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
    /// The chance of evidence this strong if the expected move were constant.
    #[serde(skip)]
    pub p_value: Option<f64>,
    /// How many unseen points were forecast.
    pub points: usize,
    /// The forecasts' scores.
    pub forecaster: Scores,
    /// Those of the trivial rule: the mean move so far, again.
    pub drift: Scores,
    /// Those of the last value, which guesses no direction.
    pub last_value: Scores,
}

impl Evidence {
    /// Judges `trials` on a history whose values are in this `unit` of the user's.
    pub(crate) fn new(history: &History, trials: &[Trial], unit: f64) -> Self {
        let values = &history.values;
        let each = |figure: &dyn Fn(&Trial) -> f64| trials.iter().map(figure).collect::<Vec<_>>();
        let moves = each(&|trial| values[trial.at] - values[trial.at - 1]);
        let guesses = each(&|trial| trial.forecast - values[trial.at - 1]);
        let drifts = each(&|trial| (values[trial.at - 1] - values[0]) / (trial.at - 1) as f64);
        let signal = |(trial, drift): (&Trial, &f64)| {
            let expected = (trial.forecast + trial.linear) / 2.0 - values[trial.at - 1];
            // The move of a season ago shows a season before any method has enough cycles to fit it.
            let then = trial.at.checked_sub(history.season + 1).filter(|_| history.season > 1);
            let expected =
                then.map_or(expected, |at| (expected + values[at + 1] - values[at]) / 2.0);
            (expected - drift) / trial.unit
        };
        let signals: Vec<_> = trials.iter().zip(&drifts).map(signal).collect();

        let p_value = (trials.len() >= MIN_POINTS).then(|| p_value(values, &signals, &moves));
        let still = (1..values.len())
            .filter(|&at| history.observed[at] && values[at] == values[at - 1])
            .count();
        let verdict = match p_value {
            // A series that hardly moves gives nothing to test, however long it is.
            None if still >= 2 * MIN_POINTS => Verdict::Luck,
            None => Verdict::TooShort,
            Some(..=LEVEL) => Verdict::Law,
            Some(_) => Verdict::Luck,
        };
        let last_value =
            Scores { sd: None, eol: None, ..scores(&moves, &vec![0.0; moves.len()], unit) };
        let (forecaster, drift) = (scores(&moves, &guesses, unit), scores(&moves, &drifts, unit));
        Self { verdict, p_value, points: trials.len(), forecaster, drift, last_value }
    }
}

/// A Clark–West test that allows for the drift being unknown.
///
/// Each signal is known before its move, so under the null `signal × (move − drift)` has mean zero
/// whatever the tails or the volatility. Using the estimated drift there would favour any forecast
/// that merely estimates it better, so the least favourable drift within its range is used.
fn p_value(values: &[f64], signals: &[f64], moves: &[f64]) -> f64 {
    let all: Vec<_> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let Some(drift) = Estimate::of(&all) else { return 1.0 };
    // Moves that differ only by rounding are all the same.
    if drift.stderr * (all.len() as f64).sqrt() < 1e-13 {
        return 1.0;
    }
    let given = |side: f64| {
        let drift = drift.mean + side * DRIFT_RANGE * drift.stderr;
        let gains: Vec<_> =
            signals.iter().zip(moves).map(|(signal, change)| signal * (change - drift)).collect();
        Estimate::of(&gains).map_or(1.0, |gain| gain.p_value())
    };
    given(-1.0).max(given(1.0))
}

fn scores(moves: &[f64], guesses: &[f64], unit: f64) -> Scores {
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
        sd: metrics::similarity_degree(moves, guesses),
        eol,
        mae: metrics::mae(moves, guesses).map(|mae| mae * unit),
    }
}

#[test]
fn scores_match_a_hand_calculation() {
    // Two rises and a fall: the best return is (2/3)·10 + (1/3)·2, and the wrong guess costs (2/3)·6.
    let found = scores(&[4.0, -2.0, 6.0], &[1.0, -1.0, -1.0], 10.0);
    assert_eq!((found.sd, found.mae), (Some(2.0 / 3.0), Some(11.0 / 3.0 * 10.0)));
    assert!((found.eol.unwrap() - (-2.0 / 22.0)).abs() < 1e-12);
}
