//! A table, as terminal text, CSV and Markdown.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle};

use crate::text::{TERMINAL_COLUMNS, join_blocks, wrap};
use crate::{Cell, escape};

/// Rows of [`Cell`]s under a title and column names.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub(crate) title: String,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
    pub(crate) notes: Vec<String>,
}

impl Table {
    /// A table without rows. An empty title is not shown.
    pub fn new(
        title: impl Into<String>,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { title: title.into(), columns, rows: Vec::new(), notes: Vec::new() }
    }

    /// Adds a row. Cells missing from its end are absent.
    ///
    /// # Panics
    ///
    /// If there are more cells than columns.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut row = Vec::with_capacity(self.columns.len());
        row.extend(cells);
        assert!(row.len() <= self.columns.len(), "{row:?} does not fit {:?}", self.columns);
        row.resize(self.columns.len(), Cell::Absent);
        self.rows.push(row);
    }

    /// Adds a note, shown under the table in every format but CSV.
    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// The table for a terminal.
    pub fn to_text(&self) -> String {
        let mut grid = comfy_table::Table::new();
        grid.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        grid.set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(TERMINAL_COLUMNS as u16);
        grid.set_header(self.columns.iter().map(|name| escape::line(name)));
        for row in &self.rows {
            grid.add_row(row.iter().map(|cell| escape::line(&cell.text())));
        }
        for (index, (column, numeric)) in grid.column_iter_mut().zip(self.numeric()).enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            if numeric {
                column.set_constraint(ColumnConstraint::ContentWidth);
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        let notes = self.notes.iter().map(|note| wrap(note));
        let parts = [wrap(&self.title), grid.trim_fmt()].into_iter().chain(notes);
        parts.filter(|part| !part.is_empty()).map(|part| part + "\n").collect()
    }

    /// The column names and rows as CSV. Text that a spreadsheet would evaluate gains a leading `'`.
    pub fn to_csv(&self) -> String {
        let write = || -> csv::Result<Vec<u8>> {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(self.columns.iter().map(|name| escape::csv(name)))?;
            for row in &self.rows {
                writer.write_record(row.iter().map(csv_field))?;
            }
            Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
        };
        let bytes = write().expect("rows of equal length can be written to memory");
        String::from_utf8(bytes).expect("every field is UTF-8")
    }

    /// The table in GitHub's Markdown.
    pub fn to_markdown(&self) -> String {
        let mut grid = markdown_row(self.columns.iter().map(|name| escape::markdown(name)));
        grid += &markdown_row(self.numeric().map(|n| if n { "--:" } else { "---" }.to_owned()));
        grid.extend(self.rows.iter().map(|row| markdown_row(row.iter().map(markdown_cell))));
        let notes = self.notes.iter().map(|note| escape::markdown_paragraph(note));
        join_blocks([bold(escape::markdown(&self.title)), grid].into_iter().chain(notes))
    }

    /// Whether each column holds a number, and so aligns right.
    pub(crate) fn numeric(&self) -> impl Iterator<Item = bool> {
        (0..self.columns.len()).map(|column| self.rows.iter().any(|row| row[column].is_number()))
    }
}

fn csv_field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => escape::csv(text),
        Cell::Number(_) | Cell::Exact(_) => cell.text().into_owned(),
        Cell::Absent => String::new(),
        Cell::Marked(cell) => csv_field(cell),
    }
}

fn markdown_row(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

fn markdown_cell(cell: &Cell) -> String {
    let text = escape::markdown(&cell.text());
    if cell.is_marked() { bold(text) } else { text }
}

fn bold(markdown: String) -> String {
    if markdown.is_empty() { markdown } else { format!("**{markdown}**") }
}
