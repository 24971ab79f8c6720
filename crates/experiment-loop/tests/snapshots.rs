//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use control::Monitor;
use experiment_loop::notebook::{Descent, NOISE, REALITY};
use experiment_loop::{Entry, Inquiry, Range};

#[test]
fn the_settings_that_an_inquiry_chooses() {
    let rng = &mut walk_gen::stream(0, 0);
    let mut enzyme =
        |s: &[f64]| Ok::<_, ()>(84.0 * s[0] / (2.6 + s[0]) * (1.0 + 0.01 * walk_gen::normal(rng)));
    let inquiry = Inquiry::new(vec![Range::new(0.1, 50.0).unwrap()]);
    let outcome = inquiry.run(&mut enzyme, &[], &Monitor::default()).unwrap();
    let line = |Entry { measurement, purpose, prediction }: &Entry| {
        format!(
            "{purpose:?} {:.4?} {:.3?}",
            measurement.settings,
            prediction.map(|said| said.value)
        )
    };
    let lines: Vec<_> = outcome.entries.iter().map(line).collect();
    insta::assert_snapshot!(format!("{}\n{:?}", lines.join("\n"), outcome.ending));
}

#[test]
fn the_descent_towards_a_line() {
    let theories = Descent::new(REALITY, NOISE, 0).theories;
    let lines: Vec<_> = theories.iter().step_by(10).map(|line| format!("{line:.6?}")).collect();
    insta::assert_snapshot!(lines.join("\n"));
}
