//! Shapes and text at pixel positions, written as SVG by `plotters`.

use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Ink;
use crate::escape;

/// `plotters` takes whole coordinates, which make curves jagged, so it gets several to a pixel.
const UNITS_PER_PIXEL: f64 = 4.0;
/// The SVG backend divides every font size by this.
const FONT_DIVISOR: f64 = 1.24;
const FONT_FAMILY: &str = "Helvetica, Arial, sans-serif";
/// Strokes of this width are dashed. The dashes of `plotters` use the platform's `hypot` and are
/// an element each, so [`Canvas::render`] leaves them to the viewer.
pub(super) const DASHED: f64 = 1.75;

/// Pixels from the left and from the top.
pub(super) type Point = (f64, f64);

#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) right: f64,
    pub(super) bottom: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    size: f64,
    weight: FontStyle,
    colour: RGBColor,
}

impl Font {
    pub(super) const TITLE: Self = Self { size: 14.0, weight: FontStyle::Bold, ..Self::LABEL };
    pub(super) const LABEL: Self =
        Self { size: 13.0, weight: FontStyle::Normal, colour: RGBColor(0x1f, 0x23, 0x28) };
    pub(super) const TICK: Self =
        Self { size: 12.0, colour: RGBColor(0x59, 0x63, 0x6e), ..Self::LABEL };

    /// An estimate, since the viewer chooses the font.
    pub(super) fn width(self, text: &str) -> f64 {
        textwrap::core::display_width(&escape::line(text)) as f64 * self.column()
    }

    /// `text` in at most `lines` lines of `width` pixels, with an ellipsis if it needs more.
    pub(super) fn fit(self, text: &str, width: f64, lines: usize) -> Vec<String> {
        let text = escape::line(text);
        let wrapped = textwrap::wrap(&text, (width / self.column()) as usize);
        let mut kept: Vec<_> = wrapped.iter().take(lines).map(|line| line.to_string()).collect();
        if wrapped.len() > lines {
            kept[lines - 1].push('…');
        }
        kept.retain(|line| !line.is_empty());
        kept
    }

    fn column(self) -> f64 {
        0.56 * self.size
    }

    fn style(self, align: HPos) -> TextStyle<'static> {
        let size = self.size * UNITS_PER_PIXEL * FONT_DIVISOR;
        let font = FontDesc::new(FONT_FAMILY.into(), size, self.weight);
        font.color(&self.colour).pos(Pos::new(align, VPos::Center))
    }
}

pub(super) struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl<'a> Canvas<'a> {
    /// The SVG of whatever `paint` draws on a white sheet.
    pub(super) fn render(width: f64, height: f64, paint: impl FnOnce(&Canvas<'_>)) -> String {
        let (x, y) = units((width, height));
        let mut svg = String::new();
        {
            // The backend closes the document when it is dropped.
            let canvas = Canvas(SVGBackend::with_string(&mut svg, (x as u32, y as u32)).into());
            canvas.rect(Rect { left: 0.0, top: 0.0, right: width, bottom: height }, WHITE.into());
            paint(&canvas);
        }
        // Text cannot match either pattern, because its quotation marks are escaped.
        let size = format!(r#"<svg width="{width}" height="{height}" stroke-linejoin="round""#);
        let dashed = format!(r#"stroke-width="{}""#, length(DASHED));
        let dashes = format!(r#"{dashed} stroke-dasharray="{} {}""#, length(6.0), length(4.0));
        svg.replace(&format!(r#"<svg width="{x}" height="{y}""#), &size).replace(&dashed, &dashes)
    }

    pub(super) fn path(&self, points: impl IntoIterator<Item = Point>, ink: RGBAColor, width: f64) {
        let points: Vec<_> = points.into_iter().map(units).collect();
        self.draw(PathElement::new(points, ink.stroke_width(length(width))));
    }

    pub(super) fn polygon(&self, points: impl IntoIterator<Item = Point>, ink: RGBAColor) {
        self.draw(Polygon::new(points.into_iter().map(units).collect::<Vec<_>>(), ink));
    }

    pub(super) fn rect(&self, Rect { left, top, right, bottom }: Rect, ink: RGBAColor) {
        self.draw(Rectangle::new([(left, top), (right, bottom)].map(units), ink.filled()));
    }

    pub(super) fn dot(&self, centre: Point, ink: RGBAColor, radius: f64) {
        self.draw(Circle::new(units(centre), length(radius), ink.filled()));
    }

    /// One line of text, whose middle is level with `at`.
    pub(super) fn text(&self, text: &str, at: Point, font: Font, align: HPos) {
        self.draw(Text::new(escape::line(text), units(at), font.style(align)));
    }

    /// One line of text that reads upwards, centred on `at`.
    pub(super) fn upright_text(&self, text: &str, at: Point, font: Font) {
        let style = font.style(HPos::Center).transform(FontTransform::Rotate270);
        self.draw(Text::new(escape::line(text), units(at), style));
    }

    fn draw<E>(&self, element: E)
    where
        E: Drawable<SVGBackend<'a>>,
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.0.draw(&element).expect("drawing into a string cannot fail");
    }
}

pub(super) fn colour(ink: Ink) -> RGBAColor {
    let (red, green, blue) = match ink {
        Ink::Blue => (0x00, 0x72, 0xb2),
        Ink::Orange => (0xe6, 0x9f, 0x00),
        Ink::Red => (0xd5, 0x5e, 0x00),
        Ink::Green => (0x00, 0x9e, 0x73),
        Ink::Purple => (0xcc, 0x79, 0xa7),
        Ink::Sky => (0x56, 0xb4, 0xe9),
        Ink::Grey => (0x80, 0x80, 0x80),
    };
    RGBAColor(red, green, blue, 1.0)
}

fn units((x, y): Point) -> (i32, i32) {
    debug_assert!(x.is_finite() && y.is_finite(), "({x}, {y}) is not on the canvas");
    (length(x) as i32, length(y) as i32)
}

fn length(pixels: f64) -> u32 {
    (pixels * UNITS_PER_PIXEL).round() as u32
}
