//! The 95% bands of an equation, with its doubts about its own form.

use formula::{Formula, Uncertainty};
use numerics::tail;
use serde::{Deserialize, Serialize};

use crate::{Equation, Sigma, Verdict};

/// The chance that the truth is beyond one end of a band.
pub(crate) const TAIL: f64 = 0.025;

/// All that it takes to put bands on new rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bands {
    /// The equation, and each other form that is likely enough to matter.
    curves: Vec<Curve>,
    /// A measurement's error is the first plus the second times the value's size.
    noise: [f64; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Curve {
    formula: Formula,
    uncertainty: Uncertainty,
    /// How many of its errors the band must reach each way.
    reach: f64,
}

/// The ends of a band on each row, or NaN where the equation has no value.
pub type Ends = [Vec<f64>; 2];

/// How many of its own errors a 95% interval must reach about a form that has this `chance` of being
/// the right one. Less likely forms cannot fill a tail, and have none.
pub(crate) fn reach(equation: &Equation, chance: f64) -> Option<f64> {
    (chance > TAIL).then(|| tail::critical(TAIL / chance, equation.scatter.1))
}

impl Bands {
    /// For an equation whose form is taken as right.
    pub fn of(equation: &Equation) -> Self {
        Self::with_doubts(equation, [])
    }

    /// For an equation and some other forms, each with its chance of being the right one.
    pub(crate) fn with_doubts<'a>(
        equation: &'a Equation,
        others: impl IntoIterator<Item = (&'a Equation, f64)>,
    ) -> Self {
        // A stated error that the rows reject is no guide to new ones.
        let excess = match (equation.verdict(), equation.scatter.1, equation.test) {
            (Verdict::Rejected, None, Some(test)) => test.ratio().sqrt(),
            _ => 1.0,
        };
        let curve = |(own, chance): (&Equation, f64)| {
            let (formula, uncertainty) = (own.formula.clone(), own.uncertainty.clone());
            Some(Curve { formula, uncertainty, reach: excess * reach(own, chance)? })
        };
        let noise = match &equation.sigma {
            Sigma::Constant(sigma) => [*sigma, 0.0],
            Sigma::Share(share) => [0.0, *share],
            Sigma::Each(sigmas) => [metrics::typical_size(sigmas), 0.0],
        };
        let curves = [(equation, 1.0)].into_iter().chain(others).filter_map(curve).collect();
        Self { curves, noise: noise.map(|size| size * equation.scatter.0) }
    }

    /// The same doubts, about the equation as it was fitted to more rows.
    pub(crate) fn around(self, equation: &Equation) -> Self {
        let mut bands = Self::of(equation);
        bands.curves.extend(self.curves);
        bands
    }

    /// The band of the true curve, and that of a new measurement, on each of `rows` rows. Another
    /// form counts only on the rows where it has a value.
    pub fn on(&self, columns: &[Vec<f64>], rows: usize) -> [Ends; 2] {
        let mut bands: [Ends; 2] = std::array::from_fn(|_| [0, 1].map(|_| vec![f64::NAN; rows]));
        for (place, Curve { formula, uncertainty, reach }) in self.curves.iter().enumerate() {
            let errors = crate::prediction::errors(formula, uncertainty, columns, rows);
            for (row, (value, error)) in
                formula.evaluate(columns, rows).into_iter().zip(errors).enumerate()
            {
                let measured = libm::hypot(error, self.noise[0] + self.noise[1] * value.abs());
                if (value + measured).is_finite() && (place == 0 || !bands[0][0][row].is_nan()) {
                    for ([low, high], error) in bands.iter_mut().zip([error, measured]) {
                        low[row] = low[row].min(value - reach * error);
                        high[row] = high[row].max(value + reach * error);
                    }
                }
            }
        }
        bands
    }

    /// The formulas that it evaluates, if each has an uncertainty that suits it, as decoded bands
    /// may not.
    pub fn formulas(&self) -> Option<impl Iterator<Item = &Formula>> {
        let suits = |curve: &Curve| curve.uncertainty.is_for(curve.formula.constants().len());
        self.curves.iter().all(suits).then(|| self.curves.iter().map(|curve| &curve.formula))
    }
}
