//! From one series' backtest to its weights, bands, verdict and final fit.

use classical::Method;
use control::Monitor;

use super::{FEW, Finding, Job, PreparedSeries};
use crate::backtest::Fold;
use crate::bands::Calibration;
use crate::blend::{Blend, Term};
use crate::history::{History, power_of_ten};
use crate::parts::{OWN, Parts, SHARED};
use crate::verdict::Trial;
use crate::weights::{self, Case, Weights};
use crate::{Ensemble, Error, Evidence, Forecaster, error_scale};

/// The most machines of its own in a series' blend.
const MAX_MACHINES: usize = 2;
/// The fewest unseen points on which a series among many calibrates its own bands.
const MIN_OWN_CALIBRATION: usize = 100;

impl Job<'_> {
    pub(super) fn conclude(
        &self,
        prepared: &PreparedSeries,
        folds: &[Fold],
    ) -> Result<Finding, Error> {
        let PreparedSeries { index, first, exponent, season, .. } = *prepared;
        let (history, cycle) = prepared.uncycled(prepared.history.len());
        let no_machines = Ensemble::default();
        let (history, shared) =
            (&history, self.pool.as_ref().map_or(&no_machines, |pool| &pool.machines));
        let compared = self.comparable(folds, season.length, cycle.is_some());
        let monitor = &history.hurried_by(self.monitor);
        let weights = self.weigh(compared, self.prior(compared, season.length), monitor);
        let wanted = |slot| {
            weights[slot] >= 0.01
                || slot == error_scale::METHOD as usize
                || slot == Method::LastValue as usize
        };
        let parts = Parts::fit(history, history.len(), shared, self.budget(prepared), wanted);
        let percents = weights::in_percent(&weights::among(&weights, |slot| parts.has(slot)));
        let term = |(slot, component): (usize, _)| Term { percent: percents[slot], component };
        let blend = Blend {
            scale_model: parts.method(error_scale::METHOD).cloned(),
            terms: parts.components.into_iter().map(term).filter(|term| term.percent > 0).collect(),
            seasonal: parts.seasonal,
            calibration: self.calibrate(&weights, compared, history.len()),
            season,
            cycle,
            origin: first as u32,
            fitted_values: 0,
            error_scales: Vec::new(),
            exponent,
        };
        let (values, horizon) = (self.inputs[index].values, self.settings.horizon);
        let (model, forecast) = Forecaster::fitted_to(values, blend, shared.clone(), horizon)?;

        let history = &prepared.history;
        let (trials, unit) = (trials(history, folds, monitor), power_of_ten(exponent));
        let kept = trials.iter().filter(|_| index < FEW);
        let backtest = kept.map(|trial| (first + trial.at, trial.forecast * unit)).collect();
        Ok(Finding { model, forecast, evidence: Evidence::new(history, &trials, unit), backtest })
    }

    /// The latest folds, as far back as they were fitted as the whole series will be.
    fn comparable<'f>(&self, folds: &'f [Fold], season: usize, has_cycle: bool) -> &'f [Fold] {
        let is_alike = |fold: &&Fold| fold.fitted >= 2 * season && fold.has_cycle == has_cycle;
        let alike = folds.iter().rev().take_while(is_alike).count();
        // Shared machines were tested on the last fold only.
        let most = if self.pool.is_some() { 1 } else { folds.len() };
        &folds[folds.len().saturating_sub(alike.max(1).min(most))..]
    }

    /// The odds that the parts start from. Where the folds can judge, an untested part has none.
    fn prior(&self, folds: &[Fold], season: usize) -> Weights {
        let was_tested = |slot: usize| folds.last().is_some_and(|fold| fold.present[slot]);
        if season > 1 && folds.last().is_none_or(|fold| fold.fitted < 2 * season) {
            let odds = weights::barely_seasonal();
            return weights::among(&odds, |slot| slot < OWN || was_tested(slot));
        }
        let odds = self.pool.as_ref().map_or_else(weights::start, |pool| pool.prior);
        let has_no_cases = folds.iter().all(|fold| fold.cases.is_empty());
        weights::among(&odds, |slot| was_tested(slot) || slot < OWN && has_no_cases)
    }

    fn weigh(&self, folds: &[Fold], prior: Weights, monitor: &Monitor) -> Weights {
        let cases: Vec<_> = folds.iter().flat_map(|fold| &fold.cases).collect();
        let weigh =
            |prior| weights::for_series(&prior, &cases, self.steps(), self.pool.is_some(), monitor);
        let weights = weigh(prior);

        // A rule must be short enough to read, so only the best few machines are weighed again.
        let mut machines: Vec<_> = (OWN..SHARED).filter(|&slot| weights[slot] > 0.0).collect();
        machines.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        match machines.get(MAX_MACHINES..) {
            None | Some([]) => weights,
            Some(rest) => {
                weigh(weights::among(&prior, |slot| prior[slot] > 0.0 && !rest.contains(&slot)))
            }
        }
    }

    fn calibrate(&self, weights: &Weights, folds: &[Fold], points: usize) -> Calibration {
        let errors: Vec<_> = folds.iter().flat_map(|fold| fold.errors(weights, points)).collect();
        let origins = errors.iter().filter(|error| error.0 == 1).count();
        match &self.pool {
            Some(pool) if origins < MIN_OWN_CALIBRATION => pool.calibration.clone(),
            _ => Calibration::new(&errors, self.steps(), points),
        }
    }
}

/// The one-step forecasts of a blend whose weights, too, come from earlier points only. Shared
/// machines are left out, since they have seen other series' later points.
fn trials(history: &History, folds: &[Fold], monitor: &Monitor) -> Vec<Trial> {
    let (mut trials, mut earlier) = (Vec::new(), Vec::<&Case>::new());
    for fold in folds.iter().filter(|fold| !fold.cases.is_empty()) {
        let prior = weights::among(&weights::start(), |slot| slot != SHARED && fold.present[slot]);
        let weights = if earlier.is_empty() {
            prior
        } else {
            weights::for_series(&prior, &earlier, 1, false, monitor)
        };
        for case in fold.cases.iter().filter(|case| case.step == 1) {
            let at = case.known as usize;
            let forecast = history.values[at] + case.unit * weights::error(&weights, case);
            let linear = history.values[at]
                + case.unit * f64::from(case.errors[Method::Autoregression as usize]);
            trials.push(Trial { at, forecast, linear, unit: case.unit });
            earlier.push(case);
        }
    }
    trials
}
