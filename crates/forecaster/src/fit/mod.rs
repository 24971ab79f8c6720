//! From series to blends: backtest, weigh, calibrate, judge and refit.

mod conclude;
mod pool;
mod prepared;

use control::Monitor;
use rayon::prelude::*;

use self::pool::{Pool, TestedPool};
use self::prepared::{Adjusted, PreparedSeries};
use crate::backtest::{Fold, MAX_STEPS};
use crate::holidays::{self, Rule};
use crate::machine::Budget;
use crate::parts::Parts;
use crate::{
    Drivers, Ensemble, Error, Evidence, Forecast, Forecaster, Pattern, Season, SeriesInput,
    Settings, history,
};

/// The generations that each machine evolves for, at the normal effort.
const GENERATIONS: usize = 80;
/// The fewest series that are learned across.
const MANY: usize = 10;
/// The most series, and about the most points, that are learned across.
const POOL: (usize, usize) = (3000, 500_000);
/// The most series that each get the whole effort.
const FEW: usize = 30;
/// The points from which a seasonal series does not.
const LONG: usize = 1000;
/// The fewest values for machines of a series' own, with the whole effort and without.
const OWN_MACHINES: (usize, usize) = (24, 200);

/// What was found for each series.
#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    /// In the order of the inputs.
    pub series: Vec<Result<Finding, Error>>,
    /// The machines that were learned across all of them, if any blend uses them.
    pub shared: Ensemble,
    /// Whether the monitor ended the search early.
    pub cut_short: bool,
}

/// One series' blend, forecast and verdict.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The blend.
    pub model: Forecaster,
    /// Its forecast.
    pub forecast: Forecast,
    /// The longer cycles, holidays and inputs that it allows for.
    pub drivers: Drivers,
    /// Whether the series has a law.
    pub evidence: Evidence,
    /// What its law consists of, if it has one.
    pub patterns: Vec<Pattern>,
    /// The forecasts behind the verdict, each with its place. Only the first few series keep them.
    pub backtest: Vec<(usize, f64)>,
}

/// Fits and forecasts each series. One that cannot be used costs the others nothing.
///
/// An input with no future is used through its past. A gap in one that has a future is read as its
/// latest value, so a caller should refuse it: see [`SeriesInput::first_gap`].
pub fn fit(inputs: &[SeriesInput], settings: &Settings, monitor: &Monitor) -> Findings {
    let usable: Vec<_> =
        (0..inputs.len()).filter(|&at| history::known(inputs[at].values).is_ok()).collect();
    let points: usize = usable.iter().map(|&at| inputs[at].values.len().min(10_000)).sum();
    let stride = usable.len().div_ceil(POOL.0).max(points.div_ceil(POOL.1)).max(1);
    let sample: Vec<_> =
        usable.iter().copied().step_by(stride).filter(|_| usable.len() >= MANY).collect();

    let mut job = Job {
        inputs,
        settings,
        monitor,
        count: usable.len(),
        season: None,
        listed: holidays::rules(&settings.holidays),
        shared_holidays: holidays::shared(inputs),
        pool: None,
    };
    job.season = job.common_season(&sample);
    let mut tested: Vec<_> = std::iter::repeat_with(|| None).take(inputs.len()).collect();
    for (prepared, folds) in job.learn_across(&sample) {
        let index = prepared.index;
        tested[index] = Some(Box::new((prepared, folds)));
    }

    let nothing_shared = TestedPool::default();
    monitor.stage("Forecasting", inputs.len());
    let finish = |(index, tested): (usize, Option<Box<Tested>>)| {
        if monitor.is_halted() && usable.first() != Some(&index) {
            return Err(Error::CutShort);
        }
        let (prepared, folds) = match tested {
            Some(tested) => *tested,
            None => job.backtest(
                job.prepared(index)?,
                job.pool.as_ref().map_or(&nothing_shared, |pool| &pool.tested),
            ),
        };
        job.conclude(&prepared, &folds).inspect(|_| monitor.step())
    };
    let series: Vec<_> = tested.into_par_iter().enumerate().map(finish).collect();
    let is_used = series.iter().flatten().any(|finding| finding.model.blend().is_shared());
    let shared = job.pool.filter(|_| is_used).map(|pool| pool.shared.machines).unwrap_or_default();
    Findings { series, shared, cut_short: monitor.is_halted() }
}

/// A series with its backtest.
type Tested = (PreparedSeries, Vec<Fold>);

struct Job<'a> {
    inputs: &'a [SeriesInput<'a>],
    settings: &'a Settings,
    monitor: &'a Monitor,
    /// How many series are usable.
    count: usize,
    /// The season that was given, or that serves for a series that shows none of its own.
    season: Option<Season>,
    /// The holidays that the user listed.
    listed: Vec<Rule>,
    /// Those that the series show together. They rest on all the values, so no backtest uses them.
    shared_holidays: Vec<Rule>,
    pool: Option<Pool>,
}

impl Job<'_> {
    fn steps(&self) -> usize {
        self.settings.horizon.clamp(1, MAX_STEPS)
    }

    /// Whether a series of so many points gets the whole effort. On long seasonal series, and among
    /// many, more machines and more folds cost three times as much and forecast no better.
    fn is_thorough(&self, points: usize, season: usize) -> bool {
        self.count <= FEW && (season == 1 || points < LONG)
    }

    fn budget(&self, prepared: &PreparedSeries) -> Budget<'_> {
        let points = prepared.history.len();
        let is_thorough = self.is_thorough(points, prepared.season.length);
        let (least, share) = if is_thorough { (OWN_MACHINES.0, 1) } else { (OWN_MACHINES.1, 4) };
        let generations = self.settings.effort.scale(GENERATIONS).div_ceil(share);
        Budget {
            generations: if points >= least { generations } else { 0 },
            is_thorough,
            horizon: self.settings.horizon,
            seed: self.settings.seed,
            monitor: self.monitor,
        }
    }

    fn backtest(&self, prepared: PreparedSeries, shared: &TestedPool) -> Tested {
        let fold = |(stretch, Adjusted { history, link, .. }): &(std::ops::Range<usize>, _)| {
            let is_last = stretch.end == history.len();
            let shared = if is_last { &shared.late } else { &shared.early };
            let steps = if is_last || self.count < MANY { self.steps() } else { 1 };
            let budget = self.budget(&prepared);
            let parts =
                Parts::fit(history, (stretch.start, steps), *link, shared, budget, |_| true);
            let monitor = &history.hurried_by(self.monitor);
            Fold::new(history, &parts, &shared.machines, stretch.clone(), steps, monitor)
        };
        let folds = prepared.stretches.par_iter().map(fold).collect();
        (prepared, folds)
    }
}
