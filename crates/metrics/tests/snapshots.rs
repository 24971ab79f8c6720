//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use metrics::*;
use walk_gen::Process;

#[test]
fn scores_and_summaries_of_two_walks() {
    let [a, b, past] =
        [0, 1, 2].map(|index| Process::WALK.series(50, &mut walk_gen::stream(0, index)));
    let scores =
        [mae(&a, &b), mape(&a, &b), smape(&a, &b), mase(&a, &b, &past, 4)].map(Option::unwrap);
    let (estimate, band) = (Estimate::of_batches(&a, 5), Sample::from_iter(b).central(0.8));
    insta::assert_snapshot!(format!("{scores:.8?}\n{estimate:.8?}\n{band:.8?}\n{}", bell(40)));
}
