//! Dropping constants that are within error of zero, and fixing those near a simple number.

use formula::Uncertainty;
use formula::normal::{Number, Role, Sum};

use super::{Candidate, RANKING_FIT, Sample, length};

/// A number is within error up to this many standard errors: the 0.1% level.
const WITHIN: f64 = 3.3;
/// About what the rest of a dropped term or factor cost.
const DROPPED: f64 = 3.0;
/// How many snaps are tried alone when they fail together.
const TRIED_ALONE: usize = 4;

/// Fixing one constant.
#[derive(Debug, Clone, Copy)]
struct Snap {
    slot: usize,
    value: f64,
    /// The improvement in rank that the linear model expects.
    gain: f64,
}

/// The constants of a fit, some of which have been fixed since.
#[derive(Clone)]
struct Constants {
    values: Vec<f64>,
    uncertainty: Uncertainty,
    /// The role of each one that may still be snapped.
    open: Vec<Option<Role>>,
    snapped: Vec<usize>,
}

impl Constants {
    fn best_snap(&self, slot: usize) -> Option<Snap> {
        let (role, value, error) =
            (self.open[slot]?, self.values[slot], self.uncertainty.errors[slot]);
        let free = length::of_free(value, role, error);
        let sizes = length::simple_sizes(role).iter().copied().chain([(0.0, -DROPPED)]);
        let snaps = sizes.filter_map(|(size, price)| {
            let distance = (value.abs() - size) / error;
            let gain = free - price - distance * distance / 2.0;
            // Only a power is snapped on an error so wide that it says nothing of the value.
            let widest = if size == 1.0 { 0.2 } else { 0.05 * size };
            let is_vague = role == Role::Coefficient && size != 0.0 && error > widest;
            (distance.abs() <= WITHIN && gain > 0.0 && !is_vague).then_some(Snap {
                slot,
                value: size.copysign(value) + 0.0,
                gain,
            })
        });
        snaps.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// The possible snaps, best first.
    fn snaps(&self) -> Vec<Snap> {
        let mut snaps: Vec<_> =
            (0..self.values.len()).filter_map(|slot| self.best_snap(slot)).collect();
        snaps.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        snaps
    }

    fn apply(&mut self, Snap { slot, value, .. }: Snap) {
        let held: Vec<_> = self.snapped.iter().map(|&slot| (slot, self.values[slot])).collect();
        self.uncertainty.hold(&mut self.values, slot, value);
        held.into_iter().for_each(|(slot, value)| self.values[slot] = value);
        self.open[slot] = None;
        self.snapped.push(slot);
    }

    /// `sum` with the snapped constants fixed. The others take their moved values if `follow`.
    fn written_into(&self, mut sum: Sum, follow: bool) -> Sum {
        sum.for_each_constant(|slot, number, _| {
            if self.snapped.contains(&slot) {
                *number = Number::fixed(self.values[slot]);
            } else if follow {
                number.value = self.values[slot];
            }
        });
        sum.simplified()
    }
}

impl Sample {
    /// Snaps the constants whose role `is_open`, for as long as a refit bears the snaps out.
    pub(super) fn snap(
        &self,
        mut best: Candidate,
        is_open: impl Fn(Role) -> bool + Copy,
    ) -> Candidate {
        while !self.monitor.is_overdue()
            && let Some(better) = self.snap_once(&best, is_open)
        {
            best = better;
        }
        best
    }

    fn snap_once(&self, from: &Candidate, is_open: impl Fn(Role) -> bool) -> Option<Candidate> {
        let mut open = Vec::new();
        from.sum.clone().for_each_constant(|_, _, role| open.push(is_open(role).then_some(role)));
        let uncertainty = from.fit.uncertainty(self.scale(&from.fit));
        let start = Constants {
            values: from.fit.formula.constants(),
            uncertainty,
            open,
            snapped: Vec::new(),
        };
        let refit = |constants: &Constants, follow: bool| {
            let sum = constants.written_into(from.sum.clone(), follow);
            self.judge(sum, RANKING_FIT).filter(|new| new.rank() < from.rank() - 1e-6)
        };
        let mut together = start.clone();
        while let Some(&snap) = together.snaps().first() {
            together.apply(snap);
        }
        let alone = |snap| {
            let mut constants = start.clone();
            constants.apply(snap);
            refit(&constants, true).or_else(|| refit(&constants, false))
        };
        let all = (together.snapped.len() > 1).then(|| refit(&together, true)).flatten();
        all.or_else(|| start.snaps().into_iter().take(TRIED_ALONE).find_map(alone))
    }
}
