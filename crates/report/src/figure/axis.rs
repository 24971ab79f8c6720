//! The range and ticks of an axis.
//!
//! `plotters` has its own, but they use the platform's `powf` and hang on an infinite range.

use wording::exponent;

/// Spans below this are too near the subnormal numbers to divide.
const MIN_SPAN: f64 = 1e-305;
/// Values that agree to twelve digits differ by rounding, which is not worth magnifying.
const MIN_RELATIVE_SPAN: f64 = 1e-12;
/// The space left beyond the data at each end, as a share of their span.
const MARGIN: f64 = 0.04;
/// The most gaps between ticks. Where labels would collide, the plot shows fewer.
const MAX_STEPS: f64 = 10.0;
/// Labels of this many characters are not worth shortening with an exponent.
const SHORT_LABEL: usize = 7;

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
    let decimals = (-step.power).max(0) as usize;
    let positional = |value| format!("{value:.decimals$}");
    let scientific = |value| format!("{value:e}");
    let longest = |write: &dyn Fn(f64) -> String| {
        step.multiples(range).map(|value| write(value).len()).max().unwrap_or_default()
    };
    let is_positional = longest(&positional) <= longest(&scientific).max(SHORT_LABEL);
    let label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if is_positional => positional(value),
        _ => scientific(value),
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(lo: f64, hi: f64) -> String {
        let ticks = ticks(range(Extent::of([lo, hi])), 6.0);
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_short_at_every_scale() {
        assert_eq!(labels(0.0, 0.5), "0 0.1 0.2 0.3 0.4 0.5");
        assert_eq!(labels(-1.0, 1.0), "-1 0 1");
        assert_eq!(labels(1e-300, 4e-300), "1e-300 2e-300 3e-300 4e-300");
        assert_eq!(labels(-1e300, 1e300), "-1e300 -5e299 0 5e299 1e300");
        assert_eq!(labels(f64::MIN, f64::MAX), "-1e308 0 1e308");
        assert_eq!(labels(1e9, 1e9 + 2.0), "1000000000 1000000001 1000000002");
    }

    #[test]
    fn a_constant_gets_room_around_it() {
        assert_eq!(labels(0.0, 0.0), "-1 0 1");
        assert_eq!(labels(100.0, 100.0), "90 95 100 105 110");
        assert_eq!(labels(0.3, 0.1 + 0.2), "0.28 0.30 0.32");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_data_lie_within_an_axis_of_distinct_ticks(lo: f64, hi: f64, near: bool) {
            let hi = if near { lo * (1.0 + 1e-11) } else { hi };
            let range = range(Extent::of([lo, hi]));
            prop_assert!((0.0..=1.0).contains(&range.share(lo)));
            let ticks = ticks(range, 6.0);
            prop_assert!((1..=7).contains(&ticks.len()));
            prop_assert!(ticks.windows(2).all(|pair| pair[0].label != pair[1].label));
        }
    }
}
