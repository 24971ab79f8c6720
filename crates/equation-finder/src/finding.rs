//! From rows to an equation and its rivals.

use control::{Effort, Monitor};
use formula::Formula;
use formula::normal::Sum;

use crate::answer::Answer;
use crate::generalise::{Generalisation, generalise};
use crate::judge::Candidate;
use crate::outlier::{self, MAX_OUTLIERS};
use crate::search::Search;
use crate::{
    Bands, Equation, Evidence, LawOrLuck, Observations, Rival, Settings, Stage, Unsnapped,
};

/// The rows on which the search runs, and those on which its contenders are then weeded.
const SAMPLES: [usize; 2] = [512, 8192];
/// The best equation for some rows.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The equation of least misfit plus description length, or a constant if that is luck.
    pub equation: Equation,
    /// Whether the best form is a law or luck.
    pub evidence: Evidence,
    /// That form, if it was luck.
    pub discarded: Option<Equation>,
    /// The equation's bands, which allow for its rivals and its snapped numbers.
    pub bands: Bands,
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
    let mut found = search(earlier, rows, settings, monitor);
    let (mut kept, mut outliers, mut others) = (Vec::from_iter(0..rows.rows()), Vec::new(), None);
    while let Some(row) =
        found.suspect.filter(|_| outliers.len() < MAX_OUTLIERS && !monitor.is_halted())
    {
        outliers.push(kept.remove(row));
        found = search(earlier, others.insert(rows.keep(&kept)), settings, monitor);
    }
    outliers.sort_unstable();
    let finding = found.conclude(others.as_ref().unwrap_or(rows), rows);
    match finding.evidence.verdict {
        LawOrLuck::Luck => finding.into_luck(rows, monitor),
        _ if outliers.is_empty() => finding,
        _ => finding.with_outliers(outliers, rows, monitor),
    }
}

impl Finding {
    /// The same with a constant for its equation.
    fn into_luck(mut self, rows: &Observations, monitor: &Monitor) -> Self {
        let best = std::mem::replace(&mut self.equation, Equation::constant(rows, monitor));
        let (discarded, bands) = ((!best.is_constant()).then_some(best), Bands::of(&self.equation));
        self.evidence.held_out.equation = self.evidence.held_out.constant;
        let unit = self.front.first().map_or(1.0, |constant| constant.misfit);
        self.front.iter_mut().for_each(|point| point.misfit /= unit);
        Self { discarded, bands, unsnapped: None, rivals: Vec::new(), generalisation: None, ..self }
    }

    /// The same fitted to all `rows`, having been found without the `outliers`.
    fn with_outliers(self, outliers: Vec<usize>, rows: &Observations, monitor: &Monitor) -> Self {
        // The form may have no value on an outlier. Then only the others can be fitted.
        let equation = self.equation.refit(rows, monitor).unwrap_or_else(|| self.equation.clone());
        let outliers = Some(Outliers { rows: outliers, equation: self.equation });
        Self { bands: self.bands.around(&equation), equation, outliers, unsnapped: None, ..self }
    }
}

/// What one search finds.
struct Found<'a> {
    search: Search<'a>,
    /// Its leader, on all the rows that were searched.
    equation: Equation,
    front: Vec<FrontPoint>,
    stage: Stage,
    generalisation: Option<Generalisation>,
    /// A row that seems to be an outlier.
    suspect: Option<usize>,
}

impl Found<'_> {
    /// The evidence is that of `all` rows, or to set outliers aside would itself be a search.
    fn conclude(self, searched: &Observations, all: &Observations) -> Finding {
        let Self { mut search, equation, front, stage, generalisation, .. } = self;
        let monitor = search.monitor;
        let judge = |search: &Search, leader| {
            let answer = Answer::new(search, leader, searched);
            (Evidence::new(&answer.equation, all, answer.freedom, monitor), answer)
        };
        let mut best = judge(&search, equation);
        // Least squares can overfit skewed noise, or miss a faint law in it, where a plain form
        // would pass.
        let has_failed = best.0.verdict == LawOrLuck::Luck;
        if has_failed && !monitor.is_halted() && search.archive.lead_with_plainer() {
            let plainer = Equation::fit(&search.archive.leader().fit.formula, searched, monitor);
            let plainer = plainer.ok().map(|leader| judge(&search, leader));
            best = plainer.filter(|own| own.0.verdict == LawOrLuck::Law).unwrap_or(best);
        }
        let (evidence, Answer { equation, unsnapped, rivals, bands, .. }) = best;
        Finding {
            equation,
            evidence,
            discarded: None,
            bands,
            unsnapped,
            rivals,
            front,
            stage,
            generalisation,
            outliers: None,
            cut_short: monitor.is_halted(),
        }
    }
}

fn search<'a>(
    earlier: Option<&Finding>,
    rows: &Observations,
    settings: Settings,
    monitor: &'a Monitor,
) -> Found<'a> {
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
    let without = |row| quick_search_without(row, rows, settings, &monitor.muted());
    let leader = search.archive.leader();
    let suspect = outlier::suspect(rows, &equation.sigma, leader, &simpler, without, monitor);
    let generalisation = generalised.filter(|_| !monitor.is_overdue()).and_then(|(sum, steps)| {
        let formula = search.sample.tidy(&sum)?.fit.formula;
        Some(Generalisation { steps, equation: Equation::fit(&formula, rows, monitor).ok()? })
    });
    Found { search, equation, front, stage, generalisation, suspect }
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
    let fitted = || Equation::fit(&search.archive.leader().fit.formula, rows, search.monitor).ok();
    settled.flatten().or_else(fitted).unwrap_or_else(|| Equation::constant(rows, search.monitor))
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
