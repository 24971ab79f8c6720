//! The categories that a saved explanation gives.

use report::{Cell, Document, Rows, Table};
use results::concepts::Categories;

use crate::{Presentation, SHOWN, first_of, row};

fn describe(categories: &Categories, table: Table, mut page: Document) -> Document {
    page.code(&categories.definition).table(table);
    if categories.predictions.contains(&None) {
        page.paragraph(
            "An entity has no category if that depends on a blank or unknown cell, or if the concept \
             takes a value for it that it never took in the theory.",
        );
    }
    page
}

impl Presentation for Categories {
    fn summary(&self) -> Document {
        let table = Table::head("Categories", self.rows(), SHOWN);
        describe(self, first_of(table, SHOWN, self.entities.len()), Document::new(""))
    }

    fn rows(&self) -> Rows<'_> {
        let rows = self.entities.iter().zip(&self.predictions);
        let rows = rows
            .map(|(name, label)| row![&**name, label.as_deref().map_or(Cell::Absent, Cell::from)]);
        Rows::new(["entity", "prediction"], rows)
    }

    fn page(&self) -> Document {
        let table = Table::for_page("Categories", self.rows(), self.entities.len());
        describe(self, table, Document::new("The concept's categories"))
    }
}
