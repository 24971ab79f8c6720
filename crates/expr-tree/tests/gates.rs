//! Gate trees: their text, their strategies and their variation.

use expr_tree::Tree;
use expr_tree::gates::{GateNode, GateTree, MAX_NODES, ParseError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quantum_ops::Gate;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

const EQ_21: &str = "((X∨(((T+S)∨D)*((Z+(X+Z))*(((Y∨Y)∨I)∨H))))+H)";

fn parse(text: &str) -> Result<GateTree, ParseError> {
    text.parse()
}

#[test]
fn eq_21_round_trips_with_either_spelling_of_or() {
    assert_eq!(parse(EQ_21).unwrap().to_string(), EQ_21);
    assert_eq!(parse(&EQ_21.replace('∨', " | ")), parse(EQ_21));
}

#[test]
fn products_bind_tightest_and_operations_group_from_the_left() {
    assert_eq!(parse("h+x*y*z|s|t+i").unwrap().to_string(), "(((H+((X*Y)*Z))∨S)∨(T+I))");
}

#[test]
fn the_strategies_of_eq_21_match_numpy() {
    let expected = [
        ("X+H", 0.5, 0.5),
        ("(T+S)*(A*Y)+H", 0.0625, 0.497058),
        ("(T+S)*(A*I)+H", 0.0625, 0.573524),
        ("(T+S)*(A*H)+H", 0.125, 0.645411),
        ("D*(A*Y)+H", 0.0625, 0.5),
        ("D*(A*I)+H", 0.0625, 0.5),
        ("D*(A*H)+H", 0.125, 0.5),
    ];
    let strategies = parse(EQ_21).unwrap().strategies();
    assert_eq!(strategies.len(), expected.len());
    for (text, weight, p_up) in expected {
        let tree = parse(&text.replace('A', "(Z+(X+Z))")).unwrap();
        let found = strategies.iter().find(|strategy| strategy.tree == tree).unwrap();
        assert_eq!(found.weight, weight, "{text}");
        assert!((found.p_up - p_up).abs() < 5e-7, "{text}");
    }
}

#[test]
fn malformed_text_is_refused_with_its_place() {
    let cases = [
        ("", ParseError::Unfinished),
        ("X+", ParseError::Unfinished),
        ("X+(", ParseError::Unfinished),
        ("X+Q", ParseError::ExpectedGate(3, 'Q')),
        ("()", ParseError::ExpectedGate(2, ')')),
        ("X Y", ParseError::ExpectedOperation(3, 'Y')),
        ("H*(X+Y", ParseError::Unmatched(3)),
        ("X+Y)", ParseError::Unmatched(4)),
    ];
    for (text, error) in cases {
        assert_eq!(parse(text), Err(error), "{text}");
    }
}

#[test]
fn deep_and_long_trees_are_refused_at_the_limit() {
    let deep = format!("{}X{}", "(".repeat(10_000), "+X)".repeat(10_000));
    assert_eq!(parse(&deep), Err(ParseError::TooLarge(64)));
    assert_eq!(parse(&["X"; 32].join("+")).unwrap().size(), MAX_NODES);
    assert_eq!(parse(&["X"; 33].join("+")), Err(ParseError::TooLarge(64)));
}

#[test]
fn a_payload_travels_with_its_choice_through_crossover() {
    #[derive(Clone, Copy, PartialEq)]
    enum Tagged {
        Leaf(Gate),
        Choice(u8),
    }
    impl expr_tree::Node for Tagged {
        fn arity(&self) -> usize {
            if matches!(self, Self::Leaf(_)) { 0 } else { 2 }
        }
    }
    let tagged = |tag, gate| {
        Tree::from_postfix([Tagged::Leaf(gate), Tagged::Leaf(gate), Tagged::Choice(tag)]).unwrap()
    };
    let (mother, father) = (tagged(1, Gate::X), tagged(2, Gate::Y));
    let (mut child, mut rng) = (mother.clone(), Pcg64Mcg::seed_from_u64(0));
    let graft: Vec<_> = father.nodes().copied().collect();
    let mut grafts = 0;
    for _ in 0..50 {
        child.cross(&mother, &father, 5, &mut rng);
        let nodes: Vec<_> = child.nodes().copied().collect();
        let has_graft = nodes.windows(3).any(|window| window == graft);
        assert_eq!(nodes.contains(&Tagged::Choice(2)), has_graft);
        grafts += usize::from(has_graft);
    }
    assert!(grafts > 0);
}

fn random(max_size: usize, rng: &mut Pcg64Mcg) -> GateTree {
    Tree::random(1..=max_size, rng, GateNode::random)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn variation_keeps_trees_well_formed_and_within_the_limit(seed: u64, limit in 1..=MAX_NODES) {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let (mut mother, mut child) = (random(limit, rng), random(1, rng));
        for round in 0..20 {
            child.cross(&mother, &random(limit, rng), limit, rng);
            if round % 2 == 0 {
                child.mutate(15, limit, rng, GateNode::random);
            }
            prop_assert!(child.size() <= limit);
            // Equality covers the stored subtree sizes, which parsing works out afresh.
            prop_assert_eq!(&parse(&child.to_string()).unwrap(), &child);
            mother.copy_from(&child);
        }
    }

    #[test]
    fn strategy_weights_sum_to_one_and_beliefs_are_chances(seed: u64) {
        let strategies = random(MAX_NODES, &mut Pcg64Mcg::seed_from_u64(seed)).strategies();
        prop_assert_eq!(strategies.iter().map(|s| s.weight).sum::<f64>(), 1.0);
        prop_assert!(strategies.iter().all(|s| (0.0..=1.0).contains(&s.p_up)));
    }

    #[test]
    fn any_text_is_refused_or_prints_back(text in "[HXq+*|∨() ]{0,12}") {
        if let Ok(tree) = parse(&text) {
            prop_assert_eq!(parse(&tree.to_string()), Ok(tree));
        }
    }
}
