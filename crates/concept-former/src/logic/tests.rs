//! Simplified logic, read by a plain interpreter, against the tables that the rules make.

use metrics::Partition;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::formula::Scope;
use super::*;
use crate::construction::MAX_SIZE;
use crate::domain::Evaluator;

/// Past 8, an entity's pairs no longer fit one word.
const INTEGERS: usize = 10;

/// The value of each variable in scope.
#[derive(Clone)]
struct Values(Vec<(Variable, usize)>);

impl Values {
    fn with(&self, variable: Variable, value: usize) -> Self {
        Self([&self.0[..], &[(variable, value)]].concat())
    }

    fn witnesses(&self, scope: &Scope) -> usize {
        let values = 1..=self.term(&scope.bound);
        values.filter(|&value| self.with(scope.variable, value).holds(&scope.body)).count()
    }

    fn term(&self, term: &Term) -> usize {
        match term {
            Term::Variable(variable) => self.0.iter().rfind(|own| own.0 == *variable).unwrap().1,
            Term::Constant(value) => (*value).into(),
            Term::Count(scope) => self.witnesses(scope),
        }
    }

    fn holds(&self, formula: &Formula) -> bool {
        match formula {
            Formula::Truth(truth) => *truth,
            Formula::Not(inner) => !self.holds(inner),
            Formula::And(all) => all.iter().all(|one| self.holds(one)),
            Formula::Exists(scope) => self.witnesses(scope) > 0,
            Formula::Atom(relation, terms) => {
                match (relation, &terms.iter().map(|term| self.term(term)).collect::<Vec<_>>()[..])
                {
                    (Relation::Divides, &[a, b]) => b % a == 0,
                    (Relation::Product, &[a, b, c]) => a * b == c,
                    (Relation::Sum, &[a, b, c]) => a + b == c,
                    (Relation::AtMost, &[a, b]) => a <= b,
                    (Relation::Equal, &[a, b]) => a == b,
                    other => panic!("{other:?} is not arithmetic"),
                }
            }
        }
    }
}

/// What a meaning says of `x`, as rows of numbers.
fn interpret(meaning: &Meaning, x: usize) -> Vec<Vec<usize>> {
    let start = Values(vec![(0, x)]);
    match &meaning.0 {
        Value::Truth(body) => vec![vec![start.holds(body).into()]],
        Value::Number(count) => vec![vec![start.term(count)]],
        Value::Set(free, body) => {
            let rows = free.iter().fold(vec![start], |rows, &variable| {
                rows.iter().flat_map(|row| (1..=x).map(move |a| row.with(variable, a))).collect()
            });
            let kept = rows.iter().filter(|row| row.holds(body));
            kept.map(|row| row.0[1..].iter().map(|own| own.1).collect()).collect()
        }
    }
}

/// The background, and then a rule on the latest concept for each choice.
fn construct(domain: &Domain, start: Index, choices: &[(bool, Index, Index)]) -> Constructions {
    let (mut steps, background) = (Constructions::default(), domain.background(None));
    for &given in background.iter().chain([start.get(&background)]) {
        steps.push(Step::Given(given));
    }
    for (is_unary, rule, partner) in choices {
        let [latest, other] = [steps.len() - 1, partner.index(steps.len())].map(|at| Id(at as u32));
        let step = match (is_unary, Binary::all(steps.shape(other), steps.shape(latest))) {
            (true, _) | (_, []) => Step::Unary(*rule.get(&Unary::all(steps.shape(latest))), latest),
            (false, rules) => Step::Binary(*rule.get(rules), other, latest),
        };
        if steps.size(latest) + steps.size(other) < MAX_SIZE {
            steps.push(step);
        }
    }
    steps
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 1500, ..Default::default() })]

    #[test]
    fn simplified_logic_categorises_as_the_table_does(
        start: Index,
        choices in prop::collection::vec(any::<(bool, Index, Index)>(), 1..9),
    ) {
        let domain = Domain::Integers(INTEGERS);
        let (steps, evaluator) = (construct(&domain, start, &choices), Evaluator::new(&domain, &domain));
        for id in steps.ids().skip(4) {
            let (meaning, table) = (Meaning::of(&steps, id), evaluator.concept(&steps, id));
            let by_logic: Partition = (1..=INTEGERS).map(|x| interpret(&meaning, x)).collect();
            let by_table: Partition = evaluator.keys(steps.shape(id), &table).collect();
            prop_assert_eq!(by_logic, by_table, "{}", meaning.text(&domain));
        }
    }
}
