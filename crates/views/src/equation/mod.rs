//! An equation: its verdict, constants and rivals.

mod applied;
pub(crate) mod figures;
pub(crate) mod prose;
pub mod steps;

use equation_finder::Constant;
use formula::Style;
use report::{Cell, Document, Rows, Table};
use results::equation::{Equation, Fitted, HeldOut, Labels, Outliers, Search, Verdict, justified};
use wording::{counted, rounded};

use crate::{Presentation, row};

/// The most rivals in a summary.
const RIVALS_SHOWN: usize = 3;

fn verdict(fitted: &Fitted) -> String {
    let Fitted { equation, evidence, labels, search, skipped_rows, cut_short, .. } = fitted;
    let is_whole = *cut_short != Some(true);
    let (fit, is_search) = (&equation.fit, search.is_some());
    let is_constant = fit.is_constant();
    let subject = if is_search && !is_constant {
        "this is the best found, but nothing fits"
    } else {
        "it does not fit"
    };
    let unused = labels.list((0..labels.inputs.columns.len()).filter(|&c| !fit.formula.uses(c)));
    let remarks = [
        // A search that was cut short may not have come to the law, and a given constant claims none.
        (!is_constant || is_search && is_whole).then(|| prose::evidence(evidence, is_search)),
        Some(prose::verdict(fit, subject)),
        prose::deviation(labels, fit).filter(|_| !(is_constant && evidence.is_serial_luck)),
        search.as_ref().and_then(|search| search.unsnapped.as_ref()).map(prose::snapped),
        (is_search && is_whole && !is_constant && !unused.is_empty())
            .then(|| format!("Not in the equation: {unused}.")),
        (!fit.converged && is_whole && !is_search)
            .then(|| "The constants had not come to rest; try other --start values.".into()),
        (*skipped_rows > 0)
            .then(|| format!("Skipped {} with an empty cell.", counted(*skipped_rows, "row"))),
        (!is_whole).then(|| "The search was cut short.".into()),
    ];
    Vec::from_iter(remarks.into_iter().flatten()).join(" ")
}

/// `name` gives each constant's, by slot.
fn constants(
    lead: &str,
    equation: &Equation,
    labels: &Labels,
    name: impl Fn(usize) -> String,
) -> Table {
    let form = equation.fit.formula.print(Style::Text, &labels.inputs, |slot, _| name(slot));
    let mut table =
        Table::new(format!("{lead} {form}"), ["constant", "value", "error", "95% interval"]);
    for (slot, &constant) in equation.fit.constants.iter().enumerate() {
        let [low, high] = constant.interval.map(|value| justified(Constant { value, ..constant }));
        // Only the other constants can leave one undetermined. Its own size has no part in that.
        let is_determined =
            constant.error <= 1e12 * constant.resolution && constant.resolution < 1e200;
        let (error, interval) = match is_determined {
            true => (rounded(constant.error, 2), format!("{low} to {high}")),
            false => ("undetermined".into(), String::new()),
        };
        table.push(row![name(slot), justified(constant), error, interval]);
    }
    table
}

fn rivals(fitted: &Fitted, count: usize) -> Option<Table> {
    let title = match fitted.verdict {
        Verdict::Untested => "Rivals that the rows do not rule out",
        _ => "Rivals that also fit",
    };
    let mut table = Table::new(title, ["equation", "odds against"]);
    for rival in fitted.rivals.iter().take(count) {
        let odds = format!("{} to 1", rounded(libm::exp(rival.log_odds_against), 2));
        table.push(row![&*rival.equation.text, odds]);
    }
    (!fitted.rivals.is_empty()).then_some(table)
}

fn held_out(&HeldOut { equation, constant, linear }: &HeldOut) -> Table {
    let mut table = Table::new("On rows left out of the fit", ["model", "root mean square error"]);
    for (name, error) in
        [("the equation", equation), ("a constant", constant), ("a linear model", linear)]
    {
        table.push(row![name, Cell::significant(error, 3)]);
    }
    table.note("Only constants are refitted. A form that was searched for has seen every row.")
}

fn outliers(fitted: &Fitted, Outliers { rows, .. }: &Outliers) -> String {
    let values = rows.iter().map(|&row| Cell::exact(fitted.observations.target()[row]).to_string());
    format!(
        "Check {} where {} is {}, far from a law that suits all the others. The form was chosen from \
        the others, which alone give:",
        if rows.len() == 1 { "the row" } else { "the rows" },
        fitted.target,
        Vec::from_iter(values).join(", "),
    )
}

/// Adds the equation and its verdict.
pub fn state(fitted: &Fitted, page: &mut Document) {
    page.code(&fitted.equation.text).paragraph(verdict(fitted));
    if let Some(Search { discarded: Some(form), .. }) = &fitted.search {
        page.paragraph("This fitted best, but chance could have given it:").code(&form.text);
    }
    if let Some(Search { outliers: Some(found), .. }) = &fitted.search {
        page.paragraph(outliers(fitted, found)).code(&found.equation_without.text);
    }
}

/// How it was found one variable at a time, if it was.
pub(crate) fn generalisation(fitted: &Fitted) -> Option<Table> {
    fitted.search.as_ref()?.generalisation.as_ref().map(steps::table)
}

/// The answer, with at most `count` rivals and `tables` tables of constants. After a search, the
/// simple numbers are shown as they were measured too.
fn describe(fitted: &Fitted, page: &mut Document, count: usize, tables: usize) {
    state(fitted, page);
    let Fitted { equation, labels, search, .. } = fitted;
    let own = (!equation.constants.is_empty()).then(|| {
        constants("Constants of", equation, labels, |slot| equation.constants[slot].name.clone())
    });
    let unsnapped = search.iter().flat_map(|search| &search.unsnapped).map(|unsnapped| {
        constants("Before snapping, in", unsnapped, labels, |slot| labels.numbered('k', slot))
    });
    let tables = own.into_iter().chain(unsnapped).take(tables);
    tables.chain(rivals(fitted, count)).chain(generalisation(fitted)).fold(page, Document::table);
}

impl Presentation for Fitted {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        describe(self, &mut page, RIVALS_SHOWN, 1);
        let deviation = figures::deviation(&self.labels, &self.equation.fit, &self.observations);
        deviation.iter().fold(&mut page, Document::sketch);
        page
    }

    fn rows(&self) -> Rows<'_> {
        let (fit, rows) = (&self.equation.fit, &self.observations);
        let values = fit.formula.evaluate(rows.columns(), rows.rows());
        let errors = fit.prediction_errors(rows.columns(), rows.rows());
        let sigmas = fit.measurement_errors(&values);
        let own =
            ["fitted", "fitted_error", "residual", "sigma"].map(|name| self.labels.unclaimed(name));
        let row = move |(row, &measured): (usize, &f64)| {
            let own = [measured, values[row], errors[row], measured - values[row], sigmas[row]];
            rows.columns().iter().map(move |column| column[row]).chain(own).map(Cell::exact)
        };
        let names = self.labels.inputs.columns.iter().chain([&self.target]).chain(&own);
        Rows::new(names, rows.target().iter().enumerate().map(row))
    }

    fn page(&self) -> Document {
        let (fit, labels) = (&self.equation.fit, &self.labels);
        let mut page = Document::new(format!("An equation for {}", self.target));
        describe(self, &mut page, usize::MAX, usize::MAX);
        page.table(held_out(&self.evidence.held_out));
        page.figure(figures::fit(labels, fit, &self.observations));
        page.figure(figures::residuals("residuals", labels, fit, &self.observations));
        if let Some(Search { front, .. }) = &self.search {
            let mut table = Table::new("The best form of each size", ["form", "nodes", "misfit"]);
            for point in front {
                table.push(row![&*point.text, point.size, Cell::significant(point.misfit, 3)]);
            }
            let note = "Misfit is the root mean square residual, over the chosen equation's.";
            page.figure(figures::front(front, fit)).table(table.note(note));
        }
        page.heading("To copy").code(&self.equation.python).code(&self.equation.latex);
        page
    }
}
