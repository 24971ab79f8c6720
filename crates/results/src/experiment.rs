//! Experiments: on the user's apparatus, on the incline, and on the notebook's line.

use equation_finder::Verdict;
use experiment_loop::incline::{Confrontation, VARIABLES};
use experiment_loop::notebook::{self, Descent};
pub use experiment_loop::{Drift, Ending};
use experiment_loop::{Entry, Outcome};
use schemars::JsonSchema;
use serde::Serialize;

use crate::equation::{Equation, Fitted, Labels};

/// The equation of an apparatus, and how it was put to the test.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Experiment {
    /// The equation.
    #[serde(flatten)]
    pub fitted: Fitted,
    /// How many measurements there are, with any earlier ones.
    pub measurements: usize,
    /// Why there are no more.
    pub ending: Ending,
    /// The change in the readings with their order, if there is one. The verdict is then never
    /// `accepted`.
    pub drift: Option<Drift>,
    /// How many predictions in a row the equation's form has survived.
    pub predictions_survived: usize,
    /// The searches, in order.
    pub rounds: Vec<Round>,
    /// Each measurement, with what was expected of it.
    #[serde(skip)]
    pub entries: Vec<Entry>,
}

/// One search.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Round {
    /// How many measurements it had.
    pub measurements: usize,
    /// The formula that it put first.
    pub leader: String,
    /// How many rivals it found.
    #[serde(skip)]
    pub rivals: usize,
}

impl Experiment {
    /// The outcome of an inquiry into variables with these names.
    pub fn new(outcome: Outcome, labels: Labels) -> Self {
        let Outcome { entries, rows, rounds, mut finding, drift, survived, ending } = outcome;
        let round = |experiment_loop::Round { measurements, leader, rivals }| Round {
            measurements,
            leader: labels.rough(&leader),
            rivals,
        };
        finding.cut_short |= ending == Ending::CutShort;
        let rounds = rounds.into_iter().map(round).collect();
        let mut fitted = Fitted::found(finding, labels, rows);
        // The repeats take a drift for measurement error, so passing within that shows nothing.
        if drift.is_some() && fitted.verdict == Verdict::Accepted {
            fitted.verdict = Verdict::Untested;
        }
        Self {
            rounds,
            fitted,
            drift,
            measurements: entries.len(),
            ending,
            predictions_survived: survived,
            entries,
        }
    }
}

/// The equation found on the simulated incline, beside the textbook's.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Incline {
    /// The equation that was found.
    #[serde(flatten)]
    pub fitted: Fitted,
    /// How many measurements there are.
    pub measurements: usize,
    /// The textbook's.
    pub theory: Textbook,
}

/// Classical mechanics, with g fitted.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Textbook {
    /// Whether it fits within error.
    pub verdict: Verdict,
    /// The equation.
    pub equation: Equation,
}

impl Incline {
    /// Names the variables.
    pub fn new(Confrontation { rows, finding, textbook }: Confrontation) -> Self {
        let labels = Labels::new(VARIABLES.map(String::from).into(), "time");
        let (verdict, equation) =
            (textbook.verdict(), Equation::named(textbook, &labels, |_| "g".into()));
        let (measurements, theory) = (rows.rows(), Textbook { verdict, equation });
        Self { fitted: Fitted::found(finding, labels, rows), measurements, theory }
    }
}

/// A theory's descent towards a hidden line.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Line {
    /// The last theory.
    pub theory: LineFit,
    /// The hidden line.
    pub reality: LineFit,
    /// The theory before the first step, and after each.
    pub steps: Vec<LineFit>,
    /// How many measurements there are.
    pub measurements: usize,
    /// Each one's position and value.
    #[serde(skip)]
    pub data: Vec<(f64, f64)>,
}

/// A straight line, with its mean absolute errors.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct LineFit {
    /// The rise for each unit of x.
    pub slope: f64,
    /// The value at 0.
    pub intercept: f64,
    /// Its error on the measurements.
    pub error_on_data: f64,
    /// Its distance from the hidden line.
    pub error_from_reality: f64,
}

impl Line {
    /// Scores each theory.
    pub fn new(Descent { reality, data, theories }: Descent) -> Self {
        let xs = notebook::positions();
        let truth: Vec<_> = xs.iter().map(|&x| reality.at(x)).collect();
        let fit = |line: notebook::Line| LineFit {
            slope: line.slope,
            intercept: line.intercept,
            error_on_data: line.error(&xs, &data),
            error_from_reality: line.error(&xs, &truth),
        };
        let (reality, steps) = (fit(reality), Vec::from_iter(theories.into_iter().map(fit)));
        let theory = steps.last().copied().unwrap_or(reality);
        Self {
            theory,
            reality,
            steps,
            measurements: data.len(),
            data: xs.into_iter().zip(data).collect(),
        }
    }
}
