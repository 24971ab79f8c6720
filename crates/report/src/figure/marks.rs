//! How each kind of series looks. All coordinates here are in pixels.

use plotters::style::{Color, RGBAColor};

use super::canvas::{Canvas, DASHED, Rect, colour};
use super::panel::{Kind, Series};
use super::sample::Sample;
use super::thin;

const SOLID: f64 = 1.5;
const BAND_OPACITY: f64 = 0.2;
const BAR_OPACITY: f64 = 0.6;

/// Draws `samples` in the style of `series`. A rule runs the height of `area`.
pub(super) fn draw(canvas: &Canvas<'_>, series: &Series, samples: Vec<Sample>, area: Rect) {
    let ink = colour(series.ink);
    match series.kind {
        Kind::Band => runs(samples, |run| band(canvas, run, ink.mix(BAND_OPACITY))),
        Kind::Histogram => bars(canvas, &samples, ink.mix(BAR_OPACITY)),
        Kind::Line => runs(samples, |run| line(canvas, run, ink, SOLID)),
        Kind::Dashed => runs(samples, |run| line(canvas, run, ink, DASHED)),
        Kind::Dots => dots(canvas, &thin::dots(samples), ink),
        Kind::Rule => {
            for Sample { x, .. } in samples.into_iter().filter(|sample| sample.x.is_finite()) {
                canvas.path([(x, area.top), (x, area.bottom)], ink, SOLID);
            }
        }
    }
}

/// Draws a specimen of `series` that fills `area`.
pub(super) fn swatch(canvas: &Canvas<'_>, series: &Series, area: Rect) {
    let (x, y) = ((area.left + area.right) / 2.0, (area.top + area.bottom) / 2.0);
    let across = |lo, hi| [area.left, area.right].map(|x| Sample { x, lo, hi }).to_vec();
    let samples = match series.kind {
        Kind::Band | Kind::Histogram => across(area.bottom, area.top),
        Kind::Line | Kind::Dashed => across(y, y),
        Kind::Dots | Kind::Rule => vec![Sample::point((x, y))],
    };
    draw(canvas, series, samples, area);
}

/// Calls `draw` on each unbroken stretch of a path.
fn runs(samples: Vec<Sample>, draw: impl FnMut(&[Sample])) {
    thin::path(samples).split(|s| !s.is_finite()).filter(|run| !run.is_empty()).for_each(draw);
}

fn line(canvas: &Canvas<'_>, run: &[Sample], ink: RGBAColor, width: f64) {
    match run {
        // A path of one point would be invisible.
        [only] => canvas.dot((only.x, only.lo), ink, 2.0),
        _ => canvas.path(run.iter().map(|sample| (sample.x, sample.lo)), ink, width),
    }
}

fn band(canvas: &Canvas<'_>, run: &[Sample], ink: RGBAColor) {
    if let [only] = run {
        return canvas.path([(only.x, only.lo), (only.x, only.hi)], ink, 8.0);
    }
    let upper = run.iter().map(|sample| (sample.x, sample.hi));
    let lower = run.iter().rev().map(|sample| (sample.x, sample.lo));
    canvas.polygon(upper.chain(lower), ink);
}

fn bars(canvas: &Canvas<'_>, edges: &[Sample], ink: RGBAColor) {
    for [from, to] in edges.as_chunks().0 {
        // Bars stand a pixel apart, and even the least is a pixel each way.
        let (left, top) = (from.x + 0.5, from.hi.min(from.lo - 1.0));
        canvas.rect(Rect { left, top, right: (to.x - 0.5).max(left + 1.0), bottom: from.lo }, ink);
    }
}

fn dots(canvas: &Canvas<'_>, samples: &[Sample], ink: RGBAColor) {
    let radius = if samples.len() <= 200 { 3.0 } else { 2.0 };
    for sample in samples {
        canvas.dot((sample.x, sample.lo), ink.mix(0.85), radius);
    }
}
