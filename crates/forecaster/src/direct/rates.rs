//! What a direct regression sees of a series of counts: its rate averaged at several speeds, how
//! often it is not zero, and its season.

use super::{Mean, Row};

/// The gains of the rate's averages. The regression corrects the one in place [`BASE`].
const GAINS: [f64; 6] = [1.0, 0.4, 0.15, 0.05, 0.015, 0.003];
const BASE: usize = 3;
/// The gains of the share of steps that are not zero.
const OCCURRENCE_GAINS: [f64; 2] = [0.15, 0.03];
/// The counts that draw a seasonal index towards 1, for a cautious index and for a bold one.
const INDEX_PRIORS: [f64; 2] = [20.0, 3.0];
/// The share of its evidence that a seasonal index keeps with each cycle.
const INDEX_MEMORY: f64 = 0.99;
/// The least rate, as a share of the slowest average, and in any case.
const FLOOR: (f64, f64) = (0.02, 1e-3);

/// What was known after one count.
#[derive(Debug, Clone, Copy)]
struct Moment {
    count: f64,
    /// Without the season.
    rates: [f32; GAINS.len()],
    occurrence: [f32; 2],
    /// Those of this phase.
    indices: [f32; 2],
}

/// A series of counts, with every earlier [`Moment`].
#[derive(Debug, Default)]
pub(super) struct Rates {
    season: usize,
    moments: Vec<Moment>,
    /// The place of the first count above zero. Before it, there may have been nothing to count.
    launch: Option<usize>,
    /// For each gain, the averages of the counts and of their indices.
    rates: [[Mean; 2]; GAINS.len()],
    occurrence: [Mean; 2],
    /// The sum of the latest cycle.
    cycle: f64,
    /// For each phase, its counts and what they would have been without a season.
    phases: Vec<[f64; 2]>,
}

impl Rates {
    pub(super) fn new(season: usize) -> Self {
        Self { season, ..Self::default() }
    }

    pub(super) fn observe(&mut self, count: f64) {
        let (now, count) = (self.moments.len(), count.max(0.0));
        let earlier = now.checked_sub(self.season).map(|at| self.moments[at]);
        let index = earlier.map_or(1.0, |own| f64::from(own.indices[0]));
        self.launch = self.launch.or((count > 0.0).then_some(now));
        self.cycle += count - earlier.map_or(0.0, |own| own.count);
        let mut next = Moment { count, rates: [0.0; _], occurrence: [0.0; 2], indices: [1.0; 2] };
        if let Some(launch) = self.launch {
            next.rates = std::array::from_fn(|at| {
                let [counts, indices] = &mut self.rates[at];
                (counts.add(count, GAINS[at]) / indices.add(index, GAINS[at]).max(0.2)) as f32
            });
            let occurs = f64::from(count > 0.0);
            next.occurrence = std::array::from_fn(|at| {
                self.occurrence[at].add(occurs, OCCURRENCE_GAINS[at]) as f32
            });
            if now + 1 >= launch + self.season {
                self.phases.resize(self.season, [0.0; 2]);
                let [seen, expected] = &mut self.phases[now % self.season];
                *seen = INDEX_MEMORY * *seen + count;
                *expected = INDEX_MEMORY * *expected + self.cycle.max(0.0) / self.season as f64;
                next.indices =
                    INDEX_PRIORS.map(|prior| ((*seen + prior) / (*expected + prior)) as f32);
            }
        }
        self.moments.push(next);
    }

    pub(super) fn value(&self, at: usize) -> f64 {
        self.moments[at].count
    }

    /// The least rate that may be forecast from `origin`.
    pub(super) fn floor(&self, origin: usize) -> f64 {
        FLOOR.0 * f64::from(self.moments[origin].rates[GAINS.len() - 1]) + FLOOR.1
    }

    /// Fills `row` for a forecast `step` ahead of the count at `origin`, and returns the rate that it
    /// corrects.
    #[inline]
    pub(super) fn read(&self, origin: usize, step: usize, row: &mut Row) -> f64 {
        let Moment { rates, occurrence, .. } = self.moments[origin];
        let same = (origin + step).checked_sub(self.season * step.div_ceil(self.season));
        let [index, bold] = same.map_or([1.0; 2], |at| self.moments[at].indices);
        let base = rates[BASE];
        row.iter_mut().zip(rates).for_each(|(cell, rate)| *cell = index * (rate - base));
        row[BASE] = index * base;
        let has_begun = f32::from(self.launch.is_some_and(|launch| launch <= origin));
        row[GAINS.len()..GAINS.len() + 6].copy_from_slice(&[
            base * (1.0 - index),
            base * (bold - index),
            index * occurrence[0],
            index * occurrence[1],
            index * has_begun,
            1.0 - has_begun,
        ]);
        f64::from(index * base)
    }
}
