//! A figure: panels in a grid under one legend.

mod axis;
mod bins;
mod canvas;
mod legend;
mod marks;
mod panel;
mod plot;
mod sample;
mod sketch;
mod thin;

use canvas::{Canvas, Rect};
use legend::Legend;
pub use panel::{Ink, Panel};

/// The width in pixels of a figure on a page, and on a phone.
const WIDE: f64 = 880.0;
const NARROW: f64 = 400.0;

/// One or more [`Panel`]s with a caption.
#[derive(Debug, Clone)]
pub struct Figure {
    name: String,
    pub(crate) caption: String,
    panels: Vec<Panel>,
}

impl Figure {
    /// A figure without panels. `name` is the stem of its file.
    pub fn new(name: impl Into<String>, caption: impl Into<String>) -> Self {
        Self { name: name.into(), caption: caption.into(), panels: Vec::new() }
    }

    /// Adds a panel. Panels fill the grid row by row.
    #[must_use]
    pub fn panel(mut self, panel: Panel) -> Self {
        self.panels.push(panel);
        self
    }

    /// The stem of the figure's file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The panels and their legend, on white. The caption is left to the document.
    pub fn to_svg(&self) -> String {
        match self.panels.len() {
            0 | 1 => self.draw(WIDE, 1, 380.0),
            3 => self.draw(WIDE, 3, 290.0),
            _ => self.draw(WIDE, 2, 300.0),
        }
    }

    pub(crate) fn to_narrow_svg(&self) -> String {
        self.draw(NARROW, 1, 280.0)
    }

    fn draw(&self, width: f64, columns: usize, row_height: f64) -> String {
        let legend = Legend::new(&self.panels, width);
        let rows = self.panels.len().div_ceil(columns).max(1);
        let column_width = width / columns as f64;
        Canvas::render(width, legend.height() + rows as f64 * row_height, |canvas| {
            legend.draw(canvas);
            for (row, panels) in self.panels.chunks(columns).enumerate() {
                let top = legend.height() + row as f64 * row_height;
                // Neighbours leave the same room for their titles, so that their axes line up.
                let title_lines = panels.iter().map(|p| plot::title(p, column_width).len()).max();
                for (column, panel) in panels.iter().enumerate() {
                    let left = column as f64 * column_width;
                    let cell =
                        Rect { left, top, right: left + column_width, bottom: top + row_height };
                    plot::draw(canvas, panel, cell, title_lines.unwrap_or_default());
                }
            }
        })
    }
}
