//! The columns by which one input enters the regression.

use dataset::Input;
use metrics::Sample;
use serde::{Deserialize, Serialize};

use super::Window;
use super::delay::Delays;
use super::source::FREE;
use crate::calendar::{self, SATURDAY};

/// The shares of an input's values below the points at which its effect may bend.
const KNOTS: [f64; 3] = [0.15, 0.5, 0.85];
/// How far outside its range an input still acts, as a share of that range.
const MARGIN: f64 = 0.25;
/// A cell is wild if it lies this many times the range of the rest outside that range.
const WILD: f64 = 3.0;
/// The size of a weekday's column beside the input's own. It is small, so that what the weekdays have
/// in common goes to the input's own, and serves a weekday on which the input has never moved.
const BY_DAY: f32 = 0.2;
/// The most labels, besides the commonest, that have an effect of their own.
const MAX_LABELS: usize = 12;
/// The same for an input whose future is not known, where each has its own delay.
const MAX_LEADING_LABELS: usize = 3;

/// An input, and how it is turned into columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Encoded {
    pub(super) name: String,
    pub(super) encoding: Encoding,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Encoding {
    /// A bent line in the value of `delay` steps before, and straight lines in its latest move, in
    /// its distance from its running mean and in its value at each of the `echoes`.
    Curve { units: Units, knots: Vec<f64>, delay: usize, echoes: Vec<usize>, memory: usize },
    /// A further slope on each weekday, or at weekends.
    ByDay { units: Units, delay: usize, weekends: bool },
    /// An amount for each label, at once and a step later. Any other is taken for the commonest.
    Labels(Vec<String>),
    /// A straight line in an input whose future is not known. Its distance from the usual value of
    /// each part of the day, of this standard `deviation`,
    /// fades by `persistence` with each step past the latest known.
    Leading { reading: Reading, usual: Vec<f64>, delay: usize, persistence: f64, deviation: f64 },
}

/// An input as one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Reading {
    Number(Units),
    /// Whether it has this label.
    Label(String),
}

impl Reading {
    fn column(&self, input: &Input, window: &Window) -> Vec<f32> {
        match self {
            Self::Number(units) => units.column(input, window),
            Self::Label(label) => flag(label, input, window),
        }
    }
}

fn flag(label: &str, input: &Input, window: &Window) -> Vec<f32> {
    let code = input.labels.iter().position(|own| own.to_lowercase() == label.to_lowercase());
    carried(input, window, 0.0, |own| 2.0 * f32::from(Some(own as usize) == code))
}

/// What makes an input about unit size, and zero when it is ordinary.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Units {
    centre: f64,
    scale: f64,
    range: [f64; 2],
}

impl Units {
    /// Absent if the input never changes.
    fn of(sample: &Sample) -> Option<Self> {
        let (centre, [low, high]) = (sample.quantile(0.5)?, tame_range(sample.values()));
        let distances = Vec::from_iter(sample.values().iter().map(|value| value - centre));
        // A flag is set on few rows, which must still be able to give it a shape through the day.
        let is_flag = sample.values().iter().all(|value| [low, high].contains(value));
        let usual = metrics::typical_size(&distances).max((high - low) / 16.0);
        let scale = if is_flag { (high - low) / f64::from(FREE) } else { usual };
        let margin = MARGIN * (high - low);
        (low < high && scale.is_normal()).then_some(Self {
            centre,
            scale,
            range: [low - margin, high + margin],
        })
    }

    fn read(&self, value: f64) -> f64 {
        (value.max(self.range[0]).min(self.range[1]) - self.centre) / self.scale
    }

    /// A missing value, like one past the last, is the latest known.
    fn column(&self, input: &Input, window: &Window) -> Vec<f32> {
        carried(input, window, 0.0, |value| self.read(value) as f32)
    }
}

/// The range of sorted `values`, without the wild ones, such as a −999 that stands for a gap.
fn tame_range(values: &[f64]) -> [f64; 2] {
    let trimmed = (values.len() / 100 + 1).min((values.len() - 1) / 2);
    let [low, high] = [values[trimmed], values[values.len() - 1 - trimmed]];
    let reach = if low < high { WILD * (high - low) } else { f64::INFINITY };
    metrics::range(
        values.iter().copied().filter(|value| (low - reach..=high + reach).contains(value)),
    )
}

fn carried<T: Copy>(input: &Input, window: &Window, start: T, read: impl Fn(f64) -> T) -> Vec<T> {
    let next = |latest: &mut T, at: usize| {
        *latest =
            input.values.get(at).filter(|own| !own.is_nan()).map_or(*latest, |&own| read(own));
        Some(*latest)
    };
    window.places.clone().scan(start, next).collect()
}

fn delayed(column: &[f32], steps: usize) -> Vec<f32> {
    (0..column.len()).map(|at| column[at.saturating_sub(steps)]).collect()
}

impl Encoded {
    /// The ways in which `input` may act on a series of this `season`, each of which must earn its
    /// place. `is_known` says whether its future is.
    pub(super) fn candidates(
        input: &Input,
        is_known: bool,
        window: &Window,
        season: usize,
    ) -> Vec<Self> {
        let values = &input.values[window.places.clone()];
        let leading = |reading| Encoding::leading(reading, input, window, season);
        let sample = || Sample::from_iter(values.iter().copied());
        let labels = || other_labels(values, &input.labels);
        let encodings: Vec<_> = match (input.labels.is_empty(), is_known) {
            (true, true) => {
                Encoding::of_numbers(&sample(), input, window, season).unwrap_or_default()
            }
            (true, false) => {
                Units::of(&sample()).map(Reading::Number).and_then(leading).into_iter().collect()
            }
            (false, true) => Some(labels())
                .filter(|own| !own.is_empty())
                .map(Encoding::Labels)
                .into_iter()
                .collect(),
            (false, false) => labels()
                .into_iter()
                .take(MAX_LEADING_LABELS)
                .map(Reading::Label)
                .filter_map(leading)
                .collect(),
        };
        encodings.into_iter().map(|encoding| Self { name: input.name.clone(), encoding }).collect()
    }

    pub(super) fn columns(&self, window: &Window) -> Vec<Vec<f32>> {
        let Some(input) = window.series.input(&self.name) else { return Vec::new() };
        match &self.encoding {
            Encoding::Curve { units, knots, delay, echoes, memory } => {
                let now = units.column(input, window);
                let mut columns = curve(delayed(&now, *delay), knots, *memory);
                columns.extend(echoes.iter().map(|&echo| delayed(&now, echo)));
                columns
            }
            Encoding::ByDay { units, delay, weekends } => {
                let column = delayed(&units.column(input, window), *delay);
                let weekdays = window.calendar.by_day(calendar::weekday);
                let on = |days: std::ops::Range<usize>| {
                    let keep =
                        |(own, day): (&f32, _)| if days.contains(day) { BY_DAY * own } else { 0.0 };
                    column.iter().zip(&weekdays).map(keep).collect()
                };
                let each = (0..7).filter(|_| !weekends).map(|day| on(day..day + 1));
                each.chain([on(SATURDAY..7)]).collect()
            }
            Encoding::Labels(labels) => {
                let later = |flag: &[f32]| delayed(flag, 1).iter().map(|own| own / 4.0).collect();
                let flags = labels.iter().map(|label| flag(label, input, window));
                flags.flat_map(|flag| [later(&flag), flag]).collect()
            }
            Encoding::Leading { delay, .. } => vec![delayed(&self.departures(window), *delay)],
        }
    }

    /// A leading input's distances from its usual values.
    pub(super) fn departures(&self, window: &Window) -> Vec<f32> {
        let (Encoding::Leading { reading, usual, .. }, Some(input)) =
            (&self.encoding, window.series.input(&self.name))
        else {
            return Vec::new();
        };
        let pairs = reading.column(input, window).into_iter().zip(&window.calendar.blocks);
        pairs.map(|(value, &block)| value - usual[usize::from(block)] as f32).collect()
    }
}

/// The labels that recur among `codes`, commonest first, but for the very commonest.
fn other_labels(codes: &[f64], labels: &[String]) -> Vec<String> {
    let mut counts = Vec::from_iter(labels.iter().map(|label| (0, label)));
    codes.iter().filter(|code| !code.is_nan()).for_each(|&code| counts[code as usize].0 += 1);
    counts.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let others = counts.into_iter().skip(1).take(MAX_LABELS).filter(|(count, _)| *count > 1);
    others.map(|(_, label)| label.clone()).collect()
}

/// Each hinge opens away from the centre, so all of these are zero for an ordinary, steady input.
fn curve(line: Vec<f32>, knots: &[f64], memory: usize) -> Vec<Vec<f32>> {
    let hinge = |&knot: &f64| {
        let (knot, side) = (knot as f32, if knot < 0.0 { -1.0 } else { 1.0 });
        line.iter().map(|value| (side * (value - knot)).max(0.0)).collect()
    };
    let mut columns = Vec::from_iter(knots.iter().map(hinge));
    columns.push(delayed(&line, 1).iter().zip(&line).map(|(before, now)| before - now).collect());
    let follow = |mean: &mut f32, &value: &f32| {
        *mean += (value - *mean) / memory as f32;
        Some((*mean - value) / 2.0)
    };
    columns.push(line.iter().scan(line[0], follow).collect());
    columns.push(line);
    columns
}

impl Encoding {
    fn of_numbers(
        sample: &Sample,
        input: &Input,
        window: &Window,
        season: usize,
    ) -> Option<Vec<Self>> {
        let units = Units::of(sample)?;
        let (delay, echoes) =
            Delays::new(window.values(), &units.column(input, window), season).acting();
        let [low, high] = metrics::range(sample.values().iter().copied());
        let knots = KNOTS.iter().filter_map(|&share| sample.quantile(share));
        let mut knots =
            Vec::from_iter(knots.filter(|&at| low < at && at < high).map(|at| units.read(at)));
        knots.dedup();
        let (day, grid) = (window.steps_a_day(), &window.series.grid);
        let curve = Self::Curve { units, knots, delay, echoes, memory: day.max(3) };
        let by_day = Self::ByDay { units, delay, weekends: day > 1 };
        Some([curve].into_iter().chain(grid.has_every_day().then_some(by_day)).collect())
    }

    fn leading(reading: Reading, input: &Input, window: &Window, season: usize) -> Option<Self> {
        let column = &reading.column(input, window);
        let delay = Delays::new(window.values(), column, season).strongest(1)?;
        let blocks = || window.calendar.blocks.iter().map(|&block| usize::from(block));
        let mut totals = vec![(0.0, f64::MIN_POSITIVE); window.blocks];
        for (block, &value) in blocks().zip(column) {
            totals[block] = (totals[block].0 + f64::from(value), totals[block].1 + 1.0);
        }
        let usual = Vec::from_iter(totals.iter().map(|(sum, count)| sum / count));
        let rest = blocks().zip(column).map(|(block, &value)| f64::from(value) - usual[block]);
        let (rest, lag) = (Vec::from_iter(rest), window.steps_a_day().min(column.len() / 2));
        let kept =
            numerics::dot(&rest[lag..], &rest[..rest.len() - lag]) / numerics::dot(&rest, &rest);
        let persistence = libm::pow(if kept > 0.0 { kept.min(1.0) } else { 0.0 }, 1.0 / lag as f64);
        let deviation = (numerics::dot(&rest, &rest) / rest.len() as f64).sqrt();
        Some(Self::Leading { reading, usual, delay, persistence, deviation })
    }

    pub(super) fn is_labelled(&self) -> bool {
        matches!(self, Self::Labels(_) | Self::Leading { reading: Reading::Label(_), .. })
    }

    /// How many columns it gives.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Curve { knots, echoes, .. } => 3 + knots.len() + echoes.len(),
            Self::ByDay { weekends, .. } => {
                if *weekends {
                    1
                } else {
                    8
                }
            }
            Self::Labels(labels) => 2 * labels.len(),
            Self::Leading { .. } => 1,
        }
    }

    pub(super) fn is_valid(&self, blocks: usize) -> bool {
        match self {
            Self::Curve { units, memory, .. } => units.scale > 0.0 && *memory > 0,
            Self::ByDay { units, .. } => units.scale > 0.0,
            Self::Labels(_) => true,
            Self::Leading { reading, usual, persistence, .. } => {
                !matches!(reading, Reading::Number(Units { scale: ..=0.0, .. }))
                    && usual.len() == blocks
                    && (0.0..=1.0).contains(persistence)
            }
        }
    }
}
