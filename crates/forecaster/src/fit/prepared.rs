//! Making one series ready: its season, its effects, its scale and the part of it that is fitted.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Job;
use crate::calendar::Week;
use crate::effects::{Adjustment, Effects, Problem};
use crate::history::{self, History, power_of_ten};
use crate::link::Link;
use crate::{Error, Screening, Season, SeasonSource, backtest, counts, season};

/// The most of the latest points from which effects are estimated: three years of quarter hours.
const MAX_EFFECT_POINTS: usize = 105_200;

/// A season of which inputs leave less than this share was theirs.
const LEFT_OF_SEASON: f64 = 0.15;

/// One usable series.
pub(super) struct PreparedSeries {
    pub(super) index: usize,
    /// With its effects left in.
    pub(super) history: Arc<History>,
    /// The place on the series' grid of the history's first value.
    pub(super) first: usize,
    pub(super) exponent: i32,
    pub(super) season: Season,
    pub(super) screening: Screening,
    /// The stretches of the history that are tested, each with what was known before it.
    pub(super) stretches: Vec<(Range<usize>, Adjusted)>,
    /// What is known at its end.
    pub(super) whole: Adjusted,
}

/// The effects that the start of a series shows, and all of its history without them.
pub(super) struct Adjusted {
    pub(super) effects: Effects,
    pub(super) adjustment: Adjustment,
    pub(super) history: Arc<History>,
    /// The effects' link, in the history's units.
    pub(super) link: Link,
}

impl PreparedSeries {
    pub(super) fn is_count(&self) -> bool {
        self.whole.link == Link::Rate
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
        let calendar = self.inputs[*sample.first()?].grid.seasons();
        let some: Vec<_> =
            sample.iter().step_by(sample.len().div_ceil(100)).map(|&at| self.recent(at)).collect();
        season::find(&some, &calendar)
            .filter(|_| sample.iter().all(|&at| self.inputs[at].grid.seasons() == calendar))
    }

    pub(super) fn prepared(&self, index: usize) -> Result<PreparedSeries, Error> {
        let series = self.inputs[index];
        let (values, known) = (series.values, history::known(series.values)?);
        let start = known.start.max(known.end.saturating_sub(MAX_EFFECT_POINTS));
        let (problem, effects) = self.effects(index, start..known.end);
        let (season, is_count) = (problem.season, problem.is_count);
        let fitted = history::latest(known, season.length);
        let adjustment = effects.at(series, 0..fitted.end);
        let screening = Screening::beside(&adjustment, values, fitted.clone(), season.length);
        let screening = if is_count { screening.of_count() } else { screening };
        let mended = screening.mend(values, &Adjustment::NONE);
        let exponent = if is_count { 0 } else { history::exponent(&mended[fitted.clone()]) };
        let (first, unit) = (fitted.start, power_of_ten(exponent));
        let laid_out = |values: &[f64]| {
            let mut history =
                History::new(values[fitted.clone()].iter().copied(), unit, season.length);
            screening.mended_places().for_each(|at| history.observed[at - first] = false);
            Arc::new(History { week: Week::new(&series.grid, first as isize), ..history })
        };
        let plain = laid_out(&mended);
        let adjusted = |effects: Effects, adjustment: Adjustment| {
            let own = (!effects.is_empty()).then(|| laid_out(&screening.mend(values, &adjustment)));
            let history = own.unwrap_or_else(|| plain.clone());
            Adjusted { link: effects.link.over(unit), effects, adjustment, history }
        };
        let before = |stretch: Range<usize>| {
            let end = first + stretch.start;
            let effects = problem.fit(start.min(end)..end, &self.listed, self.monitor);
            let adjustment = effects.at(series, fitted.clone());
            (stretch, adjusted(effects, adjustment))
        };
        let stretches = backtest::stretches(
            fitted.len(),
            self.steps(),
            self.is_thorough(fitted.len(), season.length),
        );
        let stretches = stretches.into_par_iter().map(before).collect();
        let whole = adjusted(effects, adjustment);
        Ok(PreparedSeries {
            index,
            history: plain,
            first,
            exponent,
            season,
            screening,
            stretches,
            whole,
        })
    }

    /// The season of a series, and the effects in these `places`.
    fn effects(&self, index: usize, places: Range<usize>) -> (Problem<'_>, Effects) {
        let (series, recent) = (self.inputs[index], self.recent(index));
        let calendar = series.grid.seasons();
        let given = self.season.filter(|season| season.source == SeasonSource::Given);
        let own = given.or_else(|| own_season(recent, &calendar));
        let none = Season { length: 1, source: SeasonSource::Data };
        let mut problem = Problem {
            series,
            season: none,
            is_count: counts::are_counts(&series.values[places.clone()]),
            known: series.inputs.iter().map(|input| series.has_future(input)).collect(),
        };
        // A strong input can hide a season, and a regular one can pass for one. So unless the dates
        // settle it, it is looked for in what the inputs leave.
        let is_settled =
            series.inputs.is_empty() || own.is_some_and(|own| own.source != SeasonSource::Data);
        let own = if is_settled {
            own
        } else {
            let effects = problem.fit(places.clone(), &self.listed, self.monitor);
            let rest = effects.at(series, places.clone()).remove(series.values);
            let rest = &rest[places.end - recent.len()..places.end];
            own_season(rest, &calendar).filter(|left| {
                season::swing(rest, left.length)
                    > LEFT_OF_SEASON * season::swing(recent, left.length)
            })
        };
        let common = self.season.filter(|common| is_settled || common.source != SeasonSource::Data);
        problem.season = own.or(common).unwrap_or(none);
        let offered = [&self.listed[..], &self.shared_holidays].concat();
        let effects = problem.fit(places, &offered, self.monitor);
        (problem, effects)
    }
}

/// One outlier can hide a season, but a season's peak can also pass for an outlier. So the series
/// is tried as it stands first.
fn own_season(values: &[f64], calendar: &[usize]) -> Option<Season> {
    season::find(&[values], calendar).or_else(|| {
        let screening = Screening::new(values, 0..values.len(), 1);
        screening.mended_places().next()?;
        season::find(&[&screening.mend(values, &Adjustment::NONE)], calendar)
    })
}
