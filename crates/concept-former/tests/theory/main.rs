//! Theories formed and questioned through the public interface.

mod integers;
mod new_tables;
mod tables;
mod verdicts;

use concept_former::{Explanation, Labels, Settings, Theory};
use control::Monitor;

fn explain(theory: &Theory, labels: &Labels) -> Explanation {
    theory.explain(labels, &Settings::default(), &Monitor::default())
}

#[test]
fn theories_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Theory, Explanation, Labels, Settings)>();
}
