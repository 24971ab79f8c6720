//! The empirical equation of the incline beside the textbook's.

use experiment_loop::incline::{Confrontation, VARIABLES};
use formula::Names;
use report::{Document, Figure, Table};
use serde::Serialize;

use crate::Presentation;
use crate::equation::{Fitted, Labels, Origin, figures, verdict_name, wording};

/// A confrontation, with the names of its variables.
#[derive(Debug)]
pub struct Incline {
    found: Confrontation,
    labels: Labels,
}

impl Incline {
    /// Names the variables.
    pub fn new(found: Confrontation) -> Self {
        let inputs = Names::new(VARIABLES.map(String::from).into());
        Self { found, labels: Labels { inputs, target: "time".into() } }
    }

    /// The empirical equation.
    pub fn fitted(&self) -> Fitted<'_> {
        let Confrontation { rows, finding, .. } = &self.found;
        Fitted { origin: Origin::Search(finding), labels: &self.labels, rows, skipped: 0 }
    }

    /// Adds the textbook's equation and its verdict.
    pub fn describe_textbook(&self, page: &mut Document) {
        let textbook = &self.found.textbook;
        let deviation = self.labels.deviation(textbook).unwrap_or_default();
        page.paragraph("Classical mechanics, with g fitted:").code(self.labels.equation(textbook));
        page.paragraph(format!("{} {deviation}", wording::verdict(textbook, "it does not fit")));
    }

    /// Where the textbook deviates.
    pub fn textbook_residuals(&self) -> Figure {
        figures::residuals(
            "textbook-residuals",
            &self.labels,
            &self.found.textbook,
            &self.found.rows,
        )
    }
}

impl Presentation for Incline {
    fn summary(&self) -> Document {
        let (mut page, fitted) = (Document::new(""), self.fitted());
        fitted.state(&mut page);
        self.describe_textbook(&mut page);
        fitted.steps().into_iter().fold(&mut page, Document::table);
        page
    }

    fn json(&self) -> impl Serialize {
        let (mut json, textbook) = (self.fitted().to_json(), &self.found.textbook);
        json["measurements"] = self.found.rows.rows().into();
        json["theory"]["verdict"] = verdict_name(textbook.verdict()).into();
        json["theory"]["equation"] = self.labels.json(textbook, |_| "g".into());
        json
    }

    fn table(&self) -> Table {
        self.fitted().table()
    }

    fn page(&self) -> Document {
        let mut page = self.fitted().page();
        self.describe_textbook(page.heading("Beside the textbook"));
        page.figure(self.textbook_residuals());
        page
    }
}
