//! From one series' backtest to its weights, bands, verdict and final fit.

use classical::Method;
use control::Monitor;

use super::{FEW, Finding, Job, PreparedSeries};
use crate::backtest::{Fold, optimism};
use crate::bands::Calibration;
use crate::blend::{Blend, Term};
use crate::history::{History, power_of_ten};
use crate::parts::{OWN, Parts, SHARED};
use crate::verdict::Trial;
use crate::weights::{self, Weights};
use crate::{Ensemble, Error, Evidence, Forecaster, Verdict, error_scale, pattern};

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
        let PreparedSeries { index, first, ref history, .. } = *prepared;
        let shared = self.pool.as_ref().map(|pool| pool.machines.clone()).unwrap_or_default();
        let monitor = &history.hurried_by(self.monitor);
        let blend = self.blend(prepared, folds, &shared, monitor);
        let (values, screening) = (self.inputs[index].values, prepared.screening.clone());
        let (model, forecast) =
            Forecaster::fitted_to(values, screening, blend, shared, self.settings.horizon)?;

        let trials = self.trials(prepared, folds, monitor);
        let evidence = Evidence::new(history, &trials);
        let patterns = (evidence.verdict == Verdict::Law).then(|| {
            let places: Vec<_> = trials.iter().map(|trial| trial.at).collect();
            pattern::find(&history.values, &places, history.season, model.has_yearly_cycle())
        });
        let kept = trials.iter().filter(|_| index < FEW);
        let backtest = kept.map(|trial| (first + trial.at, trial.forecast * trial.unit)).collect();
        Ok(Finding { model, forecast, evidence, patterns: patterns.unwrap_or_default(), backtest })
    }

    /// The parts that the folds favour, refitted to the whole series.
    fn blend(
        &self,
        prepared: &PreparedSeries,
        folds: &[Fold],
        shared: &Ensemble,
        monitor: &Monitor,
    ) -> Blend {
        let PreparedSeries { first, exponent, season, .. } = *prepared;
        let (ref history, cycle) = prepared.uncycled(prepared.history.len());
        let compared = self.comparable(folds, season.length, cycle.is_some());
        let prior = self.prior(compared, season.length);
        let weights = self.weigh(compared, prior, monitor);
        let wanted = |slot| {
            weights[slot] >= 0.01
                || slot == error_scale::METHOD as usize
                || slot == Method::LastValue as usize
        };
        let parts = Parts::fit(history, history.len(), shared, self.budget(prepared), wanted);
        let percents = weights::in_percent(&weights::among(&weights, |slot| parts.has(slot)));
        let term = |(slot, component): (usize, _)| Term { percent: percents[slot], component };
        let calibration = self.calibrate(&weights, compared, history);
        Blend {
            scale_model: parts.method(error_scale::METHOD).cloned(),
            terms: parts.components.into_iter().map(term).filter(|term| term.percent > 0).collect(),
            seasonal: parts.seasonal,
            calibration,
            season,
            cycle,
            origin: first as u32,
            fitted_values: 0,
            error_scales: Vec::new(),
            exponent,
            sizes: [0.0; 2],
            screens: true,
        }
    }

    /// The one-step forecasts of the blend as it would have been delivered before each fold: the
    /// same parts, weighed in the same way, but on the earlier folds alone.
    fn trials(&self, prepared: &PreparedSeries, folds: &[Fold], monitor: &Monitor) -> Vec<Trial> {
        let PreparedSeries { history, screening, first, exponent, .. } = prepared;
        let mut trials = Vec::new();
        for (index, fold) in folds.iter().enumerate().filter(|(_, fold)| !fold.cases.is_empty()) {
            let earlier = self.comparable(&folds[..index], history.season, fold.has_cycle);
            let can_weigh = earlier.iter().all(|earlier| earlier.can_judge(history.season));
            let odds = if fold.can_judge(history.season) {
                weights::start()
            } else {
                weights::barely_seasonal()
            };
            let prior = weights::among(&odds, |slot| fold.present[slot]);
            let weights = self.weigh(if can_weigh { earlier } else { &[] }, prior, monitor);
            trials.extend(fold.cases.iter().filter(|case| case.step == 1).map(|case| {
                let at = case.known as usize;
                let forecast = history.values[at] + case.unit * weights::error(&weights, case);
                let unit = power_of_ten(*exponent) / screening.factor(first + at);
                Trial { at, forecast, scale: case.unit, unit }
            }));
        }
        trials
    }

    /// The latest folds, as far back as they were fitted as the whole series will be.
    fn comparable<'f>(&self, folds: &'f [Fold], season: usize, has_cycle: bool) -> &'f [Fold] {
        let is_alike = |fold: &&Fold| fold.can_judge(season) && fold.has_cycle == has_cycle;
        let alike = folds.iter().rev().take_while(is_alike).count();
        // Among many series, only the last fold looks more than a step ahead.
        let most = if self.pool.is_some() { 1 } else { folds.len() };
        &folds[folds.len().saturating_sub(alike.max(1).min(most))..]
    }

    /// The odds that the parts start from. Where the folds can judge, an untested part has none.
    fn prior(&self, folds: &[Fold], season: usize) -> Weights {
        let was_tested = |slot: usize| folds.last().is_some_and(|fold| fold.present[slot]);
        if season > 1 && folds.last().is_none_or(|fold| !fold.can_judge(season)) {
            let odds = weights::barely_seasonal();
            return weights::among(&odds, |slot| slot < OWN || was_tested(slot));
        }
        let odds = self.pool.as_ref().map_or_else(weights::start, |pool| pool.prior);
        let has_no_cases = folds.iter().all(|fold| fold.cases.is_empty());
        weights::among(&odds, |slot| was_tested(slot) || slot < OWN && has_no_cases)
    }

    fn weigh(&self, folds: &[Fold], prior: Weights, monitor: &Monitor) -> Weights {
        let cases: Vec<_> = folds.iter().flat_map(|fold| &fold.cases).collect();
        if cases.is_empty() {
            return prior;
        }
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

    fn calibrate(&self, weights: &Weights, folds: &[Fold], history: &History) -> Calibration {
        let (points, season) = (history.len(), history.season);
        let errors: Vec<_> = folds.iter().flat_map(|fold| fold.errors(weights, history)).collect();
        let origins = errors.iter().filter(|error| error.0 == 1).count();
        let calibration = match &self.pool {
            Some(pool) if origins < MIN_OWN_CALIBRATION => pool.calibration.clone(),
            _ => Calibration::new(&errors, self.steps(), points),
        };
        calibration.times(optimism(points, season))
    }
}
