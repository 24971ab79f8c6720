//! The bins of a histogram.

use super::axis::Extent;
use super::sample::Sample;

const MAX_BINS: f64 = 40.0;
/// On a finer lattice a bin holds so many possible values that one more does not show.
const MAX_LATTICE: usize = 2_000;

/// Equal bins. They are placed in shares of the data's extent, where nothing can overflow.
pub(super) struct Bins {
    extent: Extent,
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
    /// Bins for finite `values`, if there are any.
    pub(super) fn fit(mut values: Vec<f64>) -> Option<Self> {
        let extent = Extent::of(values.iter().copied())?;
        if extent.is_point() {
            return Some(Self { extent: extent.padded(), start: 0.0, width: 1.0, count: 1 });
        }
        let wanted = (2.0 * libm::cbrt(values.len() as f64)).ceil().min(MAX_BINS); // Rice's rule
        values.sort_by(f64::total_cmp);
        values.dedup();
        let shares: Vec<f64> = values.iter().map(|&value| extent.share(value)).collect();
        let Some(steps) = lattice(&shares) else {
            return Some(Self { extent, start: 0.0, width: 1.0 / wanted, count: wanted as usize });
        };
        // Each bin takes the same number of lattice points, and its edges fall between them.
        let per_bin = (steps / wanted.max(MAX_BINS * 0.75)).ceil();
        let count = ((steps + 1.0) / per_bin).ceil() as usize;
        Some(Self { extent, start: -0.5 / steps, width: per_bin / steps, count })
    }

    /// The left and right edge of each bar that is not empty.
    pub(super) fn bars(&self, values: &[f64]) -> Vec<Sample> {
        let mut counts = vec![0.0; self.count];
        for &value in values {
            let bin = ((self.extent.share(value) - self.start) / self.width) as usize;
            counts[bin.min(self.count - 1)] += 1.0;
        }
        let bar = |(bin, hi)| [bin, bin + 1].map(|edge| Sample { x: self.edge(edge), lo: 0.0, hi });
        counts.into_iter().enumerate().filter(|&(_, count)| count > 0.0).flat_map(bar).collect()
    }

    fn edge(&self, index: usize) -> f64 {
        let half = self.extent.part((self.start + index as f64 * self.width) / 2.0);
        (self.extent.lo + half + half).clamp(f64::MIN, f64::MAX)
    }
}

/// The fewest equal steps from 0 to 1 that land on every share.
fn lattice(shares: &[f64]) -> Option<f64> {
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-6;
    let mut candidates = (1..=MAX_LATTICE).map(|steps| steps as f64);
    candidates.find(|steps| shares.iter().all(|share| is_whole(share * steps)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heights(values: &[f64]) -> Vec<f64> {
        let bars = Bins::fit(values.to_vec()).unwrap().bars(values);
        bars.iter().step_by(2).map(|edge| edge.hi).collect()
    }

    #[test]
    fn evenly_spread_shares_make_level_bars() {
        for whole in [1, 6, 29, 35, 100, 997] {
            let shares: Vec<_> = (0..=whole).map(|k| f64::from(k) / f64::from(whole)).collect();
            let heights = heights(&shares.repeat(50));
            // The last bin may reach past the greatest value.
            let (_, full) = heights.split_last().unwrap();
            assert!(full.iter().all(|&height| height == full[0]), "{whole}: {heights:?}");
        }
    }

    #[test]
    fn a_bar_is_centred_on_its_value() {
        let values = [3.0, 5.0, 5.0, 8.0];
        let bars = Bins::fit(values.to_vec()).unwrap().bars(&values);
        let edges: Vec<_> = bars.iter().map(|edge| format!("{:.3}", edge.x)).collect();
        assert_eq!(edges, ["2.500", "3.500", "4.500", "5.500", "7.500", "8.500"]);
        assert_eq!(heights(&values), [1.0, 2.0, 1.0]);
    }

    #[test]
    fn every_value_is_counted_once() {
        let roots: Vec<_> = (0..1000).map(|k| f64::from(k).sqrt()).collect();
        assert_eq!(heights(&roots).iter().sum::<f64>(), 1000.0);
        assert_eq!(heights(&[7.0; 3]), [3.0]);
        assert_eq!(heights(&[f64::MIN, f64::MAX]), [1.0, 1.0]);
    }
}
