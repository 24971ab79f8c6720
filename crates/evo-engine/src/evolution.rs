use control::{Halt, Monitor};
use rayon::prelude::*;

use crate::{Individual, Parents, Problem, stream};

/// Pieces of a generation for each thread, so that one slow piece does not idle the others.
const PIECES_PER_THREAD: usize = 4;

/// How one generation gives way to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    /// Children replace all their parents, who are chosen by tournament.
    Generational {
        /// The number of genomes.
        population: usize,
        /// How many compete to be a parent.
        tournament: usize,
    },
    /// (μ+λ): the fittest of parents and children together survive, and each is as likely to breed.
    ///
    /// A child displaces a parent of equal fitness, and such twins survive only where there is room
    /// to spare, so that copies of one genome cannot fill the population.
    KeepBest {
        /// μ, the number that survive.
        parents: usize,
        /// λ, the number bred in each generation.
        children: usize,
    },
}

impl Scheme {
    /// The sizes of the population, of a brood and of a tournament.
    fn sizes(self) -> (usize, usize, usize) {
        match self {
            Self::Generational { population, tournament } => (population, population, tournament),
            Self::KeepBest { parents, children } => (parents, children, 1),
        }
    }
}

/// When a run ends, if the user does not end it first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    generations: usize,
    stop_when_solved: bool,
}

impl Limits {
    /// Runs until this many generations, the first included, have been evaluated.
    pub fn generations(generations: usize) -> Self {
        Self { generations, stop_when_solved: false }
    }

    /// The same, but stops as soon as [`Problem::is_solved`] holds for the best so far.
    pub fn until_solved(generations: usize) -> Self {
        Self { generations, stop_when_solved: true }
    }
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    /// It made all its generations.
    Generations,
    /// It found a solution.
    Solved,
    /// The user's time limit passed.
    TimeLimit,
    /// The user interrupted it.
    Interrupted,
}

impl From<Halt> for StopReason {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::TimeLimit => Self::TimeLimit,
            Halt::Interrupted => Self::Interrupted,
        }
    }
}

impl StopReason {
    /// Whether the user ended the run, so that its result is not repeatable.
    pub fn is_cut_short(self) -> bool {
        matches!(self, Self::TimeLimit | Self::Interrupted)
    }
}

/// A population under way. It can be run again with wider limits.
#[expect(missing_debug_implementations, reason = "genomes need not be printable")]
pub struct Evolution<'a, P: Problem> {
    problem: &'a P,
    scheme: Scheme,
    seed: u64,
    generations: usize,
    population: Vec<Individual<P>>,
    children: Vec<Individual<P>>,
    scratches: Vec<P::Scratch>,
    best: Individual<P>,
}

impl<'a, P: Problem> Evolution<'a, P> {
    /// Spawns and evaluates the first generation.
    ///
    /// # Panics
    ///
    /// If the scheme's population or brood is empty.
    pub fn new(problem: &'a P, scheme: Scheme, seed: u64) -> Self {
        let (population, brood, _) = scheme.sizes();
        let spawn = |scratch: &mut P::Scratch, slot: usize| {
            let rng = &mut stream(seed, 0, slot as u64);
            let mut genome = problem.spawn(rng);
            Individual { fitness: problem.evaluate(&mut genome, scratch, rng), genome }
        };
        let population: Vec<_> =
            (0..population).into_par_iter().map_init(P::Scratch::default, spawn).collect();
        let pieces = PIECES_PER_THREAD * (rayon::current_num_threads() - 1) + 1;
        Self {
            problem,
            scheme,
            seed,
            generations: 1,
            children: population.iter().cycle().take(brood).cloned().collect(),
            scratches: std::iter::repeat_with(P::Scratch::default).take(pieces).collect(),
            best: fittest(&population).clone(),
            population,
        }
    }

    /// Evolves until a limit is reached, calling `observer` after each new generation.
    pub fn run(
        &mut self,
        limits: Limits,
        monitor: &Monitor,
        mut observer: impl FnMut(&Self),
    ) -> StopReason {
        loop {
            if let Some(reason) = self.reached(limits).or_else(|| monitor.halt().map(Into::into)) {
                tracing::debug!(generations = self.generations, ?reason, "evolution stopped");
                return reason;
            }
            self.advance();
            observer(self);
        }
    }

    /// The fittest individual of any generation. Of equals, it is the earliest.
    pub fn best(&self) -> &Individual<P> {
        &self.best
    }

    /// The current generation.
    pub fn population(&self) -> &[Individual<P>] {
        &self.population
    }

    /// How many generations have been evaluated.
    pub fn generations(&self) -> usize {
        self.generations
    }

    fn reached(&self, limits: Limits) -> Option<StopReason> {
        if limits.stop_when_solved && self.problem.is_solved(&self.best.fitness) {
            return Some(StopReason::Solved);
        }
        (self.generations >= limits.generations).then_some(StopReason::Generations)
    }

    fn advance(&mut self) {
        self.breed_children();
        match self.scheme {
            Scheme::Generational { .. } => std::mem::swap(&mut self.population, &mut self.children),
            Scheme::KeepBest { parents, .. } => self.keep_best(parents),
        }
        self.generations += 1;
        let leader = fittest(&self.population);
        if leader.fitness > self.best.fitness {
            self.best = leader.clone();
            tracing::trace!(generation = self.generations, "a new best");
        }
    }

    /// The losers stay behind as `children`, to be written over.
    fn keep_best(&mut self, survivors: usize) {
        let (all, population) = (&mut self.children, &mut self.population);
        all.append(population);
        all.sort_by(|a, b| b.fitness.cmp(&a.fitness));
        let mut next = 0;
        while population.len() < survivors && next < all.len() {
            if population.last().is_some_and(|last| last.fitness == all[next].fitness) {
                next += 1;
            } else {
                population.push(all.remove(next));
            }
        }
        population.extend(all.drain(..survivors - population.len()));
    }

    fn breed_children(&mut self) {
        let (_, _, tournament) = self.scheme.sizes();
        let parents = Parents { population: &self.population, tournament };
        let (problem, seed, generation) = (self.problem, self.seed, self.generations as u64);
        let piece_size = self.children.len().div_ceil(self.scratches.len());
        let pieces = self.children.par_chunks_mut(piece_size).zip(&mut self.scratches);
        pieces.enumerate().for_each(|(piece, (children, scratch))| {
            for (slot, child) in (piece * piece_size..).zip(children) {
                let rng = &mut stream(seed, generation, slot as u64);
                problem.breed(&parents, &mut child.genome, rng);
                child.fitness = problem.evaluate(&mut child.genome, scratch, rng);
            }
        });
    }
}

fn fittest<P: Problem>(population: &[Individual<P>]) -> &Individual<P> {
    // `max_by_key` keeps the last of equals.
    population.iter().rev().max_by_key(|member| &member.fitness).expect("a population is not empty")
}
