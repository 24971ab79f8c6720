//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use evo_engine::{Evolution, Limits, Monitor, Parents, Problem, Scheme, Stream};
use rand::RngExt;

/// Come as near as possible to a number that is hard to hit.
struct Nearest;

impl Problem for Nearest {
    type Genome = u64;
    type Fitness = u64;
    type Scratch = ();

    fn spawn(&self, rng: &mut Stream) -> u64 {
        rng.random()
    }

    fn breed(&self, parents: &Parents<Self>, child: &mut u64, rng: &mut Stream) {
        *child = parents.pick(rng) ^ 1 << rng.random_range(0..64);
    }

    fn evaluate(&self, number: &mut u64, _: &mut (), _: &mut Stream) -> u64 {
        !number.abs_diff(u64::MAX / 3)
    }
}

#[test]
fn the_best_genome_after_so_many_generations() {
    let line = |generations| {
        let scheme = Scheme::Generational { population: 50, tournament: 3 };
        let mut evolution = Evolution::new(&Nearest, scheme, 0);
        evolution.run(Limits::until_solved(generations), &Monitor::default(), |_| {});
        format!("{generations}: {:016x}", evolution.best().genome)
    };
    insta::assert_snapshot!([1, 5, 20, 60].map(line).join("\n"));
}
