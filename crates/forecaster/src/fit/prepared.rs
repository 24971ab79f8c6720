//! Making one series ready: its season, its scale and the part of it that is fitted.

use super::Job;
use crate::cycle::Cycle;
use crate::history::{self, History, power_of_ten};
use crate::{Error, Screening, Season, SeasonSource, SeriesInput, season};

/// One usable series.
pub(super) struct PreparedSeries {
    pub(super) index: usize,
    pub(super) history: History,
    /// The place on the series' grid of the history's first value.
    pub(super) first: usize,
    pub(super) exponent: i32,
    pub(super) season: Season,
    pub(super) screening: Screening,
    /// The steps in a year, if a yearly cycle is to be looked for.
    pub(super) year: Option<f64>,
}

impl PreparedSeries {
    /// The cycle of the first `end` values, and the whole history without it.
    pub(super) fn uncycled(&self, end: usize) -> (History, Option<Cycle>) {
        let cycle = self.year.and_then(|year| Cycle::find(&self.history.values[..end], year));
        (self.history.without(cycle.as_ref(), 0), cycle)
    }
}

impl Job<'_> {
    /// The latest values of a usable series, in which to look for a season.
    fn recent(&self, index: usize) -> &[f64] {
        let values = self.inputs[index].values;
        &values[history::latest(history::known(values).unwrap_or(0..0), 1)]
    }

    pub(super) fn common_season(&self, sample: &[usize]) -> Option<Season> {
        if let Some(length) = self.settings.season {
            return Some(Season { length: length.max(1), source: SeasonSource::Given });
        }
        let calendar = &self.inputs[*sample.first()?].seasons;
        let some: Vec<_> =
            sample.iter().step_by(sample.len().div_ceil(100)).map(|&at| self.recent(at)).collect();
        season::find(&some, calendar)
            .filter(|_| sample.iter().all(|&at| self.inputs[at].seasons == *calendar))
    }

    pub(super) fn prepared(&self, index: usize) -> Result<PreparedSeries, Error> {
        let SeriesInput { values, seasons, year } = &self.inputs[index];
        let known = history::known(values)?;
        let given = self.season.filter(|season| season.source == SeasonSource::Given);
        let season = given.or_else(|| own_season(self.recent(index), seasons)).or(self.season);
        let season = season.unwrap_or(Season { length: 1, source: SeasonSource::Data });
        let is_declined = season == Season { length: 1, source: SeasonSource::Given };
        let year = year.filter(|&year| !is_declined && 4.0 * (season.length as f64) < year);
        let fitted = history::latest(known, season.length);
        let screening = Screening::new(values, fitted.clone(), season.length);
        let (first, values) = (fitted.start, &screening.mend(values)[fitted]);
        let exponent = history::exponent(values);
        let mut history =
            History::new(values.iter().copied(), power_of_ten(exponent), season.length);
        screening.mended_places().for_each(|at| history.observed[at - first] = false);
        Ok(PreparedSeries { index, history, first, exponent, season, screening, year })
    }
}

/// One outlier can hide a season, but a season's peak can also pass for an outlier. So the series
/// is tried as it stands first.
fn own_season(values: &[f64], calendar: &[usize]) -> Option<Season> {
    season::find(&[values], calendar).or_else(|| {
        let screening = Screening::new(values, 0..values.len(), 1);
        screening.mended_places().next()?;
        season::find(&[&screening.mend(values)], calendar)
    })
}
