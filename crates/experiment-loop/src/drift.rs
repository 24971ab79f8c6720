//! Whether an apparatus's readings change with the order in which they were made.

use std::collections::BTreeMap;

use equation_finder::{Equation, Observations};
use numerics::{Span, dot, tail};
use schemars::JsonSchema;
use serde::Serialize;

/// A drift is reported when chance would show as much this rarely.
const LEVEL: f64 = 0.01;
/// The level at which an equation, with a drift added, misfits too much to measure that drift by.
const MISFIT_LEVEL: f64 = 0.05;
/// The nats by which a drift in proportion to the reading must lead one that is the same for all.
const CLEAR_LEAD: f64 = 2.0;

/// A steady change in the readings from each measurement to the next.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Drift {
    /// The change for each measurement, in the readings' unit.
    pub change: f64,
    /// Its standard error.
    pub error: f64,
    /// The change as a share of the reading, if it is in proportion to that. `change` is then that
    /// of a reading of the mean size.
    pub share: Option<f64>,
    /// The chance of so clear a change if the apparatus were steady.
    pub p_value: f64,
}

impl Drift {
    /// The drift in `rows`, which are in the order of their measurement, if there is one.
    pub(crate) fn of(rows: &Observations, equation: &Equation) -> Option<Self> {
        let residuals = Residuals::new(rows, equation);
        let mean = metrics::mean(&residuals.values)?;
        let offset = residuals.slope(|_| 1.0)?;
        let gain = residuals.slope(|value| value);
        let gain = gain.filter(|gain| gain.evidence() > offset.evidence() + CLEAR_LEAD);
        let (slope, size) = gain.map_or((offset, 1.0), |gain| (gain, mean));
        let p_value = tail::chi_square(slope.t_squared(), 1, Some(slope.dof));
        (p_value <= LEVEL).then_some(Self {
            change: slope.value * size,
            error: slope.error * size.abs(),
            share: gain.map(|gain| gain.value),
            p_value,
        })
    }
}

/// An equation's residuals in errors, and the two ways to explain them without a drift.
struct Residuals {
    values: Vec<f64>,
    weights: Vec<f64>,
    residuals: Vec<f64>,
    /// The rows at each setting.
    settings: Vec<Vec<usize>>,
    /// What a change in the equation's constants, its level or its scale could take up.
    refits: Span,
}

impl Residuals {
    fn new(rows: &Observations, equation: &Equation) -> Self {
        let values = equation.formula.evaluate(rows.columns(), rows.rows());
        let weights =
            Vec::from_iter(equation.measurement_errors(&values).into_iter().map(f64::recip));
        let weighted = |of: &dyn Fn(usize) -> f64| {
            (0..rows.rows()).map(|row| of(row) * weights[row]).collect()
        };
        let slopes = equation.formula.differentiate(rows.columns(), &weights);
        let mut settings = BTreeMap::<Vec<_>, Vec<_>>::new();
        for row in 0..rows.rows() {
            let setting = rows.columns().iter().map(|column| column[row].to_bits());
            settings.entry(setting.collect()).or_default().push(row);
        }
        Self {
            residuals: weighted(&|row| rows.target()[row] - values[row]),
            refits: Span::of(
                slopes.into_iter().chain([weights.clone(), weighted(&|row| values[row])]),
            ),
            settings: settings.into_values().collect(),
            values,
            weights,
        }
    }

    /// The drift, if a reading's is in proportion to `shape` of its value.
    ///
    /// Repeats show it whatever the law. The equation shows it more precisely, but a wrong one would
    /// pass its own misfit for a drift, since late settings are not like early ones.
    fn slope(&self, shape: impl Fn(f64) -> f64) -> Option<Slope> {
        let rows = self.values.len();
        let time = |row: usize| row as f64 * shape(self.values[row]) * self.weights[row];
        let both = [(0..rows).map(time).collect(), self.residuals.clone()];
        let within = both.clone().map(|column| self.within_settings(column));
        let repeats = Slope::fit(within, rows - self.settings.len())?;
        let dof = rows.saturating_sub(self.refits.basis().len());
        let whole = Slope::fit(both.map(|column| self.refits.reject(column)), dof);
        Some(whole.filter(|whole| whole.fits_as_well_as(&repeats)).unwrap_or(repeats))
    }

    /// `column` less its mean at each setting.
    fn within_settings(&self, mut column: Vec<f64>) -> Vec<f64> {
        for rows in &self.settings {
            // Measured from the first, so that equal readings leave exactly nothing.
            let changes: Vec<_> = rows.iter().map(|&row| column[row] - column[rows[0]]).collect();
            let mean = metrics::sum(&changes) / rows.len() as f64;
            rows.iter().zip(changes).for_each(|(&row, change)| column[row] = change - mean);
        }
        column
    }
}

/// A line through the origin, by least squares.
#[derive(Debug, Clone, Copy)]
struct Slope {
    value: f64,
    error: f64,
    /// The sum of squares about it.
    misfit: f64,
    dof: usize,
}

impl Slope {
    /// It is absent if nothing varies, or if it would use the last of `dof` degrees of freedom.
    fn fit([xs, ys]: [Vec<f64>; 2], dof: usize) -> Option<Self> {
        let (dof, spread) = (dof.checked_sub(1).filter(|&left| left > 0)?, dot(&xs, &xs));
        let value = dot(&xs, &ys) / spread;
        let misfit = numerics::sum_pairs(&xs, &ys, |x, y| (y - value * x) * (y - value * x));
        let error = (misfit / dof as f64 / spread).sqrt();
        (value.is_finite() && dot(&ys, &ys) > 0.0).then_some(Self { value, error, misfit, dof })
    }

    fn t_squared(&self) -> f64 {
        (self.value / self.error) * (self.value / self.error)
    }

    /// The log of its likelihood over that of no slope.
    fn evidence(&self) -> f64 {
        self.dof as f64 / 2.0 * libm::log1p(self.t_squared() / self.dof as f64)
    }

    /// The lack-of-fit test against a fit with more constants.
    fn fits_as_well_as(&self, freer: &Self) -> bool {
        let lack = (self.misfit - freer.misfit) / (freer.misfit / freer.dof as f64);
        self.dof > freer.dof
            && tail::chi_square(lack, self.dof - freer.dof, Some(freer.dof)) > MISFIT_LEVEL
    }
}

#[test]
fn a_slope_and_its_error_match_a_hand_calculation() {
    // The slope is 5/2, and the squares about it are ¼ + ¼ + 1.
    let slope = Slope::fit([vec![-1.0, 0.0, 1.0], vec![-2.0, -1.0, 3.0]], 3).unwrap();
    assert_eq!((slope.value, slope.misfit, slope.error), (2.5, 1.5, 0.375_f64.sqrt()));
}
