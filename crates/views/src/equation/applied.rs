//! A saved equation's values on new rows.

use report::{Cell, Document, Figure, Ink, Panel, Rows, Table};
use results::equation::Values;
use wording::counted;

use crate::{Presentation, SHOWN, first_of, indexed};

fn rows(values: &Values, cell: fn(f64) -> Cell) -> Rows<'_> {
    let Values { labels, columns, predictions, .. } = values;
    let row = move |(row, &prediction): (usize, &f64)| {
        columns.iter().map(move |column| column[row]).chain([prediction]).map(cell)
    };
    let names = labels.inputs.columns.iter().cloned().chain([labels.unclaimed("prediction")]);
    Rows::new(names, predictions.iter().enumerate().map(row))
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
