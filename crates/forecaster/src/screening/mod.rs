//! Outliers, lasting changes of level, and series that have stopped.
//!
//! Each of the first two begins with a jump. If the series soon comes back, the values between were
//! outliers. If it does not, its level has shifted.

mod adjusted;
#[cfg(test)]
mod tests;

use std::ops::Range;

use metrics::Sample;

use self::adjusted::Adjusted;
use crate::effects::Adjustment;
use crate::history;

/// The longest run of outliers is a season, within these bounds.
const LONGEST_RUN: [usize; 2] = [6, 12];
/// The values on each side whose median is the level beside an outlier.
const NEIGHBOURS: usize = 3;
/// The fewest that give the level beside a shift.
const SHIFT_NEIGHBOURS: usize = 5;
/// The share of a jump that puts the last value in doubt. It is tested once, and it weighs most.
const LAST: f64 = 0.7;
/// An outlier among counts is this many times what was expected, and a little more.
const WILD_COUNT: f64 = 5.0;
/// With more shifts than this, moving in steps is the nature of the series.
const MAX_SHIFTS: usize = 2;

/// A value far from what its neighbours and its season suggest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outlier {
    /// Its place on the series' grid.
    pub at: usize,
    /// The value.
    pub value: f64,
    /// What the forecaster reads in its place.
    pub expected: f64,
}

/// A sudden, lasting change of level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LevelShift {
    /// The place on the series' grid of the first value at the new level.
    pub at: usize,
    /// The new level over the old. The forecaster reads earlier values times this.
    pub factor: f64,
}

/// What in a series would mislead a forecast.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Screening {
    /// Its outliers, oldest first.
    pub outliers: Vec<Outlier>,
    /// Its level shifts, oldest first.
    pub shifts: Vec<LevelShift>,
    /// The place from which it has been zero, if that is too long for a pause.
    pub stopped: Option<usize>,
}

impl Screening {
    /// Screens the values of `series` in `places`, whose ends are not missing.
    pub(crate) fn new(series: &[f64], places: Range<usize>, season: usize) -> Self {
        let raw = &series[places.clone()];
        let mut found = Self { stopped: stopped(raw, season), ..Self::default() };
        if let Some(adjusted) = Adjusted::new(raw, season) {
            found.scan(raw, adjusted, season);
        }
        if found.shifts.len() > MAX_SHIFTS {
            found.shifts.clear();
        }
        let outliers = found.outliers.iter_mut().map(|outlier| &mut outlier.at);
        let shifts = found.shifts.iter_mut().map(|shift| &mut shift.at);
        outliers.chain(shifts).chain(&mut found.stopped).for_each(|at| *at += places.start);
        found
    }

    /// The same once effects are taken out, so that a holiday or a promotion is no outlier.
    pub(crate) fn beside(
        effects: &Adjustment,
        series: &[f64],
        places: Range<usize>,
        season: usize,
    ) -> Self {
        let mut found = Self::new(&effects.remove(series), places.clone(), season);
        found.stopped = stopped(&series[places.clone()], season).map(|at| at + places.start);
        let floor = if history::is_never_negative(series) { 0.0 } else { f64::MIN };
        for Outlier { at, value, expected } in &mut found.outliers {
            (*value, *expected) = (series[*at], effects.restore(*expected, *at, *at).max(floor));
        }
        found
    }

    /// What holds of this in a count. Zeros and lots are its nature and its rate follows any shift, so
    /// only a count far above all that is usual is odd.
    pub(crate) fn of_count(mut self) -> Self {
        self.outliers.retain(|own| own.value > WILD_COUNT * (own.expected + 2.0));
        Self { shifts: Vec::new(), ..self }
    }

    fn scan(&mut self, raw: &[f64], mut series: Adjusted, season: usize) {
        let longest = season.clamp(LONGEST_RUN[0], LONGEST_RUN[1]).min(raw.len() / 6).max(1);
        // With no return to show that a jump was odd, more is asked of a series whose moves last.
        let unreturned = series.persistence * series.persistence;
        let mut shifts = Vec::new();
        for at in 1..raw.len() {
            let is_last = at + 1 == raw.len();
            let Some(jump) = series.jump(at, if is_last { LAST * unreturned } else { 1.0 }) else {
                continue;
            };
            let (before, near) = (series.values[at - 1], series.limit(0.4).max(jump.abs() / 4.0));
            let is_back = |&end: &usize| (series.values[end] - before) * jump.signum() < near;
            let run = match (at + 1..raw.len()).take(longest).find(is_back) {
                Some(end) => at..end,
                None if is_last => at..at + 1,
                None if jump.abs() < series.limit(unreturned) => continue,
                None if at == 1 => 0..1,
                None => {
                    shifts.push(at);
                    continue;
                }
            };
            self.replace(raw, &mut series, run);
        }
        // A start from nothing, or a fall to it, has no factor.
        let can_rescale = |&at: &usize| {
            series.is_never_negative()
                && at.min(raw.len() - at) >= lasting(season)
                && raw[at - 1] > 0.0
                && raw[at] > 0.0
        };
        self.shifts = shifts
            .into_iter()
            .filter(can_rescale)
            .filter_map(|at| shift(raw, &series, at, season))
            .collect();
    }

    /// Puts the values of `run` on the line between the levels on either side.
    fn replace(&mut self, raw: &[f64], series: &mut Adjusted, run: Range<usize>) {
        let before = series.level(run.start.saturating_sub(NEIGHBOURS)..run.start);
        let after = series.level(run.end..run.end + NEIGHBOURS);
        let (Some(from), Some(to)) = (before.or(after), after.or(before)) else { return };
        for at in run.clone().filter(|&at| !raw[at].is_nan()) {
            let share = (at + 1 - run.start) as f64 / (run.len() + 1) as f64;
            series.values[at] = from + share * (to - from);
            let expected = series.restore(at, series.values[at]);
            self.outliers.push(Outlier { at, value: raw[at], expected });
        }
    }

    /// `series` with each outlier replaced, its `effects` taken out, and all of it at its latest level.
    pub(crate) fn mend(&self, series: &[f64], effects: &Adjustment) -> Vec<f64> {
        let mut mended = series.to_vec();
        self.outliers.iter().for_each(|outlier| mended[outlier.at] = outlier.expected);
        let mut mended = effects.remove(&mended);
        for shift in &self.shifts {
            mended[..shift.at].iter_mut().for_each(|value| *value *= shift.factor);
        }
        mended
    }

    /// What mending multiplies the value in place `at` by.
    pub(crate) fn factor(&self, at: usize) -> f64 {
        self.shifts.iter().filter(|shift| at < shift.at).map(|shift| shift.factor).product()
    }

    /// The places whose mended values were made with hindsight, and so must not be scored.
    pub(crate) fn mended_places(&self) -> impl Iterator<Item = usize> {
        let shifts = self.shifts.iter().map(|shift| shift.at);
        self.outliers.iter().map(|outlier| outlier.at).chain(shifts)
    }
}

/// The values that it takes to show that a change has lasted.
fn lasting(season: usize) -> usize {
    (season / 2).saturating_sub(3).max(3)
}

/// The shift at a jump that did not return, if the level differs alike near it and far from it. A
/// sudden outbreak in a cycle differs only near it.
fn shift(raw: &[f64], series: &Adjusted, at: usize, season: usize) -> Option<LevelShift> {
    let sides = |width: usize| [at.saturating_sub(width)..at, at..(at + width).min(raw.len())];
    let near = SHIFT_NEIGHBOURS.max(lasting(season));
    let [old, new] = sides(near).map(|side| series.level(side));
    // Each value is set beside the season's shape at the higher level, where that is sharpest.
    let (level, change) = (old?.max(new?), (new? - old?).abs());
    let factor = |width| {
        let share = |at: usize| raw[at] / series.restore(at, level);
        let [old, new] = sides(width).map(|side| Sample::from_iter(side.map(share)).quantile(0.5));
        Some(new? / old?).filter(|factor| factor.is_normal())
    };
    let (factor, far) = (factor(near)?, factor(5 * near)?);
    let agrees = libm::log(far / factor).abs() < libm::log(factor).abs() / 2.0;
    (agrees && change > series.limit(1.0)).then_some(LevelShift { at, factor })
}

/// Where the zeros that end a series begin, if they have outlasted its earlier pauses by far.
fn stopped(raw: &[f64], season: usize) -> Option<usize> {
    let mut pauses = raw.split(|&value| value != 0.0 && !value.is_nan());
    // The zeros before its first other value are no pause.
    pauses.next();
    let latest = pauses.next_back()?;
    let zeros = |pause: &[f64]| pause.iter().filter(|&&value| value == 0.0).count();
    let longest = pauses.map(zeros).max().unwrap_or(0);
    // A season repeats its pauses, so they vary less than those that come by chance.
    let margin = if season > 1 { longest.min(season / 2) } else { longest };
    let has_stopped =
        zeros(latest) >= lasting(season).min(LONGEST_RUN[1]).max(longest + margin + 2);
    (has_stopped && history::is_never_negative(raw)).then_some(raw.len() - latest.len())
}
