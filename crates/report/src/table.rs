//! A table, as terminal text, CSV and Markdown.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle};

use crate::text::{TERMINAL_COLUMNS, join_blocks, wrap};
use crate::{Cell, Rows, escape};

/// Browsers lay out a longer table slowly, and nobody reads it.
pub(crate) const PAGE_ROWS: usize = 500;

/// Rows of [`Cell`]s under a title and column names.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub(crate) title: String,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
    /// How many more rows there would be.
    pub(crate) unmade: usize,
    pub(crate) notes: Vec<String>,
}

impl Table {
    /// A table without rows. An empty title is not shown.
    pub fn new(
        title: impl Into<String>,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { title: title.into(), columns, rows: Vec::new(), unmade: 0, notes: Vec::new() }
    }

    /// The first `count` of some rows.
    pub fn head(title: impl Into<String>, Rows { columns, rows }: Rows, count: usize) -> Self {
        let mut table = Self::new(title, columns);
        rows.take(count).for_each(|row| table.push(row));
        table
    }

    /// As many rows as a page shows, of so many in `all`.
    pub fn for_page(title: impl Into<String>, rows: Rows, all: usize) -> Self {
        Self { unmade: all.saturating_sub(PAGE_ROWS), ..Self::head(title, rows, PAGE_ROWS) }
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

    /// The column names and rows, as [`Rows::write_csv`] writes them.
    pub fn to_csv(&self) -> String {
        let mut bytes = Vec::new();
        let rows = Rows::new(&self.columns, self.rows.iter().cloned());
        rows.write_csv(&mut bytes).expect("rows of equal length can be written to memory");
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
