//! The runs on all the series of a user's file.

use report::{Cell, Document, Rows, Table};
use results::paper::{Run, Runs};
use wording::{counted, yes_or_no};

use super::{Origin, RunView};
use crate::{Presentation, SHOWN, first_of, row, steps};

impl Presentation for Runs {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        if let [run] = &self.series[..] {
            let view = RunView::new(run, Origin::User);
            page.paragraph(&run.finding).code(&run.rule);
            page.table(view.audit_table()).paragraph(view.shuffle_finding());
            page.table(future_table(&view));
        } else {
            page.table(overview(&self.series));
        }
        page
    }

    fn rows(&self) -> Rows<'_> {
        let levels = self.series.first().map_or(&[][..], |run| &run.levels);
        steps::rows(self.series.iter().map(|run| (&*run.id, run.forecast.iter().cloned())), levels)
    }

    fn page(&self) -> Document {
        let section = |run: &Run, title: &str| {
            let view = RunView::new(run, Origin::User);
            let mut page = view.page(title);
            page.heading("Past the end").table(future_table(&view));
            page
        };
        if let [run] = &self.series[..] {
            return section(run, &format!("The paper's decision machine on {}", run.id));
        }
        let mut page = Document::new("The paper's decision machine");
        page.table(overview(&self.series));
        for run in self.series.iter().take(SHOWN) {
            page.append(section(run, &run.id));
        }
        page
    }
}

fn future_table(view: &RunView) -> Table {
    let (title, Run { forecast, levels, .. }) = ("The mean of 1,000 paths past the end", view.run);
    steps::table(title, forecast.iter().cloned(), levels, |value| view.amount(value, 2))
        .note("The bands are the spread of the machine's own paths, and are not calibrated.")
}

fn overview(runs: &[Run]) -> Table {
    let met = runs.iter().filter(|run| run.paper.summary.meets_rules).count();
    let title = format!("{met} of {} met the three rules", counted(runs.len(), "fit"));
    let columns =
        ["series", "meets the rules", "training SD", "replayed SD", "shuffle p", "cut short"];
    let mut table = Table::new(title, columns);
    for run in runs.iter().take(SHOWN) {
        let summary = &run.paper.summary;
        table.push(row![
            &*run.id,
            yes_or_no(summary.meets_rules),
            Cell::fixed(summary.fit.sd, 2),
            Cell::fixed(summary.audit.replay_sd, 2),
            Cell::fixed(summary.audit.shuffles.as_ref().map(|shuffles| shuffles.p_value), 2),
            yes_or_no(run.cut_short),
        ]);
    }
    let note = "This judges the fits only: a tree that sees no data cannot tell whether a series has \
                a law. --output and --report give the forecasts.";
    first_of(table.note(note), SHOWN, runs.len())
}
