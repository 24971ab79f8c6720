//! The part of one series that a machine learns from.

use std::ops::Range;

use classical::Seasonal;

use crate::history::History;

/// The values that a machine wants before its first example.
const WARM_UP: usize = 4;
/// The fewest cycles that a window's season is estimated from, if there are that many.
const MIN_CYCLES: usize = 3;
/// A season is estimated again when the values known have grown by one part in this many.
const REFRESH: usize = 24;

/// Some origins in the first `end` values of a series, and what followed them.
#[derive(Debug, Clone)]
pub(crate) struct TrainingWindow<'a> {
    pub(super) history: &'a History,
    pub(super) end: usize,
    /// How many values are known at each origin.
    pub(super) origins: Range<usize>,
    /// The season that is taken out.
    seasonal: Option<Seasonal>,
}

impl<'a> TrainingWindow<'a> {
    /// The latest `most` origins, with this season taken out.
    pub(super) fn new(
        history: &'a History,
        end: usize,
        most: usize,
        seasonal: Option<Seasonal>,
    ) -> Self {
        Self { history, end, origins: end.saturating_sub(most).max(WARM_UP)..end, seasonal }
    }

    /// The same origins in short runs, each with the season as it was known then. Indices that have
    /// seen what followed would hide some of its noise, and make the past look a better guide.
    pub(super) fn without_hindsight(history: &'a History, end: usize, most: usize) -> Vec<Self> {
        let (whole, season) = (Self::new(history, end, most, None), history.season);
        if season == 1 {
            return vec![whole];
        }
        let (mut windows, mut start) = (Vec::new(), whole.origins.start);
        while start < end {
            let known = start.max(MIN_CYCLES * season).min(end);
            let stop = (known + known.div_ceil(REFRESH)).min(end);
            let seasonal = Seasonal::shrunk(&history.values[..known], season);
            windows.push(Self { origins: start..stop, seasonal, ..whole });
            start = stop;
        }
        windows
    }

    /// The values without their season.
    pub(super) fn adjusted(&self) -> Vec<f64> {
        let adjust = |(at, &value)| self.seasonal.as_ref().map_or(value, |s| s.remove(at, value));
        self.history.values[..self.end].iter().enumerate().map(adjust).collect()
    }
}

#[test]
fn later_values_do_not_change_what_an_origin_sees() {
    let seen = |shock: f64| {
        let value = |at: u32| f64::from(50 + at % 4 * 9 + at % 7) + f64::from(at >= 60) * shock;
        let history = History::new((0..80).map(value), 1.0, 4);
        let windows = TrainingWindow::without_hindsight(&history, 80, 50);
        assert!(windows.iter().flat_map(|window| window.origins.clone()).eq(30..80));
        let window = windows.iter().find(|window| window.origins.contains(&60)).unwrap();
        window.adjusted()[..60].to_vec()
    };
    assert_eq!(seen(0.0), seen(99.0));
}
