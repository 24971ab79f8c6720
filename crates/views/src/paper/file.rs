//! The runs on all the series of a user's file.

use report::{Cell, Document, Table};
use serde::Serialize;
use serde_json::{Value, json};

use super::Run;
use crate::words::{counted, yes_or_no};
use crate::{Presentation, SHOWN, first_of, forecast_columns, row};

/// The runs on each series of a file.
#[derive(Debug)]
pub struct Runs<'a> {
    /// One for each series.
    pub runs: Vec<Run<'a>>,
    /// The bands to give, in percent.
    pub levels: &'a [f64],
}

impl Presentation for Runs<'_> {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        if let [run] = &self.runs[..] {
            page.paragraph(run.finding()).code(run.outcome.champion.tree.to_string());
            page.table(run.audit_table()).paragraph(run.shuffle_finding());
            page.table(future_table(run, self.levels));
        } else {
            page.table(overview(&self.runs));
        }
        page
    }

    fn json(&self) -> impl Serialize {
        json!({ "series": self.runs.iter().map(|run| run.json(self.levels)).collect::<Value>() })
    }

    fn table(&self) -> Table {
        let columns = ["id".into()].into_iter().chain(forecast_columns(self.levels));
        let mut table = Table::new("Forecasts", columns);
        for run in &self.runs {
            for (time, figures) in run.steps_ahead(self.levels) {
                let figures = figures.into_iter().map(Cell::exact);
                table.push(row![run.series.id.as_str(), time].into_iter().chain(figures));
            }
        }
        table
    }

    fn page(&self) -> Document {
        let section = |run: &Run, title: &str| {
            let mut page = run.page(title);
            page.heading("Past the end").table(future_table(run, self.levels));
            page
        };
        if let [run] = &self.runs[..] {
            return section(run, &format!("The paper's decision machine on {}", run.series.id));
        }
        let mut page = Document::new("The paper's decision machine");
        page.table(overview(&self.runs));
        for run in self.runs.iter().take(SHOWN) {
            page.append(section(run, &run.series.id));
        }
        page
    }
}

fn future_table(run: &Run, levels: &[f64]) -> Table {
    let mut table = Table::new("The mean of 1,000 paths past the end", forecast_columns(levels));
    for (time, figures) in run.steps_ahead(levels) {
        let cell =
            |(at, figure)| if at == 1 { Cell::fixed(figure, 2) } else { run.amount(figure, 2) };
        table.push(row![time].into_iter().chain(figures.into_iter().enumerate().map(cell)));
    }
    table.note("The bands are the spread of the machine's own paths, and are not calibrated.")
}

fn overview(runs: &[Run]) -> Table {
    let met = runs.iter().filter(|run| run.outcome.champion.meets_rules).count();
    let title = format!("{met} of {} met the three rules", counted(runs.len(), "fit"));
    let columns =
        ["series", "meets the rules", "training SD", "replayed SD", "shuffle p", "cut short"];
    let mut table = Table::new(title, columns);
    for run in runs.iter().take(SHOWN) {
        let champion = &run.outcome.champion;
        table.push(row![
            run.series.id.as_str(),
            yes_or_no(champion.meets_rules),
            Cell::fixed(champion.fit.sd, 2),
            Cell::fixed(run.audit.champion.mean.sd, 2),
            Cell::fixed(run.audit.shuffles.as_ref().map(|shuffles| shuffles.p_value), 2),
            yes_or_no(run.cut_short),
        ]);
    }
    let note = "This judges the fits only: a tree that sees no data cannot tell whether a series has \
                a law. --output and --report give the forecasts.";
    first_of(table.note(note), SHOWN, runs.len())
}
