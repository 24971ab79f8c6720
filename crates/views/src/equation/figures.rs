//! The fit, its residuals, and accuracy against size.

use equation_finder::{Equation, Observations};
use report::{Figure, Ink, Panel};
use results::equation::{FrontPoint, Labels};

/// The most variables against which residuals are drawn.
const PANELS: usize = 6;
/// The points of a drawn curve.
const CURVE: usize = 200;

fn pairs<'a>(xs: &'a [f64], ys: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + 'a {
    xs.iter().copied().zip(ys.iter().copied())
}

fn span(values: &[f64]) -> [f64; 2] {
    metrics::range(values.iter().copied())
}

/// The curve through the measurements if it has one variable, and otherwise one against the other.
pub(super) fn fit(labels: &Labels, equation: &Equation, rows: &Observations) -> Figure {
    let mut used: Vec<_> = equation.formula.variables().collect();
    used.sort_unstable();
    used.dedup();
    if used.is_empty() && !rows.columns().is_empty() {
        used.push(0);
    }
    let panel = if let [only] = used[..] {
        let [low, high] = span(&rows.columns()[only]);
        let xs: Vec<_> =
            (0..=CURVE).map(|n| low + (high - low) * n as f64 / CURVE as f64).collect();
        let columns = vec![xs.clone(); only + 1];
        let (values, errors) = (
            equation.formula.evaluate(&columns, xs.len()),
            equation.prediction_errors(&columns, xs.len()),
        );
        let band = pairs(&xs, &values)
            .zip(errors)
            .map(|((x, y), error)| (x, y - 2.0 * error, y + 2.0 * error));
        Panel::new("The fit", &labels.inputs.columns[only], &labels.target)
            .band("Two standard errors", Ink::Orange, band)
            .dots("Measured", Ink::Blue, pairs(&rows.columns()[only], rows.target()))
            .line("Equation", Ink::Red, pairs(&xs, &values))
    } else {
        let values = equation.formula.evaluate(rows.columns(), rows.rows());
        Panel::new(
            "The fit",
            format!("{} by the equation", labels.target),
            format!("{} as measured", labels.target),
        )
        .dots("Rows", Ink::Blue, pairs(&values, rows.target()))
        .line("Perfect agreement", Ink::Red, span(&values).map(|x| (x, x)))
    };
    Figure::new("fit", "The equation on the rows that it was fitted to.").panel(panel)
}

/// Each row's miss, in measurement errors.
fn standard_residuals(equation: &Equation, rows: &Observations) -> Vec<f64> {
    let values = equation.formula.evaluate(rows.columns(), rows.rows());
    let errors = equation.measurement_errors(&values);
    pairs(rows.target(), &values)
        .zip(errors)
        .map(|((y, value), error)| (y - value) / error)
        .collect()
}

/// Residuals against each variable, those with a deviation first.
pub(crate) fn residuals(
    name: &str,
    labels: &Labels,
    equation: &Equation,
    rows: &Observations,
) -> Figure {
    let residuals = standard_residuals(equation, rows);
    let deviates = |column| equation.deviations.iter().any(|found| found.column == column);
    let mut columns: Vec<_> = (0..rows.columns().len()).collect();
    columns.sort_by_key(|&column| (!deviates(column), !equation.formula.uses(column)));
    let caption = "Residuals, in measurement errors. A right equation leaves no pattern.";
    columns.into_iter().take(PANELS).fold(Figure::new(name, caption), |figure, column| {
        let (name, xs) = (&labels.inputs.columns[column], &rows.columns()[column]);
        let (title, ink) = if deviates(column) {
            ("Systematic deviation", Ink::Red)
        } else {
            ("No pattern found", Ink::Blue)
        };
        let zero = span(xs).map(|x| (x, 0.0));
        figure.panel(
            Panel::new(title, name, "Residual").dots("", ink, pairs(xs, &residuals)).dashed(
                "",
                Ink::Grey,
                zero,
            ),
        )
    })
}

pub(super) fn front(front: &[FrontPoint], equation: &Equation) -> Figure {
    let points = || front.iter().map(|point| (point.size as f64, libm::log10(point.misfit)));
    let panel =
        Panel::new("Accuracy against size", "Nodes", "log₁₀ of misfit over the chosen one's")
            .line("", Ink::Blue, points())
            .dots("Best of its size", Ink::Blue, points())
            .rule("The chosen equation", Ink::Red, equation.formula.size() as f64);
    Figure::new("front", "Past the chosen size, more nodes buy too little.").panel(panel)
}

/// The residuals against the variable with which they deviate most, for a terminal.
pub(super) fn deviation(
    labels: &Labels,
    equation: &Equation,
    rows: &Observations,
) -> Option<Panel> {
    let column = equation.deviations.first()?.column;
    let title = format!("Residuals, in measurement errors, as {} rises", labels.list([column]));
    let residuals = standard_residuals(equation, rows);
    Some(Panel::new(title, "", "").dots("", Ink::Red, pairs(&rows.columns()[column], &residuals)))
}
