//! All that was fitted to one series.

use classical::Seasonal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bands::Calibration;
use crate::calendar::Week;
use crate::component::{Component, Ensemble};
use crate::counts::Doubt;
use crate::effects::{Adjustment, Effects};
use crate::error_scale::ErrorScale;
use crate::history::{self, History, power_of_ten};
use crate::saved_cycle::SavedCycle;
use crate::{Error, Screening, Season, SeriesInput};

/// The longest season that a saved model may have.
const MAX_SEASON: usize = 1 << 24;
/// The values that it takes for a series' own errors to replace those of the fitted series.
const SETTLED: usize = 100;
/// How many times smaller or larger than all the fitted values a series' typical value may be.
const MAX_STRETCH: f64 = 5.0;
/// Where no error has been seen yet, the error scale is this share of the last value, over the
/// number of values.
const UNSEEN_ERROR: f64 = 0.1;

/// What is saved of one series' [`Forecaster`](crate::Forecaster): all but the machines that it
/// shares with other series.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    pub(crate) terms: Vec<Term>,
    /// The season that is taken out of the values before adjusted machines see them.
    pub(crate) seasonal: Option<Seasonal>,
    /// The part whose errors set the scale of the bands. Without one, the last value's do.
    pub(crate) scale_model: Option<Component>,
    pub(crate) calibration: Calibration,
    /// What gives a count its distribution, in place of the calibration.
    pub(crate) doubt: Option<Doubt>,
    pub(crate) season: Season,
    /// What is taken out of the values before any part sees them.
    pub(crate) effects: Option<Effects>,
    pub(crate) cycle: Option<SavedCycle>,
    /// The place on the fitted series' grid from which the season and the cycle count.
    pub(crate) origin: u32,
    /// How many values were fitted, and the error scales after them.
    pub(crate) fitted_values: usize,
    pub(crate) error_scales: Vec<f64>,
    /// Values are divided by 10 to this power.
    pub(crate) exponent: i32,
    /// The sizes of the fitted values, from small to largest.
    pub(crate) sizes: [f64; 2],
    /// Whether a series is screened and mended before it is forecast.
    pub(crate) screens: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Term {
    pub(crate) percent: u8,
    pub(crate) component: Component,
}

/// One part of a blend, as it is printed.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Part {
    /// Its share of the forecast.
    pub weight: f64,
    /// What it is, in a few words.
    #[serde(skip)]
    pub kind: String,
    /// What it is.
    pub name: String,
    /// For a machine of the series' own, one line for each regime.
    pub regimes: Vec<String>,
}

/// A series laid out as the parts expect it.
pub(crate) struct Aligned {
    pub(crate) history: History,
    /// The place on the series' grid of the history's first value. Padding can make it negative.
    pub(crate) first: isize,
    /// The same place, counted from the origin of the cycle.
    pub(crate) since_origin: isize,
}

impl Blend {
    /// Whether it is safe to run with these shared machines. A fitted one always is.
    pub fn is_valid(&self, shared: &Ensemble) -> bool {
        self.terms.iter().map(|term| usize::from(term.percent)).sum::<usize>() == 100
            && self.terms.iter().all(|term| term.component.is_valid(shared))
            && self.seasonal.iter().all(Seasonal::is_valid)
            && self.scale_model.iter().all(|own| own.is_valid(&Ensemble::default()))
            && self.calibration.is_valid()
            && self.doubt.iter().all(Doubt::is_valid)
            && self.effects.iter().all(Effects::is_valid)
            && (1..=MAX_SEASON).contains(&self.season.length)
            && self.error_scales.len() == self.calibration.scales.len()
            && (-300..=300).contains(&self.exponent)
    }

    /// The name of each input that it needs, and whether it needs its future too.
    pub fn inputs(&self) -> Vec<(&str, bool)> {
        self.effects.iter().flat_map(Effects::input_names).collect()
    }

    /// Whether it has learned an effect of holidays that were listed.
    pub fn has_listed_holidays(&self) -> bool {
        self.effects.as_ref().is_some_and(Effects::has_listed_holidays)
    }

    /// Takes in more days for the holidays that were listed when it was fitted.
    pub fn list_holidays(&mut self, days: &[crate::ListedDay]) {
        self.effects.iter_mut().for_each(|own| own.list_holidays(&crate::holidays::rules(days)));
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.component, Component::Shared { .. }))
    }

    pub(crate) fn heaviest_first(&self) -> Vec<&Term> {
        let mut terms = Vec::from_iter(&self.terms);
        terms.sort_by_key(|term| std::cmp::Reverse(term.percent));
        terms
    }

    pub(crate) fn describe(&self, Term { percent, component }: &Term) -> Part {
        let machine = |kind: &str, adjusted: bool, regimes| {
            let season = self.seasonal.as_ref().filter(|_| adjusted);
            let season = season.map(|season| format!(", with the {} taken out", season.describe()));
            (kind.to_owned(), kind.to_owned() + &season.unwrap_or_default(), regimes)
        };
        let (kind, name, regimes) = match *component {
            Component::Classical(ref model) => (model.kind(), model.describe(), Vec::new()),
            Component::Own { machine: ref own, adjusted } => {
                machine("piecewise-linear autoregression", adjusted, own.lines(self.exponent))
            }
            Component::Shared { adjusted } => {
                machine("autoregressions learned across the series", adjusted, Vec::new())
            }
            Component::Direct(ref direct) => machine(direct.kind(), false, Vec::new()),
        };
        Part { weight: f64::from(*percent) / 100.0, kind, name, regimes }
    }

    /// How many values were observed, and the error scales after them.
    pub(crate) fn measure(&self, history: &History) -> (usize, Vec<f64>) {
        let (known, steps) = (history.len(), self.calibration.scales.len());
        let observed = history.observed.iter().filter(|&&observed| observed).count();
        let last = history.values[known - 1].abs();
        let unseen = UNSEEN_ERROR * if last > 0.0 { last } else { 1.0 } / observed as f64;
        let is_constant = history.values.iter().all(|&value| value == history.values[0]);
        let scale = ErrorScale::new(history, self.scale_model.as_ref(), known, steps);
        let sizes = scale.sizes().zip(1..).map(|(size, step)| match is_constant {
            true => unseen * f64::from(step).sqrt(),
            false => size,
        });
        (observed, sizes.collect())
    }

    /// Refuses `series` if its values are of another order of size than those that were fitted.
    pub(crate) fn check_scale(&self, series: &[f64]) -> Result<(), Error> {
        let range = [self.sizes[0] / MAX_STRETCH, self.sizes[1] * MAX_STRETCH];
        match history::sizes(series).mean() {
            Some(size) if size < range[0] || size > range[1] => {
                Err(Error::OtherScale { size, range })
            }
            _ => Ok(()),
        }
    }

    /// Its effects on `series`, up to `horizon` steps past the end.
    pub(crate) fn adjustment(
        &self,
        series: SeriesInput,
        horizon: usize,
    ) -> Result<Adjustment, Error> {
        let Some(effects) = &self.effects else { return Ok(Adjustment::NONE) };
        effects.check(series)?;
        Ok(effects.at(series, 0..series.values.len().max(series.end() + horizon)))
    }

    pub(crate) fn screen(&self, series: &[f64], effects: &Adjustment) -> Result<Screening, Error> {
        let places = history::latest(history::known(series)?, self.season.length);
        Ok(match self.screens {
            true if self.doubt.is_some() => {
                Screening::beside(effects, series, places, self.season.length).of_count()
            }
            true => Screening::beside(effects, series, places, self.season.length),
            false => Screening::default(),
        })
    }

    /// A few rows say little about errors, so the fitted series' error scales stand in.
    pub(crate) fn scales_after(&self, history: &History) -> Vec<f64> {
        let ((observed, own), usual) = (self.measure(history), &self.error_scales);
        let trust = (observed as f64 / self.fitted_values.min(SETTLED) as f64).min(1.0);
        own.iter().zip(usual).map(|(own, usual)| trust * own + (1.0 - trust) * usual).collect()
    }

    /// Pads the front of the `adjusted` values of `series` back to the start of a season.
    pub(crate) fn align(
        &self,
        series: SeriesInput,
        adjusted: &[f64],
        shift: isize,
    ) -> Result<Aligned, Error> {
        let known = history::known(series.values)?;
        let padding = (known.start as isize + shift - self.origin as isize)
            .rem_euclid(self.season.length as isize);
        let raw = std::iter::repeat_n(f64::NAN, padding as usize)
            .chain(adjusted[known.clone()].iter().copied());
        let mut history = History::new(raw, power_of_ten(self.exponent), self.season.length);
        if let Some(season) = &self.seasonal {
            let level = season.remove(padding as usize, history.values[padding as usize]);
            (0..padding as usize).for_each(|at| history.values[at] = season.restore(at, level));
        }
        let first = known.start as isize - padding;
        let since_origin = first + shift - self.origin as isize;
        history.week = Week::new(&series.grid, first);
        Ok(Aligned {
            history: history.without(self.cycle.as_ref(), since_origin),
            first,
            since_origin,
        })
    }
}
