//! A saved equation's values on new rows.

use formula::Formula;
use report::{Cell, Document, Figure, Ink, Panel, Table};
use serde::Serialize;
use serde_json::json;

use super::{Labels, unclaimed};
use crate::words::counted;
use crate::{Presentation, SHOWN, first_of, indexed};

/// A formula and the rows that it was given.
#[derive(Debug)]
pub struct Applied<'a> {
    /// The right-hand side.
    pub formula: &'a Formula,
    /// The names of its columns.
    pub labels: Labels,
    /// The values of each, with NaN where one is missing.
    pub columns: Vec<Vec<f64>>,
    /// The formula's value on each row.
    pub predictions: Vec<f64>,
}

impl Applied<'_> {
    fn rows(&self, count: usize, cell: impl Fn(f64) -> Cell) -> Table {
        let predicted = unclaimed(&self.labels, "prediction".into());
        let mut table =
            Table::new("Predictions", self.labels.inputs.columns.iter().chain([&predicted]));
        for (row, &prediction) in self.predictions.iter().enumerate().take(count) {
            table
                .push(self.columns.iter().map(|column| column[row]).chain([prediction]).map(&cell));
        }
        table
    }

    fn describe(&self, mut page: Document) -> Document {
        page.code(self.labels.equated(&self.labels.rough(self.formula)));
        let undefined = self.predictions.iter().filter(|value| !value.is_finite()).count();
        if undefined > 0 {
            let rows = counted(undefined, "row");
            page.paragraph(format!(
                "It has no value on {rows}, where a cell is empty or outside its domain."
            ));
        }
        let table = self.rows(SHOWN, |value| Cell::significant(value, 6));
        page.table(first_of(table, SHOWN, self.predictions.len()));
        page
    }
}

impl Presentation for Applied<'_> {
    fn summary(&self) -> Document {
        self.describe(Document::new(""))
    }

    fn json(&self) -> impl Serialize {
        json!({ "predictions": self.predictions })
    }

    fn table(&self) -> Table {
        self.rows(usize::MAX, Cell::exact)
    }

    fn page(&self) -> Document {
        let mut page =
            self.describe(Document::new(format!("Predictions of {}", self.labels.target)));
        let panel = Panel::new("Predictions", "Row", &self.labels.target).dots(
            "",
            Ink::Blue,
            indexed(1, &self.predictions),
        );
        page.figure(Figure::new("predictions", "The saved equation on each row.").panel(panel));
        page
    }
}
