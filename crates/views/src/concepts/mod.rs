//! A theory, what it explains, and the categories that it gives to new entities.

mod applied;
mod explanation;
mod json;
mod theory;

pub use applied::Applied;
use concept_former::{Explanation, Theory};
use metrics::Coverage;
use report::{Document, Table};
use serde::Serialize;
pub use theory::{conjectures, coverage};

use crate::Presentation;
use crate::words::grouped;

/// The size up to which a theory's coverage is set beside a random background's.
pub const CONTROL_SIZE: usize = 5;

/// A theory, with its answer to the user's question.
#[derive(Debug)]
pub struct Formed<'a> {
    /// The theory.
    pub theory: &'a Theory,
    /// Its explanation of a categorisation, if one was asked for.
    pub explanation: Option<&'a Explanation>,
    /// What a random background reaches, up to [`CONTROL_SIZE`].
    pub control: Option<&'a Coverage>,
}

impl Presentation for Formed<'_> {
    fn summary(&self) -> Document {
        if let Some(found) = self.explanation {
            return explanation::summary(found, &self.theory.domain().names());
        }
        let mut page = Document::new("");
        page.paragraph(theory::reach(self.theory, self.control));
        page.table(theory::clearest(self.theory, 8));
        if !self.theory.conjectures().is_empty() {
            page.table(conjectures(self.theory, 1));
        }
        let column =
            if self.theory.domain().table().is_some() { "--target COLUMN or " } else { "" };
        page.paragraph(format!("To explain a categorisation, add {column}--explain 'A,B|*'."));
        page
    }

    fn json(&self) -> impl Serialize {
        json::Document::new(self)
    }

    fn table(&self) -> Table {
        let names = self.theory.domain().names();
        self.explanation.map_or_else(
            || theory::concepts(self.theory),
            |found| explanation::table(found, &names),
        )
    }

    fn page(&self) -> Document {
        let mut page = Document::new("Concepts");
        if let Some(found) = self.explanation {
            explanation::describe(found, &self.theory.domain().names(), &mut page);
            page.heading("The theory");
        }
        page.paragraph(theory::reach(self.theory, self.control));
        page.figure(coverage(self.theory, self.control));
        page.table(theory::clearest(self.theory, 30));
        if !self.theory.conjectures().is_empty() {
            page.table(conjectures(self.theory, usize::MAX));
        }
        page
    }
}

/// The names of the first `shown` of some entities.
fn named(entities: &[usize], names: &[String], shown: usize, separator: &str) -> String {
    let first: Vec<_> = entities.iter().take(shown).map(|&entity| &*names[entity]).collect();
    match entities.len() - first.len() {
        0 => first.join(separator),
        more => format!("{} and {} more", first.join(separator), grouped(more)),
    }
}
