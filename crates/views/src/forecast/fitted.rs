//! What fitting found.

use forecaster::{Baseline, Scores, Verdict};
use report::{Cell, Document, Rows, Table};
use results::forecast::{Drivers, Forecasts, InputStatus, SeriesForecast, rule};
use wording::grouped;

use super::{SHOWN_STEPS, amount, figures, next_value, prose, rows, table};
use crate::{Presentation, SHOWN, first_of, row};

const LEGEND: &str = "Here level is the last value, moveN the change N steps ago (1 is the latest), and gapN the last value less the mean of the latest N.";

fn caveat(found: &Forecasts) -> &'static str {
    if found.cut_short { " The search was cut short." } else { "" }
}

fn add_verdict(found: &Forecasts, one: &SeriesForecast, page: &mut Document) {
    page.paragraph(format!("{} {}{}", prose::verdict(one), prose::season(one), caveat(found)));
    for sentences in
        [prose::drivers(one), prose::screening(&one.screening, &one.forecast)].into_iter().flatten()
    {
        page.paragraph(sentences);
    }
}

fn holidays(one: &SeriesForecast) -> Table {
    let mut table = Table::new("Holidays", ["day", "effect on each step"]);
    for holiday in &one.drivers.holidays {
        table.push(row![&*holiday.name, amount(&one.forecast, holiday.effect)]);
    }
    table
}

fn held_out(one: &SeriesForecast) -> Table {
    let columns = ["forecast", "mean error", "directions right"];
    let mut table = Table::new("One step ahead, on unseen points", columns);
    let mut add = |name: &str, Scores { direction_accuracy, mae, .. }| {
        table.push(row![name, amount(&one.forecast, mae), Cell::percent(direction_accuracy, 0)]);
    };
    add("the blend, as fitted then", one.held_out.forecaster);
    if let Some(best) = one.baseline.filter(|&best| best != Baseline::LastValue) {
        add(prose::baseline(best), one.held_out.baseline);
    }
    add(prose::baseline(Baseline::LastValue), one.held_out.last_value);
    table
}

fn add_rule(one: &SeriesForecast, page: &mut Document) {
    if one.screening.stopped.is_some() {
        return;
    }
    let parts = one.forecaster.parts();
    let Drivers { cycles, holidays, inputs, .. } = &one.drivers;
    let is_bare = cycles.is_empty()
        && holidays.is_empty()
        && inputs.iter().all(|own| own.status == InputStatus::Dropped);
    let lead =
        if is_bare { "The forecast" } else { "Without the effects named above, the forecast" };
    page.paragraph(format!("{lead} is this weighted sum:")).code(rule(&parts));
    if parts.iter().any(|part| !part.regimes.is_empty()) {
        page.paragraph(LEGEND);
    }
}

fn section(found: &Forecasts, one: &SeriesForecast, title: &str) -> Document {
    let (mut page, series) = (Document::new(title), &one.forecast.series);
    add_verdict(found, one, &mut page);
    page.figure(figures::fan(&one.forecast, &Vec::from_iter(one.paths.iter())));
    page.table(table(&one.forecast, usize::MAX));
    if !one.drivers.holidays.is_empty() {
        page.table(holidays(one));
    }
    page.heading("The rule");
    add_rule(one, &mut page);
    if let Some(figure) = figures::regimes(series, &one.forecaster) {
        page.figure(figure);
    }
    if !one.backtest.is_empty() {
        page.heading("The backtest").figure(figures::backtest(series, &one.backtest));
        page.table(held_out(one));
    }
    page
}

fn overview(found: &Forecasts, page: &mut Document, most: usize) {
    let count = |verdict| grouped(found.series.iter().filter(|one| one.verdict == verdict).count());
    page.paragraph(format!(
        "Of {} series, {} show a law, {} show none and {} are too short to tell. Each is tested at the \
         5% level, so up to one in twenty of those without a law will seem to have one.{}",
        grouped(found.series.len()),
        count(Verdict::Law),
        count(Verdict::Luck),
        count(Verdict::TooShort),
        caveat(found),
    ));
    let (series, doubted) = (found.series.iter(), |one: &&SeriesForecast| {
        one.forecast.distribution.doubted().is_some()
    });
    if let odd @ 1.. = series.clone().filter(|one| !one.screening.outliers.is_empty()).count() {
        page.paragraph(format!(
            "Outliers were set aside in {} series, and in {} the last value is one. --json names them.",
            grouped(odd),
            grouped(series.filter(doubted).count()),
        ));
    }
    if let Some(sentences) = prose::drivers_of_many(&found.series) {
        page.paragraph(sentences);
    }
    let columns = ["id", "verdict", "p", "season", "time", "value", "heaviest part"];
    let mut table = Table::new("The next value of each", columns);
    for one in found.series.iter().take(most) {
        let (p, season) = (Cell::fixed(one.p_value, 3), one.forecaster.season().length);
        let [time, value] = next_value(&one.forecast);
        let heaviest = one.forecaster.parts().swap_remove(0).kind;
        table.push(row![&*one.id, one.verdict.to_string(), p, season, time, value, heaviest]);
    }
    page.table(first_of(table, most, found.series.len()));
}

impl Presentation for Forecasts {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        if let [one] = &self.series[..] {
            add_verdict(self, one, &mut page);
            page.sketch(&figures::sketch(&one.forecast));
            add_rule(one, page.table(table(&one.forecast, SHOWN_STEPS)));
        } else {
            overview(self, &mut page, SHOWN);
        }
        page
    }

    fn rows(&self) -> Rows<'_> {
        rows(self.series.iter().map(|one| &*one.forecast))
    }

    fn page(&self) -> Document {
        if let [one] = &self.series[..] {
            return section(self, one, &format!("A forecast of {}", one.id));
        }
        let (mut page, shared) = (Document::new("Forecasts"), self.shared_machines.lines());
        overview(self, &mut page, 200);
        for one in self.series.iter().take(SHOWN) {
            page.append(section(self, one, &one.id));
        }
        if !shared.is_empty() {
            page.heading("The autoregressions learned across the series").paragraph(
                "They count equally. Amounts are in a series' typical distance of a move. These are \
                 the rules of the next step; each later step has its own in the same regimes.",
            );
            for lines in shared {
                page.code(lines.join("\n"));
            }
        }
        page
    }
}
