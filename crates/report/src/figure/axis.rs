//! The range and ticks of an axis.
//!
//! `plotters` has its own, but they use the platform's `powf` and hang on an infinite range.

use crate::cell::exponent;

/// Spans below this are too near the subnormal numbers to divide.
const MIN_SPAN: f64 = 1e-305;
/// Values that agree to twelve digits differ by rounding, which is not worth magnifying.
const MIN_RELATIVE_SPAN: f64 = 1e-12;
/// The space left beyond the data at each end, as a share of their span.
const MARGIN: f64 = 0.04;
/// The most gaps between ticks. Where labels would collide, the plot shows fewer.
const MAX_STEPS: f64 = 10.0;

/// The least and greatest of some finite values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Extent {
    pub(super) lo: f64,
    pub(super) hi: f64,
    /// Whether all are integers, so that a tick between two would mislead.
    whole: bool,
}

impl Extent {
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let finite = values.into_iter().filter(|value| value.is_finite());
        finite.map(|v| Self { lo: v, hi: v, whole: v.fract() == 0.0 }).reduce(|a, b| Self {
            lo: a.lo.min(b.lo),
            hi: a.hi.max(b.hi),
            whole: a.whole && b.whole,
        })
    }

    /// A share of `hi − lo`. Halving first keeps the span of the whole of `f64` from overflowing.
    pub(super) fn part(self, share: f64) -> f64 {
        (self.hi / 2.0 - self.lo / 2.0) * (2.0 * share)
    }

    /// Where `value` lies, from 0 at `lo` to 1 at `hi`.
    pub(super) fn share(self, value: f64) -> f64 {
        (value / 2.0 - self.lo / 2.0) / self.part(0.5)
    }

    pub(super) fn is_point(self) -> bool {
        self.part(1.0) < MIN_SPAN.max(MIN_RELATIVE_SPAN * self.magnitude())
    }

    /// The extent with a margin, or with room around it if it is a single point.
    pub(super) fn padded(self) -> Self {
        let pad = match self.is_point() {
            false => self.part(MARGIN),
            true if self.magnitude() < 10.0 * MIN_SPAN => 1.0,
            true => self.magnitude() / 10.0,
        };
        Self { lo: (self.lo - pad).max(f64::MIN), hi: (self.hi + pad).min(f64::MAX), ..self }
    }

    fn magnitude(self) -> f64 {
        self.lo.abs().max(self.hi.abs())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Tick {
    pub(super) value: f64,
    pub(super) label: String,
}

/// The range to draw for some data: never empty, never infinite.
pub(super) fn range(data: Option<Extent>) -> Extent {
    data.unwrap_or(Extent { lo: 0.0, hi: 1.0, whole: false }).padded()
}

/// Round values within `range`, at most `steps` gaps apart from first to last.
pub(super) fn ticks(range: Extent, steps: f64) -> Vec<Tick> {
    let step = Step::new(range, steps.clamp(2.5, MAX_STEPS));
    let magnitude = exponent(&format!("{:e}", range.magnitude()));
    let label = |value: f64| match magnitude {
        _ if value == 0.0 => "0".to_owned(),
        -3..7 => format!("{value:.*}", (-step.power).max(0) as usize),
        _ => format!("{value:e}"),
    };
    step.multiples(range).map(|value| Tick { value, label: label(value) }).collect()
}

/// Round indices within `data`.
pub(super) fn indices(data: Extent) -> impl Iterator<Item = usize> {
    let data = Extent { lo: data.lo.max(0.0), hi: data.hi.min(u32::MAX.into()), whole: true };
    let step = (data.lo <= data.hi).then(|| Step::new(data, MAX_STEPS));
    step.into_iter().flat_map(move |step| step.multiples(data)).map(|index| index as usize)
}

/// The gap between ticks: `digit` × 10^`power`.
#[derive(Clone, Copy)]
struct Step {
    digit: i64,
    power: i32,
}

impl Step {
    /// The least of 1, 2, 5, 10, 20… that crosses `range` in `steps`.
    fn new(range: Extent, steps: f64) -> Self {
        let least = range.part(1.0 / steps).max(if range.whole { 1.0 } else { 0.0 });
        let power = exponent(&format!("{least:e}"));
        let candidates = [1, 2, 5].map(|digit| Self { digit, power });
        let enough = candidates.into_iter().find(|step| step.times(1) >= least);
        enough.unwrap_or(Self { digit: 1, power: power + 1 })
    }

    /// Parsing gives the `f64` nearest the decimal, where multiplying makes 0.30000000000000004.
    fn times(self, count: i64) -> f64 {
        format!("{}e{}", self.digit * count, self.power).parse().expect("this is a number's syntax")
    }

    fn multiples(self, range: Extent) -> impl Iterator<Item = f64> {
        let size = self.times(1);
        let counts = (range.lo / size).floor() as i64..=(range.hi / size).ceil() as i64;
        counts
            .map(move |count| self.times(count))
            .filter(move |v| (range.lo..=range.hi).contains(v))
    }
}
