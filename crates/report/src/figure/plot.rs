//! Lays out one panel and maps its data to pixels.

use plotters::style::RGBAColor;
use plotters::style::text_anchor::HPos;

use super::axis::{self, Extent, Tick};
use super::canvas::{Canvas, Font, Rect};
use super::marks;
use super::panel::{Kind, Panel, Series};
use super::sample::Sample;

const MARGIN: f64 = 8.0;
/// The height of a line of text.
const LINE: f64 = 18.0;
const TICK_LENGTH: f64 = 4.0;
/// The least distance between numbered ticks, along x and along y.
const TICK_SPACING: (f64, f64) = (44.0, 32.0);
const GRID: RGBAColor = RGBAColor(0xe8, 0xeb, 0xef, 1.0);
const BASELINE: RGBAColor = RGBAColor(0x8c, 0x95, 0x9f, 1.0);

/// The lines of the title of a panel `width` pixels wide.
pub(super) fn title(panel: &Panel, width: f64) -> Vec<String> {
    Font::TITLE.fit(&panel.title, width - 2.0 * MARGIN, 3)
}

/// Draws `panel` inside `cell`, leaving room above it for `title_lines`.
pub(super) fn draw(canvas: &Canvas<'_>, panel: &Panel, cell: Rect, title_lines: usize) {
    for (index, line) in title(panel, cell.right - cell.left).iter().enumerate() {
        let y = cell.top + MARGIN + LINE * (index as f64 + 0.5);
        canvas.text(line, (cell.left + MARGIN, y), Font::TITLE, HPos::Left);
    }
    let cell = Rect { top: cell.top + LINE * title_lines as f64, ..cell };
    let plot = Plot::new(panel, cell);
    plot.draw_y_axis(canvas);
    plot.draw_x_axis(canvas);
    let mut layers: Vec<&Series> = panel.series.iter().collect();
    layers.sort_by_key(|series| series.kind);
    for series in layers {
        let samples = series.samples.iter().map(|&sample| plot.to_pixels(sample)).collect();
        marks::draw(canvas, series, samples, plot.area);
    }
}

struct Plot<'a> {
    panel: &'a Panel,
    /// The room for the data and their axes.
    cell: Rect,
    /// The room for the data alone.
    area: Rect,
    x: Extent,
    y: Extent,
    y_ticks: Vec<Tick>,
}

impl<'a> Plot<'a> {
    fn new(panel: &'a Panel, cell: Rect) -> Self {
        let (x, mut y) = (axis::range(panel.x_extent()), axis::range(panel.y_extent()));
        // Bars stand on the axis.
        let has_bars = panel.series.iter().any(|series| series.kind == Kind::Histogram);
        if has_bars && panel.y_extent().is_some_and(|data| data.lo == 0.0) {
            y.lo = 0.0;
        }
        let (top, bottom) = (cell.top + 2.0 * MARGIN, cell.bottom - 2.0 * (LINE + MARGIN));
        let y_ticks = axis::ticks(y, (bottom - top) / TICK_SPACING.1);
        // The least width keeps the axes of stacked panels in line.
        let left = cell.left + LINE + 2.0 * MARGIN + widest(&y_ticks).max(Font::TICK.width("0.00"));
        let area = Rect { left, top, right: cell.right - 2.0 * MARGIN, bottom };
        Self { panel, cell, area, x, y, y_ticks }
    }

    fn pixel_x(&self, x: f64) -> f64 {
        self.area.left + self.x.share(x) * (self.area.right - self.area.left)
    }

    fn pixel_y(&self, y: f64) -> f64 {
        self.area.bottom - self.y.share(y) * (self.area.bottom - self.area.top)
    }

    fn to_pixels(&self, Sample { x, lo, hi }: Sample) -> Sample {
        Sample { x: self.pixel_x(x), lo: self.pixel_y(lo), hi: self.pixel_y(hi) }
    }

    fn draw_y_axis(&self, canvas: &Canvas<'_>) {
        let Rect { left, top, right, bottom } = self.area;
        for tick in &self.y_ticks {
            let y = self.pixel_y(tick.value);
            canvas.path([(left, y), (right, y)], GRID, 1.0);
            canvas.text(&tick.label, (left - 6.0, y), Font::TICK, HPos::Right);
        }
        let at = (self.cell.left + MARGIN + LINE / 2.0, (top + bottom) / 2.0);
        for line in Font::LABEL.fit(&self.panel.y_label, bottom - top + 2.0 * LINE, 1) {
            canvas.upright_text(&line, at, Font::LABEL);
        }
    }

    fn draw_x_axis(&self, canvas: &Canvas<'_>) {
        let Rect { left, right, bottom, .. } = self.area;
        canvas.path([(left, bottom), (right, bottom)], BASELINE, 1.0);
        for tick in self.x_ticks() {
            let x = self.pixel_x(tick.value);
            canvas.path([(x, bottom), (x, bottom + TICK_LENGTH)], BASELINE, 1.0);
            // A label near the edge slides inwards rather than be cut.
            let half = Font::TICK.width(&tick.label) / 2.0;
            let at = (x.min(self.cell.right - half).max(self.cell.left + half), bottom + 14.0);
            canvas.text(&tick.label, at, Font::TICK, HPos::Center);
        }
        let at = ((left + right) / 2.0, bottom + 2.0 * LINE - 2.0);
        for line in Font::LABEL.fit(&self.panel.x_label, right - left + LINE, 1) {
            canvas.text(&line, at, Font::LABEL, HPos::Center);
        }
    }

    /// The panel's own ticks or else numbers, with enough left out that no two labels touch.
    fn x_ticks(&self) -> impl Iterator<Item = Tick> {
        let width = self.area.right - self.area.left;
        let mut ticks = self.panel.x_ticks.clone();
        if ticks.is_empty() {
            ticks = axis::ticks(self.x, width / TICK_SPACING.0);
        }
        for tick in &mut ticks {
            tick.label = Font::TICK.fit(&tick.label, width, 1).concat();
        }
        let spacing = match &ticks[..] {
            [first, second, ..] => self.pixel_x(second.value) - self.pixel_x(first.value),
            _ => width,
        };
        let stride = ((widest(&ticks) + LINE) / spacing).ceil() as usize;
        ticks.into_iter().step_by(stride.max(1))
    }
}

fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|tick| Font::TICK.width(&tick.label)).fold(0.0, f64::max)
}
