//! A theory that descends towards a hidden line.

use experiment_loop::notebook::{self, Line};
use report::{Cell, Document, Figure, Ink, Panel, Table};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Presentation, indexed, row};

/// One theory in this many is drawn, and one in twice as many is listed in the summary.
const STRIDE: usize = 5;

/// The theories, with the data that they saw and the reality that they did not.
#[derive(Debug)]
pub struct Descent {
    /// The hidden line.
    reality: Line,
    /// Its measured values, at the notebook's positions.
    data: Vec<f64>,
    /// The theory before the first step, and after each.
    theories: Vec<Line>,
}

fn text(line: Line) -> String {
    let sign = if line.intercept < 0.0 { '-' } else { '+' };
    format!("y = {:.3}*x {sign} {:.3}", line.slope, line.intercept.abs())
}

impl Descent {
    /// Samples `reality` once, and lets a theory descend on those data.
    pub fn new(reality: Line, noise: f64, seed: u64) -> Self {
        let data = notebook::sample(|x| reality.at(x), &notebook::positions(), noise, seed);
        Self { reality, theories: notebook::descent(|_| data.clone()), data }
    }

    fn last(&self) -> Line {
        self.theories[self.theories.len() - 1]
    }

    /// A theory's mean absolute error on the data, and from reality.
    fn errors(&self, theory: &Line) -> [f64; 2] {
        let xs = notebook::positions();
        [&self.data, &xs.iter().map(|&x| self.reality.at(x)).collect()]
            .map(|ys| theory.error(&xs, ys))
    }

    fn steps(&self, stride: usize, cell: fn(f64) -> Cell) -> Table {
        let columns = ["step", "slope", "intercept", "error_on_data", "error_from_reality"];
        let mut table = Table::new("The theories", columns);
        for (step, theory) in self.theories.iter().enumerate().step_by(stride) {
            let [seen, unseen] = self.errors(theory).map(cell);
            table.push(row![step, cell(theory.slope), cell(theory.intercept), seen, unseen]);
        }
        table
    }

    /// What the descent came to.
    pub fn finding(&self) -> String {
        let [[first, _], [last, unseen]] = [self.theories[0], self.last()].map(|t| self.errors(&t));
        format!(
            "In {} steps the mean absolute error on the data went from {first:.3} to {last:.3}. The \
            hidden line is {}, and the last theory is {unseen:.3} from it on average.",
            self.theories.len() - 1,
            text(self.reality)
        )
    }

    /// The theories over the data, and their errors by step.
    pub fn figure(&self) -> Figure {
        let xs = notebook::positions();
        let ends = |line: Line| [xs[0], xs[xs.len() - 1]].map(|x| (x, line.at(x)));
        let earlier =
            |panel: Panel, line: &Line| panel.line("Earlier theories", Ink::Grey, ends(*line));
        let world = self
            .theories
            .iter()
            .step_by(STRIDE)
            .fold(Panel::new("The theories", "x", "y"), earlier);
        let world = world
            .dots("Measured", Ink::Blue, xs.iter().copied().zip(self.data.iter().copied()))
            .line("Last theory", Ink::Red, ends(self.last()))
            .dashed("Reality", Ink::Green, ends(self.reality));
        let [seen, unseen] =
            [0, 1].map(|at| Vec::from_iter(self.theories.iter().map(|t| self.errors(t)[at])));
        let errors = Panel::new("Their errors", "Step", "Mean absolute error")
            .line("On the data", Ink::Blue, indexed(0, &seen))
            .dashed("From reality", Ink::Orange, indexed(0, &unseen));
        Figure::new("descent", "Theories improving, from noisy data alone.")
            .panel(world)
            .panel(errors)
    }

    fn describe(&self, mut page: Document) -> Document {
        page.code(text(self.last())).paragraph(self.finding());
        page.table(self.steps(2 * STRIDE, |value| Cell::fixed(value, 3)));
        page
    }
}

impl Presentation for Descent {
    fn summary(&self) -> Document {
        self.describe(Document::new(""))
    }

    fn json(&self) -> impl Serialize {
        let entry = |line: &Line| {
            let [seen, unseen] = self.errors(line);
            json!({ "slope": line.slope, "intercept": line.intercept, "error_on_data": seen, "error_from_reality": unseen })
        };
        json!({
            "theory": entry(&self.last()),
            "reality": entry(&self.reality),
            "steps": Value::from_iter(self.theories.iter().map(entry)),
            "measurements": self.data.len(),
        })
    }

    fn table(&self) -> Table {
        self.steps(1, Cell::exact)
    }

    fn page(&self) -> Document {
        let mut page = self.describe(Document::new("A hidden line"));
        page.figure(self.figure());
        page
    }
}
