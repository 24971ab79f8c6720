//! Genetic programming, seeded with the best forms so far.

use std::collections::BTreeMap;

use evo_engine::{Evolution, Limits, Parents, Problem, Scheme, Score, Stream};
use expr_tree::Shape;
use formula::normal::Sum;
use formula::{Formula, Function, Op};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Context;
use crate::judge::{ROUGH_FIT, Sample, loosen};

const SCHEME: Scheme = Scheme::KeepBest { parents: 40, children: 120 };
/// The most nodes in a form, and in what a mutation grows.
const MAX_SIZE: usize = 40;
const MAX_GRAFT: usize = 5;

struct Breeding<'a> {
    sample: &'a Sample,
    seeds: Vec<&'a Formula>,
}

impl Breeding<'_> {
    fn node(&self, shape: Shape, rng: &mut Stream) -> Op {
        const JOINS: [Op; 4] = [Op::Add, Op::Subtract, Op::Multiply, Op::Divide];
        match shape {
            Shape::Branch => JOINS[rng.random_range(0..JOINS.len())],
            Shape::Leaf if rng.random_ratio(1, 4) => Op::Constant { slot: 0, value: 1.0 },
            Shape::Leaf => Op::Variable(*self.sample.active.choose(rng).unwrap_or(&0) as u16),
        }
    }

    /// A small random form, perhaps within a function.
    fn donor(&self, rng: &mut Stream) -> Formula {
        use Function::{Cos, Exp, Log, Sin, Sqrt, Tanh};
        let form = Formula(expr_tree::Tree::random(1..=MAX_GRAFT, rng, |shape, rng| {
            self.node(shape, rng)
        }));
        form.call([Sqrt, Exp, Log, Sin, Cos, Tanh][rng.random_range(0..6)])
    }
}

impl Problem for Breeding<'_> {
    type Genome = Formula;
    type Fitness = Score;
    type Scratch = ();

    fn spawn(&self, rng: &mut Stream) -> Formula {
        (*self.seeds.choose(rng).expect("the first stage leaves a form")).clone()
    }

    fn breed(&self, parents: &Parents<Self>, child: &mut Formula, rng: &mut Stream) {
        let mother = &parents.pick(rng).0;
        match rng.random_range(0..8) {
            0..3 => child.0.cross(mother, &parents.pick(rng).0, MAX_SIZE, rng),
            3 => child.0.cross(mother, &self.spawn(rng).0, MAX_SIZE, rng),
            4 => child.0.cross(mother, &self.donor(rng).0, MAX_SIZE, rng),
            _ => {
                child.0.copy_from(mother);
                child.0.mutate(MAX_GRAFT, MAX_SIZE, rng, |shape, rng| self.node(shape, rng));
            }
        }
    }

    /// The genome keeps its fitted constants.
    fn evaluate(&self, genome: &mut Formula, _: &mut (), _: &mut Stream) -> Score {
        let Some(candidate) = self.sample.judge(loosen(genome.normal_form()), ROUGH_FIT) else {
            return Score::new(f64::NAN);
        };
        let score = Score::new(-candidate.rank());
        *genome = candidate.fit.formula;
        score
    }
}

/// The best form of each size that any generation held.
pub(super) fn propose(context: Context) -> Vec<Sum> {
    let seeds = context.archive.all().iter().map(|candidate| &candidate.fit.formula);
    let seeds = seeds.filter(|formula| formula.size() <= MAX_SIZE).collect();
    let breeding = Breeding { sample: context.sample, seeds };
    let mut evolution = Evolution::new(&breeding, SCHEME, context.seed);
    let mut best = BTreeMap::<usize, (Score, Formula)>::new();
    for generations in 1..=context.effort.scale(20) {
        if evolution.run(Limits::generations(generations), context.monitor, |_| {}).is_cut_short() {
            break;
        }
        for member in evolution.population() {
            let size = member.genome.size();
            if best.get(&size).is_none_or(|(fitness, _)| member.fitness > *fitness) {
                best.insert(size, (member.fitness, member.genome.clone()));
            }
        }
    }
    best.values().map(|(_, formula)| formula.normal_form()).collect()
}
