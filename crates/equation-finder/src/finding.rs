//! From rows to an equation and its rivals.

use control::{Effort, Monitor};
use formula::Formula;
use formula::normal::{Number, Sum};

use crate::generalise::{Generalisation, generalise};
use crate::judge::{Candidate, loosen};
use crate::outlier::{self, MAX_OUTLIERS};
use crate::search::Search;
use crate::{Equation, Observations, Settings, Stage, Verdict};

/// The rows on which the search runs, and those on which its contenders are then weeded.
const SAMPLES: [usize; 2] = [512, 8192];
/// The nats by which a rival may trail: odds of about 3,000 to 1.
const RIVALRY: f64 = 8.0;
const MAX_RIVALS: usize = 6;

/// The best equation for some rows.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The equation of least misfit plus description length.
    pub equation: Equation,
    /// The same form with its simple numbers measured.
    pub unsnapped: Option<Unsnapped>,
    /// Forms of other kinds that the rows do not rule out, likeliest first.
    pub rivals: Vec<Rival>,
    /// The forms that fit better than every smaller one, smallest first.
    pub front: Vec<FrontPoint>,
    /// The last stage that ran.
    pub stage: Stage,
    /// For rows on a grid, the law found one variable at a time.
    pub generalisation: Option<Generalisation>,
    /// The rows that were left out while the form was chosen. Its fit and verdict include them.
    pub outliers: Option<Outliers>,
    /// Whether the user ended the search.
    pub cut_short: bool,
}

/// Rows that lie far from a law that suits all the others.
#[derive(Debug, Clone)]
pub struct Outliers {
    /// Their places, counted from 0.
    pub rows: Vec<usize>,
    /// The equation without them.
    pub equation: Equation,
}

/// An equation whose snapped numbers are constants again.
#[derive(Debug, Clone)]
pub struct Unsnapped {
    /// The fit.
    pub equation: Equation,
    /// For each of its constants, the number that it was snapped to.
    pub snapped_to: Vec<Option<f64>>,
}

/// Another equation that fits.
#[derive(Debug, Clone)]
pub struct Rival {
    /// The fit.
    pub equation: Equation,
    /// The log of the odds against it, beside the best equation.
    pub behind: f64,
}

/// The best form of its size.
#[derive(Debug, Clone)]
pub struct FrontPoint {
    /// The form, fitted to the search's sample.
    pub formula: Formula,
    /// The root mean square of its residuals there, over that of the best equation's.
    pub misfit: f64,
}

/// Finds the simplest equation within the rows' error, or failing that the best.
pub fn find(rows: &Observations, settings: Settings, monitor: &Monitor) -> Finding {
    find_from(None, rows, settings, monitor)
}

/// The same, with the equations of an `earlier` finding among the contenders.
pub fn find_from(
    earlier: Option<&Finding>,
    rows: &Observations,
    settings: Settings,
    monitor: &Monitor,
) -> Finding {
    let (mut finding, mut suspect) = search(earlier, rows, settings, monitor);
    let (mut kept, mut outliers) = (Vec::from_iter(0..rows.rows()), Vec::new());
    while let Some(row) = suspect.filter(|_| outliers.len() < MAX_OUTLIERS && !finding.cut_short) {
        outliers.push(kept.remove(row));
        (finding, suspect) = search(earlier, &rows.keep(&kept), settings, monitor);
    }
    if outliers.is_empty() {
        return finding;
    }
    outliers.sort_unstable();
    // The form may have no value on an outlier. Then only the others can be fitted.
    let equation =
        finding.equation.refit(rows, monitor).unwrap_or_else(|| finding.equation.clone());
    let outliers = Some(Outliers { rows: outliers, equation: finding.equation });
    Finding { equation, outliers, unsnapped: None, ..finding }
}

/// The finding for all of `rows`, and any one of them that seems to be an outlier.
fn search(
    earlier: Option<&Finding>,
    rows: &Observations,
    settings: Settings,
    monitor: &Monitor,
) -> (Finding, Option<usize>) {
    monitor.stage("Searching for an equation", Stage::ALL.len());
    let mut search = Search::new(rows.draw(SAMPLES[0], settings.seed), settings, monitor);
    if let Some(finding) = earlier {
        let rivals = finding.rivals.iter().map(|rival| &rival.equation);
        rivals.chain([&finding.equation]).for_each(|old| search.admit(&old.formula.normal_form()));
    }
    let generalised = generalise(rows, settings, &monitor.muted());
    if let Some((sum, _)) = &generalised {
        search.admit(sum);
    }
    let stage = search.run(settings.last_stage);
    search.conclude();
    let (front, simpler) = (front(&search), search.simpler());
    let equation = on_all_rows(&mut search, rows, settings.seed);
    let (leader, contenders) =
        (search.archive.leader(), search.archive.contenders(RIVALRY, MAX_RIVALS + 1));
    let fit = |formula: &Formula| {
        (!monitor.is_overdue()).then(|| Equation::fit(formula, rows, monitor).ok())?
    };
    let rival = |candidate: &&Candidate| {
        let equation =
            fit(&candidate.fit.formula).filter(|rival| rival.verdict() != Verdict::Rejected)?;
        Some(Rival { equation, behind: candidate.rank() - leader.rank() })
    };
    let without = |row| quick_search_without(row, rows, settings, &monitor.muted());
    let suspect = outlier::suspect(rows, &equation.sigma, leader, &simpler, without, monitor);
    let finding = Finding {
        outliers: None,
        unsnapped: unsnapped(&search, rows, &equation),
        rivals: contenders[1..].iter().filter_map(rival).collect(),
        generalisation: generalised.and_then(|(sum, steps)| {
            Some(Generalisation { steps, equation: fit(&search.sample.tidy(&sum)?.fit.formula)? })
        }),
        cut_short: monitor.is_halted(),
        equation,
        front,
        stage,
    };
    (finding, suspect)
}

/// The leader of a quick search on all rows but one.
fn quick_search_without(
    row: usize,
    rows: &Observations,
    settings: Settings,
    monitor: &Monitor,
) -> Sum {
    let others = rows.keep(&Vec::from_iter((0..rows.rows()).filter(|&other| other != row)));
    let settings = Settings { effort: settings.effort.min(Effort::NORMAL.times(0.1)), ..settings };
    let mut search = Search::new(others.draw(SAMPLES[0], settings.seed), settings, monitor);
    search.run(Stage::Sums);
    search.archive.leader().sum.clone()
}

/// Carries the search from its sample to all `rows`, and fits its leader to them.
fn on_all_rows(search: &mut Search, rows: &Observations, seed: u64) -> Equation {
    if rows.rows() > 2 * SAMPLES[1] && !search.monitor.is_halted() {
        search.grow(rows.draw(SAMPLES[1], seed));
    }
    let settled = (rows.rows() > SAMPLES[0] && !search.monitor.is_halted()).then(|| {
        search.grow(rows.clone());
        search.leader.take()
    });
    let forms =
        [search.archive.leader().fit.formula.clone(), Sum::from(Number::free(1.0)).formula()];
    let fitted = || forms.iter().find_map(|form| Equation::fit(form, rows, search.monitor).ok());
    settled.flatten().or_else(fitted).expect("a constant fits any checked rows")
}

fn front(search: &Search) -> Vec<FrontPoint> {
    let rows = search.sample.rows() as f64;
    let rounding = rows * search.sample.rounding * search.sample.rounding;
    let best = search.archive.leader().fit.chi_square.max(rounding);
    let point = |candidate: &Candidate| FrontPoint {
        formula: candidate.fit.formula.clone(),
        misfit: (candidate.fit.chi_square.max(rounding) / best).sqrt(),
    };
    search.archive.front().into_iter().map(point).collect()
}

/// Frees the leader's coefficients, and any powers but 1 and −1 that can move.
fn unsnapped(search: &Search, rows: &Observations, equation: &Equation) -> Option<Unsnapped> {
    let snapped = &search.archive.leader().sum;
    let mut loose = loosen(snapped.clone());
    loose.for_each_sum(&mut |sum| {
        for factor in sum.0.iter_mut().flat_map(|term| &mut term.factors) {
            factor.power.free |=
                factor.power.value.abs() != 1.0 && search.sample.can_take_any_power(&factor.base);
        }
    });
    let pairs = snapped.numbers().into_iter().zip(loose.numbers());
    let freed = pairs.filter(|(_, (after, _))| after.free).map(|((before, _), _)| before);
    let snapped_to: Vec<_> = freed.map(|before| (!before.free).then_some(before.value)).collect();
    if snapped_to.iter().all(Option::is_none)
        || snapped_to.len() >= search.sample.settings
        || search.monitor.is_overdue()
    {
        return None;
    }
    let sigma = rows.noise.sigma_like(&equation.sigma, &rows.target);
    let equation = Equation::fit_among(&loose.formula(), rows, vec![sigma], search.monitor).ok()?;
    Some(Unsnapped { equation, snapped_to })
}
