//! An equation: its verdict, constants and rivals.

mod applied;
pub(crate) mod figures;
mod json;
pub mod steps;
pub(crate) mod wording;

pub use applied::Applied;
use equation_finder::{Equation, Finding, Observations, Outliers, Verdict};
use formula::Style;
use report::{Cell, Document, Table};
use serde::Serialize;
pub use wording::{Labels, verdict_name};
use wording::{digits, justified};

use crate::words::counted;
use crate::{Presentation, row};

/// The most rivals in a summary.
const RIVALS_SHOWN: usize = 3;

/// Where an equation comes from.
#[derive(Debug, Clone, Copy)]
pub enum Origin<'a> {
    /// A search.
    Search(&'a Finding),
    /// The user's own formula, with the names of its constants.
    Theory(&'a Equation, &'a [String]),
}

/// An equation with the rows that it was fitted to.
#[derive(Debug)]
pub struct Fitted<'a> {
    /// The equation.
    pub origin: Origin<'a>,
    /// The columns' names.
    pub labels: &'a Labels,
    /// The rows.
    pub rows: &'a Observations,
    /// How many more rows had an empty cell.
    pub skipped: usize,
}

/// `name`, lengthened until no column has it.
fn unclaimed(labels: &Labels, mut name: String) -> String {
    while labels.inputs.identifiers.contains(&name) || labels.target == name {
        name.push('_');
    }
    name
}

fn constant_name(labels: &Labels, slot: usize) -> String {
    unclaimed(labels, format!("c{}", slot + 1))
}

impl Fitted<'_> {
    /// The equation itself.
    pub fn equation(&self) -> &Equation {
        match self.origin {
            Origin::Search(finding) => &finding.equation,
            Origin::Theory(equation, _) => equation,
        }
    }

    fn constant_name(&self, slot: usize) -> String {
        match self.origin {
            Origin::Search(_) => constant_name(self.labels, slot),
            Origin::Theory(_, names) => names[slot].clone(),
        }
    }

    fn unused(&self) -> impl Iterator<Item = usize> {
        let is_unused =
            |column: &usize| self.equation().formula.variables().all(|used| used != *column);
        (0..self.labels.inputs.columns.len()).filter(is_unused)
    }

    fn verdict(&self) -> String {
        let equation = self.equation();
        let is_search = matches!(self.origin, Origin::Search(_));
        let subject =
            if is_search { "this is the best found, but nothing fits" } else { "it does not fit" };
        let is_constant = equation.formula.variables().next().is_none();
        let unused = self.labels.list(self.unused());
        let remarks = [
            (is_search && is_constant)
                .then(|| "No law was found: no input helps enough to be told from luck.".into()),
            Some(wording::verdict(equation, subject)),
            self.labels.deviation(equation),
            (is_search && !is_constant && !unused.is_empty())
                .then(|| format!("No part is played by {unused}.")),
            (!equation.converged && !is_search)
                .then(|| "The constants had not come to rest; try other --start values.".into()),
            (self.skipped > 0)
                .then(|| format!("Skipped {} with an empty cell.", counted(self.skipped, "row"))),
            matches!(self.origin, Origin::Search(Finding { cut_short: true, .. }))
                .then(|| "The search was cut short.".into()),
        ];
        Vec::from_iter(remarks.into_iter().flatten()).join(" ")
    }

    /// The constants. After a search, the simple numbers are shown as they were measured too.
    fn constants(&self) -> Vec<Table> {
        let table = |equation: &Equation, lead: &str, name: &dyn Fn(usize) -> String| {
            let form =
                equation.formula.print(Style::Text, &self.labels.inputs, |slot, _| name(slot));
            let mut table = Table::new(
                format!("{lead} {form}"),
                ["constant", "value", "error", "95% interval"],
            );
            for (slot, &constant) in equation.constants.iter().enumerate() {
                let [low, high] = constant
                    .interval
                    .map(|value| justified(equation_finder::Constant { value, ..constant }));
                let is_determined = constant.error < 1e8 * constant.value.abs().max(1e-100)
                    || constant.value == 0.0;
                let error =
                    if is_determined { digits(constant.error, 2) } else { "undetermined".into() };
                let interval =
                    if is_determined { format!("{low} to {high}") } else { String::new() };
                table.push(row![name(slot), justified(constant), error, interval]);
            }
            table
        };
        let own = table(self.equation(), "Constants of", &|slot| self.constant_name(slot));
        let unsnapped = match self.origin {
            Origin::Search(Finding { unsnapped: Some(unsnapped), .. }) => {
                let name = |slot| unclaimed(self.labels, format!("k{}", slot + 1));
                Some(table(&unsnapped.equation, "Before snapping, in", &name))
            }
            _ => None,
        };
        (!self.equation().constants.is_empty())
            .then_some(own)
            .into_iter()
            .chain(unsnapped)
            .collect()
    }

    fn rivals(&self, count: usize) -> Option<Table> {
        let Origin::Search(finding) = self.origin else { return None };
        let title = match finding.equation.verdict() {
            Verdict::Untested => "Rivals that the rows do not rule out",
            _ => "Rivals that also fit",
        };
        let mut table = Table::new(title, ["equation", "odds against"]);
        for rival in finding.rivals.iter().take(count) {
            let odds = format!("{} to 1", digits(libm::exp(rival.behind), 2));
            table.push(row![self.labels.equation(&rival.equation), odds]);
        }
        (!finding.rivals.is_empty()).then_some(table)
    }

    fn outliers(&self, outliers: &Outliers) -> String {
        let values =
            outliers.rows.iter().map(|&row| Cell::exact(self.rows.target()[row]).to_string());
        format!(
            "Check {} where {} is {}, far from a law that suits all the others. The form was chosen \
            from the others, which alone give:",
            if outliers.rows.len() == 1 { "the row" } else { "the rows" },
            self.labels.target,
            Vec::from_iter(values).join(", "),
        )
    }

    /// Adds the equation and its verdict.
    pub fn state(&self, page: &mut Document) {
        page.code(self.labels.equation(self.equation())).paragraph(self.verdict());
        if let Origin::Search(Finding { outliers: Some(outliers), .. }) = self.origin {
            page.paragraph(self.outliers(outliers)).code(self.labels.equation(&outliers.equation));
        }
    }

    /// How it was found one variable at a time, if it was.
    pub fn steps(&self) -> Option<Table> {
        let Origin::Search(finding) = self.origin else { return None };
        finding.generalisation.as_ref().map(|found| steps::table(self.labels, found))
    }

    /// The answer, with at most `rivals` rivals and `tables` tables of constants.
    fn describe(&self, page: &mut Document, rivals: usize, tables: usize) {
        self.state(page);
        let constants = self.constants().into_iter().take(tables);
        constants.chain(self.rivals(rivals)).chain(self.steps()).fold(page, Document::table);
    }
}

impl Presentation for Fitted<'_> {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        self.describe(&mut page, RIVALS_SHOWN, 1);
        let deviation = figures::deviation(self.labels, self.equation(), self.rows);
        deviation.iter().fold(&mut page, Document::sketch);
        page
    }

    fn json(&self) -> impl Serialize {
        self.to_json()
    }

    fn table(&self) -> Table {
        let (equation, rows) = (self.equation(), self.rows);
        let values = equation.formula.evaluate(rows.columns(), rows.rows());
        let errors = equation.prediction_errors(rows.columns(), rows.rows());
        let sigmas = equation.measurement_errors(&values);
        let own = ["fitted", "fitted_error", "residual", "sigma"]
            .map(|name| unclaimed(self.labels, name.into()));
        let names = self.labels.inputs.columns.iter().chain([&self.labels.target]).chain(&own);
        let mut table = Table::new("The fit, row by row", names);
        for (row, &measured) in rows.target().iter().enumerate() {
            let own = [measured, values[row], errors[row], measured - values[row], sigmas[row]];
            table.push(rows.columns().iter().map(|column| column[row]).chain(own).map(Cell::exact));
        }
        table
    }

    fn page(&self) -> Document {
        let (equation, labels) = (self.equation(), self.labels);
        let mut page = Document::new(format!("An equation for {}", labels.target));
        self.describe(&mut page, usize::MAX, usize::MAX);
        page.figure(figures::fit(labels, equation, self.rows));
        page.figure(figures::residuals("residuals", labels, equation, self.rows));
        if let Origin::Search(Finding { front, .. }) = self.origin {
            let mut table = Table::new("The best form of each size", ["form", "nodes", "misfit"]);
            for point in front {
                table.push(row![
                    labels.rough(&point.formula),
                    point.formula.size(),
                    Cell::significant(point.misfit, 3)
                ]);
            }
            let note = "Misfit is the root mean square residual, over the chosen equation's.";
            page.figure(figures::front(front, equation)).table(table.note(note));
        }
        page.heading("To copy").code(equation.formula.print_exact(Style::Python, &labels.inputs));
        page.code(labels.right_side(equation, Style::Latex));
        page
    }
}
