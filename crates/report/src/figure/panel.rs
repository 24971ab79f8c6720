//! What a panel shows, in the units of its data.

use super::axis::{self, Extent, Tick};
use super::bins::Bins;
use super::sample::Sample;

/// The Okabe–Ito colours, which stay distinct under the common kinds of colour blindness.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    /// `#0072B2`.
    Blue,
    /// `#E69F00`.
    Orange,
    /// Vermilion, `#D55E00`.
    Red,
    /// Bluish green, `#009E73`.
    Green,
    /// Reddish purple, `#CC79A7`.
    Purple,
    /// `#56B4E9`.
    Sky,
    /// `#808080`, in place of the palette's black.
    Grey,
}

/// How a series is drawn. Later kinds lie over earlier ones, so that an area never hides a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Band,
    Histogram,
    Line,
    Dashed,
    Dots,
    Rule,
}

#[derive(Debug, Clone)]
pub(super) struct Series {
    pub(super) label: String,
    pub(super) ink: Ink,
    pub(super) kind: Kind,
    /// A histogram has two for each bar, at its left and right edges. A rule has one, without a y.
    pub(super) samples: Vec<Sample>,
}

/// One pair of axes and the series drawn on them.
///
/// A series with an empty label stays out of the legend. A non-finite value is left out, and
/// breaks the line or band it is in.
#[derive(Debug, Clone)]
#[must_use]
pub struct Panel {
    pub(super) title: String,
    pub(super) x_label: String,
    pub(super) y_label: String,
    pub(super) series: Vec<Series>,
    pub(super) x_ticks: Vec<Tick>,
    /// The values behind each histogram, kept because each new one changes the bins of all.
    histograms: Vec<Vec<f64>>,
}

impl Panel {
    /// An empty panel.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            series: Vec::new(),
            x_ticks: Vec::new(),
            histograms: Vec::new(),
        }
    }

    /// Adds a solid line through `(x, y)` points.
    pub fn line(
        self,
        label: impl Into<String>,
        ink: Ink,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.with(label, ink, Kind::Line, points.into_iter().map(Sample::point))
    }

    /// Adds a dashed line through `(x, y)` points.
    pub fn dashed(
        self,
        label: impl Into<String>,
        ink: Ink,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.with(label, ink, Kind::Dashed, points.into_iter().map(Sample::point))
    }

    /// Adds a dot at each `(x, y)` point.
    pub fn dots(
        self,
        label: impl Into<String>,
        ink: Ink,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.with(label, ink, Kind::Dots, points.into_iter().map(Sample::point))
    }

    /// Adds a translucent band through `(x, low, high)` intervals.
    pub fn band(
        self,
        label: impl Into<String>,
        ink: Ink,
        intervals: impl IntoIterator<Item = (f64, f64, f64)>,
    ) -> Self {
        let samples = intervals.into_iter().map(|(x, lo, hi)| Sample { x, lo, hi });
        self.with(label, ink, Kind::Band, samples)
    }

    /// Adds bars that count `values`. The histograms of a panel share their bins, and evenly
    /// spaced values, such as shares of 29, get the same number of possible values in each bin.
    pub fn histogram(mut self, label: impl Into<String>, ink: Ink, values: &[f64]) -> Self {
        self.histograms.push(values.iter().copied().filter(|value| value.is_finite()).collect());
        self = self.with(label, ink, Kind::Histogram, []);
        if let Some(bins) = Bins::fit(self.histograms.concat()) {
            let histograms = self.series.iter_mut().filter(|s| s.kind == Kind::Histogram);
            for (series, values) in histograms.zip(&self.histograms) {
                series.samples = bins.bars(values);
            }
        }
        self
    }

    /// Adds a vertical line at `x`.
    pub fn rule(self, label: impl Into<String>, ink: Ink, x: f64) -> Self {
        self.with(label, ink, Kind::Rule, [Sample::point((x, f64::NAN))])
    }

    /// Treats x as an index, and names the ticks with `label`: by date, for example.
    ///
    /// Call this after adding the series. It asks only for indices within their range.
    pub fn x_ticks(mut self, label: impl Fn(usize) -> String) -> Self {
        let tick = |index| Tick { value: index as f64, label: label(index) };
        self.x_ticks = self.x_extent().into_iter().flat_map(axis::indices).map(tick).collect();
        self
    }

    pub(super) fn x_extent(&self) -> Option<Extent> {
        Extent::of(self.samples().map(|sample| sample.x))
    }

    pub(super) fn y_extent(&self) -> Option<Extent> {
        Extent::of(self.samples().filter(|s| s.is_finite()).flat_map(|s| [s.lo, s.hi]))
    }

    fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.series.iter().flat_map(|series| &series.samples)
    }

    fn with(
        mut self,
        label: impl Into<String>,
        ink: Ink,
        kind: Kind,
        samples: impl IntoIterator<Item = Sample>,
    ) -> Self {
        let samples = samples.into_iter().collect();
        self.series.push(Series { label: label.into(), ink, kind, samples });
        self
    }
}
