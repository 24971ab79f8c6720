//! The published protocol: evolve, reconstruct, forecast.

use control::Monitor;
use evo_engine::{Evolution, Limits, StopReason};
use expr_tree::gates::GateTree;
use metrics::Fit;

use crate::pass::Sampler;
use crate::search::pass_stream;
use crate::settings::Purpose;
use crate::{Pass, Paths, Search, Settings, Split, Verification};

/// The decisions within which a run normally goes on looking for a pass that meets the rules.
const BUDGET: usize = 70_000_000;

/// The fittest tree, with the very pass that made it so.
#[derive(Debug, Clone, PartialEq)]
pub struct Champion {
    /// The operation operator.
    pub tree: GateTree,
    /// Its decisions and reconstruction (Table 1).
    pub pass: Pass,
    /// The figures of that pass (Table 3). They are training scores, not skill.
    pub fit: Fit,
    /// Whether the pass meets all three rules.
    pub meets_rules: bool,
    /// How many generations the search made.
    pub generations: usize,
    /// How many passes it was the best of.
    pub passes: usize,
}

impl Champion {
    pub(crate) fn of(search: &Search, evolution: &Evolution<Search>) -> Self {
        let (best, training) = (evolution.best(), search.training);
        let rng = &mut pass_stream(best.fitness.draws);
        let pass = Sampler::default().sample(&best.genome, training.course(), rng).clone();
        Self {
            tree: best.genome.clone(),
            fit: training.score(&pass).0,
            pass,
            meets_rules: best.fitness.meets_rules(),
            generations: evolution.generations(),
            passes: evolution.generations() * evolution.population().len(),
        }
    }
}

/// What the protocol produces for one series.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// The evolved machine and its fit.
    pub champion: Champion,
    /// Why evolution ended.
    pub stop: StopReason,
    /// Its forecasts of the verify points (Tables 2 and 4).
    pub verification: Verification,
    /// Its forecasts past the end of the series.
    pub future: Paths,
}

/// Evolves for the set generations, and on within the budget until a pass meets the three rules.
pub fn run(split: &Split, settings: &Settings, monitor: &Monitor) -> Outcome {
    let search = Search::new(split, settings);
    let most = search.generations_within(settings.effort.scale(BUDGET)).max(settings.generations);
    monitor.stage("Evolving the machine", most);
    let mut evolution = search.start(settings.seed_for(Purpose::Evolve));
    let mut stop =
        evolution.run(Limits::generations(settings.generations), monitor, |_| monitor.step());
    if !stop.is_cut_short() {
        stop = evolution.run(Limits::until_solved(most), monitor, |_| monitor.step());
    }
    let champion = Champion::of(&search, &evolution);
    tracing::info!(champion.generations, champion.meets_rules, tree = %champion.tree, "evolved");
    Outcome {
        verification: Verification::new(&champion.tree, split, settings),
        future: Paths::new(&champion.tree, split, settings),
        champion,
        stop,
    }
}
