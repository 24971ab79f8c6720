//! A theory, what it explains, and the categories that it gives to new entities.

mod applied;
mod explanation;
mod theory;

use report::{Document, Rows};
use results::concepts::Concepts;
pub use theory::{conjectures, coverage};

use crate::Presentation;

impl Presentation for Concepts {
    fn summary(&self) -> Document {
        if let Some(found) = &self.explanation {
            return explanation::summary(self, found);
        }
        let mut page = Document::new("");
        page.paragraph(theory::reach(&self.theory, self.control.as_ref()));
        page.table(theory::clearest(self, 8));
        if !self.conjectures.is_empty() {
            page.table(conjectures(&self.theory, 1));
        }
        let column =
            if self.theory.domain().table().is_some() { "--target COLUMN or " } else { "" };
        page.paragraph(format!("To explain a categorisation, add {column}--explain 'A,B|*'."));
        page
    }

    fn rows(&self) -> Rows<'_> {
        self.explanation.as_ref().map_or_else(|| theory::concepts(self), explanation::rows)
    }

    fn page(&self) -> Document {
        let mut page = Document::new("Concepts");
        if let Some(found) = &self.explanation {
            explanation::describe(self, found, &mut page);
            page.heading("The theory");
        }
        page.paragraph(theory::reach(&self.theory, self.control.as_ref()));
        page.figure(coverage(&self.theory, self.control.as_ref()));
        page.table(theory::clearest(self, 30));
        if !self.conjectures.is_empty() {
            page.table(conjectures(&self.theory, usize::MAX));
        }
        page
    }
}
