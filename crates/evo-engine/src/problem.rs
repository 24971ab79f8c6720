use std::cmp::Ordering;

use rand::RngExt;

use crate::Stream;

/// What is searched for.
pub trait Problem: Sync {
    /// A candidate.
    type Genome: Clone + Send + Sync;
    /// How good a candidate is. Greater is fitter.
    type Fitness: Ord + Clone + Send + Sync;
    /// Working memory that evaluations reuse. No result may depend on what is left in it.
    type Scratch: Default + Send;

    /// A member of the first generation.
    fn spawn(&self, rng: &mut Stream) -> Self::Genome;

    /// Overwrites `child` with an offspring of `parents`.
    fn breed(&self, parents: &Parents<Self>, child: &mut Self::Genome, rng: &mut Stream);

    /// Scores a genome, which may keep what its offspring can reuse.
    fn evaluate(
        &self,
        genome: &mut Self::Genome,
        scratch: &mut Self::Scratch,
        rng: &mut Stream,
    ) -> Self::Fitness;

    /// Whether this fitness ends a search under [`Limits::until_solved`](crate::Limits).
    fn is_solved(&self, _fitness: &Self::Fitness) -> bool {
        false
    }
}

/// A genome with its fitness.
#[derive(Debug)]
pub struct Individual<P: Problem + ?Sized> {
    /// The candidate.
    pub genome: P::Genome,
    /// Its score.
    pub fitness: P::Fitness,
}

impl<P: Problem + ?Sized> Clone for Individual<P> {
    fn clone(&self) -> Self {
        Self { genome: self.genome.clone(), fitness: self.fitness.clone() }
    }
}

/// The last generation, as one child's source of parents.
#[expect(missing_debug_implementations, reason = "genomes need not be printable")]
pub struct Parents<'a, P: Problem + ?Sized> {
    pub(crate) population: &'a [Individual<P>],
    pub(crate) tournament: usize,
}

impl<'a, P: Problem + ?Sized> Parents<'a, P> {
    /// The fittest of a few members drawn at random, with replacement.
    pub fn pick(&self, rng: &mut Stream) -> &'a P::Genome {
        let mut draw = || &self.population[rng.random_range(0..self.population.len())];
        let mut winner = draw();
        for _ in 1..self.tournament {
            let rival = draw();
            winner = std::hint::select_unpredictable(rival.fitness > winner.fitness, rival, winner);
        }
        &winner.genome
    }
}

/// A real-valued fitness under which NaN ranks last.
#[derive(Debug, Clone, Copy)]
pub struct Score(f64);

impl Score {
    /// Greater is fitter.
    #[inline]
    pub fn new(value: f64) -> Self {
        // Adding zero turns −0 into +0, which `total_cmp` would otherwise tell apart.
        Self(if value.is_nan() { f64::NEG_INFINITY } else { value + 0.0 })
    }

    /// The number, which is −∞ for NaN.
    pub fn value(self) -> f64 {
        self.0
    }
}

impl Ord for Score {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Score {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Score {}
