//! A fitted blend, and running it on a series.

use serde::{Deserialize, Serialize};

use crate::bands::Calibration;
use crate::cycle::Cycle;
use crate::history::{self, History, power_of_ten};
use crate::machine::Machine;
use crate::parts::{Cursor, OWN, Parts, SHARED, SLOTS, is_adjusted};
use crate::{Error, Forecast, Season, error_scale};

/// The longest season that a saved model may have.
const MAX_SEASON: usize = 1 << 24;

/// The values that it takes for a series' own errors to replace those of the fitted series.
const SETTLED: usize = 100;

/// The blend that was fitted to one series. Machines that it shares with other series are kept
/// apart, and passed to each method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forecaster {
    pub(crate) parts: Parts,
    pub(crate) percents: [u8; SLOTS],
    pub(crate) calibration: Calibration,
    pub(crate) season: Season,
    pub(crate) cycle: Option<Cycle>,
    /// The place on the fitted series' grid from which the season and the cycle count.
    pub(crate) origin: u32,
    /// How many values were fitted, and the error scales after them.
    pub(crate) fitted: (usize, Vec<f64>),
    /// Values are divided by 10 to this power.
    pub(crate) exponent: i32,
}

/// One part of a blend, as it is printed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Part {
    /// Its share of the forecast.
    pub weight: f64,
    /// What it is.
    pub name: String,
    /// For a machine of the series' own, one line for each regime.
    pub regimes: Vec<String>,
}

/// A series laid out as the parts expect it.
struct Aligned {
    history: History,
    /// The place on the series' grid of the history's first value. Padding can make it negative.
    first: isize,
    /// The same place, counted from the origin of the cycle.
    since_origin: isize,
    /// The least possible value.
    floor: f64,
}

impl Forecaster {
    /// Its season.
    pub fn season(&self) -> Season {
        self.season
    }

    /// Whether a smooth yearly cycle is taken out before the parts see the values, and put back after.
    pub fn has_yearly_cycle(&self) -> bool {
        self.cycle.is_some()
    }

    /// Its parts, heaviest first.
    pub fn parts(&self) -> Vec<Part> {
        let part = |slot: usize| {
            let season = self.parts.seasonal.as_ref().filter(|_| slot >= OWN && is_adjusted(slot));
            let adjusted =
                season.map(|season| format!(", with the {} taken out", season.describe()));
            let adjusted = adjusted.unwrap_or_default();
            let (name, regimes) = match slot {
                ..OWN => (self.parts.method(slot)?.describe(), Vec::new()),
                SHARED => (format!("machines learned across all the series{adjusted}"), Vec::new()),
                _ => {
                    let name = format!("evolved machine{adjusted}");
                    (name, self.parts.machine(slot)?.lines(self.exponent))
                }
            };
            Some(Part { weight: f64::from(self.percents[slot]) / 100.0, name, regimes })
        };
        self.heaviest_first().into_iter().filter_map(part).collect()
    }

    /// The forecast past the last value of `series`, whose grid starts `shift` steps after that of
    /// the series that was fitted.
    pub fn forecast(
        &self,
        shared: &[Machine],
        series: &[f64],
        shift: isize,
        horizon: usize,
    ) -> Result<Forecast, Error> {
        let aligned = self.align(series, shift)?;
        let error_scales = self.error_scales(&aligned.history);
        Ok(self.look_ahead(shared, series, aligned, &error_scales, horizon))
    }

    /// Keeps the error scales of the series that was fitted, and gives its forecast.
    pub(crate) fn settle(
        &mut self,
        shared: &[Machine],
        series: &[f64],
        horizon: usize,
    ) -> Result<Forecast, Error> {
        let aligned = self.align(series, 0)?;
        self.fitted = self.measure(&aligned.history);
        Ok(self.look_ahead(shared, series, aligned, &self.fitted.1, horizon))
    }

    /// For each row, the forecast from the rows before it, or NaN where there are none.
    pub fn predictions(
        &self,
        shared: &[Machine],
        series: &[f64],
        shift: isize,
    ) -> Result<Vec<f64>, Error> {
        // Whether the series ever turns negative is not known until it does.
        let negative = series.iter().position(|&value| value < 0.0).unwrap_or(series.len());
        self.each_row(shared, series, shift, |cursor, row| {
            self.blend(
                cursor,
                row as isize + shift - self.origin as isize,
                1,
                if row <= negative { 0.0 } else { f64::MIN },
            )[0]
        })
    }

    /// For each row, the regime of the heaviest of the series' own machines when it forecast that
    /// row, or NaN. It is absent if the blend has no such machine.
    pub fn regimes(&self, series: &[f64]) -> Option<Vec<f64>> {
        let own = |slot| Some((slot, self.parts.machine(slot)?));
        let (slot, machine) = self.heaviest_first().into_iter().find_map(own)?;
        self.each_row(&[], series, 0, |cursor, _| machine.regime(cursor.past(slot)) as f64).ok()
    }

    /// Whether a decoded model is safe to use.
    pub fn is_valid(&self) -> bool {
        self.parts.is_valid()
            && self.calibration.is_valid()
            && (1..=MAX_SEASON).contains(&self.season.length)
            && self.fitted.1.len() == self.calibration.scales.len()
            && (-300..=300).contains(&self.exponent)
    }

    fn look_ahead(
        &self,
        shared: &[Machine],
        series: &[f64],
        Aligned { history, first, since_origin, floor }: Aligned,
        error_scales: &[f64],
        horizon: usize,
    ) -> Forecast {
        let (mut cursor, known) = (Cursor::new(&self.parts, shared), history.len());
        history.values.iter().for_each(|&value| cursor.observe(value));
        let start = known.saturating_add_signed(first);
        let last = series[start - 1];
        // Scaling there and back must not move a series that never moves.
        let values = match series.iter().all(|&value| value == last || value.is_nan()) {
            true => vec![last; horizon],
            false => self.blend(&mut cursor, since_origin + known as isize, horizon, floor),
        };
        let after_last = series.windows(2).filter(|pair| pair[0] == last);
        let stickiness = after_last.clone().filter(|pair| pair[1] == last).count() as f64
            / (after_last.count() + 1) as f64;
        let sizes: Vec<_> =
            error_scales.iter().map(|size| size * power_of_ten(self.exponent)).collect();
        let spreads = self.calibration.spreads(&sizes, horizon);
        Forecast { start, values, last, stickiness, spreads, tail: self.calibration.tail, floor }
    }

    /// How many values were observed, and the error scales after them.
    fn measure(&self, history: &History) -> (usize, Vec<f64>) {
        let (known, steps) = (history.len(), self.calibration.scales.len());
        let observed = history.observed.iter().filter(|&&observed| observed).count();
        (observed, error_scale::measure(history, &self.parts, known, known, steps))
    }

    /// A few rows say little about errors, so the fitted series' error scales stand in.
    fn error_scales(&self, history: &History) -> Vec<f64> {
        let ((observed, own), (fitted, usual)) = (self.measure(history), &self.fitted);
        let trust = (observed as f64 / (*fitted).min(SETTLED) as f64).min(1.0);
        own.iter().zip(usual).map(|(own, usual)| trust * own + (1.0 - trust) * usual).collect()
    }

    fn heaviest_first(&self) -> Vec<usize> {
        let mut slots: Vec<_> = (0..SLOTS).filter(|&slot| self.percents[slot] > 0).collect();
        slots.sort_by_key(|&slot| std::cmp::Reverse(self.percents[slot]));
        slots
    }

    fn each_row(
        &self,
        shared: &[Machine],
        series: &[f64],
        shift: isize,
        figure: impl Fn(&mut Cursor, usize) -> f64,
    ) -> Result<Vec<f64>, Error> {
        let Aligned { history, first, .. } = self.align(series, shift)?;
        let (mut cursor, mut figures) =
            (Cursor::new(&self.parts, shared), vec![f64::NAN; series.len()]);
        let mut has_begun = false;
        for ((&value, &observed), next) in
            history.values.iter().zip(&history.observed).zip(first + 1..)
        {
            cursor.observe(value);
            has_begun |= observed;
            if let Some(place) = figures.get_mut(next as usize).filter(|_| has_begun) {
                *place = figure(&mut cursor, next as usize);
            }
        }
        Ok(figures)
    }

    /// Pads the front of the series back to the start of a season.
    fn align(&self, series: &[f64], shift: isize) -> Result<Aligned, Error> {
        let known = history::known(series)?;
        let padding = (known.start as isize + shift - self.origin as isize)
            .rem_euclid(self.season.length as isize);
        let raw = std::iter::repeat_n(f64::NAN, padding as usize)
            .chain(series[known.clone()].iter().copied());
        let mut history = History::new(raw, power_of_ten(self.exponent), self.season.length);
        if let Some(season) = &self.parts.seasonal {
            let level = season.remove(padding as usize, history.values[padding as usize]);
            (0..padding as usize).for_each(|at| history.values[at] = season.restore(at, level));
        }
        let floor = if series.iter().any(|&value| value < 0.0) { f64::MIN } else { 0.0 };
        let first = known.start as isize - padding;
        let since_origin = first + shift - self.origin as isize;
        Ok(Aligned {
            history: history.without(self.cycle.as_ref(), since_origin),
            first,
            since_origin,
            floor,
        })
    }

    /// The weighted mean of the parts' forecasts, in the user's units. `next` is the cycle's count of
    /// steps at the first of them.
    fn blend(&self, cursor: &mut Cursor, next: isize, steps: usize, floor: f64) -> Vec<f64> {
        let (mut sums, mut part) = (vec![0.0; steps], vec![0.0; steps]);
        for (slot, &percent) in self.percents.iter().enumerate().filter(|slot| *slot.1 > 0) {
            if cursor.forecast(slot, &mut part).is_some() {
                sums.iter_mut()
                    .zip(&part)
                    .for_each(|(sum, value)| *sum += f64::from(percent) * value);
            }
        }
        let unit = power_of_ten(self.exponent);
        let cycle = |step| self.cycle.as_ref().map_or(0.0, |cycle| cycle.at(step));
        sums.iter()
            .zip(next..)
            .map(|(sum, step)| ((sum / 100.0 + cycle(step)) * unit).clamp(floor, f64::MAX))
            .collect()
    }
}
