//! A construction's meaning as simplified logic, in words and in Python.

mod formula;
mod python;
mod simplify;
#[cfg(test)]
mod tests;
mod text;

use formula::{ENTITY, Formula, Piece, Relation, Term, Variable};
use simplify::Builder;

use crate::Domain;
use crate::construction::{Constructions, Given, Id, Step};
use crate::rules::{Binary, Unary};

/// What a concept means.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    /// In words and symbols.
    pub text: String,
    /// For integers, a Python expression in `x` whose value is the category.
    pub python: Option<String>,
    /// The nodes in its unsimplified construction, counting a shared part at each use.
    pub size: usize,
}

/// What a concept says of the entity `x`.
pub(crate) struct Meaning(Value);

enum Value {
    Truth(Formula),
    Number(Term),
    /// The values of one or two variables that satisfy a formula.
    Set(Vec<Variable>, Formula),
}

impl Meaning {
    pub(crate) fn of(steps: &Constructions, id: Id) -> Self {
        let mut builder = Builder::new();
        let free: Vec<_> = (1..steps.shape(id).arity()).map(|_| builder.fresh(&ENTITY)).collect();
        let columns: Vec<_> = [0].iter().chain(&free).map(|&own| Term::Variable(own)).collect();
        let formula = expand(&mut builder, steps, id, &columns);
        // A count of 0 has no row, so the set of one count categorises just as the count does.
        Self(match (&free[..], simplify::equated(&formula, &columns[free.len()])) {
            ([], _) => Value::Truth(formula),
            (&[only], Some(count @ Term::Count(_))) if formula.uses(only) == 1 => {
                Value::Number(count.clone())
            }
            _ => Value::Set(free, formula),
        })
    }

    /// Whether it is a property that simplifies to true or to false.
    pub(crate) fn is_trivial(&self) -> bool {
        let Value::Truth(formula) = &self.0 else { return false };
        let counts_nothing = |piece: Piece| {
            usize::from(matches!(piece, Piece::Scope(scope) if scope.body == Formula::Truth(false)))
        };
        matches!(formula, Formula::Truth(_)) || formula.tally(&counts_nothing) > 0
    }

    pub(crate) fn text(&self, domain: &Domain) -> String {
        text::write(&self.0, domain.table())
    }
}

impl Definition {
    pub(crate) fn new(domain: &Domain, steps: &Constructions, id: Id) -> Self {
        let meaning = Meaning::of(steps, id);
        let python = domain.table().is_none().then(|| python::write(&meaning.0));
        Self { text: meaning.text(domain), python, size: steps.size(id) }
    }
}

/// The formula for a concept's row `columns`, whose values are known to lie within the first.
fn expand(builder: &mut Builder, steps: &Constructions, id: Id, columns: &[Term]) -> Formula {
    match steps.step(id) {
        Step::Given(given) => background(builder, given, columns),
        Step::Unary(rule, of) => unary(builder, steps, (rule, of), columns),
        Step::Binary(rule @ Binary::Conjoin(_), left, right) => {
            let first = expand(builder, steps, left, &columns[..steps.shape(left).arity()]);
            let second = bound(builder, steps, (rule, right), columns);
            builder.and([first, second])
        }
        Step::Binary(rule @ Binary::Forall(_), left, right) => {
            let variable = builder.fresh(&columns[0]);
            let columns = [columns, &[Term::Variable(variable)]].concat();
            let first = expand(builder, steps, left, &columns);
            let second = bound(builder, steps, (rule, right), &columns);
            builder.exists(variable, builder.and([first, second.negated()])).negated()
        }
    }
}

fn background(builder: &Builder, given: Given, columns: &[Term]) -> Formula {
    let [x, a, b] = [0, 1, 2].map(|at| columns.get(at).unwrap_or(&columns[0]));
    match given {
        Given::Divides => builder.atom(Relation::Divides, [a, x]),
        Given::Product => builder.atom(Relation::Product, [a, b, x]),
        Given::Sum => builder.atom(Relation::Sum, [a, b, x]),
        Given::AtMost | Given::Part => Formula::Truth(true),
        Given::OfEntity(test) => builder.atom(Relation::Passes(test), [x]),
        Given::OfPart(test) => builder.atom(Relation::Passes(test), [a]),
        Given::Same(attribute) => builder.atom(Relation::Same(attribute), [a, b]),
    }
}

fn unary(
    builder: &mut Builder,
    steps: &Constructions,
    (rule, of): (Unary, Id),
    columns: &[Term],
) -> Formula {
    let inserted = |builder: &mut Builder, others: &[Term], column: u8, term: Term| {
        let (before, after) = others.split_at(column.into());
        expand(builder, steps, of, &[before, &[term], after].concat())
    };
    let variable = builder.fresh(&columns[0]);
    match rule {
        Unary::Negate => expand(builder, steps, of, columns).negated(),
        Unary::Exists(column) => {
            let body = inserted(builder, columns, column, Term::Variable(variable));
            builder.exists(variable, body)
        }
        Unary::Match { column, with } => {
            inserted(builder, columns, column, columns[usize::from(with)].clone())
        }
        Unary::Split { column, value } => {
            let body = inserted(builder, columns, column, Term::Constant(value));
            builder
                .and([builder.atom(Relation::AtMost, [&Term::Constant(value), &columns[0]]), body])
        }
        Unary::AtLeast(value) => {
            let body = inserted(builder, columns, 1, Term::Variable(variable));
            let count = simplify::equated(&body, &Term::Variable(variable));
            let count = count.expect("only the size rule makes a count of parts");
            builder.atom(Relation::AtMost, [&Term::Constant(value), count])
        }
        Unary::Size(column) => {
            let (count, others) = columns.split_last().expect("a row has an entity");
            let body = inserted(builder, others, column, Term::Variable(variable));
            builder.atom(Relation::Equal, [&builder.count(variable, body), count])
        }
    }
}

/// The second concept of `rule`, read on its columns. Its values must lie within its own entity.
fn bound(
    builder: &mut Builder,
    steps: &Constructions,
    (rule, id): (Binary, Id),
    columns: &[Term],
) -> Formula {
    let own: Vec<_> = rule.binding().columns().iter().map(|&at| columns[at].clone()).collect();
    let body = expand(builder, steps, id, &own);
    let within = own[1..].iter().map(|value| builder.atom(Relation::AtMost, [value, &own[0]]));
    builder.and(within.chain([body]))
}
