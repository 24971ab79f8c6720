//! Lines, medians and smoothed levels of the latest values.

use metrics::Sample;

/// The gains among which Theta's level chooses.
const GAINS: [f64; 8] = [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0];
/// The values whose mean is Theta's first level.
const HEAD: usize = 3;

/// Some consecutive values, oldest first. There is at least one.
#[derive(Debug, Clone, Copy)]
pub struct Window<'a>(&'a [f64]);

impl<'a> Window<'a> {
    /// The last `count` of `values`, or as many as there are. It is absent if that is none.
    pub fn latest(values: &'a [f64], count: usize) -> Option<Self> {
        let latest = &values[values.len().saturating_sub(count)..];
        (!latest.is_empty()).then_some(Self(latest))
    }

    /// The slope of the least-squares line.
    pub fn slope(self) -> f64 {
        let (count, first) = (self.0.len() as f64, self.0[0]);
        let moment = |(at, value): (usize, &f64)| (at as f64 - self.middle()) * (value - first);
        12.0 * self.0.iter().enumerate().map(moment).sum::<f64>() / (count * (count * count - 1.0))
    }

    /// Where that line ends.
    pub fn line_end(self) -> f64 {
        self.mean() + self.slope() * self.middle()
    }

    /// The median value.
    pub fn median(self) -> f64 {
        median(self.0.iter().copied())
    }

    /// The median change between neighbours.
    pub fn median_move(self) -> f64 {
        median(self.0.windows(2).map(|pair| pair[1] - pair[0]))
    }

    /// The level of simple exponential smoothing.
    pub fn smoothed(self, gain: f64) -> f64 {
        self.0.iter().fold(self.0[0], |level, value| level + gain * (value - level))
    }

    /// The level of the Theta method, which is smoothing that drifts by half the slope (Hyndman and
    /// Billah, 2003), at the gain with the least squared error.
    ///
    /// Saved machines read this as an input at every origin, so it is far cheaper than fitting
    /// [`Method::Theta`](crate::Method::Theta), and its value must never change.
    pub fn theta(self) -> f64 {
        let (drift, start) = (self.slope() / 2.0, Self(&self.0[..HEAD.min(self.0.len())]).mean());
        let (mut levels, mut losses) = ([start; GAINS.len()], [0.0; GAINS.len()]);
        for value in &self.0[1..] {
            for ((level, loss), gain) in levels.iter_mut().zip(&mut losses).zip(GAINS) {
                let error = value - (*level + drift);
                *level += drift + gain * error;
                *loss += error * error;
            }
        }
        losses
            .into_iter()
            .zip(levels)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(start, |best| best.1)
    }

    fn mean(self) -> f64 {
        metrics::sum(self.0) / self.0.len() as f64
    }

    fn middle(self) -> f64 {
        (self.0.len() - 1) as f64 / 2.0
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    values.collect::<Sample>().quantile(0.5).unwrap_or(0.0)
}

#[test]
fn figures_match_a_hand_calculation() {
    let window = Window(&[10.0, 14.0, 12.0, 20.0]);
    assert_eq!([window.slope(), window.line_end()], [2.8, 18.2]);
    assert_eq!([window.median(), window.median_move(), window.smoothed(0.5)], [13.0, 4.0, 16.0]);
    // A steady climb is followed best with no smoothing, and a zigzag with the most.
    assert_eq!(Window(&[0.0, 2.0, 4.0, 6.0, 8.0, 10.0]).theta(), 10.0);
    assert!(Window(&[0.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0]).theta().abs() < 0.3);
}
