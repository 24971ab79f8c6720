//! One legend for all the panels. It has a strip of its own above them, so it covers no data.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Font, Rect};
use super::marks;
use super::panel::{Panel, Series};

const MARGIN: f64 = 8.0;
const ROW: f64 = 22.0;
const SWATCH: f64 = 26.0;
/// From the start of a swatch to the start of its label.
const INDENT: f64 = SWATCH + 6.0;
const GAP: f64 = 14.0;

pub(super) struct Legend<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    series: &'a Series,
    label: String,
    left: f64,
    top: f64,
}

impl<'a> Legend<'a> {
    /// Flows the entries into rows of `width` pixels.
    pub(super) fn new(panels: &'a [Panel], width: f64) -> Self {
        let mut entries: Vec<Entry<'a>> = Vec::new();
        let (mut left, mut top) = (MARGIN, MARGIN);
        for series in panels.iter().flat_map(|panel| &panel.series) {
            let key = |series: &'a Series| (&series.label, series.ink, series.kind);
            if series.label.is_empty() || entries.iter().any(|e| key(e.series) == key(series)) {
                continue;
            }
            let label = Font::LABEL.fit(&series.label, width - INDENT - 2.0 * MARGIN, 1).concat();
            let length = INDENT + Font::LABEL.width(&label);
            if left > MARGIN && left + length > width - MARGIN {
                (left, top) = (MARGIN, top + ROW);
            }
            entries.push(Entry { series, label, left, top });
            left += length + GAP;
        }
        Self(entries)
    }

    pub(super) fn height(&self) -> f64 {
        self.0.last().map_or(0.0, |entry| entry.top + ROW)
    }

    pub(super) fn draw(&self, canvas: &Canvas<'_>) {
        for &Entry { series, ref label, left, top } in &self.0 {
            let middle = top + ROW / 2.0;
            let swatch =
                Rect { left, top: middle - 6.0, right: left + SWATCH, bottom: middle + 6.0 };
            marks::swatch(canvas, series, swatch);
            canvas.text(label, (left + INDENT, middle), Font::LABEL, HPos::Left);
        }
    }
}
