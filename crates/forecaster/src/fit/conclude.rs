//! From one series' backtest to its weights, bands, verdict and final fit.

use classical::Method;
use control::Monitor;

use super::{FEW, Finding, Job, PreparedSeries};
use crate::backtest::{Fold, optimism, prediction_error};
use crate::bands::Calibration;
use crate::blend::{Blend, Term};
use crate::counts::{Doubt, Scatter};
use crate::history::power_of_ten;
use crate::parts::{DIRECT, OWN, Parts, SHARED, Shared};
use crate::verdict::Trial;
use crate::weights::{self, Weights};
use crate::{Error, Evidence, Forecaster, Verdict, bands, error_scale, pattern};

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
        let PreparedSeries { index, first, ref history, ref whole, exponent, .. } = *prepared;
        let nothing = Shared::default();
        let shared = self.pool.as_ref().map_or(&nothing, |pool| &pool.shared);
        let monitor = &history.hurried_by(self.monitor);
        let blend = self.blend(prepared, folds, shared, monitor);
        let (series, screening) = (self.inputs[index], prepared.screening.clone());
        let (model, forecast) = Forecaster::fitted_to(
            series,
            screening,
            blend,
            shared.machines.clone(),
            self.settings.horizon,
        )?;
        let level = bands::level(&whole.history.values, history.season) * power_of_ten(exponent);
        let drivers = whole.effects.drivers(&series.grid, level);

        let trials = self.trials(prepared, folds, monitor);
        let evidence = Evidence::new(history, &trials);
        let patterns = (evidence.verdict == Verdict::Law).then(|| {
            let places: Vec<_> = trials.iter().map(|trial| trial.at).collect();
            pattern::find(&whole.history.values, &places, history.season, &drivers)
        });
        let kept = trials.iter().filter(|_| index < FEW);
        let backtest = kept.map(|trial| (first + trial.at, trial.forecast * trial.unit)).collect();
        Ok(Finding {
            model,
            forecast,
            drivers,
            evidence,
            patterns: patterns.unwrap_or_default(),
            backtest,
        })
    }

    /// The parts that the folds favour, refitted to the whole series.
    fn blend(
        &self,
        prepared: &PreparedSeries,
        folds: &[Fold],
        shared: &Shared,
        monitor: &Monitor,
    ) -> Blend {
        let PreparedSeries { first, exponent, season, ref whole, .. } = *prepared;
        let compared = self.comparable(folds, season.length);
        let weights = match prepared.is_count() {
            true => weights::of_count(),
            false => self.weigh(compared, self.prior(compared, season.length), monitor),
        };
        let wanted = |slot| {
            weights[slot] >= 0.01
                || slot == error_scale::METHOD as usize
                || slot == Method::LastValue as usize
                || slot == DIRECT && compared.iter().any(|fold| fold.present[DIRECT])
        };
        let (history, budget) = (&whole.history, self.budget(prepared));
        let parts =
            Parts::fit(history, (history.len(), self.steps()), whole.link, shared, budget, wanted);
        let percents = weights::in_percent(&weights::among(&weights, |slot| parts.has(slot)));
        let term = |(slot, component): (usize, _)| Term { percent: percents[slot], component };
        Blend {
            scale_model: parts.scale_model().map(|own| own.1.clone()),
            terms: parts.components.into_iter().map(term).filter(|term| term.percent > 0).collect(),
            seasonal: parts.seasonal,
            calibration: self.calibrate(&weights, prepared, compared),
            doubt: prepared.is_count().then(|| self.doubt(prepared, folds)),
            season,
            effects: Some(whole.effects.clone()).filter(|effects| !effects.is_empty()),
            cycle: None,
            origin: first as u32,
            fitted_values: 0,
            error_scales: Vec::new(),
            exponent,
            sizes: [0.0; 2],
            screens: true,
        }
    }

    /// The one-step forecasts of the blend as it would have been delivered before each fold: the
    /// same parts and effects, weighed in the same way, but on the earlier folds alone.
    fn trials(&self, prepared: &PreparedSeries, folds: &[Fold], monitor: &Monitor) -> Vec<Trial> {
        let PreparedSeries { screening, first, exponent, stretches, .. } = prepared;
        let (mut trials, doubt) = (Vec::new(), Doubt::new(std::iter::empty(), 1));
        for (index, fold) in folds.iter().enumerate().filter(|(_, fold)| !fold.cases.is_empty()) {
            let (history, adjustment) =
                (&stretches[index].1.history, &stretches[index].1.adjustment);
            let (weights, scatter) = match prepared.is_count() {
                true => (
                    weights::of_count(),
                    Some(Scatter::new(&history.values[..fold.fitted], history.season)),
                ),
                false => {
                    (self.weights_before(&folds[..index], fold, history.season, monitor), None)
                }
            };
            trials.extend(fold.cases.iter().filter(|case| case.step == 1).map(|case| {
                let at = case.known as usize;
                let unit = power_of_ten(*exponent) / screening.factor(first + at);
                let bare = history.values[at] + case.unit * weights::error(&weights, case);
                let value = adjustment.restore(bare * unit, first + at, first + at);
                let value = scatter.map_or(value, |own| doubt.about(value, own, 0).quantile(0.5));
                Trial { at, forecast: value / unit, scale: case.unit, unit }
            }));
        }
        trials
    }

    fn weights_before(
        &self,
        earlier: &[Fold],
        fold: &Fold,
        season: usize,
        monitor: &Monitor,
    ) -> Weights {
        let earlier = self.comparable(earlier, season);
        let can_weigh = earlier.iter().all(|earlier| earlier.can_judge(season));
        let odds =
            if fold.can_judge(season) { weights::start() } else { weights::barely_seasonal() };
        let prior = weights::among(&odds, |slot| fold.present[slot]);
        self.weigh(if can_weigh { earlier } else { &[] }, prior, monitor)
    }

    /// The latest folds, as far back as they were fitted as the whole series will be.
    fn comparable<'f>(&self, folds: &'f [Fold], season: usize) -> &'f [Fold] {
        let Some(last) = folds.last() else { return folds };
        let is_alike =
            |fold: &&Fold| fold.can_judge(season) && fold.present[DIRECT] == last.present[DIRECT];
        let alike = folds.iter().rev().take_while(is_alike).count();
        // Among many series, only the last fold looks more than a step ahead.
        let most = if self.pool.is_some() { 1 } else { folds.len() };
        &folds[folds.len() - alike.clamp(1, most)..]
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

    /// From the errors of the latest `folds`.
    fn calibrate(
        &self,
        weights: &Weights,
        prepared: &PreparedSeries,
        folds: &[Fold],
    ) -> Calibration {
        let (points, season) = (prepared.history.len(), prepared.season.length);
        let tested = folds.iter().rev().zip(prepared.stretches.iter().rev());
        let misses =
            Vec::from_iter(tested.flat_map(|(fold, (_, own))| fold.misses(weights, &own.history)));
        let origins = misses.iter().filter(|miss| miss.step == 1).count();
        let calibration = match &self.pool {
            Some(pool) if origins < MIN_OWN_CALIBRATION => pool.calibration.clone(),
            _ => Calibration::new(&misses, self.steps(), points, season),
        };
        // The final error scales are measured on the very values that the effects were fitted to.
        let effects = prepared.whole.effects.freedom().min(points / 4);
        calibration.times(optimism(points, season) * prediction_error(points, effects))
    }

    fn doubt(&self, prepared: &PreparedSeries, folds: &[Fold]) -> Doubt {
        let origins = folds.last().map_or(0, |fold| prepared.history.len() - fold.fitted);
        let tested = folds.iter().zip(&prepared.stretches);
        match &self.pool {
            Some(pool) if origins < MIN_OWN_CALIBRATION => pool.doubt.clone(),
            _ => Doubt::new(
                tested.flat_map(|(fold, (_, own))| fold.outcomes(&own.history)),
                self.steps(),
            ),
        }
    }
}
