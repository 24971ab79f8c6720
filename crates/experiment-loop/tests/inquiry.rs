//! Inquiries on rigs whose law is known, and the incline.

use std::convert::Infallible;

use control::Monitor;
use equation_finder::{Settings, Verdict};
use experiment_loop::incline::{Robot, confront};
use experiment_loop::{Apparatus, Ending, Error, Inquiry, Measurement, Outcome, Range};
use known_laws::KnownLaw;

const QUICK: Settings =
    Settings { effort: control::Effort::QUICK, last_stage: equation_finder::Stage::Sums, seed: 0 };

fn inquire(
    law: &KnownLaw,
    apparatus: &mut impl Apparatus<Error = Infallible>,
    earlier: &[Measurement],
    budget: usize,
) -> Outcome {
    inquiry(law, budget).run(apparatus, earlier, &Monitor::default()).unwrap()
}

fn inquiry(law: &KnownLaw, budget: usize) -> Inquiry {
    let ranges = law.ranges.iter().map(|&[low, high]| Range::new(low, high).unwrap()).collect();
    Inquiry { ranges, budget, search: QUICK }
}

fn measurements(outcome: &Outcome) -> Vec<Measurement> {
    outcome.entries.iter().map(|entry| entry.measurement.clone()).collect()
}

fn inhibitor() -> KnownLaw {
    KnownLaw::new("6.2*s/(1.7 + s + 0.8*i)", &[("s", 0.2, 40.0), ("i", 0.0, 10.0)]).unwrap()
}

#[test]
fn an_inquiry_reaches_the_law_within_the_ranges_with_or_without_noise() {
    let law = inhibitor();
    for noise in [0.01, 0.0] {
        let outcome = inquire(&law, &mut law.rig(noise, 0), &[], 100);
        assert_eq!(outcome.ending, Ending::Survived);
        assert!(law.is_recovered_by(&outcome.finding.equation.formula));
        for (column, &[low, high]) in outcome.rows.columns().iter().zip(&law.ranges) {
            assert!(column.iter().all(|x| (low..=high).contains(x)));
        }
    }
}

#[test]
fn an_inquiry_that_is_resumed_goes_on_as_it_would_have() {
    let law = inhibitor();
    let whole = inquire(&law, &mut law.rig(0.01, 1), &[], 100);
    let rig = &mut law.rig(0.01, 1);
    let first = inquire(&law, rig, &[], 13);
    assert_eq!((first.ending, first.entries.len()), (Ending::Budget, 13));
    assert_eq!(measurements(&inquire(&law, rig, &measurements(&first), 100)), measurements(&whole));
}

#[test]
fn pure_noise_gives_a_constant() {
    let law = KnownLaw::new("5", &[("a", -1.0, 1.0), ("b", 1.0, 9.0)]).unwrap();
    for seed in 0..3 {
        let outcome = inquire(&law, &mut law.rig(0.2, seed), &[], 60);
        assert_eq!(outcome.finding.equation.formula.size(), 1, "seed {seed}");
    }
}

#[test]
fn the_textbook_holds_only_on_the_ideal_incline() {
    let roll = |is_ideal| confront(Robot::new(is_ideal, 0), QUICK, &Monitor::default());
    let (real, ideal) = (roll(false), roll(true));
    assert_eq!(real.finding.equation.verdict(), Verdict::Accepted);
    assert_eq!(real.finding.generalisation.unwrap().equation.verdict(), Verdict::Accepted);
    assert_eq!(
        (real.textbook.verdict(), ideal.textbook.verdict()),
        (Verdict::Rejected, Verdict::Accepted)
    );
    assert!(real.textbook.deviations.iter().any(|deviation| deviation.column == 0));
    let gravity = ideal.textbook.constants[0];
    assert!((gravity.value - 9.81).abs() < 3.0 * gravity.error);
}

#[test]
fn earlier_measurements_outside_the_ranges_are_used_but_never_repeated() {
    let law = KnownLaw::new("3.3*x", &[("x", 1.0, 2.0)]).unwrap();
    let earlier =
        [3.0, 4.0, 5.0, 6.0, 7.0].map(|x| Measurement { settings: vec![x], value: 3.3 * x });
    let outcome = inquire(&law, &mut law.rig(0.01, 0), &earlier, 20);
    assert!(outcome.rows.columns()[0][5..].iter().all(|x| (1.0..=2.0).contains(x)));
}

fn resistor() -> KnownLaw {
    KnownLaw::new("2.3*x", &[("x", 1.0, 10.0)]).unwrap()
}

/// An inquiry into `law`, whose readings are what `change` makes of them and their count.
fn changed(law: &KnownLaw, seed: u64, mut change: impl FnMut(f64, f64) -> f64) -> Outcome {
    let (mut rig, mut counts) = (law.rig(0.01, seed), (0..).map(f64::from));
    let mut apparatus = |x: &[f64]| rig(x).map(|value| change(value, counts.next().unwrap()));
    inquire(law, &mut apparatus, &[], 30)
}

#[test]
fn a_drift_in_the_zero_or_the_gain_is_measured() {
    for seed in 0..5 {
        let zero = changed(&resistor(), seed, |value, count| value - 0.05 * count).drift.unwrap();
        assert!((zero.change + 0.05).abs() < 4.0 * zero.error && zero.share.is_none(), "{zero:?}");
        let gain = changed(&resistor(), seed, |value, count| value * (1.0 + 0.005 * count));
        assert!(gain.drift.unwrap().share.is_some_and(|share| (share - 0.005).abs() < 0.002));
    }
}

#[test]
fn a_steady_apparatus_is_seldom_said_to_drift_even_if_its_law_is_not_found() {
    let changes: [fn(f64, f64) -> f64; 3] = [
        |value, _| value,
        |value, _| value.round(),
        |value, _| value.clamp(6.0, 15.0) + value / 9.0,
    ];
    let drifts =
        |change| (0..10).filter(move |&seed| changed(&resistor(), seed, change).drift.is_some());
    // At the 5% level, more than 3 of 30 has a chance of 6%.
    assert!(changes.into_iter().flat_map(drifts).count() <= 3);
    assert_eq!(inquire(&inhibitor(), &mut inhibitor().rig(0.0, 0), &[], 30).drift, None);
}

#[test]
fn a_halted_inquiry_still_searches_its_measurements() {
    let (law, monitor) = (resistor(), Monitor::default());
    let (mut rig, mut counts) = (law.rig(0.01, 0), 1..);
    let mut apparatus = |settings: &[f64]| {
        if counts.next() == Some(6) {
            monitor.interrupt();
        }
        rig(settings)
    };
    let halted = inquiry(&law, 100).run(&mut apparatus, &[], &monitor).unwrap();
    let resumed = inquiry(&law, 100).run(&mut apparatus, &measurements(&halted), &monitor).unwrap();
    for outcome in [halted, resumed] {
        assert_eq!(
            (outcome.ending, outcome.rounds.len(), outcome.rows.rows()),
            (Ending::CutShort, 1, 6)
        );
        assert!(law.is_recovered_by(&outcome.finding.equation.formula));
    }
}

#[test]
fn a_failure_comes_with_the_law_so_far() {
    let (law, mut counts) = (resistor(), 0..5);
    let mut apparatus = |x: &[f64]| counts.next().map(|_| 2.3 * x[0]).ok_or("it broke");
    let failure = inquiry(&law, 100).run(&mut apparatus, &[], &Monitor::default());
    let Err(Error::Apparatus { so_far: Some(outcome), .. }) = failure else {
        panic!("{failure:?}")
    };
    assert!(outcome.rows.rows() == 5 && law.is_recovered_by(&outcome.finding.equation.formula));
}

#[test]
fn a_fixed_design_halves_the_widest_gap() {
    let (law, mut settings) = (KnownLaw::new("x", &[("x", -4.0, 4.0)]).unwrap(), vec![vec![-4.0]]);
    inquiry(&law, 100).fill_space(&mut settings, 3);
    assert_eq!(settings, [[-4.0], [4.0], [0.0]]);
}
