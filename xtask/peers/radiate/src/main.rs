//! Times the decision-machine paper's protocol on radiate, on one thread.
//!
//! `radiate-paper RUNS X0,X1,…` prints one line of JSON: the wall time of the runs, the number of
//! fitness evaluations and the mean size of the trees evaluated.

mod gates;
mod training;

use std::error::Error;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use radiate::prelude::*;

use gates::Symbol;
use training::Training;

const POPULATION: usize = 300;
const GENERATIONS: usize = 80;
const TOURNAMENT: usize = 3;
/// The protocol crosses each pair with chance 0.7. In radiate each tree draws for a crossover.
const CROSSOVER: f32 = 0.7 / 2.0;
const MUTATION: f32 = 0.05;
const MAX_NODES: usize = 63;
// radiate grows only full trees. These depths keep the mean size near 40 nodes.
const INITIAL_DEPTH: usize = 4;
const GRAFT_DEPTHS: Range<usize> = 1..3;

static TREES: AtomicUsize = AtomicUsize::new(0);
static NODES: AtomicUsize = AtomicUsize::new(0);

fn main() -> Result<(), Box<dyn Error>> {
    let [_, runs, positions] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: radiate-paper RUNS X0,X1,…".into());
    };
    let runs: std::num::NonZeroU64 = runs.parse()?;
    let positions: Vec<f64> = positions.split(',').map(str::parse).collect::<Result<_, _>>()?;
    if positions[1..].windows(2).all(|pair| pair[0] == pair[1]) {
        return Err("the positions after the first must vary".into());
    }
    let training = Training::new(positions);

    let start = Instant::now();
    for seed in 0..runs.get() {
        random_provider::scoped_seed(seed, || evolve(training.clone()))?;
    }
    let seconds = start.elapsed().as_secs_f64();

    let trees = TREES.load(Relaxed);
    let mean_nodes = NODES.load(Relaxed) as f64 / trees as f64;
    println!(r#"{{"seconds": {seconds}, "trees": {trees}, "mean_nodes": {mean_nodes}}}"#);
    Ok(())
}

fn evolve(training: Training) -> RadiateResult<()> {
    // The raw form spares a copy of the tree for every evaluation.
    let fitness = move |genotype: &Genotype<TreeChromosome<Symbol>>| {
        let tree = genotype[0].root();
        TREES.fetch_add(1, Relaxed);
        NODES.fetch_add(tree.size(), Relaxed);
        random_provider::with_rng(|rng| training.fitness(tree, rng))
    };
    let engine = GeneticEngine::builder()
        .codec(TreeCodec::single(INITIAL_DEPTH, gates::store()))
        .raw_fitness_fn(fitness)
        .population_size(POPULATION)
        .offspring_fraction(1.0)
        .offspring_selector(TournamentSelector::new(TOURNAMENT))
        .crossover(TreeCrossover::new(CROSSOVER).with_max_size(MAX_NODES))
        .mutator(SubtreeMutator(gates::store()))
        .try_build()?;
    // The first epoch evaluates two generations: the random one and its offspring.
    engine.iter().limit(Limit::Generation(GENERATIONS - 1)).run().map(drop)
}

/// Subtree mutation, which radiate lacks.
struct SubtreeMutator(NodeStore<Symbol>);

impl Mutate<TreeChromosome<Symbol>> for SubtreeMutator {
    /// Reports every tree as changed. radiate would otherwise keep its score, where the protocol
    /// draws a fresh pass each generation.
    fn mutate_chromosome(
        &mut self,
        chromosome: &mut TreeChromosome<Symbol>,
        _: &mut AlterContext,
    ) -> usize {
        if random_provider::bool(MUTATION) {
            self.graft(chromosome.root_mut());
        }
        1
    }
}

impl SubtreeMutator {
    fn graft(&self, tree: &mut TreeNode<Symbol>) {
        let size = tree.size();
        let depth = random_provider::range(GRAFT_DEPTHS);
        if let Some(site) = tree.get_mut(random_provider::range(0..size))
            && let Some(graft) = Tree::with_depth(depth, &self.0).take_root()
            && size - site.size() + graft.size() <= MAX_NODES
        {
            *site = graft;
        }
    }
}
