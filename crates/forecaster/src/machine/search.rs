//! Evolving the tree of guards that divides the examples into regimes.

use std::sync::Arc;

use control::Monitor;
use evo_engine::{Evolution, Limits, Parents, Problem, Scheme, Score, Stream};
use expr_tree::{Node, Shape, Tree};
use linear_cnf::{Columns, Firing, Form, Mutator, Perceptron, Rule};
use numerics::bits::{self, Bits};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::Hyperparameters;
use super::examples::Examples;
use super::regression::{self, Gram, Row, WIDTH};

/// The most nodes, which makes eight regimes.
const MAX_NODES: usize = 15;
const SCHEME: Scheme = Scheme::KeepBest { parents: 4, children: 12 };

/// What decides a `∨`: the left child is taken where it fires.
struct Guard {
    rule: Rule,
    fires: Bits,
}

#[derive(Clone)]
enum Branch {
    Regime,
    Or(Arc<Guard>),
}

impl Node for Branch {
    fn arity(&self) -> usize {
        if matches!(self, Self::Regime) { 0 } else { 2 }
    }
}

#[derive(Clone)]
struct Genome {
    tree: Tree<Branch>,
    /// The members and the error of each regime, which an offspring often shares.
    regimes: Vec<(Bits, f64)>,
}

struct Search<'a> {
    /// Weighted, with what one leaf model for all of them leaves as their target.
    rows: Vec<Row>,
    lanes: usize,
    columns: Columns,
    parameters: &'a Hyperparameters,
}

/// The guard of each regime that evolution finds among the examples at `places`. One regime alone
/// has no guard.
pub(super) fn regimes(
    examples: &Examples,
    places: &[usize],
    parameters: &Hyperparameters,
    seed: u64,
    monitor: &Monitor,
) -> Vec<Option<Rule>> {
    let (rows, lanes) = (examples.summary_rows(places), examples.lanes());
    let common = regression::fit(&rows, lanes, &[0.0; WIDTH], parameters.ridge);
    let (columns, centres) = examples.columns(places);
    let search = Search {
        rows: regression::reweighted(&rows, &common, &common, 1.0),
        lanes,
        columns,
        parameters,
    };
    let mut evolution = Evolution::new(&search, SCHEME, seed);
    evolution.run(Limits::generations(parameters.generations), monitor, |_| {});

    let paths = evolution.best().genome.tree.fold(
        |node, children: &[Vec<Vec<Vec<Perceptron>>>]| match node {
            Branch::Regime => vec![Vec::new()],
            Branch::Or(guard) => {
                let sides =
                    [guard.rule.clauses().to_vec(), denial(&guard.rule)].into_iter().zip(children);
                sides
                    .flat_map(|(side, paths)| {
                        paths.iter().map(move |path| [&side[..], path].concat())
                    })
                    .collect()
            }
        },
    );
    let uncentred =
        |rule| centres.iter().enumerate().fold(rule, |rule: Rule, (i, &c)| rule.shifted(i, c));
    paths.into_iter().map(|clauses| Rule::new(Form::Cnf, clauses).map(uncentred)).collect()
}

/// The clauses of a CNF that fires where a guard of one or two perceptrons does not.
fn denial(guard: &Rule) -> Vec<Vec<Perceptron>> {
    match guard.negation().clauses() {
        [all] => all.iter().map(|&test| vec![test]).collect(),
        each => vec![each.concat()],
    }
}

impl Search<'_> {
    fn mutator(&self) -> Mutator<'_> {
        Mutator { columns: &self.columns, inputs: self.columns.inputs(), max_size: 2, reach: 2.0 }
    }

    fn or(&self, rule: Rule) -> Branch {
        let (mut firing, mut fires) = (Firing::default(), Bits::new());
        firing.update(&rule, &self.columns);
        firing.combine(&rule, &mut fires);
        Branch::Or(Arc::new(Guard { rule, fires }))
    }

    fn draw(&self, shape: Shape, rng: &mut Stream) -> Branch {
        match shape {
            Shape::Leaf => Branch::Regime,
            Shape::Branch => self.or(Rule::single(Form::Cnf, self.mutator().perceptron(rng))),
        }
    }

    /// Mutates one guard, if there is any.
    fn tune(&self, tree: &mut Tree<Branch>, rng: &mut Stream) -> Option<()> {
        let node = tree.nodes_mut().filter(|node| node.arity() > 0).choose(rng)?;
        let Branch::Or(guard) = &*node else { return None };
        *node = self.or(self.mutator().mutate(&guard.rule, rng));
        Some(())
    }

    fn members(&self, tree: &Tree<Branch>) -> Vec<Bits> {
        tree.fold(|node, children: &[Vec<Bits>]| match node {
            Branch::Regime => vec![bits::full(self.rows.len())],
            Branch::Or(guard) => {
                let left = children[0].iter().map(|members| bits::both(members, &guard.fires));
                let right = children[1].iter().map(|members| bits::without(members, &guard.fires));
                left.chain(right).collect()
            }
        })
    }

    /// The squared error of one regime's best leaf model.
    fn error(&self, members: &Bits, places: &mut Vec<u32>) -> f64 {
        places.clear();
        bits::for_each(members, |place| places.push(place as u32));
        Gram::of(&self.rows, places).error(self.lanes, self.parameters.ridge)
    }
}

impl Problem for Search<'_> {
    type Genome = Genome;
    type Fitness = Score;
    type Scratch = Vec<u32>;

    fn spawn(&self, _: &mut Stream) -> Genome {
        let tree = Tree::from_postfix([Branch::Regime]).expect("one leaf is a tree");
        Genome { tree, regimes: Vec::new() }
    }

    fn breed(&self, parents: &Parents<Self>, child: &mut Genome, rng: &mut Stream) {
        let mother = parents.pick(rng);
        child.clone_from(mother);
        match rng.random_range(0..10) {
            0 => child.tree.cross(&mother.tree, &parents.pick(rng).tree, MAX_NODES, rng),
            1..5 if self.tune(&mut child.tree, rng).is_some() => {}
            _ => {
                // Half of these draws would put a leaf where one was, so they are made again.
                for _ in 0..4 {
                    child.tree.mutate(3, MAX_NODES, rng, |shape, rng| self.draw(shape, rng));
                    if child.tree.size() != mother.tree.size() {
                        break;
                    }
                }
            }
        }
    }

    /// The log-likelihood of the regimes' leaf models, less a penalty for each coefficient.
    fn evaluate(&self, genome: &mut Genome, places: &mut Vec<u32>, _: &mut Stream) -> Score {
        let regimes = self.members(&genome.tree);
        if regimes.len() > 1
            && regimes
                .iter()
                .any(|members| bits::count(members) < self.parameters.least_members + self.lanes)
        {
            return Score::new(f64::NAN);
        }
        let scored = regimes.into_iter().map(|members| {
            let known = genome.regimes.iter().find(|known| known.0 == members);
            let error = known.map_or_else(|| self.error(&members, places), |known| known.1);
            (members, error)
        });
        genome.regimes = scored.collect();

        let error: f64 = genome.regimes.iter().map(|regime| regime.1).sum();
        let terms = |node: &Branch| match node {
            Branch::Regime => self.lanes,
            Branch::Or(guard) => {
                guard.rule.perceptrons().map(|test| 1 + test.terms().count()).sum()
            }
        };
        let coefficients = genome.tree.nodes().map(terms).sum::<usize>() as f64;
        Score::new(
            -(self.rows.len() as f64) * libm::log(error + 1e-9)
                - self.parameters.complexity_penalty * coefficients,
        )
    }
}
