//! Theory formation: the clearest concepts first, and among those of one size, the most
//! interesting first.
//!
//! After Colton, Bundy and Walsh's HR. HR develops one concept at a time; here a whole size is
//! developed at once, so that the work can be shared among threads without changing its result.

mod agenda;
mod agent;
mod candidate;

use std::ops::Range;

use agenda::Task;
pub use agent::InterestingnessWeights;
use candidate::{Candidate, SHARDS, Shard, fingerprint};
use control::Monitor;
use hashbrown::HashMap;
use numerics::bits::Bits;
use rayon::prelude::*;

use crate::construction::{Constructions, Given, Id, Step};
use crate::domain::Evaluator;
use crate::rules::Shape;
use crate::settings::{Budget, Ending};

pub(crate) struct Search<'a> {
    evaluator: &'a Evaluator<'a>,
    budget: &'a Budget,
    pub(crate) steps: Constructions,
    /// The table of each concept that was picked, and nothing for the other steps.
    tables: Vec<Bits>,
    picked: Vec<[Range<u32>; Shape::ALL.len()]>,
    /// The picked concepts, by fingerprint.
    known: HashMap<u64, Id>,
    shards: Vec<Shard>,
    /// The clearest concept for each categorisation, in order of size.
    pub(crate) clearest: Vec<Id>,
    /// Properties that turned out to have the table of an earlier one, with that one.
    pub(crate) rediscoveries: Vec<(Step, Id)>,
    /// The evaluations made by the end of each size, from 1.
    pub(crate) effort: Vec<usize>,
}

/// What one task made.
struct TaskOutput {
    candidates: Vec<Vec<Candidate>>,
    rediscoveries: Vec<(Step, Id)>,
    keys: Vec<u64>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(evaluator: &'a Evaluator<'a>, budget: &'a Budget) -> Self {
        Self {
            evaluator,
            budget,
            steps: Constructions::default(),
            tables: Vec::new(),
            picked: vec![Default::default()],
            known: HashMap::new(),
            shards: (0..SHARDS).map(|_| Shard::default()).collect(),
            clearest: Vec::new(),
            rediscoveries: Vec::new(),
            effort: Vec::new(),
        }
    }

    /// Develops the `background` concepts, whose tables come from `table`.
    pub(crate) fn run(
        &mut self,
        background: &[Given],
        table: impl Fn(Given) -> Bits + Sync,
        monitor: &Monitor,
    ) -> Ending {
        for size in 1..=self.budget.max_size {
            let givens: Vec<_> = background.iter().filter(|given| given.size() == size).collect();
            let tasks = agenda::tasks(&self.picked, size, self.budget.pairs);
            let offer = |givens: &[&Given]| {
                let mut made = TaskOutput::new();
                for &&given in givens {
                    self.offer(Step::Given(given), given.shape(), &table(given), &mut made);
                }
                made
            };
            let chunks = givens.par_chunks(64).enumerate();
            let chunks = chunks.filter(|&(at, _)| at == 0 || !monitor.is_overdue());
            let mut outputs: Vec<_> = chunks.map(|(_, givens)| offer(givens)).collect();
            let is_wanted = |_: &&Task| !(self.budget.gives_up)(monitor);
            outputs.par_extend(tasks.par_iter().filter(is_wanted).map(|task| self.perform(task)));
            let evaluations = givens.len() + tasks.iter().map(Task::evaluations).sum::<usize>();
            self.effort.push(self.effort.last().unwrap_or(&0) + evaluations);

            let candidates = self.sift(outputs);
            self.record(&candidates);
            tracing::debug!(size, evaluations, categorisations = self.clearest.len());
            monitor.step();
            if Some(self.clearest.len()) == self.budget.possible {
                return Ending::Complete;
            } else if self.clearest.len() == self.budget.concepts {
                return Ending::Full;
            } else if size > 1 && (self.budget.gives_up)(monitor) {
                return Ending::CutShort;
            } else if size < self.budget.max_size {
                self.pick(&candidates, &table);
            }
        }
        Ending::Spent
    }

    /// The table that `step` makes from picked concepts.
    pub(crate) fn table(&self, step: Step) -> Bits {
        self.evaluator.step(&self.steps, step, |id| &self.tables[id.index()])
    }

    /// The properties that were picked, with their tables, the clearest first.
    pub(crate) fn properties(&self) -> impl Iterator<Item = (Id, &Bits)> {
        let ids = self.picked.iter().flat_map(|picked| picked[Shape::Property as usize].clone());
        ids.map(|id| (Id(id), &self.tables[id as usize]))
    }

    fn perform(&self, task: &Task) -> TaskOutput {
        let (world, mut made, mut table) = (&self.evaluator.world, TaskOutput::new(), Vec::new());
        match *task {
            Task::Unary(rule, shape, ref concepts) => {
                for of in concepts.clone().map(Id) {
                    world.unary(rule, shape, &self.tables[of.index()], &mut table);
                    self.offer(Step::Unary(rule, of), rule.result(shape), &table, &mut made);
                }
            }
            Task::Binary(rule, shape, ref pairs) => {
                for (right, lefts) in pairs {
                    let aligned =
                        world.align(rule.binding(), rule.joint(shape), &self.tables[right.index()]);
                    for left in lefts.clone().map(Id) {
                        world.binary(
                            rule,
                            shape,
                            [&self.tables[left.index()], &aligned],
                            &mut table,
                        );
                        let step = Step::Binary(rule, left, *right);
                        self.offer(step, rule.result(shape), &table, &mut made);
                    }
                }
            }
        }
        made
    }

    #[inline]
    fn offer(&self, step: Step, shape: Shape, table: &[u64], made: &mut TaskOutput) {
        let fingerprint = fingerprint(shape, table);
        if let Some(&earlier) = self.known.get(&fingerprint) {
            if shape == Shape::Property && self.budget.notes_rediscoveries {
                made.rediscoveries.push((step, earlier));
            }
            return;
        }
        let world = &self.evaluator.world;
        let one = Candidate::measure(world, (step, shape, fingerprint), table, &mut made.keys);
        made.candidates[one.shard()].push(one);
    }

    /// The distinct new concepts, by shard.
    fn sift(&mut self, outputs: Vec<TaskOutput>) -> Vec<Vec<Candidate>> {
        let mut dealt: Vec<Vec<Vec<Candidate>>> = vec![Vec::new(); SHARDS];
        for made in outputs {
            self.rediscoveries.extend(made.rediscoveries);
            dealt.iter_mut().zip(made.candidates).for_each(|(pile, more)| pile.push(more));
        }
        let sift = |(shard, pile): (&mut Shard, Vec<Vec<Candidate>>)| {
            let mut candidates = pile.concat();
            shard.sift(&mut candidates);
            candidates.shrink_to_fit();
            candidates
        };
        self.shards.par_iter_mut().zip(dealt).map(sift).collect()
    }

    /// Notes the concepts that categorise in a new way.
    fn record(&mut self, candidates: &[Vec<Candidate>]) {
        let firsts = candidates.par_iter().flatten_iter().filter(|one| one.is_first);
        let firsts: Vec<_> = firsts.map(|one| one.step).collect();
        for step in firsts.into_iter().take(self.budget.concepts - self.clearest.len()) {
            self.clearest.push(self.steps.push(step));
            self.tables.push(Bits::new());
        }
    }

    /// Keeps the tables of the concepts that the agents want to develop.
    fn pick(&mut self, candidates: &[Vec<Candidate>], given: &(impl Fn(Given) -> Bits + Sync)) {
        let choose = |&shape: &Shape| {
            let alike: Vec<_> = candidates.iter().flatten().filter(|c| c.shape == shape).collect();
            let count = self.budget.developed(shape, self.evaluator.world.words(shape));
            let table = |one: &&Candidate| match one.step {
                Step::Given(background) => given(background),
                step => self.table(step),
            };
            let chosen = agent::pick(&self.budget.agents, &alike, count);
            let tables: Vec<_> = chosen.par_iter().map(table).collect();
            (chosen, tables)
        };
        let choices: Vec<_> = Shape::ALL.par_iter().map(choose).collect();
        let mut picked: [Range<u32>; _] = Default::default();
        for (ids, (chosen, tables)) in picked.iter_mut().zip(choices) {
            *ids = self.steps.len() as u32..(self.steps.len() + chosen.len()) as u32;
            self.known.extend(chosen.iter().map(|c| (c.fingerprint, self.steps.push(c.step))));
            self.tables.extend(tables);
        }
        self.picked.push(picked);
    }
}

impl TaskOutput {
    fn new() -> Self {
        Self { candidates: vec![Vec::new(); SHARDS], rediscoveries: Vec::new(), keys: Vec::new() }
    }
}
