//! Equations and their errors in words.

use equation_finder::{Equation, Sigma, Source, Verdict};
use results::equation::Labels;
use wording::{counted, grouped, p_value, rounded};

/// Where the residuals still have a pattern.
pub(crate) fn deviation(labels: &Labels, equation: &Equation) -> Option<String> {
    let strongest = equation.deviations.first()?;
    Some(format!(
        "The residuals deviate systematically with {} ({}).",
        labels.list(equation.deviations.iter().map(|deviation| deviation.column)),
        p_value(strongest.p_value)
    ))
}

fn error_size(sigma: &Sigma) -> String {
    match sigma {
        Sigma::Constant(sigma) => format!(" of {}", rounded(*sigma, 2)),
        Sigma::Share(share) => format!(" of {}%", rounded(100.0 * share, 2)),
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
        rounded(test.chi_square, 4),
        grouped(test.dof),
        p_value(test.p_value)
    );
    match equation.verdict() {
        Verdict::Accepted => format!("Accepted: it fits within {error} ({grounds})."),
        _ => format!("Rejected: {subject} within {error} ({grounds})."),
    }
}
