//! What a machine can see of the past.

use serde::{Deserialize, Serialize};

use super::past::{LONGEST_WINDOW, Past, RECENT};

/// The most inputs. With a constant and a target, a row then fills sixteen lanes.
pub(crate) const MAX_INPUTS: usize = 14;
/// A span that covers the whole past.
const ALL: u32 = u32::MAX;
/// About how many of the latest values a floating level is measured from.
const FLOAT: u32 = 24;

/// What a machine of one series sees.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FeatureChoice {
    /// How many of the latest moves.
    pub(crate) moves: u32,
    /// Whether the season is taken out first.
    pub(crate) adjusted: bool,
    /// Whether the level is measured from the recent mean, and not from zero.
    pub(crate) floating: bool,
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
    /// The net move over the distance travelled: 0 for a round trip and 1 if it never turned.
    Steadiness,
    /// The last value less the Theta method's level.
    Theta,
    /// The last value less the level of exponential smoothing with a gain of this many percent.
    Smoothed(u8),
    /// The slope of the line through this many of the latest values.
    Slope(u32),
    /// The last value less the end of that line.
    Line(u32),
    /// The median of this many of the latest moves.
    MedianMove(u32),
    /// The last value less the median of this many of the latest.
    MedianGap(u32),
}

impl Input {
    /// For a machine of one series: the level, the latest moves, and those of earlier seasons.
    pub(crate) fn own(
        FeatureChoice { moves, floating, .. }: FeatureChoice,
        season: usize,
    ) -> Vec<Self> {
        let season = season as u32;
        let level = if floating { Self::Gap(season * FLOAT.div_ceil(season)) } else { Self::Level };
        let seasonal =
            [season, season + 1, 2 * season].into_iter().filter(|&lag| season > 2 && lag > moves);
        [level].into_iter().chain((1..=moves).chain(seasonal).map(Self::Move)).collect()
    }

    /// Two sets of inputs for machines of many series, whose figures do not depend on a series'
    /// scale. One is of plain moves and means, and one of what classical methods estimate, so their
    /// errors differ.
    pub(crate) fn shared(season: usize) -> [Vec<Self>; 2] {
        let span = (season as u32).max(4);
        let moves = [Self::Move(1), Self::Move(2)];
        let trends = [span, 2 * span, ALL].map(Self::Trend);
        let gaps = [3, span + 1, 2 * span, 4 * span, ALL].map(Self::Gap);
        let character = [Self::Smoothness, Self::Unrest, Self::Surge, Self::Age];
        let plain = [&moves[..], &trends, &gaps, &character].concat();

        let (span, long) = (span.min(LONGEST_WINDOW / 4), LONGEST_WINDOW);
        let smoothed = [50, 20, 8].map(Self::Smoothed);
        let levels = [Self::Theta, Self::Line(long), Self::MedianGap(span)];
        let slopes = [
            Self::Slope(long),
            Self::Slope(2 * span),
            Self::MedianMove(2 * span),
            Self::Trend(span),
        ];
        let character = [Self::Smoothness, Self::Unrest, Self::Steadiness, Self::Age];
        [plain, [&levels[..], &smoothed, &slopes, &character].concat()]
    }

    /// Whether it is in the series' units.
    fn has_units(self) -> bool {
        !matches!(
            self,
            Self::Smoothness | Self::Unrest | Self::Surge | Self::Age | Self::Steadiness
        )
    }

    /// Its value now, where amounts count in `unit`s.
    pub(crate) fn read(self, past: &Past, unit: f64) -> f64 {
        let (last, now, back) = (past.value(0), past.sums(0), |steps| past.value(steps as usize));
        let figure = match self {
            Self::Level => last,
            Self::Move(age) => back(age.saturating_sub(1)) - back(age),
            Self::Trend(span) => (last - back(span)) / past.reach(span as usize),
            Self::Gap(span) => {
                let count = (span as usize).min(past.len()) as f64;
                last - back(ALL) - (now.total - past.sums(span as usize).total) / count
            }
            Self::Smoothness => now.travelled[1] / now.travelled[0],
            Self::Unrest => past.distance() / (past.distance() + last.abs()),
            Self::Surge => past.mean_distance(RECENT) / past.distance(),
            Self::Age => libm::log(past.len() as f64),
            Self::Steadiness => (last - back(ALL)).abs() / now.travelled[0],
            Self::Theta => last - past.window(ALL).theta(),
            Self::Smoothed(gain) => last - past.window(ALL).smoothed(f64::from(gain) / 100.0),
            Self::Slope(span) => past.window(span).slope(),
            Self::Line(span) => last - past.window(span).line_end(),
            Self::MedianMove(span) => past.window(span.saturating_add(1)).median_move(),
            Self::MedianGap(span) => last - past.window(span).median(),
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
            Self::Steadiness => "steadiness".into(),
            Self::Theta => "theta".into(),
            Self::Smoothed(gain) => format!("smoothed{gain}"),
            Self::Slope(span) => spanned("slope", span),
            Self::Line(span) => spanned("line", span),
            Self::MedianMove(span) => spanned("midmove", span),
            Self::MedianGap(span) => spanned("midgap", span),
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
