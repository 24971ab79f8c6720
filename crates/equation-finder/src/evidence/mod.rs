//! Law or luck: whether an equation explains more than its search would find in unrelated columns.

mod held_out;
mod likelihood;
mod serial;

use std::collections::BTreeSet;

use control::Monitor;
pub use held_out::HeldOut;
use schemars::JsonSchema;
use serde::Serialize;

use crate::noise::{Noise, ROUNDING, last_digit, pick, settings_of};
use crate::{Equation, Observations};

/// The level of the test.
const LEVEL: f64 = 0.05;
/// On fewer rows, only a close fit could pass, so failing shows nothing.
const MIN_ROWS: usize = 8;
/// The test runs on an even sample of about so many rows, and on the next until it is decisive.
const SAMPLES: [usize; 3] = [1 << 10, 1 << 14, 1 << 17];
const DECISIVE: f64 = 1e-9;
/// A search is priced for telling its constants apart by independent rows. A series that wanders
/// tells far fewer apart, and against it the search pays only a nat and this share.
const SERIAL_SHARE: f64 = 0.5;

/// Whether an equation is more than chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LawOrLuck {
    /// The target depends on the inputs, at the 5% level.
    Law,
    /// There is no such evidence.
    Luck,
    /// There are too few rows to tell.
    TooShort,
}

/// Whether an equation is a law or luck, and how well it predicts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Evidence {
    /// The verdict.
    pub verdict: LawOrLuck,
    /// At most the chance of finding so good a fit if the target had nothing to do with the inputs.
    pub p_value: f64,
    /// Whether the fit would pass if the rows were independent, and fails only as they are not.
    pub is_serial_luck: bool,
    /// Errors on rows that the constants were not fitted to.
    pub held_out: HeldOut,
}

/// How free a fit was to match the target by chance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Freedom {
    /// The log of the number of distinct fits that it was chosen from.
    pub(crate) nats: f64,
    /// The coefficients that were fitted besides.
    pub(crate) dof: usize,
    /// The rows that its constants account for outright, beyond what `nats` pays for.
    pub(crate) spent: usize,
}

impl Evidence {
    /// The evidence for a formula that was given before the rows were seen.
    pub fn of_theory(equation: &Equation, rows: &Observations, monitor: &Monitor) -> Self {
        let (all, linear) = (equation.constants.len(), equation.formula.linear_constants().len());
        // A frequency or a rate has about as many distinct settings as there are rows.
        let nats = (all - linear) as f64 * libm::log(rows.rows() as f64);
        Self::new(equation, rows, Freedom { nats, dof: linear.max(2) - 1, spent: all }, monitor)
    }

    pub(crate) fn new(
        equation: &Equation,
        rows: &Observations,
        freedom: Freedom,
        monitor: &Monitor,
    ) -> Self {
        let places = separate(rows);
        let mut chances = [1.0; 2];
        for most in SAMPLES {
            let stride = (places.len() / most) | 1;
            let fitted = Fitted::new(
                equation,
                rows,
                &Vec::from_iter(places.iter().copied().step_by(stride)),
            );
            chances = fitted.chances(freedom, equation.constants.len());
            if stride == 1 || chances[1] < DECISIVE || monitor.is_overdue() {
                break;
            }
        }
        let [if_independent, p_value] = chances;
        let verdict = match p_value {
            ..=LEVEL => LawOrLuck::Law,
            _ if places.len() < MIN_ROWS => LawOrLuck::TooShort,
            _ => LawOrLuck::Luck,
        };
        let is_serial_luck = verdict == LawOrLuck::Luck && if_independent <= LEVEL;
        Self { verdict, p_value, is_serial_luck, held_out: HeldOut::new(equation, rows, monitor) }
    }
}

/// The places of the rows that are not copies of earlier ones. Where some repeats differ, those that
/// agree are measurements too.
fn separate(rows: &Observations) -> Vec<usize> {
    let mut places = Vec::from_iter(0..rows.rows());
    if !matches!(rows.noise, Noise::Repeats(_)) && rows.rows() <= SAMPLES[1] {
        let columns: Vec<_> =
            rows.columns.iter().chain([&rows.target]).map(Vec::as_slice).collect();
        let (numbers, mut seen) = (settings_of(&columns, rows.rows()), BTreeSet::new());
        places.retain(|&row| seen.insert(numbers[row]));
    }
    places
}

/// Some rows in their order, with what an equation makes of them, in units of the largest target.
struct Fitted {
    /// The inputs that the equation uses.
    inputs: Vec<Vec<f64>>,
    target: Vec<f64>,
    values: Vec<f64>,
    weights: Vec<f64>,
    /// Whether the weights were stated row by row, and so hold without the equation too.
    has_own_weights: bool,
    /// The error of the target's rounding.
    least: f64,
}

impl Fitted {
    fn new(equation: &Equation, rows: &Observations, places: &[usize]) -> Self {
        let columns: Vec<_> = rows.columns.iter().map(|column| pick(column, places)).collect();
        let values = equation.formula.evaluate(&columns, places.len());
        // A form may have no value on an outlier that it was chosen without.
        let kept: Vec<_> = (0..places.len()).filter(|&at| values[at].is_finite()).collect();
        let (places, values) = (pick(places, &kept), pick(&values, &kept));
        let target = pick(&rows.target, &places);
        let sigma = rows.noise.sigma_like(&equation.sigma, &rows.target).select(&places);
        let unit = target.iter().fold(f64::MIN_POSITIVE, |most, y| y.abs().max(most));
        let scaled = |all: &[f64]| all.iter().map(|value| value / unit).collect();
        let used = (0..columns.len()).filter(|&column| equation.formula.uses(column));
        Self {
            inputs: used.map(|column| pick(&columns[column], &kept)).collect(),
            weights: sigma.weights(&values, rows.floor),
            has_own_weights: matches!(sigma, crate::Sigma::Each(_)),
            least: (last_digit(&target) / 12_f64.sqrt())
                .max(ROUNDING * metrics::typical_size(&target))
                / unit,
            target: scaled(&target),
            values: scaled(&values),
        }
    }

    /// The p-value if the rows are independent, and the one that holds either way.
    fn chances(&self, freedom: Freedom, constants: usize) -> [f64; 2] {
        let rows = self.target.len();
        if self.inputs.is_empty() || rows <= constants.max(2) {
            return [1.0; 2];
        }
        let chance = |gain: f64, Freedom { nats, dof, spent }| {
            let statistic = 2.0 * gain.max(0.0) * (rows - spent) as f64 / rows as f64;
            let log = numerics::tail::log_chi_square(statistic, dof) + nats;
            numerics::round_to_digits(libm::exp(log.min(0.0)), 3)
        };
        let (over_noise, over_past) = (self.gain_over_noise(), self.gain_over_past());
        tracing::debug!(
            rows,
            constants,
            freedom.nats,
            over_noise,
            over_past,
            "weighed the evidence"
        );
        let if_independent = chance(over_noise, freedom);
        // Near a unit root, a regression gains about as much as with one more coefficient.
        let serial = Freedom {
            nats: 1.0 + SERIAL_SHARE * freedom.nats,
            dof: freedom.dof + 1,
            spent: constants,
        };
        let if_serial = over_past.map(|gain| chance(gain, serial));
        [if_independent, if_independent.max(if_serial.unwrap_or(0.0))]
    }

    /// The nats by which the equation beats independent noise of any shape.
    fn gain_over_noise(&self) -> f64 {
        let rows = self.without_wildest();
        let [target, residuals, weights] =
            [&self.target, &self.residuals(), &self.weights].map(|all| pick(all, &rows));
        let noise = match self.has_own_weights {
            true => {
                let squares = crate::screen::times(&weights, &weights);
                let mean = numerics::dot(&target, &squares) / metrics::sum(&squares);
                let about_mean: Vec<_> = target.iter().map(|y| y - mean).collect();
                likelihood::weighted(&about_mean, &weights, self.least)
            }
            false => likelihood::of(&target, self.least),
        };
        let gain = likelihood::weighted(&residuals, &weights, self.least) - noise;
        gain.max(likelihood::of_ranks(&self.target, &self.values))
    }

    /// The rows but for the one whose target is farthest out, if there are enough to spare it. In
    /// heavy-tailed noise, some power of some input nearly always meets that one.
    fn without_wildest(&self) -> Vec<usize> {
        let (mean, rows) = (metrics::mean(&self.target).unwrap_or(0.0), 0..self.target.len());
        let distance = |&row: &usize| (self.target[row] - mean).abs();
        let wildest = rows.clone().max_by(|a, b| distance(a).total_cmp(&distance(b)));
        rows.filter(|&row| self.target.len() < 2 * MIN_ROWS || Some(row) != wildest).collect()
    }

    fn residuals(&self) -> Vec<f64> {
        self.target.iter().zip(&self.values).map(|(measured, value)| measured - value).collect()
    }
}
