//! Growing rules of each size, and choosing the simplest that no other clearly beats.

use control::Monitor;
use evo_engine::derive_seed;
use linear_cnf::{Bits, Firing, Rule};
use metrics::Sample;
use rayon::prelude::*;

use crate::episodes::Parts;
use crate::inputs::Inputs;
use crate::matrix::EpisodeMatrix;
use crate::search::{Search, terms};
use crate::{Breeding, Policy, Settings};

/// The generations of each search, at the normal effort.
const GENERATIONS: usize = 120;
/// What the searches for each size take off for a point of complexity, in standard errors of a
/// typical rule's mean payoff. No one penalty suits all data, so validation chooses among their
/// results.
const COMPLEXITY_PENALTIES: [f64; 5] = [0.01, 0.01, 0.02, 0.04, 0.1];
/// A larger rule must lead by this many standard errors over training and validation together,
/// which is more than selection alone tends to give it, ...
const CLEAR_LEAD: f64 = 2.5;
/// ... and by this many on validation alone.
const CONFIRMED_LEAD: f64 = 0.5;

/// The inputs for some episodes, and the matrices and searches on them.
struct Trainer<'a> {
    settings: &'a Settings,
    inputs: Inputs,
    /// The middle original, in its units.
    centre: i32,
    level_varies: bool,
}

impl<'a> Trainer<'a> {
    fn new(episodes: &[&[f64]], settings: &'a Settings) -> Self {
        let inputs = Inputs::suited_to(episodes, settings);
        let originals: Sample = episodes.iter().map(|episode| episode[0]).collect();
        let centre = inputs.level_in_units(originals.quantile(0.5).unwrap_or(0.0));
        let level_varies = originals.values().first() != originals.values().last();
        Self { settings, inputs, centre, level_varies }
    }

    fn matrix(&self, episodes: &[&[f64]], horizon: Option<usize>) -> EpisodeMatrix {
        EpisodeMatrix::new(episodes, horizon, &self.inputs, self.centre, &self.settings.task)
    }

    /// A search from nothing, without the original's level.
    fn search<'b>(&self, matrix: &'b EpisodeMatrix, complexity_penalty: f64) -> Search<'b> {
        let Settings { form, max_size, .. } = *self.settings;
        let (inputs, breeding) = (self.inputs.level(), Breeding::default());
        Search {
            matrix,
            form,
            inputs,
            max_size,
            max_terms: usize::MAX,
            breeding,
            complexity_penalty,
            risk_penalty: matrix.risk_penalty(),
            start: None,
        }
    }

    /// The best rule of each size at each penalty, given as multiples of the search's own.
    fn grow(&self, search: Search, seed: u64, monitor: &Monitor) -> Vec<Rule> {
        let (mut rules, mut leader) = (Vec::new(), None);
        for max_size in 1..=self.settings.max_size {
            let island = |(island, complexity_penalty): (usize, f64)| {
                // One search starts from nothing, in case the best smaller rule is a dead end.
                let start = leader.as_ref().filter(|_| island > 0);
                let seed = derive_seed(derive_seed(seed, max_size as u64), island as u64);
                let search = Search {
                    max_size,
                    start,
                    complexity_penalty: complexity_penalty * search.complexity_penalty,
                    ..search
                };
                search.run(seed, self.settings.effort.scale(GENERATIONS), monitor, |_| {})
            };
            let found: Vec<_> =
                COMPLEXITY_PENALTIES.into_par_iter().enumerate().map(island).collect();
            leader = found.iter().max_by_key(|found| found.1).map(|found| found.0.clone());
            rules.extend(found.into_iter().map(|found| found.0));
        }
        rules
    }
}

/// Evolves on the training episodes, chooses on the validation episodes, and tunes the choice on both.
pub(crate) fn learn(parts: &Parts, settings: &Settings, monitor: &Monitor) -> Policy {
    let training = &parts.seen[..parts.training];
    let trainer = Trainer::new(training, settings);
    let (level, families) = (trainer.inputs.level(), 1 + usize::from(trainer.level_varies));
    monitor.stage("Evolving rules", families * settings.max_size * COMPLEXITY_PENALTIES.len() + 1);
    let first_gain = |e: &&[f64]| settings.task.payoff(e, settings.task.first_record(e, 0));
    let stderr = |episodes: &[&[f64]]| {
        parts.estimate(&Vec::from_iter(episodes.iter().map(first_gain))).stderr
    };

    let mut candidates = {
        let matrix = trainer.matrix(training, parts.horizon);
        let search = trainer.search(&matrix, stderr(training));
        let family = |inputs| {
            trainer.grow(
                Search { inputs, ..search },
                derive_seed(settings.seed, inputs as u64),
                monitor,
            )
        };
        (level..level + families).flat_map(family).collect::<Vec<_>>()
    };
    candidates.sort_by_key(|rule| (terms(rule), rule.size(), rule.inputs_needed() > level));
    candidates.dedup();

    let matrix = trainer.matrix(&parts.seen, parts.horizon);
    let chosen = choose(&candidates, &matrix, parts);
    let (max_size, inputs) = (chosen.size(), chosen.inputs_needed().max(level));
    let tuning = Search {
        max_size,
        inputs,
        max_terms: terms(chosen),
        start: Some(chosen),
        ..trainer.search(&matrix, COMPLEXITY_PENALTIES[0] * stderr(&parts.seen))
    };
    let (rule, _) = tuning.run(
        derive_seed(settings.seed, 0),
        settings.effort.scale(GENERATIONS),
        monitor,
        |_| {},
    );
    let rule = rule.shifted(level, trainer.centre);
    Policy { rule, inputs: trainer.inputs, task: settings.task, horizon: parts.horizon }
}

/// The first of the candidates that no later one clearly beats.
fn choose<'a>(candidates: &'a [Rule], matrix: &EpisodeMatrix, parts: &Parts) -> &'a Rule {
    let payoffs = |rule| {
        let (mut firing, mut fires) = (Firing::default(), Bits::new());
        firing.update(rule, &matrix.columns);
        firing.combine(rule, &mut fires);
        let handicap = matrix.risk_penalty() * matrix.value(&fires).1;
        matrix.payoffs(&fires).iter().map(|payoff| payoff - handicap).collect::<Vec<_>>()
    };
    let is_beaten = |&at: &usize| {
        let own = payoffs(&candidates[at]);
        candidates[at + 1..].iter().any(|challenger| {
            let leads: Vec<_> = payoffs(challenger).iter().zip(&own).map(|(a, b)| a - b).collect();
            let validation = parts.estimate(&leads[parts.training..]);
            parts.estimate(&leads).t() > CLEAR_LEAD && validation.t() > CONFIRMED_LEAD
        })
    };
    let chosen =
        (0..candidates.len()).find(|at| !is_beaten(at)).expect("the last has no challenger");
    tracing::debug!(candidates = candidates.len(), chosen, "chose a rule");
    &candidates[chosen]
}

/// For each of `runs` searches from nothing, the best mean payoff on `episodes` after each
/// generation. These are training scores, for comparing ways to breed.
pub fn learning_curves(
    episodes: &[&[f64]],
    settings: &Settings,
    breeding: Breeding,
    runs: u64,
    generations: usize,
    monitor: &Monitor,
) -> Vec<Vec<f64>> {
    let trainer = Trainer::new(episodes, settings);
    let matrix = trainer.matrix(episodes, None);
    let search = Search { breeding, risk_penalty: 0.0, ..trainer.search(&matrix, 0.0) };
    let curve = |run| {
        let (seed, mut curve) = (derive_seed(settings.seed, run), Vec::new());
        search.run(seed, generations, monitor, |(score, _)| curve.push(score.value()));
        curve
    };
    (0..runs).into_par_iter().map(curve).collect()
}
