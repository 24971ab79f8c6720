//! Drops the samples that would not show. All coordinates here are in pixels.

use std::collections::BTreeSet;

use super::sample::Sample;

/// A path this short is drawn as it is.
const SHORT_PATH: usize = 1_000;
const MAX_PATH: usize = 4_000;
const MAX_DOTS: usize = 3_000;

/// Keeps the lowest and highest sample of each pixel column, so that no spike is lost.
pub(super) fn path(samples: Vec<Sample>) -> Vec<Sample> {
    if samples.len() <= SHORT_PATH {
        return samples;
    }
    let columns = samples.chunk_by(|a, b| a.x.floor() == b.x.floor());
    let kept: Vec<Sample> = columns.flat_map(extremes).collect();
    if kept.len() <= MAX_PATH {
        return kept;
    }
    // Only a path that keeps doubling back is still long.
    kept.chunks(kept.len().div_ceil(MAX_PATH / 2)).flat_map(extremes).collect()
}

/// The lowest and highest of `run` in their order, or one gap if it is all gaps.
fn extremes(run: &[Sample]) -> Vec<Sample> {
    let finite = || (0..run.len()).filter(|&i| run[i].is_finite());
    let lowest = finite().max_by(|&i, &j| run[i].lo.total_cmp(&run[j].lo)).unwrap_or(0);
    let highest = finite().min_by(|&i, &j| run[i].hi.total_cmp(&run[j].hi)).unwrap_or(0);
    let mut kept = vec![run[lowest.min(highest)], run[lowest.max(highest)]];
    kept.dedup();
    kept
}

/// Keeps one dot in each square of a grid just coarse enough, so that no outlier is lost.
pub(super) fn dots(mut samples: Vec<Sample>) -> Vec<Sample> {
    samples.retain(Sample::is_finite);
    let mut side = 1.0;
    while samples.len() > MAX_DOTS {
        let mut taken = BTreeSet::new();
        samples.retain(|dot| taken.insert(((dot.x / side) as i32, (dot.lo / side) as i32)));
        side += 1.0;
    }
    samples
}
