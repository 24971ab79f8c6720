//! From series to blends: backtest, weigh, calibrate, judge and refit.

mod conclude;
mod pool;
mod prepared;

use control::Monitor;
use rayon::prelude::*;

use self::pool::{Pool, TestedMachines};
use self::prepared::PreparedSeries;
use crate::backtest::{self, Fold, MAX_STEPS};
use crate::machine::Budget;
use crate::parts::Parts;
use crate::{
    Ensemble, Error, Evidence, Forecast, Forecaster, Pattern, Season, SeriesInput, Settings,
    history,
};

/// The generations that each machine evolves for, at the normal effort.
const GENERATIONS: usize = 80;
/// The fewest series that are learned across.
const MANY: usize = 10;
/// The most series, and about the most points, that are learned across.
const POOL: (usize, usize) = (3000, 500_000);
/// The most series that each get the whole effort.
const FEW: usize = 30;
/// The fewest values for machines of a series' own, among few series and among more.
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
    /// Whether the series has a law.
    pub evidence: Evidence,
    /// What its law consists of, if it has one.
    pub patterns: Vec<Pattern>,
    /// The forecasts behind the verdict, each with its place. Only the first few series keep them.
    pub backtest: Vec<(usize, f64)>,
}

/// Fits and forecasts each series. One that cannot be used costs the others nothing.
pub fn fit(inputs: &[SeriesInput], settings: &Settings, monitor: &Monitor) -> Findings {
    let usable: Vec<_> =
        (0..inputs.len()).filter(|&at| history::known(inputs[at].values).is_ok()).collect();
    let points: usize = usable.iter().map(|&at| inputs[at].values.len().min(10_000)).sum();
    let stride = usable.len().div_ceil(POOL.0).max(points.div_ceil(POOL.1)).max(1);
    let sample: Vec<_> =
        usable.iter().copied().step_by(stride).filter(|_| usable.len() >= MANY).collect();

    let mut job = Job { inputs, settings, monitor, count: usable.len(), season: None, pool: None };
    job.season = job.common_season(&sample);
    let mut tested: Vec<_> = std::iter::repeat_with(|| None).take(inputs.len()).collect();
    for (prepared, folds) in job.learn_across(&sample) {
        let index = prepared.index;
        tested[index] = Some(Box::new((prepared, folds)));
    }

    let no_machines = TestedMachines::default();
    monitor.stage("Forecasting", inputs.len());
    let finish = |(index, tested): (usize, Option<Box<Tested>>)| {
        if monitor.is_halted() && usable.first() != Some(&index) {
            return Err(Error::CutShort);
        }
        let (prepared, folds) = match tested {
            Some(tested) => *tested,
            None => job.backtest(
                job.prepared(index)?,
                job.pool.as_ref().map_or(&no_machines, |pool| &pool.tested),
            ),
        };
        job.conclude(&prepared, &folds).inspect(|_| monitor.step())
    };
    let series: Vec<_> = tested.into_par_iter().enumerate().map(finish).collect();
    let is_used = series.iter().flatten().any(|finding| finding.model.blend().is_shared());
    let shared = job.pool.filter(|_| is_used).map(|pool| pool.machines).unwrap_or_default();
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
    pool: Option<Pool>,
}

impl Job<'_> {
    fn steps(&self) -> usize {
        self.settings.horizon.clamp(1, MAX_STEPS)
    }

    fn budget(&self, prepared: &PreparedSeries) -> Budget<'_> {
        let (least, share) =
            if self.count <= FEW { (OWN_MACHINES.0, 1) } else { (OWN_MACHINES.1, 4) };
        let generations = if prepared.history.len() >= least {
            self.settings.effort.scale(GENERATIONS).div_ceil(share)
        } else {
            0
        };
        Budget {
            generations,
            horizon: self.settings.horizon,
            seed: self.settings.seed,
            monitor: self.monitor,
        }
    }

    fn stretches(&self, prepared: &PreparedSeries) -> Vec<std::ops::Range<usize>> {
        backtest::stretches(prepared.history.len(), self.steps(), self.count <= FEW)
    }

    fn backtest(&self, prepared: PreparedSeries, shared: &TestedMachines) -> Tested {
        let fold = |stretch: std::ops::Range<usize>| {
            let (history, cycle) = &prepared.uncycled(stretch.start);
            let is_last = stretch.end == history.len();
            let shared = if is_last { &shared.late } else { &shared.early };
            let steps = if is_last || self.count < MANY { self.steps() } else { 1 };
            let parts =
                Parts::fit(history, stretch.start, shared, self.budget(&prepared), |_| true);
            let monitor = &history.hurried_by(self.monitor);
            Fold::new(history, &parts, shared, stretch, steps, cycle.is_some(), monitor)
        };
        let folds = self.stretches(&prepared).into_par_iter().map(fold).collect();
        (prepared, folds)
    }
}
