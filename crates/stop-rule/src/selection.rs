//! Growing rules of each size, and choosing the smallest that no larger one clearly beats.

use evo_engine::{Monitor, derive_seed};
use linear_cnf::{Bits, Firing, Rule};
use metrics::Sample;
use rayon::prelude::*;

use crate::board::Board;
use crate::decimal::FINE;
use crate::episodes::Parts;
use crate::inputs::Inputs;
use crate::search::Search;
use crate::{Baseline, Breeding, Policy, Settings};

/// Independent searches for each size. All but the first start from the best smaller rule.
const ISLANDS: u64 = 4;
/// The charge for a point of complexity, in standard errors of a typical rule's mean payoff.
const CHARGE: f64 = 0.02;
/// A larger rule must lead by this many standard errors over training and validation together,
/// which is more than selection alone tends to give it, ...
const CLEAR_LEAD: f64 = 2.5;
/// ... and by this many on validation alone.
const CONFIRMED_LEAD: f64 = 0.5;

/// The inputs for some episodes, and the boards and searches on them.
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
        let mut centre = 0;
        inputs.find_step(&[originals.quantile(0.5).unwrap_or(0.0); 2], 1, |_, row| {
            centre = i32::try_from(row[inputs.level()] / i128::from(FINE)).unwrap_or(0);
            true
        });
        let level_varies = originals.values().first() != originals.values().last();
        Self { settings, inputs, centre, level_varies }
    }

    fn board(&self, episodes: &[&[f64]]) -> Board {
        Board::new(episodes, &self.inputs, self.centre, &self.settings.task)
    }

    /// A search from nothing, without the original's level.
    fn search<'b>(&self, board: &'b Board, charge: f64) -> Search<'b> {
        let Settings { form, max_size, .. } = *self.settings;
        let (inputs, breeding) = (self.inputs.level(), Breeding::default());
        Search { board, form, inputs, max_size, breeding, charge, founder: None }
    }

    /// The best rule found of each size, smallest first.
    fn grow(&self, search: Search, seed: u64, monitor: &Monitor) -> Vec<Rule> {
        let mut rules = Vec::new();
        for max_size in 1..=self.settings.max_size {
            let island = |island| {
                let founder = rules.last().filter(|_| island > 0);
                let seed = derive_seed(derive_seed(seed, max_size as u64), island);
                let generations = self.settings.generations / if max_size == 1 { 2 } else { 1 };
                Search { max_size, founder, ..search }.run(seed, generations, monitor, |_| {})
            };
            let found: Vec<_> = (0..ISLANDS).into_par_iter().map(island).collect();
            rules.extend(found.into_iter().max_by_key(|found| found.1).map(|found| found.0));
        }
        rules
    }
}

/// Evolves on the training episodes, chooses on the validation episodes, and tunes the choice on both.
pub(crate) fn learn(parts: &Parts, settings: &Settings, monitor: &Monitor) -> Policy {
    let training = &parts.seen[..parts.training];
    let trainer = Trainer::new(training, settings);
    let (level, families) = (trainer.inputs.level(), 1 + usize::from(trainer.level_varies));
    monitor.stage("Evolving rules", families * settings.max_size * ISLANDS as usize + 1);
    let charge = |episodes| {
        CHARGE * parts.estimate(&Baseline::FirstAbove.payoffs(&settings.task, episodes)).stderr
    };

    let mut candidates = {
        let board = trainer.board(training);
        let search = trainer.search(&board, charge(training));
        let family = |inputs| {
            trainer.grow(
                Search { inputs, ..search },
                derive_seed(settings.seed, inputs as u64),
                monitor,
            )
        };
        (level..level + families).flat_map(family).collect::<Vec<_>>()
    };
    candidates.sort_by_key(|rule| (rule.size(), rule.inputs_needed() > level));

    let board = trainer.board(&parts.seen);
    let chosen = choose(&candidates, &board, parts);
    let (max_size, inputs) = (chosen.size(), chosen.inputs_needed().max(level));
    let tuning = Search {
        max_size,
        inputs,
        founder: Some(chosen),
        ..trainer.search(&board, charge(&parts.seen))
    };
    let (rule, _) =
        tuning.run(derive_seed(settings.seed, 0), settings.generations, monitor, |_| {});
    let rule = rule.shifted(level, trainer.centre);
    Policy { rule, inputs: trainer.inputs, task: settings.task, horizon: parts.horizon }
}

/// Goes through the candidates, simplest first, and keeps each only if it clearly beats the last kept.
fn choose<'a>(candidates: &'a [Rule], board: &Board, parts: &Parts) -> &'a Rule {
    let scored = candidates.iter().map(|rule| {
        let (mut firing, mut fires) = (Firing::default(), Bits::new());
        firing.update(rule, &board.columns);
        firing.combine(rule, &mut fires);
        (rule, board.payoffs(&fires))
    });
    let chosen = scored.reduce(|kept, challenger| {
        let leads: Vec<_> = challenger.1.iter().zip(&kept.1).map(|(new, old)| new - old).collect();
        let (overall, validation) =
            (parts.estimate(&leads), parts.estimate(&leads[parts.training..]));
        let (size, lead) = (challenger.0.size(), overall.mean);
        tracing::debug!(size, lead, t = overall.t(), validation_t = validation.t(), "a candidate");
        if overall.t() > CLEAR_LEAD && validation.t() > CONFIRMED_LEAD { challenger } else { kept }
    });
    chosen.expect("there is a rule of each size").0
}

/// For each of `runs` searches from nothing, the best mean payoff on `episodes` after each
/// generation. These are training scores, for comparing ways to breed.
pub fn learning_curves(
    episodes: &[&[f64]],
    settings: &Settings,
    breeding: Breeding,
    runs: u64,
    monitor: &Monitor,
) -> Vec<Vec<f64>> {
    let trainer = Trainer::new(episodes, settings);
    let board = trainer.board(episodes);
    let search = Search { breeding, ..trainer.search(&board, 0.0) };
    let curve = |run| {
        let (seed, mut curve) = (derive_seed(settings.seed, run), Vec::new());
        search.run(seed, settings.generations, monitor, |(score, _)| curve.push(score.value()));
        curve
    };
    (0..runs).into_par_iter().map(curve).collect()
}
