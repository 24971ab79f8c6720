//! What fitting found.

use dataset::Series;
use forecaster::{Finding, Machine, Scores, Verdict};
use report::{Cell, Document, Table};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Ahead, SHOWN_STEPS, Streamed, figures, result_table, rule, season_sentence, shared_rules,
};
use crate::words::{counted, grouped, p_value};
use crate::{Presentation, SHOWN, first_of, row};

/// The single futures that are drawn for each series.
const PATHS: u64 = 3;

const LEGEND: &str = "Here level is the last value, moveN the change N steps ago (1 is the latest), and gapN the last value less the mean of the latest N.";

/// The blends fitted to the series of a file.
#[derive(Debug)]
pub struct Fitted<'a> {
    /// Each series with what was found.
    pub series: Vec<(&'a Series, &'a Finding)>,
    /// The machines that they share.
    pub shared: &'a [Machine],
    /// The bands to give, in percent.
    pub levels: &'a [f64],
    /// The seed of the sampled paths.
    pub seed: u64,
    /// Whether the search was ended early.
    pub cut_short: bool,
}

impl Fitted<'_> {
    fn ahead(&self, index: usize) -> Ahead<'_> {
        let (series, finding) = self.series[index];
        Ahead { series, forecast: &finding.forecast, levels: self.levels }
    }

    fn paths(&self, index: usize) -> Vec<Vec<f64>> {
        let path = |path| {
            self.series[index].1.forecast.path(&mut evo_engine::stream(
                self.seed,
                index as u64,
                path,
            ))
        };
        (0..PATHS).map(path).collect()
    }

    fn series_json(&self, index: usize) -> Value {
        let (series, Finding { model, evidence, .. }) = self.series[index];
        let mut json = json!({
            "id": series.id,
            "verdict": evidence.verdict,
            "p_value": evidence.p_value,
            "rule": rule(model),
            "parts": model.parts(),
            "season": model.season().length,
            "season_source": model.season().source,
            "yearly_cycle": model.has_yearly_cycle(),
            "held_out": evidence,
            "paths": self.paths(index),
        });
        json["forecast"] = self.ahead(index).json();
        json
    }

    fn verdict(&self, index: usize) -> String {
        let Finding { model, evidence, .. } = self.series[index].1;
        let unseen = counted(evidence.points, "unseen point");
        let p = evidence.p_value.map(|p| format!(" ({})", p_value(p))).unwrap_or_default();
        let verdict = match evidence.verdict {
            Verdict::Law => {
                let [ours, last] = [evidence.forecaster, evidence.last_value]
                    .map(|scores| self.ahead(index).amount(scores.mae));
                format!(
                    "A law: on {unseen}, the past predicts the next move beyond any drift{p}. It \
                    misses by {ours} on average, and the last value by {last}."
                )
            }
            Verdict::Luck => format!(
                "Luck: on {unseen}, there is no evidence that the past predicts the next move beyond any drift{p}."
            ),
            Verdict::TooShort => {
                format!("Too short to tell law from luck: only {unseen} could be forecast.")
            }
        };
        format!(
            "{verdict} {}{}",
            season_sentence(model, self.series[index].0.values.len()),
            self.caveat()
        )
    }

    fn caveat(&self) -> &'static str {
        if self.cut_short { " The search was cut short." } else { "" }
    }

    fn held_out(&self, index: usize) -> Table {
        let evidence = &self.series[index].1.evidence;
        let mut table =
            Table::new("One step ahead, on unseen points", ["rule", "SD", "EOL", "MAE"]);
        let mut add = |name: &str, Scores { sd, eol, mae }| {
            table.push(row![
                name,
                Cell::fixed(sd, 2),
                Cell::fixed(eol, 2),
                self.ahead(index).amount(mae)
            ]);
        };
        add("the blend, as fitted then", evidence.forecaster);
        add("the mean move so far", evidence.drift);
        add("the last value", evidence.last_value);
        table.note("SD is the share of directions guessed, and EOL the share of the greatest reward earned.")
    }

    fn add_rule(&self, index: usize, page: &mut Document) {
        let model = &self.series[index].1.model;
        page.paragraph("The forecast is this weighted sum:").code(rule(model));
        if model.parts().iter().any(|part| !part.regimes.is_empty()) {
            page.paragraph(LEGEND);
        }
    }

    fn section(&self, index: usize, title: &str) -> Document {
        let (ahead, finding) = (self.ahead(index), self.series[index].1);
        let mut page = Document::new(title);
        page.paragraph(self.verdict(index)).figure(figures::fan(ahead, &self.paths(index)));
        page.table(ahead.table(usize::MAX)).heading("The rule");
        self.add_rule(index, &mut page);
        if let Some(figure) = figures::regimes(ahead.series, &finding.model) {
            page.figure(figure);
        }
        if !finding.backtest.is_empty() {
            page.heading("The backtest").figure(figures::backtest(ahead.series, &finding.backtest));
            page.table(self.held_out(index));
        }
        page
    }

    fn overview(&self, page: &mut Document, most: usize) {
        let count = |verdict| {
            grouped(self.series.iter().filter(|s| s.1.evidence.verdict == verdict).count())
        };
        page.paragraph(format!(
            "Of {} series, {} show a law, {} show none and {} are too short to tell. Each is tested at the \
             5% level, so up to one in twenty of those without a law will seem to have one.{}",
            grouped(self.series.len()),
            count(Verdict::Law),
            count(Verdict::Luck),
            count(Verdict::TooShort),
            self.caveat(),
        ));
        let mut table = Table::new(
            "The next value of each",
            ["id", "verdict", "p", "season", "time", "value", "heaviest part"],
        );
        for (index, (series, Finding { model, forecast, evidence, .. })) in
            self.series.iter().enumerate().take(most)
        {
            let heaviest =
                model.parts().into_iter().next().map(|part| part.name).unwrap_or_default();
            table.push(row![
                &*series.id,
                json!(evidence.verdict).as_str().unwrap_or_default(),
                Cell::fixed(evidence.p_value, 3),
                model.season().length,
                series.grid.label(forecast.start),
                self.ahead(index).amount(forecast.values[0]),
                heaviest.split([',', '(']).next().unwrap_or_default(),
            ]);
        }
        page.table(first_of(table, most, self.series.len()));
    }
}

impl Presentation for Fitted<'_> {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        if self.series.len() > 1 {
            self.overview(&mut page, SHOWN);
            return page;
        }
        page.paragraph(self.verdict(0)).sketch(&figures::sketch(self.ahead(0)));
        self.add_rule(0, page.table(self.ahead(0).table(SHOWN_STEPS)));
        page
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<S> {
            series: S,
            shared_machines: Vec<Vec<String>>,
            cut_short: bool,
        }
        let series = Streamed(|| (0..self.series.len()).map(|index| self.series_json(index)));
        Json { series, shared_machines: shared_rules(self.shared), cut_short: self.cut_short }
    }

    fn table(&self) -> Table {
        result_table((0..self.series.len()).map(|index| self.ahead(index)), self.levels)
    }

    fn page(&self) -> Document {
        if let [(series, _)] = self.series[..] {
            return self.section(0, &format!("A forecast of {}", series.id));
        }
        let mut page = Document::new("Forecasts");
        self.overview(&mut page, 200);
        for (index, (series, _)) in self.series.iter().enumerate().take(SHOWN) {
            page.append(self.section(index, &series.id));
        }
        if !self.shared.is_empty() {
            page.heading("The machines learned across all the series").paragraph(
                "They count equally. Amounts are in a series' typical distance of a move. These are \
                 the laws of the next step; each later step has its own in the same regimes.",
            );
            for lines in shared_rules(self.shared) {
                page.code(lines.join("\n"));
            }
        }
        page
    }
}
