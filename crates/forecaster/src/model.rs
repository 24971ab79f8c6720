//! Running a fitted blend on a series.

use crate::bands::{Calibration, Setting};
use crate::blend::{Aligned, Blend, Part, Term};
use crate::component::{Component, Cursor, Ensemble};
use crate::counts::Scatter;
use crate::effects::Adjustment;
use crate::history::{self, History, power_of_ten};
use crate::{Error, Forecast, Screening, Season, SeriesInput, bands};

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
        series: SeriesInput,
        screening: Screening,
        mut blend: Blend,
        shared: Ensemble,
        horizon: usize,
    ) -> Result<(Self, Forecast), Error> {
        let effects = blend.adjustment(series, horizon)?;
        let mended = screening.mend(series.values, &effects);
        let (aligned, sizes) = (blend.align(series, &mended, 0)?, history::sizes(&mended));
        blend.sizes =
            [sizes.quantile(0.05).unwrap_or(0.0), sizes.quantile(1.0).unwrap_or(f64::MAX)];
        (blend.fitted_values, blend.error_scales) = blend.measure(&aligned.history);
        let model = Self { blend, shared };
        let forecast = model.look_ahead(
            series.values,
            screening,
            (aligned, effects),
            &model.blend.error_scales,
            horizon,
        );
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

    /// Whether it counts its place in a season from the start of the series that it was fitted to.
    pub fn counts_phases(&self) -> bool {
        self.blend.season.length > 1 || self.blend.cycle.is_some()
    }

    /// Whether it forecasts a distribution on whole numbers.
    pub fn is_count(&self) -> bool {
        self.blend.doubt.is_some()
    }

    /// Its parts, heaviest first.
    pub fn parts(&self) -> Vec<Part> {
        self.blend.heaviest_first().into_iter().map(|term| self.blend.describe(term)).collect()
    }

    /// The forecast past the last value of `series`, whose grid starts `shift` steps after that of
    /// the series that was fitted. It has at least one step.
    pub fn forecast(
        &self,
        series: SeriesInput,
        shift: isize,
        horizon: usize,
    ) -> Result<Forecast, Error> {
        let effects = self.blend.adjustment(series, horizon.max(1))?;
        let screening = self.blend.screen(series.values, &effects)?;
        let mended = screening.mend(series.values, &effects);
        self.blend.check_scale(&mended)?;
        let aligned = self.blend.align(series, &mended, shift)?;
        let error_scales = self.blend.scales_after(&aligned.history);
        Ok(self.look_ahead(series.values, screening, (aligned, effects), &error_scales, horizon))
    }

    /// For each row, the forecast from the rows before it, or NaN where there are none. That of a
    /// count is its mean.
    pub fn predictions(&self, series: SeriesInput, shift: isize) -> Result<Vec<f64>, Error> {
        // Whether the series ever turns negative is not known until it does.
        let negative = series.values.iter().position(|&value| value < 0.0).unwrap_or(usize::MAX);
        let effects = self.blend.adjustment(series, 0)?;
        self.each_row(series, &effects, shift, |cursor, row| {
            let bare =
                self.weighted_mean(cursor, row as isize + shift - self.blend.origin as isize, 1);
            effects
                .restore(bare[0], row, row)
                .clamp(if row <= negative { 0.0 } else { f64::MIN }, f64::MAX)
        })
    }

    /// For each row, the regime of the heaviest of the series' own machines when it forecast that
    /// row, or NaN. It is absent if the blend has no such machine.
    pub fn regimes<'a>(&'a self, series: SeriesInput) -> Option<Vec<f64>> {
        let own = |term: &'a Term| match &term.component {
            Component::Own { machine, adjusted } => Some((machine, *adjusted)),
            _ => None,
        };
        let (machine, adjusted) = self.blend.heaviest_first().into_iter().find_map(own)?;
        let effects = self.blend.adjustment(series, 0).ok()?;
        self.each_row(series, &effects, 0, |cursor, _| machine.regime(cursor.past(adjusted)) as f64)
            .ok()
    }

    fn cursor(&self, history: &History) -> Cursor<'_> {
        let components = self.blend.terms.iter().map(|term| &term.component);
        Cursor::new(history, components, self.blend.seasonal.as_ref(), &self.shared)
    }

    fn look_ahead(
        &self,
        series: &[f64],
        screening: Screening,
        (Aligned { history, first, since_origin }, effects): (Aligned, Adjustment),
        error_scales: &[f64],
        horizon: usize,
    ) -> Forecast {
        let (mut cursor, known) = (self.cursor(&history), history.len());
        history.values.iter().for_each(|&value| cursor.observe(value));
        let start = known.saturating_add_signed(first);
        let bare = self.weighted_mean(&mut cursor, since_origin + known as isize, horizon.max(1));
        let floor = if history::is_never_negative(series) { 0.0 } else { f64::MIN };
        let restored =
            |(step, &value)| effects.restore(value, start + step, start).clamp(floor, f64::MAX);
        let mut values = Vec::from_iter(bare.iter().enumerate().map(restored));
        let spreads = self.spreads(&history, &bare, error_scales, (&effects, start));

        let last = series[start - 1];
        let scatter = || Scatter::new(&history.values, history.season);
        let counts = self.blend.doubt.as_ref().map(|doubt| (doubt, scatter()));
        let counts = counts.map_or_else(Vec::new, |(doubt, scatter)| {
            // A rate below a half has a median of zero.
            let most = if screening.stopped.is_some() { 0.5 } else { f64::MAX };
            (0..)
                .zip(&values)
                .map(|(step, rate)| doubt.about(rate.min(most), scatter, step))
                .collect()
        });
        values.iter_mut().zip(&counts).for_each(|(value, own)| *value = own.quantile(0.5));
        // Scaling there and back must not move a series that never moves.
        if screening.stopped.is_some()
            || series.iter().all(|&value| value == last || value.is_nan())
        {
            values.fill(last);
        }
        let after_last = series[..start].windows(2).filter(|pair| pair[0] == last);
        let stickiness = after_last.clone().filter(|pair| pair[1] == last).count() as f64
            / (after_last.count() + 1) as f64;
        let Calibration { tail, skew, .. } = self.blend.calibration;
        Forecast { start, values, screening, last, stickiness, spreads, tail, skew, counts, floor }
    }

    /// The Weibull scale of the error about each `bare` forecast, once its effects are restored.
    fn spreads(
        &self,
        history: &History,
        bare: &[f64],
        error_scales: &[f64],
        (effects, start): (&Adjustment, usize),
    ) -> Vec<f64> {
        let (calibration, unit) = (&self.blend.calibration, power_of_ten(self.blend.exponent));
        let sizes = Vec::from_iter(error_scales.iter().map(|size| size * unit));
        let level = bands::level(&history.values, history.season) * unit;
        let spread = |(step, &value): (usize, &f64)| {
            let setting = Setting::new(history, history.len(), step + 1, value, level);
            let spread =
                calibration.spread(&sizes, step) * calibration.difficulty(setting, history.season);
            if self.blend.effects.is_none() {
                return spread;
            }
            let [low, high] =
                [-spread, spread].map(|error| effects.restore(value + error, start + step, start));
            libm::hypot(
                (high - low) / 2.0,
                bands::NORMAL_SCALE * effects.doubt(value, start + step, start),
            )
        };
        bare.iter().enumerate().map(spread).collect()
    }

    fn each_row(
        &self,
        series: SeriesInput,
        effects: &Adjustment,
        shift: isize,
        figure: impl Fn(&mut Cursor, usize) -> f64,
    ) -> Result<Vec<f64>, Error> {
        let Aligned { history, first, .. } =
            self.blend.align(series, &effects.remove(series.values), shift)?;
        let (mut cursor, mut figures) =
            (self.cursor(&history), vec![f64::NAN; series.values.len()]);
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

    /// The weighted mean of the parts' forecasts, in the user's units but without effects. `next` is
    /// the cycle's count of steps at the first of them.
    fn weighted_mean(&self, cursor: &mut Cursor, next: isize, steps: usize) -> Vec<f64> {
        let (mut sums, mut part) = (vec![0.0; steps], vec![0.0; steps]);
        for (place, term) in self.blend.terms.iter().enumerate() {
            cursor.forecast(place, &mut part);
            let percent = f64::from(term.percent);
            sums.iter_mut().zip(&part).for_each(|(sum, value)| *sum += percent * value);
        }
        let unit = power_of_ten(self.blend.exponent);
        let cycle = |step| self.blend.cycle.as_ref().map_or(0.0, |cycle| cycle.at(step));
        sums.iter().zip(next..).map(|(sum, step)| (sum / 100.0 + cycle(step)) * unit).collect()
    }
}
