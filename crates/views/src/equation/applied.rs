//! A saved equation's values on new rows.

use report::{Cell, Document, Figure, Ink, Panel, Rows, Table};
use results::equation::Values;
use wording::counted;

use crate::{Presentation, SHOWN, first_of, indexed};

fn rows(values: &Values, cell: fn(f64) -> Cell) -> Rows<'_> {
    let Values { labels, columns, predictions, curve_lo95, curve_hi95, lo95, hi95, .. } = values;
    let own = [predictions, curve_lo95, curve_hi95, lo95, hi95];
    let row = move |row: usize| columns.iter().chain(own).map(move |column| cell(column[row]));
    let names = ["prediction", "curve_lo95", "curve_hi95", "lo95", "hi95"];
    let names =
        labels.inputs.columns.iter().cloned().chain(names.map(|name| labels.unclaimed(name)));
    Rows::new(names, (0..predictions.len()).map(row))
}

fn describe(values: &Values, mut page: Document) -> Document {
    page.code(&values.text);
    let undefined = values.predictions.iter().filter(|value| !value.is_finite()).count();
    if undefined > 0 {
        let rows = counted(undefined, "row");
        page.paragraph(format!(
            "It has no value on {rows}, where a cell is empty or outside its domain."
        ));
    }
    let table =
        Table::head("Predictions", rows(values, |value| Cell::significant(value, 6)), SHOWN);
    let table = table.note(match values.lo95.iter().any(|end| end.is_finite()) {
        true => "With 95% confidence, the true curve is between curve_lo95 and curve_hi95, and a new measurement between lo95 and hi95.",
        false => "There are no bands: the model was saved without them, or had no rows to spare.",
    });
    page.table(first_of(table, SHOWN, values.predictions.len()));
    page
}

impl Presentation for Values {
    fn summary(&self) -> Document {
        describe(self, Document::new(""))
    }

    fn rows(&self) -> Rows<'_> {
        rows(self, Cell::exact)
    }

    fn page(&self) -> Document {
        let target = &self.labels.target;
        let mut page = describe(self, Document::new(format!("Predictions of {target}")));
        let panel = Panel::new("Predictions", "Row", target).dots(
            "",
            Ink::Blue,
            indexed(1, &self.predictions),
        );
        page.figure(Figure::new("predictions", "The saved equation on each row.").panel(panel));
        page
    }
}
