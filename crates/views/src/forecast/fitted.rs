//! What fitting found.

use forecaster::{Forecaster, Scores, Verdict};
use report::{Cell, Document, Rows, Table};
use results::forecast::{Forecasts, SeriesForecast, rule};
use wording::{counted, grouped, p_value};

use super::{SHOWN_STEPS, amount, figures, next_value, rows, season_sentence, table};
use crate::{Presentation, SHOWN, first_of, row};

const LEGEND: &str = "Here level is the last value, moveN the change N steps ago (1 is the latest), and gapN the last value less the mean of the latest N.";

fn caveat(found: &Forecasts) -> &'static str {
    if found.cut_short { " The search was cut short." } else { "" }
}

fn verdict(found: &Forecasts, one: &SeriesForecast) -> String {
    let unseen = counted(one.held_out.points, "unseen point");
    let p = one.p_value.map(|p| format!(" ({})", p_value(p))).unwrap_or_default();
    let verdict = match one.verdict {
        Verdict::Law => {
            let [ours, last] = [one.held_out.forecaster, one.held_out.last_value]
                .map(|scores| amount(&one.forecast, scores.mae));
            format!(
                "A law: on {unseen}, the past predicts the next move beyond any drift{p}. It misses \
                 by {ours} on average, and the last value by {last}."
            )
        }
        Verdict::Luck => format!(
            "Luck: on {unseen}, there is no evidence that the past predicts the next move beyond any drift{p}."
        ),
        Verdict::TooShort => {
            format!("Too short to tell law from luck: only {unseen} could be forecast.")
        }
    };
    let season = season_sentence(&one.forecaster, one.forecast.series.values.len());
    format!("{verdict} {season}{}", caveat(found))
}

fn held_out(one: &SeriesForecast) -> Table {
    let mut table = Table::new("One step ahead, on unseen points", ["rule", "SD", "EOL", "MAE"]);
    let mut add = |name: &str, Scores { sd, eol, mae }| {
        table.push(row![name, Cell::fixed(sd, 2), Cell::fixed(eol, 2), amount(&one.forecast, mae)]);
    };
    add("the blend, as fitted then", one.held_out.forecaster);
    add("the mean move so far", one.held_out.drift);
    add("the last value", one.held_out.last_value);
    table.note(
        "SD is the share of directions guessed, and EOL the share of the greatest reward earned.",
    )
}

fn add_rule(model: &Forecaster, page: &mut Document) {
    page.paragraph("The forecast is this weighted sum:").code(rule(model));
    if model.parts().iter().any(|part| !part.regimes.is_empty()) {
        page.paragraph(LEGEND);
    }
}

fn section(found: &Forecasts, one: &SeriesForecast, title: &str) -> Document {
    let (mut page, series) = (Document::new(title), &one.forecast.series);
    page.paragraph(verdict(found, one));
    page.figure(figures::fan(&one.forecast, &Vec::from_iter(one.paths.iter())));
    page.table(table(&one.forecast, usize::MAX)).heading("The rule");
    add_rule(&one.forecaster, &mut page);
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
            page.paragraph(verdict(self, one)).sketch(&figures::sketch(&one.forecast));
            add_rule(&one.forecaster, page.table(table(&one.forecast, SHOWN_STEPS)));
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
            page.heading("The machines learned across all the series").paragraph(
                "They count equally. Amounts are in a series' typical distance of a move. These are \
                 the laws of the next step; each later step has its own in the same regimes.",
            );
            for lines in shared {
                page.code(lines.join("\n"));
            }
        }
        page
    }
}
