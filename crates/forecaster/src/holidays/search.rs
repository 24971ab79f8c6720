//! Finding the rules whose days stand out, year after year.
//!
//! Days are judged by their ranks, so no shape is assumed of the noise. The likeliest rule is taken,
//! its days are set aside, and the rest are ranked again.

use metrics::Sample;

use super::{Holiday, Holidays, MIN_DAYS, MOVES, Residuals, Rule};
use crate::calendar::{self, Day, SATURDAY};

/// The greatest p-value of a rule, over its prior chance. Those chances sum to about one for each
/// direction, so noise gets a holiday about twice this often.
const LEVEL: f64 = 0.02;
/// The prior chance of the day beside a holiday, and of one that the file's other series keep.
const NEIGHBOUR: f64 = 0.1;
const SHARED: f64 = 5.0;
/// Half of a rule's days must be among this share of the most extreme.
const CONSISTENT: f64 = 0.25;
const MAX_HOLIDAYS: usize = 60;
/// The latest occurrences that give a holiday its size.
const LATEST: usize = 8;
/// The rounds of reweighting for a size.
const ROUNDS: usize = 30;
/// The standard errors by which a move off the weekend must show.
const MOVE_BAR: f64 = 3.0;

struct Candidate {
    rule: Rule,
    /// The logarithm of its prior chance.
    prior: f64,
    /// Its days that have a residual.
    days: Vec<Day>,
}

struct Search<'a> {
    residuals: &'a Residuals,
    /// The days that no holiday has taken, each with its standardised residual, lowest first.
    order: Vec<(f64, Day)>,
    /// Minus the logarithm of each rank.
    surprises: Vec<f64>,
    candidates: Vec<Candidate>,
    found: Holidays,
}

impl Holidays {
    /// Those that `residuals` show. Listed rules among the `offered` are always taken, and the others
    /// on less evidence than usual.
    pub(crate) fn find(mut residuals: Residuals, offered: &[Rule]) -> Option<Self> {
        // A run of holidays lowers the level about it, and makes the days beside it look high.
        let amounts = Self::search(&residuals, offered)?.amounts(&residuals.span);
        residuals.level_without(&amounts);
        Self::search(&residuals, offered)
    }

    fn search(residuals: &Residuals, offered: &[Rule]) -> Option<Self> {
        let mut search = Search::new(residuals);
        let (listed, shared): (Vec<_>, Vec<_>) = offered.iter().partition(|rule| rule.is_listed());
        search.take_listed(&listed);
        shared.into_iter().for_each(|rule| search.offer(rule.clone(), SHARED));
        if residuals.len() >= MIN_DAYS {
            Rule::all().for_each(|rule| search.offer(rule.clone(), rule.prior()));
        }
        while search.found.each.len() < listed.len() + MAX_HOLIDAYS
            && let Some(best) = search.likeliest()
        {
            let Candidate { rule, days, .. } = search.candidates.remove(best);
            let (size, doubt) = search.size(&days, 0.0);
            search.take(rule, shrunk(size, 0.0, doubt), &days);
        }
        let mut found = search.found;
        found.each.retain(|holiday| holiday.size != 0.0);
        found.moved = found.shares_moved(residuals);
        (!found.each.is_empty()).then_some(found)
    }

    /// For each way of moving a date, the least-squares share of its size that the other day shows.
    fn shares_moved(&self, residuals: &Residuals) -> [f64; MOVES.len()] {
        let (moves, own) = (self.moves(&residuals.span), self.amounts(&residuals.span));
        std::array::from_fn(|way| {
            let (mut products, mut squares, mut excess) = (0.0, 0.0, 0.0);
            for &(_, day, size) in moves.iter().filter(|own| own.0 == way) {
                let Some(residual) = residuals.get(day) else { continue };
                let precision = size / (residuals.deviation(day) * residuals.deviation(day));
                products += precision * (residual - self.on(day, size) + size);
                excess += precision * (residual - own.get(&day).unwrap_or(&0.0));
                squares += precision * size;
            }
            let is_shown = excess > (MOVE_BAR * f64::sqrt(squares)).max(squares / 5.0);
            if is_shown { (products / squares).clamp(0.0, 1.0) } else { 0.0 }
        })
    }
}

impl<'a> Search<'a> {
    fn new(residuals: &'a Residuals) -> Self {
        let score = |day| Some((residuals.get(day)? / residuals.deviation(day), day));
        let mut order = Vec::from_iter(residuals.span.clone().filter_map(score));
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let surprises = (0..=order.len()).map(|rank| -libm::log(rank as f64)).collect();
        let weekdays = residuals.weekdays;
        let found = Holidays { each: Vec::new(), weekdays, moved: [0.0; 3], unseen: 0.0 };
        Self { residuals, order, surprises, candidates: Vec::new(), found }
    }

    fn seen(&self, rule: &Rule) -> Vec<Day> {
        let mut days = rule.days(&self.residuals.span);
        days.retain(|&day| self.residuals.get(day).is_some());
        days
    }

    fn offer(&mut self, rule: Rule, prior: f64) {
        self.candidates.push(Candidate { days: self.seen(&rule), rule, prior: libm::log(prior) });
    }

    fn take(&mut self, rule: Rule, size: f64, days: &[Day]) {
        [-1, 1].into_iter().for_each(|side| self.offer(rule.shifted(side), NEIGHBOUR));
        self.order.retain(|(_, day)| days.binary_search(day).is_err());
        self.found.each.push(Holiday { rule, size });
    }

    /// A listed holiday is taken to be like the others, as far as its own days allow.
    fn take_listed(&mut self, listed: &[&Rule]) {
        let seen = Vec::from_iter(listed.iter().map(|rule| self.seen(rule)));
        let sizes = seen.iter().filter(|days| !days.is_empty()).map(|days| self.size(days, 0.0).0);
        let Some(usual) = Sample::from_iter(sizes).quantile(0.5) else { return };
        self.found.unseen = usual;
        for (&rule, days) in listed.iter().zip(&seen) {
            let (size, doubt) = self.size(days, usual);
            self.take(rule.clone(), shrunk(size, usual, doubt), days);
        }
    }

    /// The place of the candidate with the greatest posterior odds, if they are great enough.
    fn likeliest(&self) -> Option<usize> {
        let surprises = self.surprises();
        let odds = |candidate: &Candidate, side: usize| {
            let own = |day: &Day| surprises[self.residuals.place(*day)].map(|both| both[side]);
            let (mut total, mut count, mut extreme) = (0.0, 0, 0);
            for surprise in candidate.days.iter().filter_map(own) {
                (total, count) = (total + surprise, count + 1);
                extreme += usize::from(surprise > -libm::log(CONSISTENT));
            }
            let least = if candidate.prior > 0.0 { 1 } else { 2 };
            (extreme >= least && 2 * extreme > count)
                .then(|| candidate.prior - log_fisher(total, count))
        };
        let all = self.candidates.iter().enumerate().rev();
        let all =
            all.flat_map(|(at, own)| (0..2).filter_map(move |side| Some((at, odds(own, side)?))));
        let (best, odds) = all.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (odds > -libm::log(LEVEL)).then_some(best)
    }

    /// For each day that is left, minus the logarithm of the share of such days that are as low, and
    /// of the share that are as high.
    fn surprises(&self) -> Vec<Option<[f64; 2]>> {
        let (mut all, mut below, count) = (vec![None; self.residuals.len()], 0, self.order.len());
        for ties in self.order.chunk_by(|a, b| a.0 == b.0) {
            let ranks = [below + ties.len(), count - below];
            let both = ranks.map(|rank| self.surprises[rank] - self.surprises[count]);
            ties.iter().for_each(|&(_, day)| all[self.residuals.place(day)] = Some(both));
            below += ties.len();
        }
        all
    }

    /// The size with the least error on the latest of `days`, and its variance. `start` stands where
    /// they cannot tell.
    fn size(&self, days: &[Day], start: f64) -> (f64, f64) {
        // A weekend shows a size only faintly, so it counts only where there is nothing else.
        let is_working = |day: &Day| calendar::weekday(*day) < SATURDAY;
        let is_used = |day: &&Day| is_working(day) || !days.iter().any(is_working);
        let read =
            |&day: &Day| Some((day, self.residuals.get(day)?, self.residuals.deviation(day)));
        let seen = Vec::from_iter(days.iter().rev().filter(is_used).take(LATEST).filter_map(read));
        // Huber's estimate, by Gauss and Newton's steps from the mean. A weekday that is closed anyway
        // agrees with many sizes, and has no slope to move them by.
        let step = |size: f64, round: usize| {
            let (mut pull, mut total) = (0.0, 1e-9);
            for &(day, residual, deviation) in &seen {
                let (amount, nudge) = (self.found.on(day, size), 1e-3 * deviation);
                let slope = (amount - self.found.on(day, size - nudge)) / nudge;
                let (error, slope) =
                    (residual - amount, if is_working(&day) { 1.0 } else { slope });
                let weight = if round == 0 { 1.0 } else { (deviation / error.abs()).min(1.0) };
                // A slight slope must not turn noise into a great size.
                let slope = if slope > 0.2 { slope } else { f64::from(error < -2.0 * deviation) };
                (pull, total) = (pull + weight * slope * error, total + weight * slope * slope);
            }
            size + pull / total
        };
        let precision: f64 = seen.iter().map(|(.., deviation)| 1.0 / (deviation * deviation)).sum();
        ((0..ROUNDS).fold(start, step), 1.0 / precision.max(f64::MIN_POSITIVE))
    }
}

/// `estimate` drawn towards `centre` by the share of their distance that its `variance` explains.
fn shrunk(estimate: f64, centre: f64, variance: f64) -> f64 {
    let distance = estimate - centre;
    centre + distance * (1.0 - variance / (distance * distance)).max(0.0)
}

/// The logarithm of the chance that minus the logarithms of `count` independent p-values sum to as
/// much as `total`: Fisher's method, whose tail is a Poisson sum.
fn log_fisher(total: f64, count: usize) -> f64 {
    let terms = (1..count).rev().fold(1.0, |sum, k| 1.0 + sum * total / k as f64);
    (libm::log(terms) - total).min(0.0)
}

#[test]
fn fishers_method_matches_the_chi_square_table() {
    // The 5% point of chi-square on six degrees of freedom is 12.592.
    assert!((libm::exp(log_fisher(12.592 / 2.0, 3)) - 0.05).abs() < 1e-4);
}
