//! From series to blends: backtest, weigh, calibrate, judge and refit.

use classical::{Method, Seasonal};
use evo_engine::{Monitor, derive_seed};
use rayon::prelude::*;

use crate::backtest::{self, Case, Fold, MAX_STEPS};
use crate::bands::Calibration;
use crate::cycle::Cycle;
use crate::history::{self, History, power_of_ten};
use crate::machine::{Effort, Lesson, Machine};
use crate::parts::{OWN, Parts, SHARED};
use crate::verdict::Trial;
use crate::weights::{self, BARELY_SEASONAL, START, Weights};
use crate::{
    Error, Evidence, Forecaster, Outlook, Request, Season, SeasonSource, Settings, season,
    yardstick,
};

/// The fewest series that are learned across.
const MANY: usize = 10;
/// The most series, and about the most points, that are learned across.
const POOL: (usize, usize) = (3000, 500_000);
/// The most series that each get the whole effort.
const FEW: usize = 30;
/// The fewest values for machines of a series' own, among few series and among more.
const OWN_MACHINES: (usize, usize) = (24, 200);
/// The most machines of its own in a series' blend.
const MAX_MACHINES: usize = 2;
/// The fewest unseen points on which a series among many calibrates its own bands.
const SELF_RELIANT: usize = 100;
/// The most steps that shared machines have laws for. They run on from there.
const SHARED_STEPS: usize = 48;

/// What was found for each series.
#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    /// In the order of the requests.
    pub series: Vec<Result<Finding, Error>>,
    /// The machines that were learned across all of them, if any blend uses them.
    pub shared: Vec<Machine>,
    /// Whether the monitor ended the search early.
    pub cut_short: bool,
}

/// One series' blend, forecast and verdict.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The blend.
    pub model: Forecaster,
    /// Its forecast.
    pub outlook: Outlook,
    /// Whether the series has a law.
    pub evidence: Evidence,
    /// The forecasts behind the verdict, each with its place. Only the first few series keep them.
    pub backtest: Vec<(usize, f64)>,
}

/// Fits and forecasts each series. One that cannot be used costs the others nothing.
pub fn fit(requests: &[Request], settings: &Settings, monitor: &Monitor) -> Findings {
    let usable: Vec<_> =
        (0..requests.len()).filter(|&at| history::known(requests[at].values).is_ok()).collect();
    let points: usize = usable.iter().map(|&at| requests[at].values.len().min(10_000)).sum();
    let stride = usable.len().div_ceil(POOL.0).max(points.div_ceil(POOL.1)).max(1);
    let sample: Vec<_> =
        usable.iter().copied().step_by(stride).filter(|_| usable.len() >= MANY).collect();

    let mut job =
        Job { requests, settings, monitor, count: usable.len(), season: None, pool: None };
    job.season = job.common_season(&sample);
    let mut tested: Vec<_> = std::iter::repeat_with(|| None).take(requests.len()).collect();
    for (subject, folds) in job.learn_across(&sample) {
        let index = subject.index;
        tested[index] = Some(Box::new((subject, folds)));
    }

    monitor.stage("Forecasting", requests.len());
    let finish = |(index, tested): (usize, Option<Box<Tested>>)| {
        if monitor.halt().is_some() && usable.first() != Some(&index) {
            return Err(Error::CutShort);
        }
        let (subject, folds) = match tested {
            Some(tested) => *tested,
            None => job
                .backtest(job.subject(index)?, job.pool.as_ref().map_or(&[], |pool| &pool.tested)),
        };
        job.conclude(&subject, &folds).inspect(|_| monitor.step())
    };
    let series: Vec<_> = tested.into_par_iter().enumerate().map(finish).collect();
    let is_used = series.iter().flatten().any(|finding| finding.model.percents[SHARED] > 0);
    let shared = job.pool.filter(|_| is_used).map(|pool| pool.machines).unwrap_or_default();
    Findings { series, shared, cut_short: monitor.halt().is_some() }
}

/// One usable series.
struct Subject {
    index: usize,
    history: History,
    /// The place on the series' grid of the history's first value.
    first: usize,
    exponent: i32,
    season: Season,
    /// The steps in a year, if a yearly cycle is to be looked for.
    year: Option<f64>,
}

impl Subject {
    /// The cycle of the first `end` values, and the whole history without it.
    fn uncycled(&self, end: usize) -> (History, Option<Cycle>) {
        let cycle = self.year.and_then(|year| Cycle::find(&self.history.values[..end], year));
        (self.history.without(cycle.as_ref(), 0), cycle)
    }
}

/// A series with its backtest.
type Tested = (Subject, Vec<Fold>);

/// What many series teach together.
struct Pool {
    /// Machines that have not seen the last stretch of any series.
    tested: Vec<Machine>,
    machines: Vec<Machine>,
    prior: Weights,
    calibration: Calibration,
}

struct Job<'a> {
    requests: &'a [Request<'a>],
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

    /// The latest values of a usable series, in which to look for a season.
    fn recent(&self, index: usize) -> &[f64] {
        let values = self.requests[index].values;
        &values[history::latest(history::known(values).unwrap_or(0..0), 1)]
    }

    fn common_season(&self, sample: &[usize]) -> Option<Season> {
        if let Some(length) = self.settings.season {
            return Some(Season { length: length.max(1), source: SeasonSource::Given });
        }
        let calendar = &self.requests[*sample.first()?].seasons;
        let some: Vec<_> =
            sample.iter().step_by(sample.len().div_ceil(100)).map(|&at| self.recent(at)).collect();
        season::find(&some, calendar)
            .filter(|_| sample.iter().all(|&at| self.requests[at].seasons == *calendar))
    }

    fn subject(&self, index: usize) -> Result<Subject, Error> {
        let Request { values, seasons, year } = &self.requests[index];
        let known = history::known(values)?;
        let given = self.season.filter(|season| season.source == SeasonSource::Given);
        let season = given.or_else(|| season::find(&[self.recent(index)], seasons)).or(self.season);
        let season = season.unwrap_or(Season { length: 1, source: SeasonSource::Data });
        let is_declined = season == Season { length: 1, source: SeasonSource::Given };
        let year = year.filter(|&year| !is_declined && 4.0 * (season.length as f64) < year);
        let fitted = history::latest(known, season.length);
        let exponent = history::exponent(&values[fitted.clone()]);
        let history = History::new(
            values[fitted.clone()].iter().copied(),
            power_of_ten(exponent),
            season.length,
        );
        Ok(Subject { index, history, first: fitted.start, exponent, season, year })
    }

    fn effort(&self, subject: &Subject) -> Effort<'_> {
        let (least, share) =
            if self.count <= FEW { (OWN_MACHINES.0, 1) } else { (OWN_MACHINES.1, 4) };
        let generations = if subject.history.len() >= least {
            self.settings.generations.div_ceil(share)
        } else {
            0
        };
        Effort {
            generations,
            horizon: self.settings.horizon,
            seed: self.settings.seed,
            monitor: self.monitor,
        }
    }

    fn stretches(&self, subject: &Subject) -> Vec<std::ops::Range<usize>> {
        backtest::stretches(subject.history.len(), self.steps(), self.count <= FEW)
    }

    fn backtest(&self, subject: Subject, shared: &[Machine]) -> Tested {
        let fold = |stretch: std::ops::Range<usize>| {
            let (history, cycle) = &subject.uncycled(stretch.start);
            let parts = Parts::fit(history, stretch.start, self.effort(&subject), |_| true);
            let shared = if stretch.end == history.len() { shared } else { &[] };
            Fold::new(history, &parts, shared, stretch, self.steps(), cycle.is_some())
        };
        let folds = self.stretches(&subject).into_par_iter().map(fold).collect();
        (subject, folds)
    }

    /// Learns the pool from the series in `sample`, and returns their backtests for later use.
    fn learn_across(&mut self, sample: &[usize]) -> Vec<Tested> {
        let subjects: Vec<_> =
            sample.par_iter().filter_map(|&index| self.subject(index).ok()).collect();
        if subjects.is_empty() {
            return Vec::new();
        }
        self.monitor.stage("Learning across series", subjects.len());
        let last_cut =
            |subject: &Subject| self.stretches(subject).last().map_or(1, |stretch| stretch.start);
        let (tested, machines) = rayon::join(
            || self.shared(&subjects, &last_cut),
            || self.shared(&subjects, &|s| s.history.len()),
        );
        let backtest = |subject| {
            self.monitor.step();
            self.monitor.halt().is_none().then(|| self.backtest(subject, &tested))
        };
        let backtests: Vec<_> = subjects.into_par_iter().filter_map(backtest).collect();

        let last_folds = || backtests.iter().filter_map(|(_, folds)| folds.last());
        let cases: Vec<_> = last_folds().flat_map(|fold| &fold.cases).collect();
        let some: Vec<_> = cases.iter().copied().step_by(cases.len() / 50_000 + 1).collect();
        let start = weights::among(&START, |slot| {
            slot < OWN || last_folds().any(|fold| fold.present[slot])
        });
        let prior = weights::for_pool(&start, &some, backtests.len());
        let errors = backtests.iter().filter_map(|(subject, folds)| Some((subject, folds.last()?)));
        let errors = errors.flat_map(|(subject, fold)| fold.errors(&prior, subject.history.len()));
        let calibration = Calibration::new(&Vec::from_iter(errors), self.steps(), cases.len() + 2);
        tracing::debug!(?prior, "weighed the parts across series");
        self.pool = Some(Pool { tested, machines, prior, calibration });
        backtests
    }

    /// Machines learned from each subject's values up to its `end`.
    fn shared(
        &self,
        subjects: &[Subject],
        end: &(dyn Fn(&Subject) -> usize + Sync),
    ) -> Vec<Machine> {
        let seasonal =
            |s: &Subject| Seasonal::shrunk(&s.history.values[..end(s)], s.history.season);
        let seasonals: Vec<_> = subjects.iter().map(seasonal).collect();
        let lessons = subjects.iter().zip(&seasonals);
        let lessons: Vec<_> = lessons
            .map(|(s, seasonal)| Lesson {
                history: &s.history,
                end: end(s),
                seasonal: seasonal.as_ref(),
            })
            .collect();
        Machine::shared(
            &lessons,
            self.steps().min(SHARED_STEPS),
            self.settings.generations,
            derive_seed(self.settings.seed, 0),
            self.monitor,
        )
    }

    fn conclude(&self, subject: &Subject, folds: &[Fold]) -> Result<Finding, Error> {
        let Subject { index, first, exponent, season, .. } = *subject;
        let (history, cycle) = subject.uncycled(subject.history.len());
        let (history, shared) =
            (&history, self.pool.as_ref().map_or(&[][..], |pool| &pool.machines));
        let (compared, prior) = self.comparable(folds, season.length, cycle.is_some());
        let weights = self.weigh(compared, prior);
        let wanted = |slot| {
            weights[slot] >= 0.01
                || slot == yardstick::METHOD as usize
                || slot == Method::LastValue as usize
        };
        let mut parts = Parts::fit(history, history.len(), self.effort(subject), wanted);
        let is_present = |slot| {
            slot == SHARED && !shared.is_empty()
                || parts.method(slot).is_some()
                || parts.machine(slot).is_some()
        };
        let percents = weights::in_percent(&weights::among(&weights, is_present));
        parts.own.retain(|own| percents[own.0] > 0);

        let calibration = self.calibrate(&weights, compared, history.len());
        let yardsticks =
            yardstick::measure(history, &parts, history.len(), history.len(), self.steps());
        let (origin, fitted) =
            (first as u32, (history.observed.iter().filter(|&&o| o).count(), yardsticks));
        let model =
            Forecaster { parts, percents, calibration, season, cycle, origin, fitted, exponent };
        let outlook =
            model.outlook(shared, self.requests[index].values, 0, self.settings.horizon)?;

        let history = &subject.history;
        let (trials, unit) = (trials(history, folds), power_of_ten(exponent));
        let kept = trials.iter().filter(|_| index < FEW);
        let backtest = kept.map(|trial| (first + trial.at, trial.forecast * unit)).collect();
        Ok(Finding { model, outlook, evidence: Evidence::new(history, &trials, unit), backtest })
    }

    /// The latest folds, as far back as they were fitted as the whole series will be, and the odds
    /// that they start from.
    fn comparable<'f>(
        &self,
        folds: &'f [Fold],
        season: usize,
        has_cycle: bool,
    ) -> (&'f [Fold], &Weights) {
        let is_alike = |fold: &&Fold| fold.fitted >= 2 * season && fold.has_cycle == has_cycle;
        let alike = folds.iter().rev().take_while(is_alike).count();
        // Shared machines were tested on the last fold only.
        let most = if self.pool.is_some() { 1 } else { folds.len() };
        let is_barely_seasonal =
            season > 1 && folds.last().is_none_or(|fold| fold.fitted < 2 * season);
        let prior = self.pool.as_ref().map_or(&START, |pool| &pool.prior);
        (
            &folds[folds.len().saturating_sub(alike.max(1).min(most))..],
            if is_barely_seasonal { &BARELY_SEASONAL } else { prior },
        )
    }

    fn weigh(&self, folds: &[Fold], prior: &Weights) -> Weights {
        let cases: Vec<_> = folds.iter().flat_map(|fold| &fold.cases).collect();
        let was_tested = |slot: usize| folds.last().is_some_and(|fold| fold.present[slot]);
        let prior = weights::among(prior, |slot| {
            was_tested(slot) || slot < OWN && (cases.is_empty() || *prior == BARELY_SEASONAL)
        });
        let weigh = |prior| weights::for_series(&prior, &cases, self.steps(), self.pool.is_some());
        let weights = weigh(prior);

        // A rule must be short enough to read, so only the best few machines are weighed again.
        let mut machines: Vec<_> = (OWN..SHARED).filter(|&slot| weights[slot] > 0.0).collect();
        machines.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        match machines.get(MAX_MACHINES..) {
            None | Some([]) => weights,
            Some(rest) => {
                weigh(weights::among(&prior, |slot| prior[slot] > 0.0 && !rest.contains(&slot)))
            }
        }
    }

    fn calibrate(&self, weights: &Weights, folds: &[Fold], points: usize) -> Calibration {
        let errors: Vec<_> = folds.iter().flat_map(|fold| fold.errors(weights, points)).collect();
        let origins = errors.iter().filter(|error| error.0 == 1).count();
        match &self.pool {
            Some(pool) if origins < SELF_RELIANT => pool.calibration.clone(),
            _ => Calibration::new(&errors, self.steps(), points),
        }
    }
}

/// The one-step forecasts of a blend whose weights, too, come from earlier points only. Shared
/// machines are left out, since they have seen other series' later points.
fn trials(history: &History, folds: &[Fold]) -> Vec<Trial> {
    let (mut trials, mut earlier) = (Vec::new(), Vec::<&Case>::new());
    for fold in folds.iter().filter(|fold| !fold.cases.is_empty()) {
        let prior = weights::among(&START, |slot| slot != SHARED && fold.present[slot]);
        let weights = if earlier.is_empty() {
            prior
        } else {
            weights::for_series(&prior, &earlier, 1, false)
        };
        for case in fold.cases.iter().filter(|case| case.step == 1) {
            let at = case.known as usize;
            let forecast = history.values[at] + case.unit * weights::error(&weights, case);
            let linear = history.values[at]
                + case.unit * f64::from(case.errors[Method::Autoregression as usize]);
            trials.push(Trial { at, forecast, linear, unit: case.unit });
            earlier.push(case);
        }
    }
    trials
}
