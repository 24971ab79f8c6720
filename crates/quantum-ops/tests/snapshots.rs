//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use quantum_ops::{Direction, Gate};

#[test]
fn the_belief_in_a_rise_of_each_sum_of_two_gates() {
    let row = |a: Gate| {
        let belief = |b: Gate| (a.operator() + b.operator()).belief().chance(Direction::Up);
        format!("{} {:.6?}", a.symbol(), Gate::ALL.map(belief))
    };
    insta::assert_snapshot!(Gate::ALL.map(row).join("\n"));
}
