//! One evolution of rules on a matrix.

use std::cmp::Reverse;

use control::Monitor;
use evo_engine::{Evolution, Limits, Parents, Problem, Scheme, Score, Stream};
use linear_cnf::{Bits, Firing, Form, Mutator, Perceptron, Rule};
use rand::RngExt;

use crate::matrix::EpisodeMatrix;

/// How a population breeds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Breeding {
    /// How many rules survive each generation.
    pub parents: usize,
    /// The chance that a child takes a clause from a second parent.
    pub recombination: f64,
    /// How many mutations a child has on average.
    pub mutations: f64,
    /// The greatest step of a coefficient, as a share of the spread of its perceptron's sum.
    pub reach: f64,
}

impl Breeding {
    /// The children of each generation.
    pub const CHILDREN: usize = 12;
}

impl Default for Breeding {
    fn default() -> Self {
        Self { parents: 6, recombination: 0.0, mutations: 1.5, reach: 2.0 }
    }
}

#[derive(Clone)]
pub(crate) struct Genome {
    pub(crate) rule: Rule,
    firing: Firing,
}

/// The mean payoff less the penalties for complexity and scatter; then, between equals, the simpler
/// rule.
pub(crate) type Fitness = (Score, Reverse<u32>);

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) matrix: &'a EpisodeMatrix,
    pub(crate) form: Form,
    pub(crate) inputs: usize,
    pub(crate) max_size: usize,
    pub(crate) max_terms: usize,
    pub(crate) breeding: Breeding,
    /// What each point of [`complexity`] costs in mean payoff.
    pub(crate) complexity_penalty: f64,
    /// What each unit of the payoffs' standard deviation costs.
    pub(crate) risk_penalty: f64,
    /// A rule to start from.
    pub(crate) start: Option<&'a Rule>,
}

impl Search<'_> {
    /// The best rule after this many generations, with its fitness.
    pub(crate) fn run(
        &self,
        seed: u64,
        generations: usize,
        monitor: &Monitor,
        mut observer: impl FnMut(Fitness),
    ) -> (Rule, Fitness) {
        let scheme =
            Scheme::KeepBest { parents: self.breeding.parents, children: Breeding::CHILDREN };
        let mut evolution = Evolution::new(self, scheme, seed);
        evolution.run(Limits::generations(generations), monitor, |e| observer(e.best().fitness));
        monitor.step();
        (evolution.best().genome.rule.clone(), evolution.best().fitness)
    }

    fn mutator(&self) -> Mutator<'_> {
        let Self { inputs, max_size, .. } = *self;
        Mutator { columns: &self.matrix.columns, inputs, max_size, reach: self.breeding.reach }
    }
}

impl Problem for Search<'_> {
    type Genome = Genome;
    type Fitness = Fitness;
    type Scratch = Bits;

    fn spawn(&self, rng: &mut Stream) -> Genome {
        let fresh = || Rule::single(self.form, self.mutator().perceptron(rng));
        Genome { rule: self.start.cloned().unwrap_or_else(fresh), firing: Firing::default() }
    }

    fn breed(&self, parents: &Parents<Self>, child: &mut Genome, rng: &mut Stream) {
        child.clone_from(parents.pick(rng));
        if rng.random_bool(self.breeding.recombination) {
            let mixed = self.mutator().recombine(&child.rule, &parents.pick(rng).rule, rng);
            child.rule = mixed.unwrap_or_else(|| child.rule.clone());
        }
        for _ in 0..(self.breeding.mutations + rng.random::<f64>()) as usize {
            let mutant = self.mutator().mutate(&child.rule, rng);
            if terms(&mutant) <= self.max_terms {
                child.rule = mutant;
            }
        }
    }

    fn evaluate(&self, genome: &mut Genome, fires: &mut Bits, _: &mut Stream) -> Fitness {
        genome.firing.update(&genome.rule, &self.matrix.columns);
        genome.firing.combine(&genome.rule, fires);
        let (complexity, (mean, deviation)) = (complexity(&genome.rule), self.matrix.value(fires));
        let score =
            mean - self.risk_penalty * deviation - self.complexity_penalty * f64::from(complexity);
        (Score::new(score), Reverse(complexity))
    }
}

/// How many times an input is named in the rule.
pub(crate) fn terms(rule: &Rule) -> usize {
    rule.perceptrons().flat_map(Perceptron::terms).count()
}

/// Eight points for each term, and one more for each binary digit of its coefficient.
fn complexity(rule: &Rule) -> u32 {
    rule.perceptrons().flat_map(Perceptron::terms).map(|(_, weight)| 8 + weight.abs().ilog2()).sum()
}
