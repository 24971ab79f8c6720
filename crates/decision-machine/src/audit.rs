//! How much of a fit was luck.

use control::Monitor;
use evo_engine::{Limits, derive_seed, stream};
use expr_tree::gates::GateTree;
use metrics::{Fit, Sample};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::pass::Sampler;
use crate::settings::Purpose;
use crate::training::Training;
use crate::{Champion, Fitness, Search, Settings, Split, published};

/// The fresh passes of a replay.
const REPLAYS: u64 = 1000;
/// The decisions normally allowed to each shuffled search. On a long series, every one of them
/// makes fewer generations to keep within it.
const BUDGET: usize = 8_000_000;

/// A tree's fit to the training points over fresh passes, none of them selected.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Replay {
    /// How many passes were drawn.
    pub passes: usize,
    /// How many met the three rules.
    pub meeting_rules: usize,
    /// The mean of each figure.
    pub mean: Fit,
    /// The SD of each pass.
    #[serde(skip)]
    pub sds: Sample,
}

impl Replay {
    /// Replays `tree` on the training points of `split`.
    pub fn new(tree: &GateTree, split: &Split, settings: &Settings) -> Self {
        let seed = settings.seed_for(Purpose::Replay);
        let replay = |sampler: &mut Sampler, index| {
            sampler.score(tree, &split.training, &mut stream(seed, 0, index)).0
        };
        let fits: Vec<_> =
            (0..REPLAYS).into_par_iter().map_init(Sampler::default, replay).collect();
        let mean = |figure: fn(&Fit) -> f64| fits.iter().map(figure).sum::<f64>() / REPLAYS as f64;
        Self {
            passes: fits.len(),
            meeting_rules: fits.iter().filter(|fit| settings.rules.are_met(fit)).count(),
            mean: Fit {
                sd: mean(|fit| fit.sd),
                eol: mean(|fit| fit.eol),
                mae_machine: mean(|fit| fit.mae_machine),
                mae_mean: fits[0].mae_mean,
            },
            sds: fits.iter().map(|fit| fit.sd).collect(),
        }
    }
}

/// Equal searches on the real order of the moves and on shuffled copies.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Shuffles {
    /// The generations of each search.
    pub generations: usize,
    /// How many copies were searched.
    pub copies: usize,
    /// How many were fitted at least as well as the real order.
    pub as_good: usize,
    /// How many were fitted well enough to meet the three rules.
    pub meeting_rules: usize,
    /// The share of all the orders, the real one included, that fit at least as well as it.
    pub p_value: f64,
    /// The best fit to the real order.
    pub real: Fit,
    /// The best fit to each copy.
    #[serde(skip)]
    pub fits: Vec<Fit>,
}

impl Shuffles {
    /// Absent if the monitor stopped it before the real order and a copy were done.
    fn new(split: &Split, settings: &Settings, monitor: &Monitor) -> Option<Self> {
        let affordable =
            Search::new(split, settings).generations_within(settings.effort.scale(BUDGET));
        let generations = affordable.min(settings.generations).max(1);
        monitor.stage("Evolving on shuffled copies", settings.shuffles + 1);
        let evolve = |training: &Training, seed| -> Option<(Fitness, Fit)> {
            let search = Search { training, rules: settings.rules };
            let mut evolution = (!monitor.is_halted()).then(|| search.start(seed))?;
            let stop = evolution.run(Limits::generations(generations), monitor, |_| {});
            monitor.step();
            let best = (evolution.best().fitness, Champion::of(&search, &evolution).fit);
            (!stop.is_cut_short()).then_some(best)
        };
        let (real_fitness, real) = evolve(&split.training, settings.seed_for(Purpose::Evolve))?;
        let seed = settings.seed_for(Purpose::Shuffle);
        let copy = |index| {
            let training = split.training.shuffled(&mut stream(seed, 0, index))?;
            evolve(&training, derive_seed(seed, index))
        };
        let indices = (1..settings.shuffles + 1).into_par_iter().with_max_len(1);
        let copies: Vec<_> = indices.filter_map(|index| copy(index as u64)).collect();
        let as_good = copies.iter().filter(|(copy, _)| copy.is_as_good_as(&real_fitness)).count();
        (!copies.is_empty()).then(|| Self {
            generations,
            copies: copies.len(),
            as_good,
            meeting_rules: copies.iter().filter(|(copy, _)| copy.meets_rules()).count(),
            p_value: (as_good + 1) as f64 / (copies.len() + 1) as f64,
            real,
            fits: copies.iter().map(|&(_, fit)| fit).collect(),
        })
    }
}

/// The checks on one champion's fit. They judge that fit, not the series.
#[derive(Debug, Clone, PartialEq)]
pub struct Audit {
    /// The champion on fresh draws.
    pub champion: Replay,
    /// The paper's own operator, eq. 21, on fresh draws.
    pub published: Replay,
    /// The search on shuffled copies, if it was not cut short before it had a result.
    pub shuffles: Option<Shuffles>,
}

/// Replays `champion` and eq. 21, and repeats the search on shuffled copies of the moves.
pub fn audit(champion: &Champion, split: &Split, settings: &Settings, monitor: &Monitor) -> Audit {
    Audit {
        champion: Replay::new(&champion.tree, split, settings),
        published: Replay::new(&published::operator(), split, settings),
        shuffles: Shuffles::new(split, settings, monitor),
    }
}
