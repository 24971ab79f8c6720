//! A formula fitted to all rows, with its errors and its verdict.

use std::fmt;

use control::Monitor;
use formula::normal::{Number, Sum};
use formula::{Data, Fit, Formula, NotFinite, Patience, Uncertainty};
use schemars::JsonSchema;
use serde::Serialize;

use crate::LEVEL;
use crate::Observations;
use crate::deviation::{Deviation, deviations};
use crate::judge::{loosen, shape};
use crate::noise::{Noise, ROUNDING, Sigma};

/// The most times that a proportional error is worked out again from the fitted values.
const REWEIGHTINGS: usize = 20;
/// Constants to a ten-thousandth of their errors, even on a million rows.
const PATIENCE: Patience = Patience { trials: 100, tolerance: 1e-14 };
/// The steps that a fit takes even when time is up. From near its best, they are nearly enough.
const LEAST_TRIALS: usize = 3;
/// A test that would pass a misfit of ten times the error has no power, and one that has passed a
/// misfit of three times has shown as much. These are their squares.
const MISFITS: [f64; 2] = [100.0, 10.0];
/// Weights are stable once none changes by this share.
const STABLE: f64 = 1e-5;

/// Whether an equation fits within error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Its chi-square passes at the 0.1% level.
    Accepted,
    /// It does not.
    Rejected,
    /// The error is unknown or rests on too few repeats, or there are no more settings than constants.
    Untested,
}

/// Its word in JSON.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How the size of the measurement error is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The user gave it.
    Stated,
    /// From repeated settings, with this many degrees of freedom.
    Repeats(usize),
    /// It is not. The scatter about the equation stands in for it.
    Scatter,
}

/// A chi-square test. With repeats it is that of the settings' means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Test {
    /// The sum of squared residuals, in errors.
    pub chi_square: f64,
    /// Its degrees of freedom.
    pub dof: usize,
    /// Those of the error, if it comes from repeats. The test is then Fisher's.
    pub error_dof: Option<usize>,
    /// The chance of one so large, were the equation right.
    pub p_value: f64,
}

impl Test {
    /// Chi-square for each degree of freedom, which with repeats is F.
    pub fn ratio(&self) -> f64 {
        self.chi_square / self.dof as f64
    }

    fn has_power(&self) -> bool {
        let chance =
            numerics::tail::chi_square(MISFITS[0] * self.dof as f64, self.dof, self.error_dof);
        self.error_dof.is_none() || chance < LEVEL && self.ratio() <= MISFITS[1]
    }
}

/// A fitted constant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Constant {
    /// Its best value.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
    /// The change in it alone that would worsen chi-square by 1. Where constants are correlated,
    /// this is far below the error, and rounding must not exceed it.
    pub resolution: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
}

/// A formula at its best constants.
#[derive(Debug, Clone)]
pub struct Equation {
    /// The right-hand side.
    pub formula: Formula,
    /// The constants, by slot.
    pub constants: Vec<Constant>,
    /// The measurement error.
    pub sigma: Sigma,
    /// How that is known.
    pub source: Source,
    /// The test, where one is possible.
    pub test: Option<Test>,
    /// The variables on which the residuals still depend.
    pub deviations: Vec<Deviation>,
    pub(crate) uncertainty: Uncertainty,
    /// False if the fit ended before its constants came to rest.
    pub converged: bool,
    /// The log-likelihood of the rows, but for a constant, with the error's size at its best.
    pub log_likelihood: f64,
    /// The scatter about the equation, in units of `sigma`, with its degrees of freedom. A stated
    /// error stands for itself.
    pub(crate) scatter: (f64, Option<usize>),
    pub(crate) floor: f64,
}

/// A fit whose weights agree with its own values.
struct Stable {
    fit: Fit,
    sigma: Sigma,
    weights: Vec<f64>,
    values: Vec<f64>,
}

impl Stable {
    fn of(
        formula: &Formula,
        rows: &Observations,
        sigma: Sigma,
        monitor: &Monitor,
    ) -> Result<Self, NotFinite> {
        let Observations { columns, target, floor, .. } = rows;
        // Weights from the observed values would favour the rows that came out low.
        let mut weights = sigma.weights(&formula.evaluate(columns, target.len()), *floor);
        let (mut formula, mut rounds) = (formula.clone(), 1..REWEIGHTINGS);
        let gives_up = |tried| tried >= LEAST_TRIALS && monitor.is_overdue();
        loop {
            let fit = formula.fit_until(
                Data { columns, target, weights: &weights },
                PATIENCE,
                gives_up,
            )?;
            let values = fit.formula.evaluate(columns, target.len());
            let next = sigma.weights(&values, *floor);
            let is_stable = next.iter().zip(&weights).all(|(a, b)| (a - b).abs() <= STABLE * b);
            if is_stable || rounds.next().is_none() || monitor.is_overdue() {
                return Ok(Self { fit, sigma, weights, values });
            }
            (formula, weights) = (fit.formula, next);
        }
    }

    /// The test, how the error is known, and its square in the weights' unit.
    fn test(&self, rows: &Observations) -> (Option<Test>, Source, Option<f64>) {
        let (total, count) = (self.fit.chi_square, self.fit.formula.constants().len());
        let (source, variance, error_dof, lack, settings) = match &rows.noise {
            Noise::Stated(_) => (Source::Stated, 1.0, None, total, rows.rows()),
            Noise::Repeats(repeats) => {
                let (pure, dof) = (repeats.pure_error(&rows.target, &self.weights), repeats.dof());
                let lack = (total - pure).max(0.0);
                (
                    Source::Repeats(dof),
                    repeats.variance(&rows.target, &self.weights),
                    Some(dof),
                    lack,
                    repeats.settings(),
                )
            }
            Noise::Unknown => return (None, Source::Scatter, None),
        };
        let (chi_square, dof) = (lack / variance, settings.saturating_sub(count));
        let test = Test {
            chi_square,
            dof,
            error_dof,
            p_value: numerics::tail::chi_square(chi_square, dof, error_dof),
        };
        ((dof > 0).then_some(test), source, Some(variance))
    }

    /// The log-likelihood, with the error's size at its best.
    fn likelihood(&self) -> f64 {
        let log_weights = metrics::sum(&formula::Function::Log.over(&self.weights));
        log_weights - self.weights.len() as f64 / 2.0 * libm::log(self.fit.chi_square.max(1e-300))
    }
}

impl Equation {
    /// Fits a formula whose constants are already near their best.
    pub(crate) fn fit(
        formula: &Formula,
        rows: &Observations,
        monitor: &Monitor,
    ) -> Result<Self, NotFinite> {
        Self::fit_among(formula, rows, rows.noise.sigmas(&rows.target), monitor)
    }

    /// The same, with whichever of `sigmas` makes the residuals likeliest.
    pub(crate) fn fit_among(
        formula: &Formula,
        rows: &Observations,
        sigmas: Vec<Sigma>,
        monitor: &Monitor,
    ) -> Result<Self, NotFinite> {
        let fits =
            sigmas.into_iter().filter_map(|sigma| Stable::of(formula, rows, sigma, monitor).ok());
        let likelier =
            |a: Stable, b: Stable| if b.likelihood() > a.likelihood() + 1e-6 { b } else { a };
        Ok(Self::assess(fits.reduce(likelier).ok_or(NotFinite)?, rows))
    }

    /// The answer that nothing is there.
    pub(crate) fn constant(rows: &Observations, monitor: &Monitor) -> Self {
        let constant = Sum::from(Number::free(1.0)).formula();
        Self::fit(&constant, rows, monitor).expect("a constant fits any checked rows")
    }

    fn assess(stable: Stable, rows: &Observations) -> Self {
        let (test, source, size) = stable.test(rows);
        let log_likelihood = stable.likelihood();
        let Stable { fit, sigma, weights, values } = stable;
        // The scatter about the equation rests on more rows than that of the repeats does.
        let spare = rows.rows().saturating_sub(fit.formula.constants().len());
        let (variance, error_dof) = match source {
            Source::Stated => (1.0, None),
            _ if spare == 0 => (f64::NAN, None),
            _ => (fit.chi_square / spare as f64, Some(spare)),
        };
        let (uncertainty, reach) =
            (fit.uncertainty(variance.sqrt()), numerics::tail::critical_95(error_dof));
        let constant = |(slot, value): (usize, f64)| {
            let (error, resolution) = (uncertainty.errors[slot], uncertainty.errors_alone[slot]);
            Constant {
                value,
                error,
                resolution,
                interval: [value - reach * error, value + reach * error],
            }
        };
        let weighted = rows.target.iter().zip(&weights);
        let squares: f64 = weighted.clone().map(|(y, w)| (y * w) * (y * w)).sum();
        let residuals: Vec<_> = weighted.zip(&values).map(|((y, w), f)| (y - f) * w).collect();
        let is_exact = fit.chi_square <= ROUNDING * ROUNDING * squares;
        // Readings that were rounded alike would otherwise make any miss look systematic.
        let least = size.filter(|_| source != Source::Stated).unwrap_or(0.0);
        let columns = if is_exact { &[] } else { &rows.columns[..] };
        Self {
            constants: fit.formula.constants().into_iter().enumerate().map(constant).collect(),
            sigma: sigma.times(size.unwrap_or(variance).sqrt()),
            deviations: deviations(columns, &residuals, source == Source::Stated, least),
            converged: fit.converged,
            formula: fit.formula,
            source,
            test,
            uncertainty,
            log_likelihood,
            scatter: (size.map_or(1.0, |size| (variance / size).sqrt()), error_dof),
            floor: rows.floor,
        }
    }

    /// The same form fitted to other rows, if it has a value on all of them.
    pub fn refit(&self, rows: &Observations, monitor: &Monitor) -> Option<Self> {
        Self::fit(&self.formula, rows, monitor).ok()
    }

    /// Whether the two differ only in their constants and coefficients.
    pub fn has_form_of(&self, other: &Self) -> bool {
        let form = |equation: &Self| shape(&loosen(equation.formula.normal_form()));
        form(self) == form(other)
    }

    /// Whether it fits within error.
    pub fn verdict(&self) -> Verdict {
        match self.test {
            Some(test) if test.p_value < LEVEL => Verdict::Rejected,
            Some(test) if test.has_power() => Verdict::Accepted,
            _ => Verdict::Untested,
        }
    }

    /// Whether it uses no input.
    pub fn is_constant(&self) -> bool {
        self.formula.variables().next().is_none()
    }

    /// Whether nothing speaks against it.
    pub fn fits(&self) -> bool {
        self.verdict() != Verdict::Rejected && self.deviations.is_empty()
    }
}
