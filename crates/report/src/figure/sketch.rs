//! A panel in a few lines of Braille, for a terminal.

use super::axis::Extent;
use super::panel::{Kind, Panel};
use super::sample::Sample;
use crate::Cell;

/// The characters across and down. Each holds 2 × 4 dots.
const COLUMNS: usize = 64;
const ROWS: usize = 5;
const WIDTH: usize = 2 * COLUMNS;
const HEIGHT: usize = 4 * ROWS;

/// The bit of each dot of a Braille pattern, by column and then by row.
const BITS: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];

/// A place in dots, from the top left.
type Dot = [f64; 2];

struct Raster([[u8; COLUMNS]; ROWS]);

impl Raster {
    fn dot(&mut self, dot: Dot) {
        let [x, y] = dot.map(|place| place.round() as usize);
        self.0[y / 4][x / 2] |= BITS[x % 2][y % 4];
    }

    /// Sets one dot in `stride` on the way from `a` to `b`.
    fn stroke(&mut self, a: Dot, b: Dot, stride: usize) {
        let steps = (b[0] - a[0]).abs().max((b[1] - a[1]).abs()).max(1.0).ceil();
        for step in (0..=steps as usize).step_by(stride) {
            self.dot([0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * step as f64 / steps));
        }
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        let pattern = |&bits: &u8| char::from_u32(0x2800 + u32::from(bits)).filter(|_| bits > 0);
        self.0.iter().map(move |row| row.iter().map(|bits| pattern(bits).unwrap_or(' ')).collect())
    }
}

impl Panel {
    /// The lines, dots and rules under the title, with the extremes of y beside them.
    pub(crate) fn sketch(&self) -> String {
        let Some((xs, ys)) = self.x_extent().zip(self.y_extent()) else { return String::new() };
        let raster = self.raster(xs, ys);
        let [top, bottom] = [ys.hi, ys.lo].map(|y| Cell::significant(y, 3).to_string());
        let width = top.len().max(bottom.len());
        let rows = raster.lines().enumerate().map(|(row, line)| match row {
            0 => format!("{top:>width$} ┤{line}"),
            _ if row == ROWS - 1 => format!("{bottom:>width$} ┤{line}"),
            _ => format!("{:width$} │{line}", ""),
        });
        let rows = rows.map(|row| row.trim_end().to_owned());
        Vec::from_iter([self.title.clone()].into_iter().chain(rows)).join("\n")
    }

    fn raster(&self, xs: Extent, ys: Extent) -> Raster {
        let share =
            |extent: Extent, value| if extent.is_point() { 0.5 } else { extent.share(value) };
        let across = |x| share(xs, x) * (WIDTH - 1) as f64;
        let dot = |sample: &Sample| {
            [across(sample.x), (1.0 - share(ys, sample.lo)) * (HEIGHT - 1) as f64]
        };
        let mut raster = Raster([[0; COLUMNS]; ROWS]);
        for series in &self.series {
            let samples = series.samples.iter();
            match series.kind {
                Kind::Line | Kind::Dashed => {
                    let pairs =
                        series.samples.windows(2).filter(|pair| pair.iter().all(Sample::is_finite));
                    pairs.for_each(|pair| raster.stroke(dot(&pair[0]), dot(&pair[1]), 1));
                }
                Kind::Dots => samples.filter(|s| s.is_finite()).for_each(|s| raster.dot(dot(s))),
                Kind::Rule => {
                    for x in samples.map(|sample| across(sample.x)).filter(|x| x.is_finite()) {
                        raster.stroke([x, 0.0], [x, (HEIGHT - 1) as f64], 2);
                    }
                }
                Kind::Band | Kind::Histogram => {}
            }
        }
        raster
    }
}

#[test]
fn a_sketch_puts_the_extremes_in_its_corners() {
    let points = [(0.0, -1e308), (1.0, f64::NAN), (2.0, 7.0)];
    let sketch = Panel::new("Rise", "x", "y").dots("", super::Ink::Blue, points).sketch();
    let lines: Vec<_> = sketch.lines().collect();
    assert_eq!((lines[0], lines.len()), ("Rise", 1 + ROWS));
    assert!(lines[1].ends_with(&format!("7.00 ┤{}⠈", " ".repeat(COLUMNS - 1))));
    assert!(lines[ROWS].ends_with("┤⡀"));
}
