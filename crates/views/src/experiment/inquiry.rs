//! The outcome of an inquiry: its equation, and how it was put to the test.

use experiment_loop::{Ending, Entry, Outcome, Purpose};
use report::{Document, Figure, Ink, Panel, Table};
use serde::Serialize;
use serde_json::{Value, json};

use crate::equation::{Fitted, Labels, Origin};
use crate::words::counted;
use crate::{Presentation, row};

const PURPOSES: [(Purpose, &str, Ink); 4] = [
    (Purpose::Opening, "Opening", Ink::Grey),
    (Purpose::Repeat, "Repeat", Ink::Green),
    (Purpose::Dispute, "Rivals disagreed", Ink::Red),
    (Purpose::Exploration, "Unexplored", Ink::Blue),
];

/// An outcome, with the names of its variables.
#[derive(Debug)]
pub struct Inquired<'a> {
    /// What was found.
    pub outcome: &'a Outcome,
    /// The names.
    pub labels: &'a Labels,
}

impl Inquired<'_> {
    /// The equation.
    pub fn fitted(&self) -> Fitted<'_> {
        let Outcome { rows, finding, .. } = self.outcome;
        Fitted { origin: Origin::Search(finding), labels: self.labels, rows, skipped: 0 }
    }

    fn ending(&self) -> String {
        let Outcome { entries, survived, ending, .. } = self.outcome;
        let (count, survived) =
            (counted(entries.len(), "measurement"), counted(*survived, "prediction"));
        match ending {
            Ending::Survived => format!(
                "Settled after {count}: this equation survived {survived} in a row, each made before \
                its measurement."
            ),
            Ending::Budget => format!(
                "Not settled: the budget is spent after {count}, and this equation has survived \
                {survived}. Raise --budget to carry on."
            ),
            Ending::CutShort => {
                format!("Stopped after {count}. The same command carries on from the log.")
            }
        }
    }

    /// A panel with a dot for each measurement that has a height, coloured by its purpose.
    fn by_purpose(&self, panel: Panel, height: impl Fn(&Entry) -> Option<f64>) -> Panel {
        PURPOSES.into_iter().fold(panel, |panel, (purpose, label, ink)| {
            let own =
                (1_u32..).zip(&self.outcome.entries).filter(|(_, entry)| entry.purpose == purpose);
            panel.dots(label, ink, own.filter_map(|(n, entry)| Some((n.into(), height(entry)?))))
        })
    }

    fn course(&self) -> Figure {
        let misses = Panel::new("Predictions made beforehand", "Measurement", "Miss, in errors");
        let misses = self.by_purpose(misses, |entry| {
            entry.prediction.map(|said| (entry.measurement.value - said.value) / said.error)
        });
        let figure = Figure::new("course", "How each prediction fared, and where it was made.")
            .panel(misses);
        self.labels.inputs.columns.iter().enumerate().fold(figure, |figure, (variable, name)| {
            let panel = Panel::new("Settings", "Measurement", name);
            figure.panel(self.by_purpose(panel, |entry| Some(entry.measurement.settings[variable])))
        })
    }

    fn rounds(&self) -> Table {
        let mut table = Table::new("Each search", ["leading equation", "measurements", "rivals"]);
        for round in &self.outcome.rounds {
            table.push(row![self.labels.rough(&round.leader), round.measurements, round.rivals]);
        }
        table
    }
}

impl Presentation for Inquired<'_> {
    fn summary(&self) -> Document {
        let mut page = self.fitted().summary();
        page.paragraph(self.ending());
        page
    }

    fn json(&self) -> impl Serialize {
        let Outcome { entries, rounds, survived, ending, .. } = self.outcome;
        let rounds = rounds.iter().map(|round| {
            json!({ "measurements": round.measurements, "leader": self.labels.rough(&round.leader) })
        });
        let mut json = self.fitted().to_json();
        json["measurements"] = entries.len().into();
        json["ending"] = ["survived", "budget", "cut-short"][*ending as usize].into();
        json["cut_short"] = (*ending == Ending::CutShort).into();
        json["predictions_survived"] = (*survived).into();
        json["rounds"] = Value::from_iter(rounds);
        json
    }

    fn table(&self) -> Table {
        self.fitted().table()
    }

    fn page(&self) -> Document {
        let mut page = self.fitted().page();
        page.heading("The experiment").paragraph(self.ending());
        page.figure(self.course()).table(self.rounds());
        page
    }
}
