//! The values so far, with running sums that make most inputs cheap.

use classical::Window;

/// The moves that count as recent.
pub(super) const RECENT: usize = 12;
/// The most values in a window, which bounds the cost of reading one.
pub(super) const LONGEST_WINDOW: u32 = 120;

/// The values of one series, up to an origin.
#[derive(Debug, Default)]
pub(crate) struct Past {
    values: Vec<f64>,
    sums: Vec<Sums>,
}

/// Sums over the values up to one of them.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sums {
    /// Of the values, each less the first.
    pub(super) total: f64,
    /// Of the distances moved over one step and over two.
    pub(super) travelled: [f64; 2],
}

impl Past {
    pub(crate) fn push(&mut self, value: f64) {
        let sums = self.values.first().map_or_else(Sums::default, |first| Sums {
            total: self.sums(0).total + (value - first),
            travelled: [0, 1].map(|k| self.sums(0).travelled[k] + (value - self.value(k)).abs()),
        });
        self.values.push(value);
        self.sums.push(sums);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.values.truncate(len);
        self.sums.truncate(len);
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// The value this many steps ago, or the first.
    pub(super) fn value(&self, steps: usize) -> f64 {
        self.values[(self.len() - 1).saturating_sub(steps)]
    }

    /// The sums as they were then.
    pub(super) fn sums(&self, steps: usize) -> &Sums {
        &self.sums[(self.len() - 1).saturating_sub(steps)]
    }

    /// The latest `span` values, or as many as there are.
    pub(super) fn window(&self, span: u32) -> Window<'_> {
        let window = Window::latest(&self.values, span.clamp(1, LONGEST_WINDOW) as usize);
        window.expect("an origin follows a value")
    }

    /// The typical distance of a move: the mean of the recent and the overall mean distance.
    pub(super) fn distance(&self) -> f64 {
        (self.mean_distance(RECENT) + self.mean_distance(usize::MAX)) / 2.0
    }

    pub(super) fn mean_distance(&self, span: usize) -> f64 {
        (self.sums(0).travelled[0] - self.sums(span).travelled[0]) / self.reach(span)
    }

    /// How many of `span` moves there are, but at least one.
    pub(super) fn reach(&self, span: usize) -> f64 {
        span.min(self.len() - 1).max(1) as f64
    }
}
