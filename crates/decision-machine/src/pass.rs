//! One sampled pass of a tree: a decision for each step, and the path that follows (eq. 11).

use evo_engine::Stream;
use expr_tree::gates::GateTree;
use fearless_simd::{Level, dispatch};
use quantum_ops::Direction;
use rand::Rng;

use crate::coins::SharedCoins;
use crate::lanes::{Evaluator, LANES};

/// The machine's decisions over some steps, and the positions that it calculates from them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pass {
    /// The belief in each action taken, negative for a guess of down. It is never zero, since an
    /// action with no belief is never drawn.
    pub(crate) convictions: Vec<f64>,
    /// The position after each step.
    pub calculated: Vec<f64>,
}

impl Pass {
    /// Each action taken, with the belief in it.
    pub fn decisions(&self) -> impl Iterator<Item = (Direction, f64)> {
        self.convictions.iter().map(|&c| (Direction::of(c).unwrap_or(Direction::Up), c.abs()))
    }
}

/// Where a pass starts, how long it is and how far it steps.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Course<'a> {
    pub(crate) start: f64,
    pub(crate) steps: usize,
    /// The first is taken in the direction guessed, and each other one in a random direction.
    pub(crate) strides: &'a [f64],
}

/// Draws passes into buffers that it reuses.
#[derive(Debug)]
pub struct Sampler {
    pub(crate) level: Level,
    evaluator: Evaluator,
    /// The belief for each way that the coins can fall, or nothing if it did not pay to list them.
    table: Vec<f64>,
    pub(crate) pass: Pass,
}

impl Default for Sampler {
    fn default() -> Self {
        let (evaluator, table, pass) = Default::default();
        Self { level: numerics::simd::level(), evaluator, table, pass }
    }
}

impl Sampler {
    pub(crate) fn sample(&mut self, tree: &GateTree, course: Course, rng: &mut Stream) -> &Pass {
        dispatch!(self.level, _ => self.fill(tree, course, rng));
        &self.pass
    }

    #[inline(always)]
    fn fill(&mut self, tree: &GateTree, course: Course, rng: &mut Stream) {
        self.tabulate(tree, course.steps);
        self.pass.convictions.clear();
        self.pass.calculated.clear();
        let mut position = course.start;
        for _ in 0..course.steps.div_ceil(LANES) {
            let convictions = act(self.beliefs(tree, rng), rng);
            let mut path = steps(&convictions, course.strides, rng);
            for step in &mut path {
                position += *step;
                *step = position;
            }
            self.pass.convictions.extend_from_slice(&convictions);
            self.pass.calculated.extend_from_slice(&path);
        }
        self.pass.convictions.truncate(course.steps);
        self.pass.calculated.truncate(course.steps);
    }

    /// Where a pass has more steps than the coins have outcomes, evaluates each outcome just once.
    #[inline(always)]
    fn tabulate(&mut self, tree: &GateTree, steps: usize) {
        self.table.clear();
        if steps <= LANES {
            return;
        }
        let coins = SharedCoins::of(tree);
        if 1 << coins.count >= steps {
            return;
        }
        for first in (0..1 << coins.count).step_by(LANES) {
            let mut tosses = coins.tosses(first);
            self.table.extend(self.evaluator.beliefs(tree, || tosses.next().unwrap_or(0)));
        }
    }

    #[inline(always)]
    fn beliefs(&mut self, tree: &GateTree, rng: &mut Stream) -> [f64; LANES] {
        match self.table.len() {
            0 => self.evaluator.beliefs(tree, || rng.next_u32()),
            outcomes => {
                let mut beliefs = [0.0; LANES];
                for (belief, draw) in beliefs.iter_mut().zip(draws(rng)) {
                    *belief = self.table[draw as usize & (outcomes - 1)];
                }
                beliefs
            }
        }
    }
}

/// Draws each lane's action from its belief in a rise.
#[inline(always)]
fn act(mut beliefs: [f64; LANES], rng: &mut Stream) -> [f64; LANES] {
    for (belief, draw) in beliefs.iter_mut().zip(draws(rng)) {
        let uniform = f64::from((draw >> 1) as i32) / f64::from(1_u32 << 31);
        *belief -= if uniform < *belief { 0.0 } else { 1.0 };
    }
    beliefs
}

/// Each lane's step by eq. 11.
#[inline(always)]
fn steps(convictions: &[f64; LANES], strides: &[f64], rng: &mut Stream) -> [f64; LANES] {
    let mut steps = *convictions;
    for step in &mut steps {
        *step = strides[0].copysign(*step);
    }
    for stride in &strides[1..] {
        let signs = rng.next_u64();
        for (lane, step) in steps.iter_mut().enumerate() {
            *step += f64::from_bits(stride.to_bits() ^ (signs >> lane) << 63);
        }
    }
    steps
}

#[inline(always)]
fn draws(rng: &mut Stream) -> [u32; LANES] {
    let mut draws = [0; LANES];
    for pair in draws.as_chunks_mut().0 {
        let bits = rng.next_u64();
        *pair = [bits as u32, (bits >> 32) as u32];
    }
    draws
}

#[cfg(test)]
mod tests {
    use evo_engine::stream;
    use expr_tree::gates::{GateNode, MAX_NODES};

    use super::*;
    use crate::published;
    use crate::training::Training;

    fn course(steps: usize) -> Course<'static> {
        Course { start: 100.0, steps, strides: &[5.0, 3.0, 1.0] }
    }

    fn random_trees() -> impl Iterator<Item = GateTree> {
        (0..200)
            .map(|slot| GateTree::random(1..=MAX_NODES, &mut stream(0, 0, slot), GateNode::random))
    }

    #[test]
    fn every_sampled_belief_is_that_of_a_listed_strategy() {
        let (mut sampler, rng) = (Sampler::default(), &mut stream(1, 0, 0));
        for (tree, steps) in random_trees().zip([29, 300].into_iter().cycle()) {
            let strategies = tree.strategies();
            for (action, belief) in sampler.sample(&tree, course(steps), rng).decisions() {
                let p_up = if action == Direction::Up { belief } else { 1.0 - belief };
                assert!(strategies.iter().any(|s| (s.p_up - p_up).abs() < 1e-12), "{tree}");
            }
        }
    }

    #[test]
    fn short_and_long_passes_draw_strategies_and_actions_by_their_weights() {
        let (tree, rng) = (published::operator(), &mut stream(2, 0, 0));
        let mut sampler = Sampler::default();
        for steps in [25, 1000] {
            let mut decisions = Vec::new();
            while decisions.len() < 400_000 {
                decisions.extend(sampler.sample(&tree, course(steps), rng).decisions());
            }
            for (weight, p_up) in [(0.125, 0.645411), (0.0625, 0.573524), (0.75, 0.5)] {
                let is_it =
                    |&&(way, p): &&(_, f64)| way == Direction::Up && (p - p_up).abs() < 1e-6;
                let share = decisions.iter().filter(is_it).count() as f64 / 400_000.0;
                assert!((share - weight * p_up).abs() < 0.003, "{steps} steps: {share}");
            }
        }
    }

    #[test]
    fn the_path_runs_on_from_itself_by_eq_11() {
        let mut sampler = Sampler::default();
        let pass = sampler.sample(&published::operator(), course(100), &mut stream(3, 0, 0));
        let before = std::iter::once(&100.0).chain(&pass.calculated);
        let lengths = pass.calculated.iter().zip(before).zip(pass.decisions());
        let mut lengths: Vec<_> =
            lengths.map(|((x, x0), (way, _))| (x - x0) * way.sign()).collect();
        lengths.sort_by(f64::total_cmp);
        lengths.dedup();
        assert_eq!(lengths, [1.0, 3.0, 7.0, 9.0]);
    }

    #[test]
    fn every_vector_level_gives_the_same_bits() {
        let walk = walk_gen::Process::WALK.series(70, &mut walk_gen::stream(0, 0));
        let training = Training::new(walk, 2).unwrap();
        let passes = numerics::simd::at_each_level(|| {
            let mut sampler = Sampler::default();
            let draw = |tree| {
                (sampler.score(&tree, &training, &mut stream(4, 0, 0)), sampler.pass.clone())
            };
            format!("{:?}", Vec::from_iter(random_trees().map(draw)))
        });
        assert!(passes.iter().all(|pass| *pass == passes[0]));
    }
}
