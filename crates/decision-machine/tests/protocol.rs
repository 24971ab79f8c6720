//! The protocol and its audit, on series whose answer is known.

use control::{Effort, Monitor};
use decision_machine::{Error, Replay, Settings, Split, audit, published, replicate, run};
use evo_engine::StopReason;
use walk_gen::Process;

fn quick() -> Settings {
    Settings {
        generations: 10,
        effort: Effort::NORMAL.times(0.01),
        shuffles: 19,
        ..Settings::default()
    }
}

fn walk(points: usize, index: u64) -> Vec<f64> {
    Process::WALK.series(points, &mut walk_gen::stream(0, index))
}

fn split(series: &[f64]) -> Split {
    Split::new(series, &quick()).unwrap()
}

#[test]
fn on_noise_the_champion_fits_well_and_replays_like_a_coin() {
    let (split, settings) = (split(&walk(36, 0)), Settings { shuffles: 0, ..Settings::default() });
    let outcome = run(&split, &settings, &Monitor::default());
    assert_eq!(outcome.stop, StopReason::Solved);
    assert!(settings.rules.are_met(&outcome.champion.fit) && outcome.champion.generations >= 80);

    let replay = audit(&outcome.champion, &split, &settings, &Monitor::default()).champion;
    let rises = split.moves().iter().filter(|&&m| m > 0.0).count() as f64 / 29.0;
    let p_up: f64 = outcome.champion.tree.strategies().iter().map(|s| s.weight * s.p_up).sum();
    let exact = p_up * rises + (1.0 - p_up) * (1.0 - rises);
    assert!((replay.mean.sd - exact).abs() < 0.012, "{} vs {exact}", replay.mean.sd);
    assert!((outcome.future.p_up(&outcome.future.steps[0]) - p_up).abs() < 0.06);
}

#[test]
fn a_steady_rise_is_fitted_exactly_and_the_fit_survives_replay() {
    let line: Vec<f64> = (0..40).map(|step| 2.0 * f64::from(step)).collect();
    let settings = Settings { order: 1, generations: 40, ..quick() };
    let split = Split::new(&line, &settings).unwrap();
    let outcome = run(&split, &settings, &Monitor::default());
    assert_eq!((outcome.champion.fit.sd, outcome.champion.fit.mae_machine), (1.0, 0.0));
    assert!(Replay::new(&outcome.champion.tree, &split, &settings).mean.sd > 0.99);
    assert!(outcome.verification.average.errors.mae.unwrap() < 0.1);
    assert_eq!(outcome.verification.last_value.errors.mae, Some(7.0));
}

#[test]
fn eq_21_has_the_mean_beliefs_that_support_our_reading() {
    let strategies = published::operator().strategies();
    let mean_belief = |chance: fn(f64) -> f64| {
        let taken = |power: fn(f64) -> f64| -> f64 {
            strategies.iter().map(|s| s.weight * power(chance(s.p_up))).sum()
        };
        (100.0 * taken(|p| p * p) / taken(|p| p)).round()
    };
    assert_eq!((mean_belief(|p| p), mean_belief(|p| 1.0 - p)), (53.0, 48.0));
}

#[test]
fn the_verify_points_reach_neither_the_champion_nor_its_forecasts() {
    let (series, mut altered) = (walk(36, 1), walk(36, 1));
    altered[30..].fill(-500.0);
    let [a, b] = [series, altered].map(|s| run(&split(&s), &quick(), &Monitor::default()));
    assert_eq!(a.champion, b.champion);
    assert_eq!(a.verification.average.values, b.verification.average.values);
    assert_eq!(b.future.start, -500.0);
}

#[test]
fn shuffle_p_values_on_noise_are_spread_evenly() {
    let settings = Settings { generations: 2, ..quick() };
    let p_value = |index| {
        let (split, settings) =
            (split(&walk(36, index)), Settings { seed: index, ..settings.clone() });
        let champion = run(&split, &settings, &Monitor::default()).champion;
        audit(&champion, &split, &settings, &Monitor::default()).shuffles.unwrap().p_value
    };
    let mean = (0..50).map(p_value).sum::<f64>() / 50.0;
    // Uniform on twentieths has mean 0.525, with a standard error of 0.041 here.
    assert!((mean - 0.525).abs() < 0.13, "{mean}");
}

#[test]
fn one_thread_matches_many() {
    let all = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (split, settings, monitor) = (split(&walk(80, 2)), quick(), Monitor::default());
        pool.install(|| {
            let outcome = run(&split, &settings, &monitor);
            let audit = audit(&outcome.champion, &split, &settings, &monitor);
            (outcome, audit, replicate(4, &settings, &monitor))
        })
    };
    assert_eq!(all(1), all(3));
}

#[test]
fn missing_points_and_extreme_scales_give_finite_figures() {
    for scale in [1e-200, 1.0, 1e200] {
        let mut series: Vec<_> = walk(50, 3).iter().map(|value| value * scale).collect();
        [7, 43, 46].into_iter().for_each(|gap| series[gap] = f64::NAN);
        let outcome = run(&split(&series), &quick(), &Monitor::default());
        assert!(outcome.champion.fit.sd > 0.5 && outcome.champion.fit.mae_machine < 50.0 * scale);
        assert_eq!(outcome.verification.last_value.values[0], series[42]);
        assert!(outcome.verification.average.errors.mae.unwrap() < 50.0 * scale);
    }
}

#[test]
fn blank_rows_at_the_end_are_not_held_back_to_verify() {
    let padded = [walk(36, 3), vec![f64::NAN; 8]].concat();
    assert_eq!(split(&padded).verify(), &padded[30..36]);
}

#[test]
fn an_interrupted_run_keeps_its_best_so_far() {
    let (split, monitor) = (split(&walk(36, 4)), Monitor::default());
    monitor.interrupt();
    let outcome = run(&split, &quick(), &monitor);
    assert_eq!((outcome.stop, outcome.champion.passes), (StopReason::Interrupted, 300));
    assert_eq!(audit(&outcome.champion, &split, &quick(), &monitor).shuffles, None);
}

#[test]
fn unusable_series_are_refused() {
    let refusal = |series: &[f64]| Split::new(series, &quick()).unwrap_err();
    assert_eq!(refusal(&[1.0, 2.0, 1.0]), Error::TooShort { points: 3, needed: 12, horizon: 6 });
    assert_eq!(refusal(&[4.0; 30]), Error::Constant(6));
    assert_eq!(refusal(&[1e300; 30]), Error::TooLarge(1e300));
    assert_eq!(refusal(&walk(100_001, 0)), Error::TooLong(100_001));
}
