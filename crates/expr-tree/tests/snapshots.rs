//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use expr_tree::gates::{GateNode, GateTree};

#[test]
fn random_trees_their_children_and_their_strategies() {
    let rng = &mut walk_gen::stream(0, 0);
    let family = |_| {
        let [mother, father] = [(); 2].map(|()| GateTree::random(5..=9, rng, GateNode::random));
        let mut child = mother.clone();
        child.cross(&mother, &father, 15, rng);
        let chances: Vec<_> = child.strategies().iter().map(|one| [one.weight, one.p_up]).collect();
        format!("{mother} × {father} = {child}\n    {chances:.6?}")
    };
    insta::assert_snapshot!(Vec::from_iter((0..8).map(family)).join("\n"));
}
