//! Equations and their errors in words.

use equation_finder::{Equation, Evidence, LawOrLuck, Sigma, Source, Verdict};
use formula::{Formula, Names, Op, Style};
use results::equation::{Labels, justified};
use wording::{counted, first_few, grouped, p_value, rounded};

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
        Source::Repeats(dof) => format!("the error{size} from {}", counted(dof, "repeat")),
        _ => format!("the stated error{size}"),
    };
    let Some(test) = equation.test else {
        return match equation.source {
            Source::Scatter
                if equation.constants.iter().all(|constant| !constant.error.is_nan()) =>
            {
                format!(
                    "Untested: the measurement error is unknown, so a scatter{size} about the equation \
                 stands in for it. A test of fit needs a stated error, or repeats that differ."
                )
            }
            _ => "Untested: it has a constant for each setting, so it could not fail.".into(),
        };
    };
    let (dof, p) = (grouped(test.dof), p_value(test.p_value));
    let grounds = match test.error_dof {
        None => {
            format!("chi-square {} on {dof} degrees of freedom, {p}", rounded(test.chi_square, 4))
        }
        Some(other) => format!(
            "F = {} on {dof} and {} degrees of freedom, {p}",
            rounded(test.ratio(), 3),
            grouped(other)
        ),
    };
    match equation.verdict() {
        Verdict::Accepted => format!("Accepted: it fits within {error} ({grounds})."),
        Verdict::Rejected => format!("Rejected: {subject} within {error} ({grounds})."),
        Verdict::Untested => format!(
            "Untested: {error} is too uncertain to reject even a poor fit ({grounds}). State the \
             error, or repeat more settings."
        ),
    }
}

/// Law or luck, for an equation that a search found or else that was given.
pub(super) fn evidence(evidence: &Evidence, is_search: bool) -> String {
    let p = p_value(evidence.p_value);
    let chance = if is_search {
        "the same search would find in unrelated columns"
    } else {
        "chance would give it"
    };
    match evidence.verdict {
        LawOrLuck::Law => format!("A law: it explains more than {chance} ({p})."),
        LawOrLuck::TooShort => "Too few rows to tell law from luck.".into(),
        LawOrLuck::Luck if evidence.is_serial_luck => format!(
            "Luck: each row is much like the one before, and series that wander often resemble each \
             other. {} explains no more than the earlier rows do ({p}). If the order of the rows \
             means nothing, shuffle them.",
            if is_search { "The best form" } else { "The formula" }
        ),
        LawOrLuck::Luck if is_search => {
            "Luck: no form was found that explains more than chance would, so the answer is a constant.".into()
        }
        LawOrLuck::Luck => format!("Luck: it explains no more than {chance} ({p})."),
    }
}

/// The numbers that are stated as exact, each with its measurement.
pub(super) fn snapped(unsnapped: &results::equation::Equation) -> String {
    let constants = unsnapped.constants.iter().zip(&unsnapped.fit.constants);
    let snaps = constants.filter_map(|(own, &measured)| {
        let number = Formula::leaf(Op::Number(own.snapped_to??)).normal_form().formula();
        let number = number.print_exact(Style::Text, &Names::new(Vec::new()));
        Some(format!("{number} (measured as {} ± {})", justified(measured), rounded(own.error, 2)))
    });
    format!("Taken as exact: {}.", first_few(snaps, 4, ", "))
}
