//! Fitting a form to a sample, tidying it and ranking it.

mod archive;
pub(crate) mod length;
mod regroup;
mod relax;
mod sample;
mod snap;

pub(crate) use archive::{Archive, shape};
use formula::normal::{Number, Role, Sum};
use formula::{Fit, Patience};
use rayon::prelude::*;
pub(crate) use relax::loosen;
pub(crate) use sample::Sample;

/// Enough to tell whether a form deserves more.
pub(crate) const ROUGH_FIT: Patience = Patience { trials: 8, tolerance: 1e-2 };
/// Enough to rank it.
pub(crate) const RANKING_FIT: Patience = Patience { trials: 24, tolerance: 1e-4 };

/// A form at its best constants on a sample.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) sum: Sum,
    pub(crate) fit: Fit,
    /// The nats that it takes to state the residuals.
    pub(crate) misfit: f64,
    /// The nats that it takes to state the form and its constants.
    pub(crate) length: f64,
}

impl Candidate {
    /// Less is better. A difference is the log of the odds between two forms.
    pub(crate) fn rank(&self) -> f64 {
        self.misfit + self.length
    }

    pub(crate) fn by_rank(a: &Self, b: &Self) -> std::cmp::Ordering {
        a.rank().total_cmp(&b.rank())
    }
}

impl Sample {
    /// Fits and ranks a form, unless it is undefined on some row or has a constant for each setting.
    pub(crate) fn judge(&self, mut sum: Sum, patience: Patience) -> Option<Candidate> {
        // A lone constant is the answer "nothing here", and keeps its error.
        if sum.0.iter().all(|term| term.factors.is_empty()) {
            sum = Number::free(0.0).into();
        }
        let formula = sum.formula();
        let count = formula.constants().len();
        if count >= self.settings.max(2) {
            return None;
        }
        let fit = formula.fit_until(self.data(), patience, |_| self.monitor.is_overdue()).ok()?;
        let (values, scale) = (fit.formula.constants(), self.scale(&fit));
        let mut length = length::of_structure(&sum, self.active.len()) + length::of_units(&sum);
        let precisions: Vec<_> = fit.precisions().collect();
        let errors = fit.uncertainty(scale).errors;
        sum.for_each_constant(|slot, number, role| {
            number.value = values[slot];
            // A constant that the others can stand in for has no size of its own to be priced by.
            let size =
                values[slot].abs().max(if role == Role::Coefficient { errors[slot] } else { 0.0 });
            length += length::of_free(size, role, scale / precisions[slot]);
        });
        length -= length::saved_by_centres(&sum, &self.ranges);
        let misfit = self.misfit(&fit);
        (misfit + length).is_finite().then_some(Candidate { sum, fit, misfit, length })
    }

    /// The form with its coefficients fitted afresh, then snapped, and its brackets well placed.
    pub(crate) fn tidy(&self, sum: &Sum) -> Option<Candidate> {
        let loose = self.judge(loosen(sum.clone().simplified()), RANKING_FIT);
        let mut best = loose.or_else(|| self.judge(sum.clone(), RANKING_FIT))?;
        for _ in 0..3 {
            let before = best.rank();
            let regrouped = self.regroup(best.sum.clone());
            if regrouped != best.sum {
                // A change of pivot leaves the rank much as it was, and may allow a snap.
                let regrouped = self.judge(regrouped, RANKING_FIT);
                best = regrouped.filter(|new| new.rank() < before + 3.0).unwrap_or(best);
            }
            let regrouped = best.rank();
            best = self.snap(best, |_| true);
            if best.rank() >= regrouped {
                break;
            }
        }
        Some(best)
    }

    /// The form tidied, and what it becomes when every exponent is free to move.
    pub(crate) fn refine(&self, sum: &Sum) -> Vec<Candidate> {
        let Some(tidy) = self.tidy(sum) else { return Vec::new() };
        let relaxed = if self.monitor.is_overdue() { Vec::new() } else { self.relax(&tidy) };
        relaxed.par_iter().filter_map(|sum| self.tidy(sum)).chain([tidy]).collect()
    }
}

#[cfg(test)]
pub(crate) mod tests;
