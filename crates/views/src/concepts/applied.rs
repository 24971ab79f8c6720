//! The categories that a saved explanation gives.

use report::{Cell, Document, Table};
use serde::Serialize;
use serde_json::json;

use crate::{Presentation, SHOWN, first_of, row};

/// A saved explanation's category for each of some entities.
#[derive(Debug)]
pub struct Applied<'a> {
    /// The explanation in words.
    pub definition: String,
    /// Each entity's name and category, if it has one.
    pub predictions: Vec<(String, Option<&'a str>)>,
}

impl Applied<'_> {
    fn first_rows(&self, count: usize) -> Table {
        let mut table = Table::new("Categories", ["entity", "prediction"]);
        for (name, label) in self.predictions.iter().take(count) {
            table.push(row![&**name, label.map_or(Cell::Absent, Cell::from)]);
        }
        first_of(table, count, self.predictions.len())
    }

    fn describe(&self, mut page: Document, rows: usize) -> Document {
        page.code(&self.definition).table(self.first_rows(rows));
        if self.predictions.iter().any(|(_, label)| label.is_none()) {
            page.paragraph(
                "An entity has no category if it is missing, or if the concept takes a value for it \
                 that it never took in the theory.",
            );
        }
        page
    }
}

impl Presentation for Applied<'_> {
    fn summary(&self) -> Document {
        self.describe(Document::new(""), SHOWN)
    }

    fn json(&self) -> impl Serialize {
        let (entities, predictions): (Vec<_>, Vec<_>) = self.predictions.iter().cloned().unzip();
        json!({ "definition": self.definition, "entities": entities, "predictions": predictions })
    }

    fn table(&self) -> Table {
        self.first_rows(usize::MAX)
    }

    fn page(&self) -> Document {
        self.describe(Document::new("The concept's categories"), usize::MAX)
    }
}
