//! Definitions of integer concepts as Python expressions.

use super::Value;
use super::formula::{ENTITY, Formula, Names, Relation, Scope, Term, Variable};

pub(super) fn write(value: &Value) -> String {
    let names = Names::default();
    match value {
        Value::Truth(body) => formula(body, &names),
        Value::Number(count) => term(count, &names),
        Value::Set(free, body) => {
            let names = free.iter().fold(names, |names, &variable| names.with(variable));
            let row: Vec<_> = free.iter().map(|&variable| names.of(variable)).collect();
            let row =
                if let [only] = &row[..] { only.clone() } else { format!("({})", row.join(", ")) };
            let loops: Vec<_> = free.iter().map(|&own| range(own, &ENTITY, &names)).collect();
            format!("frozenset({row} {} if {})", loops.join(" "), formula(body, &names))
        }
    }
}

fn range(variable: Variable, bound: &Term, names: &Names) -> String {
    format!("for {} in range(1, {} + 1)", names.of(variable), term(bound, names))
}

fn generator(scope: &Scope, names: &Names) -> String {
    let names = names.with(scope.variable);
    format!("({} {})", formula(&scope.body, &names), range(scope.variable, &scope.bound, &names))
}

fn term(term: &Term, names: &Names) -> String {
    match term {
        Term::Variable(variable) => names.of(*variable),
        Term::Constant(value) => value.to_string(),
        Term::Count(scope) => format!("sum{}", generator(scope, names)),
    }
}

fn formula(whole: &Formula, names: &Names) -> String {
    match whole {
        Formula::Truth(truth) => if *truth { "True" } else { "False" }.into(),
        Formula::Atom(relation, terms) => atom(*relation, terms, true, names),
        Formula::Not(inner) => match &**inner {
            Formula::Atom(relation, terms) => atom(*relation, terms, false, names),
            Formula::And(_) => format!("not ({})", formula(inner, names)),
            _ => format!("not {}", formula(inner, names)),
        },
        Formula::And(all) => {
            all.iter().map(|one| formula(one, names)).collect::<Vec<_>>().join(" and ")
        }
        Formula::Exists(scope) => format!("any{}", generator(scope, names)),
    }
}

fn atom(relation: Relation, terms: &[Term], holds: bool, names: &Names) -> String {
    let terms: Vec<_> = terms.iter().map(|one| term(one, names)).collect();
    let is = if holds { "==" } else { "!=" };
    match (relation, &terms[..]) {
        (Relation::Divides, [a, b]) => format!("{b} % {a} {is} 0"),
        (Relation::Product, [a, b, c]) => format!("{a} * {b} {is} {c}"),
        (Relation::Sum, [a, b, c]) => format!("{a} + {b} {is} {c}"),
        (Relation::AtMost, [a, b]) => format!("{a} {} {b}", if holds { "<=" } else { ">" }),
        (Relation::Equal, [a, b]) => format!("{a} {is} {b}"),
        _ => unreachable!("only a table has other relations"),
    }
}
