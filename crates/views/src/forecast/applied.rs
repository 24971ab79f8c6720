//! What a saved forecaster makes of a table.

use report::{Document, Rows, Table};
use results::forecast::Predictions;

use super::{SHOWN_STEPS, figures, next_value, prose, rows, table};
use crate::{Presentation, SHOWN, first_of, row};

impl Presentation for Predictions {
    fn summary(&self) -> Document {
        let mut next = Table::new("The next value of each series", ["id", "time", "value"]);
        for one in self.series.iter().take(SHOWN) {
            next.push(row![&*one.id].into_iter().chain(next_value(&one.forecast)));
        }
        let mut page = Document::new("");
        if let [only] = &self.series[..]
            && let Some(sentences) = prose::screening(&only.screening, &only.forecast)
        {
            page.paragraph(sentences);
        }
        page.table(match &self.series[..] {
            [only] => table(&only.forecast, SHOWN_STEPS),
            all => first_of(next, SHOWN, all.len()),
        });
        page
    }

    fn rows(&self) -> Rows<'_> {
        rows(self.series.iter().map(|one| &one.forecast))
    }

    fn page(&self) -> Document {
        let mut page = Document::new("Forecasts by a saved model");
        for one in self.series.iter().take(SHOWN) {
            page.heading(&one.id).figure(figures::fan(&one.forecast, &[]));
            page.table(table(&one.forecast, usize::MAX));
        }
        page
    }
}
