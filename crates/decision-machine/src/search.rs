//! The paper's search, as a problem for the engine.

use evo_engine::{Evolution, Parents, Problem, Scheme, Score, Stream};
use expr_tree::gates::{GateNode, GateTree, MAX_NODES};
use metrics::InductiveRules;
use rand::{Rng, RngExt};

use crate::pass::Sampler;
use crate::training::Training;
use crate::{Settings, Split};

const POPULATION: usize = 300;
const TOURNAMENT: usize = 3;
const CROSSOVER: f64 = 0.7;
const MUTATION: f64 = 0.05;
/// The most nodes that one mutation brings in.
const MAX_GRAFT: usize = 15;

/// How one pass ranks: by least shortfall from the three rules, then by greatest return.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fitness {
    /// Minus the shortfall, or 1 if the rules are met: a fit exactly at a level falls short by nothing.
    standing: Score,
    returns: Score,
    /// The seed of the pass, from which it can be drawn again.
    pub(crate) draws: u64,
}

impl Fitness {
    pub(crate) fn meets_rules(&self) -> bool {
        self.standing.value() > 0.0
    }

    pub(crate) fn is_as_good_as(&self, other: &Self) -> bool {
        (self.standing, self.returns) >= (other.standing, other.returns)
    }
}

/// The evolution of gate trees on one series.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    pub(crate) training: &'a Training,
    pub(crate) rules: InductiveRules,
}

impl<'a> Search<'a> {
    /// The search on the training points of `split`.
    pub fn new(split: &'a Split, settings: &Settings) -> Self {
        Self { training: &split.training, rules: settings.rules }
    }

    /// Evaluates the first generation.
    pub fn start(&self, seed: u64) -> Evolution<'_, Self> {
        let scheme = Scheme::Generational { population: POPULATION, tournament: TOURNAMENT };
        Evolution::new(self, scheme, seed)
    }

    /// The whole generations that fit in a budget of decisions.
    pub(crate) fn generations_within(&self, decisions: usize) -> usize {
        decisions / (POPULATION * self.training.moves.len())
    }
}

/// The stream of the pass with this seed.
pub(crate) fn pass_stream(draws: u64) -> Stream {
    evo_engine::stream(draws, 0, 0)
}

impl Problem for Search<'_> {
    type Genome = GateTree;
    type Fitness = Fitness;
    type Scratch = Sampler;

    fn spawn(&self, rng: &mut Stream) -> GateTree {
        // Crossover within a limit shrinks trees, so they start in the upper half of the range.
        GateTree::random(MAX_NODES / 2..=MAX_NODES, rng, GateNode::random)
    }

    fn breed(&self, parents: &Parents<Self>, child: &mut GateTree, rng: &mut Stream) {
        let mother = parents.pick(rng);
        if rng.random::<f64>() < CROSSOVER {
            child.cross(mother, parents.pick(rng), MAX_NODES, rng);
        } else {
            child.copy_from(mother);
        }
        if rng.random::<f64>() < MUTATION {
            child.mutate(MAX_GRAFT, MAX_NODES, rng, GateNode::random);
        }
    }

    fn evaluate(&self, tree: &mut GateTree, sampler: &mut Sampler, rng: &mut Stream) -> Fitness {
        let draws = rng.next_u64();
        let (fit, returns) = sampler.score(tree, self.training, &mut pass_stream(draws));
        let standing = if self.rules.are_met(&fit) { 1.0 } else { -self.rules.shortfall(&fit) };
        Fitness { standing: Score::new(standing), returns: Score::new(returns), draws }
    }

    fn is_solved(&self, fitness: &Fitness) -> bool {
        fitness.meets_rules()
    }
}
