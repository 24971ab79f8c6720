//! Inquiries on rigs whose law is known, and the incline.

use std::convert::Infallible;

use control::Monitor;
use equation_finder::{Settings, Verdict};
use experiment_loop::incline::{Robot, confront};
use experiment_loop::{Apparatus, Ending, Inquiry, Measurement, Outcome, Range};
use known_laws::KnownLaw;

const QUICK: Settings =
    Settings { effort: control::Effort::QUICK, last_stage: equation_finder::Stage::Sums, seed: 0 };

fn inquire(
    law: &KnownLaw,
    apparatus: &mut impl Apparatus<Error = Infallible>,
    earlier: &[Measurement],
    budget: usize,
) -> Outcome {
    let ranges = law.ranges.iter().map(|&[low, high]| Range::new(low, high).unwrap()).collect();
    let inquiry = Inquiry { ranges, budget, search: QUICK };
    inquiry.run(apparatus, earlier, &Monitor::default()).unwrap()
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
