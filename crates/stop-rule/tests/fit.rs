//! Fitting on games whose best rule is known, and on noise.

use control::{Effort, Monitor};
use stop_rule::*;
use walk_gen::Process;

fn walks(process: Process, count: u64, seed: u64) -> Vec<Vec<f64>> {
    (0..count).map(|index| process.series(21, &mut walk_gen::stream(seed, index))).collect()
}

fn quick(task: Task) -> Settings {
    Settings { task, max_size: 2, effort: Effort::NORMAL.times(0.5), ..Settings::default() }
}

fn try_fit(walks: &[Vec<f64>], settings: &Settings) -> Result<Finding, Error> {
    fit(
        &Episodes::Separate(walks.iter().map(Vec::as_slice).collect()),
        settings,
        &Monitor::default(),
    )
}

fn above() -> Task {
    Task { reward: Reward::Above, ..Task::default() }
}

#[test]
fn to_end_above_it_finds_the_optimal_rule_and_admits_that_a_baseline_is_as_good() {
    let finding = try_fit(&walks(Process::WALK, 2000, 0), &quick(above())).unwrap();
    assert_eq!(finding.policy.text(), "gain > 0");
    assert_eq!((finding.verdict, finding.rival), (Verdict::NoBetter, Baseline::FirstAbove));
}

#[test]
fn under_momentum_it_stops_at_a_fall() {
    let finding = try_fit(&walks(Process::MOMENTUM, 8000, 0), &quick(Task::default())).unwrap();
    // After a fall, waiting is worth −2 + 0.3 × 2/0.3 = 0, so small falls may go either way.
    assert!(finding.policy.text().starts_with("move1 <= "), "{}", finding.policy.text());
    assert_eq!(finding.policy.choose(&[100.0, 101.0, 110.0, 101.0], 20), Choice::Taken(3));
    // Half the walks start up. Each later move is then worth 2, and is reached with chance 0.7ⁿ.
    assert!((finding.value.mean - 0.5 * 2.0 / 0.3).abs() < 4.0 * finding.value.stderr);
    assert_eq!(finding.verdict, Verdict::Better);
}

#[test]
fn the_original_is_used_only_where_it_helps() {
    let independent = try_fit(&walks(Process::INDEPENDENT, 2000, 0), &quick(Task::default()));
    assert!(independent.unwrap().policy.text().contains("original"));

    let mut shifted = walks(Process::MOMENTUM, 4000, 1);
    for (offset, walk) in shifted.iter_mut().enumerate() {
        walk.iter_mut().for_each(|value| *value += (offset % 500) as f64);
    }
    assert!(
        !try_fit(&shifted, &quick(Task::default())).unwrap().policy.text().contains("original")
    );
}

#[test]
fn units_and_direction_change_no_decision() {
    let plain = walks(Process::REVERTING, 400, 0);
    let expected = try_fit(&plain, &quick(Task::default())).unwrap();
    for exponent in [-200, -2, 3, 200] {
        let scale = |value: &f64| format!("{value}e{exponent}").parse().unwrap();
        let scaled: Vec<Vec<f64>> =
            plain.iter().map(|walk| walk.iter().map(scale).collect()).collect();
        let finding = try_fit(&scaled, &quick(Task::default())).unwrap();
        assert_eq!(finding.steps, expected.steps, "{}", finding.policy.text());
    }
    let buying =
        try_fit(&walks(Process::WALK, 2000, 0), &quick(Task { minimise: true, ..above() }));
    assert_eq!(buying.unwrap().policy.choose(&[100.0, 103.0, 99.5, 90.0], 20), Choice::Taken(2));
}

#[test]
fn on_fair_walks_the_verdict_is_rarely_better() {
    let settings = Settings { effort: Effort::NORMAL.times(1.0 / 12.0), ..quick(Task::default()) };
    let (mut separate, mut windows) = (0, 0);
    for seed in 0..100 {
        let verdict = try_fit(&walks(Process::WALK, 200, seed), &settings).unwrap().verdict;
        separate += usize::from(verdict == Verdict::Better);
        let series = &Process::WALK.series(1000, &mut walk_gen::stream(seed, 0));
        let finding =
            fit(&Episodes::Windows { series, horizon: 10 }, &settings, &Monitor::default());
        let verdict = finding.unwrap().verdict;
        assert_ne!(verdict, Verdict::TooShort);
        windows += usize::from(verdict == Verdict::Better);
    }
    assert!(separate <= 5 && windows <= 5, "{separate} and {windows} of 100");
}

#[test]
fn on_fair_walks_no_game_makes_the_verdict_often_better() {
    let decline = Task { may_decline: true, ..Task::default() };
    let games = [
        decline,
        Task { minimise: true, ..decline },
        Task { cost: 0.5, ..decline },
        Task { cost: 0.04, ..above() },
        Task { cost: 0.1, may_decline: true, minimise: true, ..above() },
    ];
    for task in games {
        let settings = Settings { effort: Effort::QUICK, ..quick(task) };
        let verdict = |seed| try_fit(&walks(Process::WALK, 1000, seed), &settings).unwrap().verdict;
        // At the 5% level, more than 3 of 20 has a chance of 1.6%.
        let better = (0..20).filter(|&seed| verdict(seed) == Verdict::Better).count();
        assert!(better <= 3, "{better} of 20 for {task:?}");
    }
}

#[test]
fn a_rule_that_only_plays_a_fair_walk_well_is_advised_but_is_not_better() {
    let task = Task { cost: 0.04, ..above() };
    let finding = try_fit(&walks(Process::WALK, 8000, 0), &quick(task)).unwrap();
    assert_eq!(
        (finding.verdict, finding.rival, finding.advice),
        (Verdict::NoBetter, Baseline::RandomWalk, None)
    );
}

#[test]
fn patterns_are_still_better_where_a_rule_may_decline_and_waiting_costs() {
    let task = Task { may_decline: true, cost: 0.5, ..Task::default() };
    for process in [Process::MOMENTUM, Process::INDEPENDENT] {
        let finding =
            try_fit(&walks(process, 12_000, 0), &Settings { task, ..Settings::default() }).unwrap();
        assert_eq!(finding.verdict, Verdict::Better, "{process:?}");
    }
}

#[test]
fn the_order_of_the_episodes_changes_nothing() {
    let mut walks = walks(Process::REVERTING, 400, 0);
    let expected = try_fit(&walks, &quick(Task::default()));
    walks.reverse();
    walks.rotate_left(77);
    assert_eq!(try_fit(&walks, &quick(Task::default())), expected);
}

#[test]
fn episodes_on_another_scale_are_refused_unless_the_rule_has_none() {
    let check = |policy: &Policy, factor: f64| {
        let mut walks = walks(Process::REVERTING, 50, 1);
        walks.iter_mut().flatten().for_each(|value| *value *= factor);
        policy.check_scale(&Vec::from_iter(walks.iter().map(Vec::as_slice)))
    };
    let fitted = |task| try_fit(&walks(Process::REVERTING, 2000, 0), &quick(task)).unwrap().policy;
    let (absolute, sign) = (fitted(Task::default()), fitted(above()));
    assert!([0.0, 0.5, 1.0, 3.0].iter().all(|&factor| check(&absolute, factor).is_ok()));
    assert!(matches!(check(&absolute, 1e3), Err(Error::LargerScale { .. })));
    assert!(matches!(check(&absolute, 1e-3), Err(Error::SmallerScale { .. })));
    assert_eq!(
        (&*sign.text(), check(&sign, 1e3), check(&sign, 1e-3)),
        ("gain > 0", Ok(()), Ok(()))
    );
}

#[test]
fn an_episode_that_ends_because_it_fell_does_not_give_its_end_away() {
    let mut walks = walks(Process::WALK, 2000, 2);
    for walk in &mut walks {
        walk.truncate(walk.iter().position(|&value| value <= 80.0).map_or(21, |fall| fall + 1));
    }
    let blind = try_fit(&walks, &quick(Task::default())).unwrap();
    assert!(blind.value.t() < 3.0 && blind.policy.horizon() == Some(20));
    let told = try_fit(&walks, &Settings { known_lengths: true, ..quick(Task::default()) });
    assert!(told.unwrap().value.t() > 5.0);
}

#[test]
fn a_policy_waits_declines_or_is_forced_as_the_game_says() {
    let policy = |may_decline| {
        try_fit(&walks(Process::WALK, 2000, 0), &quick(Task { may_decline, ..above() }))
            .unwrap()
            .policy
    };
    let falling = [100.0, 95.0, 90.0, 120.0];
    assert_eq!(policy(false).choose(&falling[..3], 20), Choice::Waiting);
    assert_eq!(policy(false).choose(&falling, 2), Choice::Forced(2));
    assert_eq!(policy(true).choose(&falling, 2), Choice::Declined);
}

#[test]
fn one_thread_matches_many() {
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| try_fit(&walks(Process::INDEPENDENT, 400, 0), &quick(Task::default())))
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn little_or_constant_data_gets_an_error_or_an_honest_verdict() {
    let verdict = |walks: &[Vec<f64>]| try_fit(walks, &quick(Task::default())).map(|f| f.verdict);
    assert_eq!(
        verdict(&walks(Process::WALK, 7, 0)),
        Err(Error::TooFewEpisodes { found: 7, needed: 8 })
    );
    assert_eq!(verdict(&walks(Process::MOMENTUM, 8, 0)), Ok(Verdict::TooShort));
    assert_eq!(verdict(&vec![vec![0.0; 2]; 200]), Ok(Verdict::NoBetter));
}
