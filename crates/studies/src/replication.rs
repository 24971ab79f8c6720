//! The protocol's results over many fresh walks.

use decision_machine::{Errors, Replication, Trial, Verification, published};
use metrics::Sample;
use report::{Cell, Document, Figure, Ink, Panel, Table};
use serde_json::{Value, json};

use views::row;

/// One figure of Tables 3 and 4 over all the walks.
struct Spread {
    name: String,
    sample: Sample,
    published: Option<f64>,
}

/// A [`Replication`], ready to be shown.
#[derive(Debug)]
pub(crate) struct ReplicationView<'a>(pub(crate) &'a Replication);

impl ReplicationView<'_> {
    /// The finding, the tables and the figure.
    pub(crate) fn add_to(&self, page: &mut Document) {
        page.heading("The protocol on fresh walks").paragraph(self.finding());
        page.table(self.forecast_table()).table(self.spread_table()).figure(self.figure());
    }

    /// The share that meets the rules, and how the forecasts compare.
    pub(crate) fn finding(&self) -> String {
        let (met, walks) = (self.0.meeting_rules(), self.0.trials.len());
        let [mean, single, average, last] = self.maes().map(|(_, mae)| Cell::fixed(mae.mean(), 1));
        format!(
            "In {} generations, {met} of {walks} fresh walks ({}) met the three rules. Over their \
             verify points the mean MAE is {single} for a single path, {average} for the mean of \
             1,000, {mean} for the training mean and {last} for the last value.",
            self.0.generations,
            Cell::percent(met as f64 / walks as f64, 0),
        )
    }

    /// The main figures, for scripts.
    pub(crate) fn json(&self) -> Value {
        let [mean, single, average, last] = self.maes().map(|(_, mae)| mae.mean());
        json!({
            "walks": self.0.trials.len(),
            "meeting_rules": self.0.meeting_rules(),
            "mae": { "traditional": mean, "single": single, "average": average, "last_value": last },
        })
    }

    /// Each kind of forecast beside the two baselines.
    pub(crate) fn forecast_table(&self) -> Table {
        let columns = ["forecast", "mean MAE", "beats the training mean", "beats the last value"];
        let mut table = Table::new("Forecasts of the verify points of fresh walks", columns);
        for ((name, mae), pick) in self.maes().into_iter().zip(KINDS.map(|kind| kind.1)) {
            let wins = |rival: Pick| {
                let beats = |v| Some(f64::from(pick(v).mae? < rival(v).mae?));
                let share =
                    self.0.trials.iter().filter_map(|t| beats(&t.verification)).collect::<Sample>();
                Cell::percent(share.mean(), 0)
            };
            table.push(row![name, Cell::fixed(mae.mean(), 2), wins(KINDS[0].1), wins(KINDS[3].1)]);
        }
        table
    }

    /// Every figure of Tables 3 and 4, and where the published one falls.
    pub(crate) fn spread_table(&self) -> Table {
        let columns = ["figure", "5%", "median", "95%", "published", "walks below it"];
        let mut table = Table::new("Tables 3 and 4 over fresh walks", columns);
        for Spread { name, sample, published } in self.spreads() {
            let [low, median, high] = [0.05, 0.5, 0.95].map(|q| Cell::fixed(sample.quantile(q), 2));
            let rank = Cell::percent(published.and_then(|value| sample.rank(value)), 0);
            table.push(row![name, low, median, high, Cell::fixed(published, 2), rank]);
        }
        table.note("Every walk counts, whether or not its fit met the rules.")
    }

    fn figure(&self) -> Figure {
        let shown = ["SD", "EOL", "MAE, machine", "MAE, mean", "MAE, traditional", "MAE, F1"];
        let spreads = self.spreads().into_iter().filter(|spread| shown.contains(&&*spread.name));
        let panels =
            spreads.map(|Spread { name, sample, published }| {
                Panel::new(name, "", "Walks")
                    .histogram("Fresh walks", Ink::Sky, sample.values())
                    .rule("Published", Ink::Red, published.unwrap_or(f64::NAN))
            });
        let caption = "Where the published figures fall among those of fresh walks.";
        panels.fold(Figure::new("replication", caption), Figure::panel)
    }

    fn maes(&self) -> [(&'static str, Sample); 4] {
        KINDS.map(|(name, pick)| (name, self.0.spread(|trial| pick(&trial.verification).mae)))
    }

    fn spreads(&self) -> Vec<Spread> {
        let spread = |name: String, published, figure: &dyn Fn(&Trial) -> Option<f64>| Spread {
            name,
            sample: self.0.spread(figure),
            published,
        };
        let paper = published::FIT;
        let mut all = vec![
            spread("SD".into(), Some(paper.sd), &|trial| Some(trial.fit.sd)),
            spread("EOL".into(), Some(paper.eol), &|trial| Some(trial.fit.eol)),
            spread("MAE, machine".into(), Some(paper.mae_machine), &|t| Some(t.fit.mae_machine)),
            spread("MAE, mean".into(), Some(paper.mae_mean), &|trial| Some(trial.fit.mae_mean)),
        ];
        let forecasts: [(_, _, Pick); 4] = [
            ("traditional", published::TRADITIONAL, |v| v.traditional.errors),
            ("F1", published::SINGLES[0], |v| v.singles[0].errors),
            ("F2", published::SINGLES[1], |v| v.singles[1].errors),
            ("F3", published::SINGLES[2], |v| v.singles[2].errors),
        ];
        for (name, paper, pick) in forecasts {
            all.push(spread(format!("MAE, {name}"), paper.mae, &|t| pick(&t.verification).mae));
            all.push(spread(format!("MAPE, {name}"), paper.mape, &|t| pick(&t.verification).mape));
        }
        all
    }
}

type Pick = fn(&Verification) -> Errors;

const KINDS: [(&str, Pick); 4] = [
    ("Training mean", |all| all.traditional.errors),
    ("A single path (F1)", |all| all.singles[0].errors),
    ("Mean of 1,000 paths", |all| all.average.errors),
    ("Last value", |all| all.last_value.errors),
];
