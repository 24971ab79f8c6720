//! The engine on a problem whose optimum is known.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use control::Progress;
use evo_engine::*;
use rand::RngExt;

/// Finds the top of a parabola at 3, through noise of the given size.
struct Parabola {
    noise: f64,
}

impl Problem for Parabola {
    type Genome = f64;
    type Fitness = Score;
    type Scratch = ();

    fn spawn(&self, rng: &mut Stream) -> f64 {
        rng.random_range(-10.0..0.0)
    }

    fn breed(&self, parents: &Parents<Self>, child: &mut f64, rng: &mut Stream) {
        *child = (parents.pick(rng) + parents.pick(rng)) / 2.0 + rng.random_range(-0.5..0.5);
    }

    fn evaluate(&self, x: &mut f64, (): &mut (), rng: &mut Stream) -> Score {
        Score::new(self.noise * rng.random::<f64>() - (*x - 3.0) * (*x - 3.0))
    }

    fn is_solved(&self, fitness: &Score) -> bool {
        fitness.value() > -1e-6
    }
}

const EXACT: Parabola = Parabola { noise: 0.0 };
const SCHEME: Scheme = Scheme::Generational { population: 101, tournament: 3 };

const KEEP_BEST: Scheme = Scheme::KeepBest { parents: 5, children: 21 };

fn genomes(evolution: &Evolution<Parabola>) -> Vec<f64> {
    evolution.population().iter().map(|member| member.genome).collect()
}

#[test]
fn keeping_the_best_never_loses_it_and_keeps_no_twins() {
    let mut evolution = Evolution::new(&EXACT, KEEP_BEST, 0);
    let reason = evolution.run(Limits::until_solved(2000), &Monitor::default(), |evolution| {
        let population = evolution.population();
        assert_eq!((population.len(), population[0].fitness), (5, evolution.best().fitness));
        assert!(population.is_sorted_by(|a, b| a.fitness > b.fitness));
    });
    assert_eq!(reason, StopReason::Solved);
}

#[test]
fn tournaments_find_the_known_optimum() {
    let mut evolution = Evolution::new(&EXACT, SCHEME, 0);
    let reason = evolution.run(Limits::until_solved(500), &Monitor::default(), |_| {});
    assert_eq!(reason, StopReason::Solved);
    assert!((evolution.best().genome - 3.0).abs() < 1e-3);
}

#[test]
fn one_thread_matches_many() {
    let run = |scheme, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut evolution = Evolution::new(&Parabola { noise: 1.0 }, scheme, 5);
            evolution.run(Limits::generations(30), &Monitor::default(), |_| {});
            (genomes(&evolution), evolution.best().genome)
        })
    };
    for (scheme, threads) in [(SCHEME, 2), (SCHEME, 7), (KEEP_BEST, 3)] {
        assert_eq!(run(scheme, 1), run(scheme, threads));
    }
}

#[test]
fn a_resumed_run_matches_an_unbroken_one_and_the_observer_sees_each_generation() {
    let (mut broken, mut seen) = (Evolution::new(&EXACT, SCHEME, 1), Vec::new());
    for limit in [3, 6] {
        let limits = Limits::generations(limit);
        let reason = broken.run(limits, &Monitor::default(), |e| seen.push(e.generations()));
        assert_eq!(reason, StopReason::Generations);
    }
    let mut whole = Evolution::new(&EXACT, SCHEME, 1);
    whole.run(Limits::generations(6), &Monitor::default(), |_| {});
    assert_eq!(genomes(&broken), genomes(&whole));
    assert_eq!(seen, [2, 3, 4, 5, 6]);
}

#[test]
fn a_monitor_ends_a_run_with_its_reason() {
    let mut evolution = Evolution::new(&EXACT, SCHEME, 0);
    let (limits, monitor) = (Limits::generations(100), Monitor::default());
    let reason = evolution.run(limits, &monitor, |_| assert!(!monitor.interrupt()));
    assert_eq!((reason, evolution.generations()), (StopReason::Interrupted, 2));

    let expired = Monitor::new(|_| {}, Some(Duration::ZERO));
    assert_eq!(evolution.run(limits, &expired, |_| {}), StopReason::TimeLimit);
}

#[test]
fn a_monitor_passes_on_progress() {
    let left = Arc::new(AtomicUsize::new(0));
    let shared = Arc::clone(&left);
    let count_down = move |progress: Progress| match progress {
        Progress::Stage { steps, .. } => shared.store(steps, Ordering::Relaxed),
        Progress::Step => drop(shared.fetch_sub(1, Ordering::Relaxed)),
        Progress::Note(_) => {}
    };
    let monitor = Monitor::new(count_down, None);
    monitor.stage("counting", 5);
    monitor.step();
    assert_eq!(left.load(Ordering::Relaxed), 4);
}

#[test]
fn nan_ranks_last_and_zeros_are_equal() {
    assert!(Score::new(f64::NAN) < Score::new(f64::MIN));
    assert!(Score::new(-0.0).cmp(&Score::new(0.0)).is_eq());
}
