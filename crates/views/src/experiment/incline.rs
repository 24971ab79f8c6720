//! The empirical equation of the incline beside the textbook's.

use report::{Document, Figure, Rows};
use results::experiment::Incline;

use crate::Presentation;
use crate::equation::{self, figures, prose};

/// Adds the textbook's equation and its verdict.
pub fn describe_textbook(Incline { fitted, theory, .. }: &Incline, page: &mut Document) {
    let deviation = prose::deviation(&fitted.labels, &theory.equation.fit).unwrap_or_default();
    page.paragraph("Classical mechanics, with g fitted:").code(&theory.equation.text);
    page.paragraph(format!(
        "{} {deviation}",
        prose::verdict(&theory.equation.fit, "it does not fit")
    ));
}

/// Where the textbook deviates.
pub fn textbook_residuals(Incline { fitted, theory, .. }: &Incline) -> Figure {
    figures::residuals(
        "textbook-residuals",
        &fitted.labels,
        &theory.equation.fit,
        &fitted.observations,
    )
}

impl Presentation for Incline {
    fn summary(&self) -> Document {
        let mut page = Document::new("");
        equation::state(&self.fitted, &mut page);
        describe_textbook(self, &mut page);
        equation::generalisation(&self.fitted).into_iter().fold(&mut page, Document::table);
        page
    }

    fn rows(&self) -> Rows<'_> {
        self.fitted.rows()
    }

    fn page(&self) -> Document {
        let mut page = self.fitted.page();
        describe_textbook(self, page.heading("Beside the textbook"));
        page.figure(textbook_residuals(self));
        page
    }
}
