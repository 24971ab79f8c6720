//! Running a fitted blend on a series.

use crate::blend::{Aligned, Blend, Part, Term};
use crate::component::{Component, Cursor, Ensemble};
use crate::history::{self, power_of_ten};
use crate::{Error, Forecast, Screening, Season};

/// The blend that was fitted to one series, with any machines that it shares with others.
#[derive(Debug, Clone, PartialEq)]
pub struct Forecaster {
    blend: Blend,
    shared: Ensemble,
}

impl Forecaster {
    /// Puts a saved forecaster together again.
    pub fn new(blend: Blend, shared: Ensemble) -> Result<Self, Error> {
        blend.is_valid(&shared).then_some(Self { blend, shared }).ok_or(Error::Invalid)
    }

    /// Keeps the sizes and error scales of the `series` that was fitted, and forecasts it.
    pub(crate) fn fitted_to(
        series: &[f64],
        screening: Screening,
        mut blend: Blend,
        shared: Ensemble,
        horizon: usize,
    ) -> Result<(Self, Forecast), Error> {
        let mended = screening.mend(series);
        let (aligned, sizes) = (blend.align(&mended, 0)?, history::sizes(&mended));
        blend.sizes =
            [sizes.quantile(0.05).unwrap_or(0.0), sizes.quantile(1.0).unwrap_or(f64::MAX)];
        (blend.fitted_values, blend.error_scales) = blend.measure(&aligned.history);
        let model = Self { blend, shared };
        let forecast =
            model.look_ahead(series, screening, aligned, &model.blend.error_scales, horizon);
        Ok((model, forecast))
    }

    /// What is its own.
    pub fn blend(&self) -> &Blend {
        &self.blend
    }

    /// Its season.
    pub fn season(&self) -> Season {
        self.blend.season
    }

    /// Whether a smooth yearly cycle is taken out before the parts see the values, and put back after.
    pub fn has_yearly_cycle(&self) -> bool {
        self.blend.cycle.is_some()
    }

    /// Its parts, heaviest first.
    pub fn parts(&self) -> Vec<Part> {
        self.blend.heaviest_first().into_iter().map(|term| self.blend.describe(term)).collect()
    }

    /// The forecast past the last value of `series`, whose grid starts `shift` steps after that of
    /// the series that was fitted. It has at least one step.
    pub fn forecast(
        &self,
        series: &[f64],
        shift: isize,
        horizon: usize,
    ) -> Result<Forecast, Error> {
        let screening = self.blend.screen(series)?;
        let mended = screening.mend(series);
        self.blend.check_scale(&mended)?;
        let aligned = self.blend.align(&mended, shift)?;
        let error_scales = self.blend.scales_after(&aligned.history);
        Ok(self.look_ahead(series, screening, aligned, &error_scales, horizon))
    }

    /// For each row, the forecast from the rows before it, or NaN where there are none.
    pub fn predictions(&self, series: &[f64], shift: isize) -> Result<Vec<f64>, Error> {
        // Whether the series ever turns negative is not known until it does.
        let negative = series.iter().position(|&value| value < 0.0).unwrap_or(series.len());
        self.each_row(series, shift, |cursor, row| {
            self.weighted_mean(
                cursor,
                row as isize + shift - self.blend.origin as isize,
                1,
                if row <= negative { 0.0 } else { f64::MIN },
            )[0]
        })
    }

    /// For each row, the regime of the heaviest of the series' own machines when it forecast that
    /// row, or NaN. It is absent if the blend has no such machine.
    pub fn regimes<'a>(&'a self, series: &[f64]) -> Option<Vec<f64>> {
        let own = |term: &'a Term| match &term.component {
            Component::Own { machine, adjusted } => Some((machine, *adjusted)),
            _ => None,
        };
        let (machine, adjusted) = self.blend.heaviest_first().into_iter().find_map(own)?;
        self.each_row(series, 0, |cursor, _| machine.regime(cursor.past(adjusted)) as f64).ok()
    }

    fn cursor(&self) -> Cursor<'_> {
        let components = self.blend.terms.iter().map(|term| &term.component);
        Cursor::new(components, self.blend.seasonal.as_ref(), &self.shared)
    }

    fn look_ahead(
        &self,
        series: &[f64],
        screening: Screening,
        Aligned { history, first, since_origin, floor }: Aligned,
        error_scales: &[f64],
        horizon: usize,
    ) -> Forecast {
        let horizon = horizon.max(1);
        let (mut cursor, known) = (self.cursor(), history.len());
        history.values.iter().for_each(|&value| cursor.observe(value));
        let start = known.saturating_add_signed(first);
        let last = series[start - 1];
        // Scaling there and back must not move a series that never moves.
        let is_constant = series.iter().all(|&value| value == last || value.is_nan());
        let values = match is_constant || screening.stopped.is_some() {
            true => vec![last; horizon],
            false => self.weighted_mean(&mut cursor, since_origin + known as isize, horizon, floor),
        };
        let after_last = series[..start].windows(2).filter(|pair| pair[0] == last);
        let stickiness = after_last.clone().filter(|pair| pair[1] == last).count() as f64
            / (after_last.count() + 1) as f64;
        let sizes: Vec<_> =
            error_scales.iter().map(|size| size * power_of_ten(self.blend.exponent)).collect();
        let spreads = self.blend.calibration.spreads(&sizes, horizon);
        Forecast {
            start,
            values,
            screening,
            last,
            stickiness,
            spreads,
            tail: self.blend.calibration.tail,
            floor,
        }
    }

    fn each_row(
        &self,
        series: &[f64],
        shift: isize,
        figure: impl Fn(&mut Cursor, usize) -> f64,
    ) -> Result<Vec<f64>, Error> {
        let Aligned { history, first, .. } = self.blend.align(series, shift)?;
        let (mut cursor, mut figures) = (self.cursor(), vec![f64::NAN; series.len()]);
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

    /// The weighted mean of the parts' forecasts, in the user's units. `next` is the cycle's count of
    /// steps at the first of them.
    fn weighted_mean(
        &self,
        cursor: &mut Cursor,
        next: isize,
        steps: usize,
        floor: f64,
    ) -> Vec<f64> {
        let (mut sums, mut part) = (vec![0.0; steps], vec![0.0; steps]);
        for (place, term) in self.blend.terms.iter().enumerate() {
            cursor.forecast(place, &mut part);
            let percent = f64::from(term.percent);
            sums.iter_mut().zip(&part).for_each(|(sum, value)| *sum += percent * value);
        }
        let unit = power_of_ten(self.blend.exponent);
        let cycle = |step| self.blend.cycle.as_ref().map_or(0.0, |cycle| cycle.at(step));
        sums.iter()
            .zip(next..)
            .map(|(sum, step)| ((sum / 100.0 + cycle(step)) * unit).clamp(floor, f64::MAX))
            .collect()
    }
}
