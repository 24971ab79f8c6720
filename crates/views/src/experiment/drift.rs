//! An apparatus that drifts. The equation's errors and test take it to be steady, so they are left out.

use report::{Document, Figure, Ink, Panel};
use results::experiment::{Drift, Experiment};
use wording::{p_value, rounded};

/// The drift, and the equation with a caution.
pub(super) fn describe(found: &Experiment, drift: &Drift, title: &str) -> Document {
    let mut page = Document::new(title);
    let with_error = |factor: f64| {
        let [change, error] = [drift.change, drift.error].map(|own| (own * factor).abs());
        format!("{} ± {}", rounded(change, 3), rounded(error, 2))
    };
    let (direction, amount) = match drift.share {
        Some(share) => (share, format!("{} percent", with_error(100.0 * share / drift.change))),
        None => (drift.change, with_error(1.0)),
    };
    page.paragraph(format!(
        "The apparatus drifts: at the same settings, its reading {} by {amount} with each \
         measurement ({}).",
        if direction > 0.0 { "rises" } else { "falls" },
        p_value(drift.p_value)
    ));
    page.code(&found.fitted.equation.text).paragraph(
        "This equation fits best, but do not rely on it: the drift may have shaped it, and passes \
         for measurement error in any test of it. Steady the apparatus, and start a new --log.",
    );
    page
}

pub(super) fn figure(found: &Experiment) -> Figure {
    let (formula, rows) = (&found.fitted.equation.fit.formula, &found.fitted.observations);
    let residuals = rows.target().iter().zip(formula.evaluate(rows.columns(), rows.rows()));
    let points =
        (1_u32..).zip(residuals).map(|(n, (measured, value))| (n.into(), measured - value));
    let panel = Panel::new("Drift", "Measurement", "Reading less the equation");
    Figure::new("drift", "The residuals in the order of their measurement.").panel(panel.dots(
        "",
        Ink::Blue,
        points,
    ))
}
