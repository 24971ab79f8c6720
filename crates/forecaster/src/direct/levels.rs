//! What a direct regression sees of a measured series: its level and its seasonal shape, each
//! averaged at several speeds.

use super::{Mean, Row};
use crate::calendar::Week;
use crate::link::Link;

/// The cycles over which the level is averaged.
const LEVEL_SPANS: [f64; 4] = [3.0, 10.0, 40.0, 300.0];
/// The gains, for each cycle, of the slow, the middling and the quick seasonal shape.
const SHAPE_GAINS: [f64; 3] = [0.03, 0.1, 0.3];
/// The gain, for each week, of the weekly shape.
const WEEK_GAIN: f64 = 0.25;
/// The features that depend on the origin alone. The first few measure the noise.
const AT_ORIGIN: usize = 10;
pub(super) const NOISY: usize = 5;

/// What was known after one value.
#[derive(Debug, Clone, Copy)]
struct Moment {
    /// The mean of the latest cycle.
    level: f64,
    /// The value without the middling seasonal shape.
    adjusted: f64,
    /// The value less the level.
    rise: f32,
    /// The seasonal shapes at this phase.
    shapes: [f32; 3],
    /// The quick shape on working days, and at weekends, less the slow one of all days.
    by_day: [f32; 2],
    /// The value less its shape and its week's level, and the mean of that at this time of the week.
    weekly: [f32; 2],
    features: [f32; AT_ORIGIN],
}

/// A series on the scale of its link, with every earlier [`Moment`].
#[derive(Debug)]
pub(super) struct Levels {
    pub(super) link: Link,
    season: usize,
    week: Option<Week>,
    values: Vec<f64>,
    /// Empty until the first cycle is whole.
    moments: Vec<Moment>,
    latest: Mean,
    levels: [Mean; 4],
    week_level: Mean,
    /// For each phase, the three shapes, and then those of working days and weekends.
    shapes: Vec<[Mean; 5]>,
    week_shape: Vec<Mean>,
}

impl Levels {
    pub(super) fn new(link: Link, season: usize, week: Option<Week>) -> Self {
        Self {
            link,
            season,
            week: week.filter(|week| week.steps_a_day == season),
            values: Vec::new(),
            moments: Vec::new(),
            latest: Mean::default(),
            levels: Default::default(),
            week_level: Mean::default(),
            shapes: Vec::new(),
            week_shape: Vec::new(),
        }
    }

    pub(super) fn observe(&mut self, value: f64) {
        self.values.push(self.link.forward(value));
        if self.values.len() == self.season {
            self.shapes.resize(self.season, Default::default());
            self.week_shape.resize(self.week.map_or(0, |_| 7 * self.season), Mean::default());
        }
        while self.values.len() >= self.season && self.moments.len() < self.values.len() {
            let next = self.next_moment();
            self.moments.push(next);
        }
    }

    fn next_moment(&mut self) -> Moment {
        let (now, season) = (self.moments.len(), self.season);
        let (value, back) =
            (self.values[now], |steps: usize| self.moments.get(now.saturating_sub(steps)));
        let level = match back(1) {
            None => metrics::sum(&self.values) / season as f64,
            Some(first) if now < season => first.level,
            Some(last) => last.level + (value - self.values[now - season]) / season as f64,
        };
        let (rise, means) = (value - level, &mut self.shapes[now % season]);
        let adjusted = if now < season { level } else { value - means[1].get() };
        let shapes: [_; 3] = std::array::from_fn(|at| means[at].add(rise, SHAPE_GAINS[at]));
        let (mut by_day, mut weekly) = ([0.0; 2], [0.0; 2]);
        if let Some(week) = self.week {
            means[3 + usize::from(week.is_weekend(now))].add(rise - shapes[0], SHAPE_GAINS[2]);
            by_day = [means[3].get() as f32, means[4].get() as f32];
            let (bare, steps) = (value - shapes[0], self.week_shape.len());
            let own = bare - self.week_level.add(bare, 1.0 / steps as f64);
            weekly = [own as f32, self.week_shape[now % steps].add(own, WEEK_GAIN) as f32];
        }
        let mut features = [0.0; AT_ORIGIN];
        let recent = [
            adjusted,
            back(1).map_or(adjusted, |own| own.adjusted),
            back(2).map_or(adjusted, |own| own.adjusted),
            self.latest.add(adjusted, (4.0 / season as f64).min(0.4)),
            back(season).map_or(level, |own| own.level),
        ];
        let slow = self.levels.iter_mut().zip(LEVEL_SPANS);
        let slow = slow.map(|(mean, cycles)| mean.add(level, 1.0 / (cycles * season as f64)));
        features
            .iter_mut()
            .zip(recent.into_iter().chain(slow))
            .for_each(|(own, x)| *own = (x - level) as f32);
        features[AT_ORIGIN - 1] = back(season).map_or(0.0, |own| own.rise - own.shapes[0]);
        let shapes = shapes.map(|shape| shape as f32);
        Moment { level, adjusted, rise: rise as f32, shapes, by_day, weekly, features }
    }

    /// The value in this place, on the scale of the link.
    pub(super) fn value(&self, at: usize) -> f64 {
        self.values[at]
    }

    /// The first origin that has features.
    pub(super) fn first_origin(&self) -> usize {
        self.season - 1
    }

    /// Fills `row` for a forecast `step` ahead of the value at `origin`, and returns the forecast
    /// that it corrects.
    #[inline]
    pub(super) fn read(&self, origin: usize, step: usize, row: &mut Row) -> f64 {
        let Some(now) = self.moments.get(origin) else { return self.values[origin] };
        let (target, season) = (origin + step, self.season);
        // The latest moment of the target's phase.
        let same = target - season * step.div_ceil(season);
        let (then, before) = (&self.moments[same], &self.moments[same.saturating_sub(season)]);
        let quick = |at: usize| self.moments[at].shapes[2] - self.moments[at].shapes[0];
        let next = if same == origin { same + 1 - season } else { same + 1 };
        let [slow, middling, _] = then.shapes;
        let departure = then.rise - slow + (then.level - now.level) as f32;
        row[..AT_ORIGIN].copy_from_slice(&now.features);
        row[AT_ORIGIN..AT_ORIGIN + 7].copy_from_slice(&[
            then.rise - slow,
            before.rise - slow,
            quick(same),
            middling - slow,
            departure,
            (quick(same.saturating_sub(1)) + quick(next)) / 2.0,
            slow,
        ]);
        if let Some(week) = self.week {
            let steps = self.week_shape.len();
            let weekly = target.checked_sub(steps * step.div_ceil(steps));
            let [last_week, usual] = weekly.map_or([0.0; 2], |at| self.moments[at].weekly);
            // A working day says less of a weekend than of another working day.
            let is_weekend = week.is_weekend(target);
            let across = |at| f32::from(week.is_weekend(at) != is_weekend);
            row[AT_ORIGIN + 7..AT_ORIGIN + 12].copy_from_slice(&[
                last_week,
                usual,
                then.by_day[usize::from(is_weekend)],
                departure * across(same),
                now.features[NOISY + 1] * across(origin),
            ]);
        }
        now.level + f64::from(slow)
    }
}
