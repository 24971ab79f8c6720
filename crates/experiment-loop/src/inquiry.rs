//! The loop: measure, search for an equation, predict, and measure again.

use std::collections::BTreeSet;
use std::time::Duration;

use control::Monitor;
use equation_finder::{Finding, Observations, Settings, Source, Unusable, find_from};
use evo_engine::Stream;

use crate::apparatus::{columns, observations};
use crate::design::Space;
use crate::rivals::RivalSet;
use crate::{Apparatus, Drift, Ending, Entry, Measurement, Outcome, Purpose, Range, Round};

/// The most variables.
pub const MAX_VARIABLES: usize = 12;
/// The most measurements.
pub const MAX_BUDGET: usize = 10_000;

/// The repeats with which an inquiry opens, and how many it wants before it ends.
const REPEATS: [usize; 2] = [2, 5];
/// A rival that is not beaten within this many times the usual trials is only listed.
const PATIENCE: usize = 4;
/// Where repeats show no error, a law must predict to within this share of the largest value.
const EXACT: f64 = 0.01;
/// The time that the last search has once the monitor has halted. With the grace of the search
/// before it and its own, that is within a second.
const LAST_SEARCH: Duration = Duration::from_millis(300);

/// After a search on this many measurements, how many the next will have if no prediction fails.
pub fn next_search(measurements: usize) -> usize {
    (measurements * 13).div_ceil(10)
}

/// What to vary, and how far to go.
#[derive(Debug, Clone, PartialEq)]
pub struct Inquiry {
    /// The range of each variable.
    pub ranges: Vec<Range>,
    /// The most measurements, with any earlier ones.
    pub budget: usize,
    /// How to search for equations. Its seed is the inquiry's too.
    pub search: Settings,
}

/// Why an inquiry has no outcome.
#[derive(Debug, thiserror::Error)]
pub enum Error<E> {
    /// The apparatus failed.
    #[error("{cause}")]
    Apparatus {
        /// Why.
        cause: E,
        /// What the measurements before that show, if they can be fitted.
        so_far: Option<Box<Outcome>>,
    },
    /// There are no variables, or too many.
    #[error("an experiment takes 1 to {MAX_VARIABLES} variables, not {0}")]
    Variables(usize),
    /// The measurements cannot be fitted.
    #[error(transparent)]
    Rows(#[from] Unusable),
}

impl Inquiry {
    /// An inquiry with the usual budget and search.
    pub fn new(ranges: Vec<Range>) -> Self {
        Self { ranges, budget: 100, search: Settings::default() }
    }

    /// Takes in the `earlier` measurements, and makes more until the inquiry ends.
    ///
    /// A measurement that fails once the monitor has halted is taken to have been abandoned.
    pub fn run<A: Apparatus>(
        &self,
        apparatus: &mut A,
        earlier: &[Measurement],
        monitor: &Monitor,
    ) -> Result<Outcome, Error<A::Error>> {
        let variables = self.ranges.len();
        if !(1..=MAX_VARIABLES).contains(&variables) {
            return Err(Error::Variables(variables));
        } else if earlier.iter().any(|measurement| measurement.settings.len() != variables) {
            return Err(Unusable::Lengths.into());
        }
        monitor.stage("Measuring", self.budget);
        let mut state = State::new(self, monitor);
        let ending = loop {
            let count = state.entries.len();
            if monitor.is_halted() {
                state.take_in(earlier.get(count..).unwrap_or_default());
                break Ending::CutShort;
            }
            let (settings, purpose) = state.choose();
            let measurement = match earlier.get(count) {
                Some(measurement) => measurement.clone(),
                None if state.is_settled() => break Ending::Survived,
                None if count >= self.budget => break Ending::Budget,
                None => match apparatus.measure(&settings) {
                    Ok(value) => Measurement { settings: settings.clone(), value },
                    Err(_) if monitor.is_halted() => break Ending::CutShort,
                    Err(cause) => {
                        let so_far = state.conclude(Ending::CutShort).ok().map(Box::new);
                        return Err(Error::Apparatus { cause, so_far });
                    }
                },
            };
            let purpose = if measurement.settings == settings { purpose } else { Purpose::Opening };
            state.record(measurement, purpose)?;
            monitor.step();
        };
        Ok(state.conclude(ending)?)
    }

    /// Adds to `settings` until there are `count`, each as far from all before it as can be. This
    /// is the inquiry's own spacing with no regard to any equation, to compare its choices with.
    pub fn fill_space(&self, settings: &mut Vec<Vec<f64>>, count: usize) {
        let space = Space::new(&self.ranges);
        while settings.len() < count {
            let mut candidates = space.candidates(&mut self.rng(settings.len()));
            let distances = space.nearest_distance_sq(&candidates, settings.iter());
            settings.push(candidates.swap_remove(greatest(distances.len(), |at| distances[at])));
        }
    }

    /// The stream for the choice after so many `measurements`.
    fn rng(&self, measurements: usize) -> Stream {
        evo_engine::stream(self.search.seed, 1, measurements as u64)
    }
}

/// Which of `count` candidates has the greatest `score`.
fn greatest(count: usize, score: impl Fn(usize) -> f64) -> usize {
    (0..count).max_by(|&a, &b| score(a).total_cmp(&score(b))).expect("there are candidates")
}

struct State<'a> {
    inquiry: &'a Inquiry,
    monitor: &'a Monitor,
    space: Space,
    opening: Vec<Vec<f64>>,
    entries: Vec<Entry>,
    rounds: Vec<Round>,
    /// The last search, and its equations as they now stand.
    theory: Option<(Finding, RivalSet)>,
    survived: usize,
}

impl<'a> State<'a> {
    fn new(inquiry: &'a Inquiry, monitor: &'a Monitor) -> Self {
        let space = Space::new(&inquiry.ranges);
        let rng = &mut evo_engine::stream(inquiry.search.seed, 0, u64::MAX);
        let opening = space.opening(2 * inquiry.ranges.len() + 2, rng);
        let (entries, rounds) = (Vec::new(), Vec::new());
        Self { inquiry, monitor, space, opening, entries, rounds, theory: None, survived: 0 }
    }

    fn measurements(&self) -> impl Iterator<Item = &Measurement> + Clone {
        self.entries.iter().map(|entry| &entry.measurement)
    }

    fn rng(&self) -> Stream {
        self.inquiry.rng(self.entries.len())
    }

    fn repeats(&self) -> usize {
        let bits = |one: &Measurement| Vec::from_iter(one.settings.iter().map(|x| x.to_bits()));
        self.entries.len() - BTreeSet::from_iter(self.measurements().map(bits)).len()
    }

    /// The next settings.
    fn choose(&self) -> (Vec<f64>, Purpose) {
        let count = self.entries.len();
        if let Some(settings) = self.opening.get(count) {
            return (settings.clone(), Purpose::Opening);
        }
        let repeats = self.repeats();
        let Some((_, rival_set)) = self.theory.as_ref().filter(|_| !self.wants_repeat(repeats))
        else {
            return (self.extreme(repeats.is_multiple_of(2)), Purpose::Repeat);
        };
        let candidates = self.space.candidates(&mut self.rng());
        // The truth may be none of the rivals, so some measurements go where nothing is known.
        let is_dispute = !count.is_multiple_of(3) && rival_set.leader.fits();
        let disputed = rival_set.disagreement(&candidates).filter(|_| is_dispute);
        let purpose = if disputed.is_some() { Purpose::Dispute } else { Purpose::Exploration };
        let nearest_distance_sq = self
            .space
            .nearest_distance_sq(&candidates, self.measurements().map(|one| &one.settings));
        let scores = disputed.unwrap_or_else(|| nearest_distance_sq.clone());
        // Without noise, a repeat says nothing new.
        let score = |at: usize| {
            if nearest_distance_sq[at] > 0.0 || self.is_noisy() { scores[at] } else { -1.0 }
        };
        (candidates[greatest(candidates.len(), score)].clone(), purpose)
    }

    fn is_noisy(&self) -> bool {
        self.rival_set().is_some_and(|rival_set| rival_set.leader.source != Source::Scatter)
    }

    /// Disputes often repeat a setting anyway, so the rest are made up only near the end.
    fn wants_repeat(&self, repeats: usize) -> bool {
        let is_due = self.survived >= self.trials() / 2 || self.entries.len() > 6 * (repeats + 1);
        repeats < REPEATS[0] || (repeats < REPEATS[1] && self.is_noisy() && is_due)
    }

    /// The settings of the largest or the smallest value. Repeats at these two best tell a constant
    /// error from a proportional one.
    fn extreme(&self, is_largest: bool) -> Vec<f64> {
        let key = |one: &Measurement| if is_largest { one.value.abs() } else { -one.value.abs() };
        // Earlier measurements may have been made within other ranges.
        let allowed = self.measurements().filter(|one| self.space.contains(&one.settings));
        let extreme = allowed.max_by(|a, b| key(a).total_cmp(&key(b)));
        extreme.map_or(&self.opening[0], |one| &one.settings).clone()
    }

    fn rival_set(&self) -> Option<&RivalSet> {
        self.theory.as_ref().map(|(_, rival_set)| rival_set)
    }

    /// How many predictions in a row an equation must survive.
    fn trials(&self) -> usize {
        6 + 2 * self.inquiry.ranges.len()
    }

    fn record(&mut self, measurement: Measurement, purpose: Purpose) -> Result<(), Unusable> {
        let here = columns([&measurement.settings].into_iter());
        let prediction = self.rival_set().map(|rival_set| rival_set.leader.predict(&here)[0]);
        let has_failed = prediction.is_some_and(|said| !said.is_met_by(measurement.value));
        let is_trial = matches!(purpose, Purpose::Dispute | Purpose::Exploration);
        self.survived = if has_failed { 0 } else { self.survived + usize::from(is_trial) };
        self.entries.push(Entry { measurement, purpose, prediction });
        if self.entries.len() < self.opening.len() + REPEATS[0] {
            return Ok(());
        }
        let rows = observations(self.measurements())?;
        if let Some((_, rival_set)) = &mut self.theory {
            rival_set.update(&rows, self.monitor);
        }
        let searched = self.rounds.last().map_or(0, |round| round.measurements);
        // A law that is out of reach fails often, and a search for each failure would be slow.
        let due = if has_failed { searched + searched / 10 } else { next_search(searched) };
        if self.entries.len() >= due || self.is_settled() {
            self.search(&rows, self.monitor);
        }
        Ok(())
    }

    /// Adds earlier measurements that there is no time to predict one by one.
    fn take_in(&mut self, measurements: &[Measurement]) {
        for measurement in measurements.iter().cloned() {
            self.entries.push(Entry { measurement, purpose: Purpose::Opening, prediction: None });
            self.survived = 0;
        }
    }

    /// Searches afresh, with the earlier equations among the contenders.
    fn search(&mut self, rows: &Observations, monitor: &Monitor) {
        let earlier = self.theory.take().map(|(finding, _)| finding);
        let finding = find_from(earlier.as_ref(), rows, self.inquiry.search, &monitor.muted());
        if earlier.is_none_or(|earlier| !earlier.equation.has_form_of(&finding.equation)) {
            self.survived = 0;
        }
        tracing::info!(measurements = rows.rows(), rivals = finding.rivals.len(), self.survived);
        let (leader, rivals) = (finding.equation.formula.clone(), finding.rivals.len());
        self.rounds.pop_if(|round| round.measurements == rows.rows());
        self.rounds.push(Round { measurements: rows.rows(), leader, rivals });
        let rival_set = RivalSet::new(&finding);
        self.theory = Some((finding, rival_set));
    }

    fn is_settled(&self) -> bool {
        self.rival_set().is_some_and(|rival_set| {
            self.survived >= self.trials()
                && rival_set.leader.fits()
                && (self.is_noisy() || self.is_exact())
                && !self.wants_repeat(self.repeats())
                && (self.survived >= PATIENCE * self.trials()
                    || rival_set.is_decided(&self.space.candidates(&mut self.rng())))
        })
    }

    /// Without a known error, an equation's predictions are as wide as its own misses.
    fn is_exact(&self) -> bool {
        let largest = self.measurements().fold(0.0, |most, one| one.value.abs().max(most));
        let latest = self.entries.iter().rev().take(self.trials()).filter_map(|e| e.prediction);
        latest.map(|said| said.error).all(|error| error <= EXACT * largest)
    }

    fn conclude(mut self, ending: Ending) -> Result<Outcome, Unusable> {
        let rows = observations(self.measurements())?;
        if !self.has_searched_all() && !self.monitor.is_halted() {
            self.search(&rows, self.monitor);
        }
        // Measurements cost more than a moment's search, so a halt does not leave them unsearched.
        if !self.has_searched_all() {
            self.search(&rows, &Monitor::new(|_| {}, Some(LAST_SEARCH)));
        }
        let Self { entries, rounds, theory, survived, .. } = self;
        let (finding, _) = theory.expect("a search has been made");
        let drift = Drift::of(&rows, &finding.equation);
        Ok(Outcome { entries, rows, rounds, finding, drift, survived, ending })
    }

    /// Whether the last search had every measurement, and ran to its end.
    fn has_searched_all(&self) -> bool {
        self.rounds.last().is_some_and(|round| round.measurements == self.entries.len())
            && self.theory.as_ref().is_some_and(|(finding, _)| !finding.cut_short)
    }
}
