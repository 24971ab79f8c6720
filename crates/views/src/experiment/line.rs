//! A theory that descends towards a hidden line.

use report::{Cell, Document, Figure, Ink, Panel, Rows, Table};
use results::experiment::{Line, LineFit};

use crate::{Presentation, indexed, row};

/// One theory in this many is drawn, and one in twice as many is listed in the summary.
const STRIDE: usize = 5;

fn text(line: LineFit) -> String {
    let sign = if line.intercept < 0.0 { '-' } else { '+' };
    format!("y = {:.3}*x {sign} {:.3}", line.slope, line.intercept.abs())
}

fn steps(line: &Line, stride: usize, cell: fn(f64) -> Cell) -> Rows<'_> {
    let row = move |(step, fit): (usize, &LineFit)| {
        let figures = [fit.slope, fit.intercept, fit.error_on_data, fit.error_from_reality];
        row![step].into_iter().chain(figures.map(cell))
    };
    let columns = ["step", "slope", "intercept", "error_on_data", "error_from_reality"];
    Rows::new(columns, line.steps.iter().enumerate().step_by(stride).map(row))
}

/// What the descent came to.
pub fn finding(Line { theory, reality, steps, .. }: &Line) -> String {
    format!(
        "In {} steps the mean absolute error on the data went from {:.3} to {:.3}. The hidden line \
        is {}, and the last theory is {:.3} from it on average.",
        steps.len() - 1,
        steps[0].error_on_data,
        theory.error_on_data,
        text(*reality),
        theory.error_from_reality,
    )
}

/// The theories over the data, and their errors by step.
pub fn figure(Line { theory, reality, steps, data, .. }: &Line) -> Figure {
    let xs = metrics::range(data.iter().map(|point| point.0));
    let ends = |line: &LineFit| xs.map(|x| (x, line.slope * x + line.intercept));
    let earlier = |panel: Panel, line| panel.line("Earlier theories", Ink::Grey, ends(line));
    let world = steps.iter().step_by(STRIDE).fold(Panel::new("The theories", "x", "y"), earlier);
    let world = world
        .dots("Measured", Ink::Blue, data.iter().copied())
        .line("Last theory", Ink::Red, ends(theory))
        .dashed("Reality", Ink::Green, ends(reality));
    let (seen, unseen): (Vec<_>, Vec<_>) =
        steps.iter().map(|fit| (fit.error_on_data, fit.error_from_reality)).unzip();
    let errors = Panel::new("Their errors", "Step", "Mean absolute error")
        .line("On the data", Ink::Blue, indexed(0, &seen))
        .dashed("From reality", Ink::Orange, indexed(0, &unseen));
    Figure::new("descent", "Theories improving, from noisy data alone.").panel(world).panel(errors)
}

fn describe(line: &Line, mut page: Document) -> Document {
    page.code(text(line.theory)).paragraph(finding(line));
    let rows = steps(line, 2 * STRIDE, |value| Cell::fixed(value, 3));
    page.table(Table::head("The theories", rows, usize::MAX));
    page
}

impl Presentation for Line {
    fn summary(&self) -> Document {
        describe(self, Document::new(""))
    }

    fn rows(&self) -> Rows<'_> {
        steps(self, 1, Cell::exact)
    }

    fn page(&self) -> Document {
        let mut page = describe(self, Document::new("A hidden line"));
        page.figure(figure(self));
        page
    }
}
