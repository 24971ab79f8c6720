//! One equation, with its constants and its test.

use formula::Style;
use schemars::JsonSchema;
use serde::Serialize;

use super::labels::Labels;

/// A formula at its best constants.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Equation {
    /// Both sides, with the digits that the errors justify.
    pub text: String,
    /// The right-hand side in Python, with its constants by name.
    pub form: String,
    /// The same with their values in full.
    pub python: String,
    /// The right-hand side in LaTeX.
    pub latex: String,
    /// Its nodes.
    pub size: usize,
    /// Its constants.
    pub constants: Vec<Constant>,
    /// The sum of squared residuals, in errors, where a test is possible.
    pub chi_square: Option<f64>,
    /// Its degrees of freedom.
    pub dof: Option<usize>,
    /// Where the error comes from repeats, the test is of this F: chi-square over `dof`.
    pub f: Option<f64>,
    /// The degrees of freedom of the repeats.
    pub error_dof: Option<usize>,
    /// The chance of one so large, were the equation right.
    pub p_value: Option<f64>,
    /// The variables on which the residuals still depend.
    pub deviations: Vec<Deviation>,
    /// The fit, which can predict.
    #[serde(skip)]
    pub fit: equation_finder::Equation,
}

/// A fitted constant.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Constant {
    /// Its name in the equation's form.
    pub name: String,
    /// Its best value.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
    /// The low end of its 95% interval.
    pub lo95: f64,
    /// The high end.
    pub hi95: f64,
    /// Only in an unsnapped equation: the simple number that it was snapped to, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapped_to: Option<Option<f64>>,
}

/// The mean residual differs between ranges of a variable by more than chance allows.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Deviation {
    /// The variable.
    pub variable: String,
    /// The chance of so large a difference.
    pub p_value: f64,
    /// The share of the residuals' variance that it accounts for.
    pub share: f64,
}

impl Equation {
    /// With constants called `c1`, `c2` and so on.
    pub fn new(fit: equation_finder::Equation, labels: &Labels) -> Self {
        Self::named(fit, labels, |slot| labels.numbered('c', slot))
    }

    /// `name` gives each constant's, by slot.
    pub fn named(
        fit: equation_finder::Equation,
        labels: &Labels,
        name: impl Fn(usize) -> String,
    ) -> Self {
        let constant = |(slot, constant): (usize, &equation_finder::Constant)| {
            let equation_finder::Constant { value, error, interval: [lo95, hi95], .. } = *constant;
            Constant { name: name(slot), value, error, lo95, hi95, snapped_to: None }
        };
        let deviation = |&equation_finder::Deviation { column, p_value, share }| Deviation {
            variable: labels.inputs.columns[column].clone(),
            p_value,
            share,
        };
        Self {
            text: labels.equated(&labels.right_side(&fit, Style::Text)),
            form: fit.formula.print(Style::Python, &labels.inputs, |slot, _| name(slot)),
            python: fit.formula.print_exact(Style::Python, &labels.inputs),
            latex: labels.right_side(&fit, Style::Latex),
            size: fit.formula.size(),
            constants: fit.constants.iter().enumerate().map(constant).collect(),
            chi_square: fit.test.map(|test| test.chi_square),
            dof: fit.test.map(|test| test.dof),
            f: fit.test.filter(|test| test.error_dof.is_some()).map(|test| test.ratio()),
            error_dof: fit.test.and_then(|test| test.error_dof),
            p_value: fit.test.map(|test| test.p_value),
            deviations: fit.deviations.iter().map(deviation).collect(),
            fit,
        }
    }
}
