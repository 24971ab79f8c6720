//! The outcome of an inquiry: its equation, and how it was put to the test.

use experiment_loop::{Ending, Entry, Purpose};
use report::{Document, Figure, Ink, Panel, Rows, Table};
use results::experiment::Experiment;
use wording::counted;

use super::drift;
use crate::{Presentation, row};

const PURPOSES: [(Purpose, &str, Ink); 4] = [
    (Purpose::Opening, "Opening", Ink::Grey),
    (Purpose::Repeat, "Repeat", Ink::Green),
    (Purpose::Dispute, "Rivals disagreed", Ink::Red),
    (Purpose::Exploration, "Unexplored", Ink::Blue),
];

fn ending(found: &Experiment) -> String {
    let Experiment { entries, predictions_survived: survived, ending, .. } = found;
    let (count, survived) =
        (counted(entries.len(), "measurement"), counted(*survived, "prediction"));
    match ending {
        Ending::Survived | Ending::Budget if found.drift.is_some() => {
            format!("Ended after {count}.")
        }
        Ending::Survived => format!(
            "Settled after {count}: this equation survived {survived} in a row, each made before \
            its measurement."
        ),
        Ending::Budget => format!(
            "Not settled: the budget is spent after {count}, and this equation has survived \
            {survived} in a row. Raise --budget to carry on."
        ),
        Ending::CutShort => format!(
            "Not settled: it was stopped after {count}, and this is the best equation for those. \
            The same command carries on from the log."
        ),
    }
}

/// A panel with a dot for each measurement that has a height, coloured by its purpose.
fn by_purpose(found: &Experiment, panel: Panel, height: impl Fn(&Entry) -> Option<f64>) -> Panel {
    PURPOSES.into_iter().fold(panel, |panel, (purpose, label, ink)| {
        let own = (1_u32..).zip(&found.entries).filter(|(_, entry)| entry.purpose == purpose);
        panel.dots(label, ink, own.filter_map(|(n, entry)| Some((n.into(), height(entry)?))))
    })
}

fn course(found: &Experiment) -> Figure {
    let misses = Panel::new("Predictions made beforehand", "Measurement", "Miss, in errors");
    let misses = by_purpose(found, misses, |entry| {
        entry.prediction.map(|said| (entry.measurement.value - said.value) / said.error)
    });
    let figure =
        Figure::new("course", "How each prediction fared, and where it was made.").panel(misses);
    found.fitted.labels.inputs.columns.iter().enumerate().fold(
        figure,
        |figure, (variable, name)| {
            let panel = Panel::new("Settings", "Measurement", name);
            figure
                .panel(by_purpose(found, panel, |entry| Some(entry.measurement.settings[variable])))
        },
    )
}

fn rounds(found: &Experiment) -> Table {
    let mut table = Table::new("Each search", ["leading equation", "measurements", "rivals"]);
    for round in &found.rounds {
        table.push(row![&*round.leader, round.measurements, round.rivals]);
    }
    table
}

impl Presentation for Experiment {
    fn summary(&self) -> Document {
        let mut page = match &self.drift {
            Some(found) => drift::describe(self, found, ""),
            None => self.fitted.summary(),
        };
        page.paragraph(ending(self));
        page
    }

    fn rows(&self) -> Rows<'_> {
        self.fitted.rows()
    }

    fn page(&self) -> Document {
        let mut page = match &self.drift {
            Some(found) => {
                let mut page = drift::describe(self, found, "An apparatus that drifts");
                page.figure(drift::figure(self));
                page
            }
            None => self.fitted.page(),
        };
        page.heading("The experiment").paragraph(ending(self));
        page.figure(course(self)).table(rounds(self));
        page
    }
}
