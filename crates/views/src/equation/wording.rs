//! Equations and their errors in words.

use equation_finder::{Constant, Equation, Sigma, Source, Verdict};
use formula::{Formula, Names, Style};

use crate::words::{counted, grouped, p_value};

/// The most significant digits that are shown of a constant.
const MAX_DIGITS: i32 = 12;

/// What the variables and the target of an equation are called.
#[derive(Debug, Clone)]
pub struct Labels {
    /// The input columns.
    pub inputs: Names,
    /// The target column.
    pub target: String,
}

impl Labels {
    /// The right-hand side, with the digits that its errors justify.
    pub fn right_side(&self, equation: &Equation, style: Style) -> String {
        equation.formula.print(style, &self.inputs, |slot, _| justified(equation.constants[slot]))
    }

    /// Both sides.
    pub fn equation(&self, equation: &Equation) -> String {
        self.equated(&self.right_side(equation, Style::Text))
    }

    pub(crate) fn equated(&self, right_side: &str) -> String {
        format!("{} = {right_side}", Style::Text.name(&Names::new(vec![self.target.clone()]), 0))
    }

    /// A formula whose errors are not at hand.
    pub(crate) fn rough(&self, formula: &Formula) -> String {
        formula.print(Style::Text, &self.inputs, |_, value| digits(value, 4))
    }

    /// Some columns' names, as a list in a sentence.
    pub fn list(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let mut names: Vec<_> =
            columns.into_iter().map(|c| Style::Text.name(&self.inputs, c)).collect();
        if names.len() > 9 {
            let more = names.drain(8..).count();
            names.push(format!("{more} more"));
        }
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }

    /// Where the residuals still have a pattern.
    pub(crate) fn deviation(&self, equation: &Equation) -> Option<String> {
        let strongest = equation.deviations.first()?;
        Some(format!(
            "The residuals deviate systematically with {} ({}).",
            self.list(equation.deviations.iter().map(|deviation| deviation.column)),
            p_value(strongest.p_value)
        ))
    }
}

fn magnitude(value: f64) -> i32 {
    libm::log10(value.abs()).floor() as i32
}

/// `value` to `count` significant digits, with an exponent only where that is shorter or clearer.
pub(crate) fn digits(value: f64, count: i32) -> String {
    let scientific = format!("{value:.*e}", count.max(1) as usize - 1);
    match scientific.parse::<f64>() {
        Ok(0.0) => "0".into(),
        Ok(rounded) if (1e-4..1e6).contains(&rounded.abs()) => {
            format!("{rounded:.*}", (count - 1 - magnitude(rounded)).max(0) as usize)
        }
        _ => scientific,
    }
}

/// A constant down to the second digit of its error, or further if rounding would spoil the fit.
pub(crate) fn justified(Constant { value, error, resolution, .. }: Constant) -> String {
    if value == 0.0 || error.is_nan() {
        return digits(value, 6);
    }
    let last = magnitude(error).saturating_sub(1).min(magnitude(resolution));
    match magnitude(value).saturating_sub(last).saturating_add(1) {
        count @ ..=MAX_DIGITS => digits(value, count.max(2)),
        // The data are exact, and trailing zeros would say nothing.
        _ => {
            let most = digits(value, MAX_DIGITS);
            let mut shorter = (1..MAX_DIGITS).map(|count| digits(value, count));
            shorter.find(|text| text.parse::<f64>() == most.parse()).unwrap_or(most)
        }
    }
}

/// A verdict's word in JSON.
pub fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::Rejected => "rejected",
        Verdict::Untested => "untested",
    }
}

fn error_size(sigma: &Sigma) -> String {
    match sigma {
        Sigma::Constant(sigma) => format!(" of {}", digits(*sigma, 2)),
        Sigma::Share(share) => format!(" of {}%", digits(100.0 * share, 2)),
        Sigma::Each(_) => String::new(),
    }
}

/// The verdict and its grounds. `subject` is what fails to fit, if it does fail.
pub(crate) fn verdict(equation: &Equation, subject: &str) -> String {
    let size = error_size(&equation.sigma);
    let error = match equation.source {
        Source::Repeats(dof) => format!("the error{size} that {} show", counted(dof, "repeat")),
        _ => format!("the stated error{size}"),
    };
    let Some(test) = equation.test else {
        return match equation.source {
            Source::Scatter
                if equation.constants.iter().all(|constant| !constant.error.is_nan()) =>
            {
                format!(
                    "Untested: the measurement error is unknown, so a scatter{size} about the equation \
                 stands in for it. A verdict needs a stated error, or repeats that differ."
                )
            }
            _ => "Untested: it has a constant for each setting, so it could not fail.".into(),
        };
    };
    let grounds = format!(
        "chi-square {} on {} degrees of freedom, {}",
        digits(test.chi_square, 4),
        grouped(test.dof),
        p_value(test.p_value)
    );
    match equation.verdict() {
        Verdict::Accepted => format!("Accepted: it fits within {error} ({grounds})."),
        _ => format!("Rejected: {subject} within {error} ({grounds})."),
    }
}

#[test]
fn constants_show_the_digits_that_their_errors_justify() {
    let show =
        |value, error| justified(Constant { value, error, resolution: error, interval: [0.0; 2] });
    let correlated =
        Constant { value: 0.012346, error: 0.004, resolution: 2e-5, interval: [0.0; 2] };
    assert_eq!(justified(correlated), "0.01235");
    assert_eq!(show(6.67412, 0.003), "6.6741");
    assert_eq!(show(6.67412e-11, 3e-13), "6.674e-11");
    assert_eq!(show(14071.3, 420.0), "14070");
    assert_eq!(show(0.09996, 0.02), "0.10");
    assert_eq!(show(1.5, 0.0), "1.5");
}
