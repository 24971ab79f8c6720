//! What a machine can see of the past.

use serde::{Deserialize, Serialize};

/// The most inputs. With a constant and a target, a row then fills sixteen lanes.
pub(crate) const MAX_INPUTS: usize = 14;
/// A span that covers the whole past.
const ALL: u32 = u32::MAX;
/// The moves that count as recent.
const RECENT: usize = 12;
/// About how many of the latest values a floating level is measured from.
const FLOAT: u32 = 24;

/// What a machine of one series sees.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    /// How many of the latest moves.
    pub(crate) moves: u32,
    /// Whether the season is taken out first.
    pub(crate) adjusted: bool,
    /// Whether the level is measured from the recent mean, and not from zero.
    pub(crate) floating: bool,
}

/// The values so far, with running sums that make every input cheap.
#[derive(Debug, Default)]
pub(crate) struct Past(Vec<Point>);

#[derive(Debug, Clone, Copy, Default)]
struct Point {
    value: f64,
    /// The sum of the values so far, each less the first.
    total: f64,
    /// The sums of the distances moved over one step and over two.
    travelled: [f64; 2],
}

impl Past {
    pub(crate) fn push(&mut self, value: f64) {
        let point = match self.0.first() {
            None => Point { value, ..Point::default() },
            Some(first) => Point {
                value,
                total: self.back(0).total + (value - first.value),
                travelled: [0, 1]
                    .map(|k| self.back(0).travelled[k] + (value - self.back(k).value).abs()),
            },
        };
        self.0.push(point);
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn last(&self) -> f64 {
        self.back(0).value
    }

    /// The typical distance of a move: the mean of the recent and the overall mean distance.
    pub(crate) fn distance(&self) -> f64 {
        (self.mean_distance(RECENT) + self.mean_distance(usize::MAX)) / 2.0
    }

    fn mean_distance(&self, span: usize) -> f64 {
        (self.back(0).travelled[0] - self.back(span).travelled[0]) / self.reach(span)
    }

    /// The point this many steps ago, or the first.
    fn back(&self, steps: usize) -> &Point {
        &self.0[(self.len() - 1).saturating_sub(steps)]
    }

    /// How many of `span` moves there are, but at least one.
    fn reach(&self, span: usize) -> f64 {
        span.min(self.len() - 1).max(1) as f64
    }
}

/// One figure read from the past.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Input {
    /// The last value.
    Level,
    /// The move this many steps ago; 1 is the latest.
    Move(u32),
    /// The mean of this many of the latest moves.
    Trend(u32),
    /// The last value less the mean of this many of the latest.
    Gap(u32),
    /// The mean distance over two steps, over that of one: 1 for noise and 2 for a smooth line.
    Smoothness,
    /// The typical distance, as a share of itself plus the size of the last value.
    Unrest,
    /// The recent mean distance over the typical one.
    Surge,
    /// The logarithm of the number of values.
    Age,
}

impl Input {
    /// For a machine of one series: the level, the latest moves, and those of earlier seasons.
    pub(crate) fn own(View { moves, floating, .. }: View, season: usize) -> Vec<Self> {
        let season = season as u32;
        let level = if floating { Self::Gap(season * FLOAT.div_ceil(season)) } else { Self::Level };
        let seasonal =
            [season, season + 1, 2 * season].into_iter().filter(|&lag| season > 2 && lag > moves);
        [level].into_iter().chain((1..=moves).chain(seasonal).map(Self::Move)).collect()
    }

    /// For a machine of many series: figures that do not depend on a series' scale.
    pub(crate) fn shared(season: usize) -> Vec<Self> {
        let span = (season as u32).max(4);
        let moves = [Self::Move(1), Self::Move(2)];
        let trends = [span, 2 * span, ALL].map(Self::Trend);
        let gaps = [3, span + 1, 2 * span, 4 * span, ALL].map(Self::Gap);
        [&moves[..], &trends, &gaps, &[Self::Smoothness, Self::Unrest, Self::Surge, Self::Age]]
            .concat()
    }

    /// Whether it is in the series' units.
    pub(crate) fn has_units(self) -> bool {
        matches!(self, Self::Level | Self::Move(_) | Self::Trend(_) | Self::Gap(_))
    }

    /// Its value now, where amounts count in `unit`s.
    pub(crate) fn read(self, past: &Past, unit: f64) -> f64 {
        let (now, back) = (past.back(0), |steps: u32| past.back(steps as usize));
        let figure = match self {
            Self::Level => now.value,
            Self::Move(age) => back(age.saturating_sub(1)).value - back(age).value,
            Self::Trend(span) => (now.value - back(span).value) / past.reach(span as usize),
            Self::Gap(span) => {
                let count = (span as usize).min(past.len()) as f64;
                now.value - back(ALL).value - (now.total - back(span).total) / count
            }
            Self::Smoothness => now.travelled[1] / now.travelled[0],
            Self::Unrest => past.distance() / (past.distance() + now.value.abs()),
            Self::Surge => past.mean_distance(RECENT) / past.distance(),
            Self::Age => libm::log(past.len() as f64),
        };
        let figure = if self.has_units() { figure / unit } else { figure };
        if figure.is_finite() { figure } else { 0.0 }
    }

    pub(crate) fn name(self) -> String {
        let spanned =
            |name: &str, span| if span == ALL { name.into() } else { format!("{name}{span}") };
        match self {
            Self::Level => "level".into(),
            Self::Move(age) => spanned("move", age),
            Self::Trend(span) => spanned("trend", span),
            Self::Gap(span) => spanned("gap", span),
            Self::Smoothness => "smoothness".into(),
            Self::Unrest => "unrest".into(),
            Self::Surge => "surge".into(),
            Self::Age => "age".into(),
        }
    }
}

#[test]
fn inputs_match_a_hand_calculation() {
    let mut past = Past::default();
    [10.0, 14.0, 12.0, 20.0].into_iter().for_each(|value| past.push(value));
    let inputs = [
        Input::Level,
        Input::Move(2),
        Input::Move(9),
        Input::Trend(2),
        Input::Gap(2),
        Input::Gap(ALL),
    ];
    assert_eq!(inputs.map(|input| input.read(&past, 2.0)), [10.0, -1.0, 0.0, 1.5, 2.0, 3.0]);
    assert_eq!(Input::Smoothness.read(&past, 2.0), (4.0 + 2.0 + 6.0) / 14.0);
}
