//! Rules against truth tables, their text, and their mutations.

use linear_cnf::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

fn inputs() -> [Input; 2] {
    [Input::new("a", 0), Input::new("b", 0)]
}

fn parse(text: &str) -> Rule {
    Rule::parse(text, &inputs()).unwrap()
}

/// Every pair of inputs from −6 to 6.
fn grid() -> Vec<[i16; 2]> {
    (-6..=6).flat_map(|a| (-6..=6).map(move |b| [a, b])).collect()
}

fn columns() -> Columns {
    Columns::new((0..2).map(|input| grid().iter().map(|row| row[input]).collect()).collect())
}

#[test]
fn rules_are_simplified() {
    let cases = [
        ("4*a - 6*b > 5", "2*a - 3*b > 2"),
        ("-a > 30", "a <= -31"),
        ("b < 2 or a >= 0.5", "a > 0 OR b <= 1"),
        ("a > 1 AND a > 3 AND a > 3", "a > 3"),
        ("(a > 1 OR a <= 4) AND b > 0", "b > 0"),
        ("(a > 1 OR b > 0) AND a > 2", "a > 2"),
        ("(a <= 0 OR b > 0) AND a > 2", "a > 2 AND b > 0"),
        ("a > 1 AND b > 0 OR a > 0", "a > 0"),
        ("a > 1 AND b > 0 OR a <= -2", "(a > 1 AND b > 0) OR a <= -2"),
    ];
    for (text, simplest) in cases {
        assert_eq!(parse(text).text(&inputs()), simplest);
    }
}

#[test]
fn text_is_in_the_users_units() {
    let rule = Rule::single(Form::Cnf, Perceptron::new(&[1, -30], 1205).unwrap());
    let text = |exponent| rule.text(&[Input::new("gain", exponent), Input::new("left", 0)]);
    assert_eq!(text(-2), "gain - 0.3*left > 12.05");
    assert_eq!(text(3), "gain - 30000*left > 1205000");
    assert_eq!(text(-200), "gain - 3e-199*left > 1205e-200");
}

#[test]
fn fractions_are_compared_as_the_text_says() {
    let rule = parse("a <= -31");
    assert!(rule.fires(&[-3100, 0], 100) && !rule.fires(&[-3099, 0], 100));
    assert!(rule.shifted(0, 31).fires(&[0, 0], 1) && !rule.shifted(0, 31).fires(&[1, 0], 1));
}

#[test]
fn bad_text_is_refused() {
    let refusal = |text| Rule::parse(text, &inputs()).unwrap_err();
    assert_eq!(refusal("a > 1 AND"), ParseError::Syntax(6));
    assert_eq!(refusal("c > 1"), ParseError::UnknownInput("c".into()));
    assert_eq!(refusal("a - a > 1"), ParseError::OutOfRange);
    assert_eq!(refusal("5000*a + b > 1"), ParseError::OutOfRange);
}

#[test]
fn each_mutation_does_what_it_says() {
    let (rule, columns) = (parse("(a > 2 OR b > 3) AND 5*a + 7*b <= 9"), columns());
    let mutator = Mutator { columns: &columns, inputs: 2, max_size: 4, reach: 1.0 };
    let shapes = [
        (Mutation::Threshold, (2, 3)),
        (Mutation::Coefficient, (2, 3)),
        (Mutation::Coarsen, (2, 3)),
        (Mutation::AddPerceptron, (2, 4)),
        (Mutation::RemovePerceptron, (2, 2)),
        (Mutation::AddClause, (3, 4)),
        (Mutation::RemoveClause, (1, 2)),
    ];
    let rng = &mut Pcg64Mcg::seed_from_u64(0);
    for (mutation, shape) in shapes {
        let children: Vec<_> =
            (0..60).filter_map(|_| mutator.apply(mutation, &rule, rng)).collect();
        let alike = children.iter().filter(|child| (child.clauses().len(), child.size()) == shape);
        assert!(4 * alike.count() > children.len(), "{mutation:?}");
    }
}

/// Clauses of weights and thresholds, often redundant.
fn clauses() -> impl Strategy<Value = Vec<Vec<([i64; 2], i64)>>> {
    let test = ([-2..=2_i64, -2..=2_i64], -6..=6_i64).prop_filter("weighs", |t| t.0 != [0, 0]);
    prop::collection::vec(prop::collection::vec(test, 1..4), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn simplifying_and_negating_keep_the_truth_table(clauses in clauses(), cnf: bool) {
        let built = |clause: &Vec<([i64; 2], i64)>| {
            clause.iter().map(|(weights, bound)| Perceptron::new(weights, *bound).unwrap()).collect()
        };
        let rule = Rule::new(if cnf { Form::Cnf } else { Form::Dnf }, clauses.iter().map(built).collect());
        let mut constant = None;
        for [a, b] in grid() {
            let fires = |([u, v], bound): &([i64; 2], i64)| u * i64::from(a) + v * i64::from(b) > *bound;
            let expected = match cnf {
                true => clauses.iter().all(|clause| clause.iter().any(fires)),
                false => clauses.iter().any(|clause| clause.iter().all(fires)),
            };
            let row = [a.into(), b.into()];
            match &rule {
                Some(rule) => {
                    prop_assert_eq!(rule.fires(&row, 1), expected);
                    prop_assert_eq!(rule.negation().fires(&row, 1), !expected);
                }
                None => prop_assert_eq!(*constant.get_or_insert(expected), expected),
            }
        }
    }

    #[test]
    fn a_line_of_mutants_prints_back_and_is_evaluated_by_its_changes(
        seed: u64, cnf: bool, units in [-12..12, -3..3],
    ) {
        let (columns, rng) = (columns(), &mut Pcg64Mcg::seed_from_u64(seed));
        let inputs = [Input::new("a", units[0]), Input::new("b", units[1])];
        let mutator = Mutator { columns: &columns, inputs: 2, max_size: 4, reach: 1.0 };
        let mut rule = Rule::single(if cnf { Form::Cnf } else { Form::Dnf }, mutator.perceptron(rng));
        let (mut firing, mut bits) = (Firing::default(), Vec::new());
        for _ in 0..12 {
            prop_assert!(firing.update(&rule, &columns) <= 1 && rule.size() <= 4);
            firing.combine(&rule, &mut bits);
            for (row, [a, b]) in grid().into_iter().enumerate() {
                let bit = bits[row / WORD] >> (row % WORD) & 1;
                prop_assert_eq!(bit == 1, rule.fires(&[a.into(), b.into()], 1));
            }
            let text = rule.text(&inputs);
            prop_assert_eq!(Rule::parse(&text, &inputs).unwrap().text(&inputs), text);
            rule = mutator.mutate(&rule, rng);
        }
    }

    #[test]
    fn any_text_is_refused_or_prints_back(text in "(a|b|[-+*()<>=.e ]|[0-9]{1,20}| AND | OR ){0,12}") {
        if let Ok(rule) = Rule::parse(&text, &inputs()) {
            prop_assert_eq!(parse(&rule.text(&inputs())).text(&inputs()), rule.text(&inputs()));
        }
    }
}
