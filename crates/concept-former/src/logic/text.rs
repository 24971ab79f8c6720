//! Definitions in words.

use super::Value;
use super::formula::{ENTITY, Formula, Names, Piece, Relation, Scope, Term};
use crate::table::{Comparison, Table, Test};

pub(super) fn write(value: &Value, table: Option<&Table>) -> String {
    let pairs = |piece: Piece| usize::from(matches!(piece, Piece::Atom(Relation::Same(_), _)));
    let compares_parts = match value {
        Value::Truth(body) | Value::Set(_, body) => body.tally(&pairs) > 0,
        Value::Number(count) => {
            Formula::Atom(Relation::Equal, vec![count.clone()]).tally(&pairs) > 0
        }
    };
    let writer = Writer { table, names_parts: compares_parts, names: Names::default() };
    match value {
        Value::Truth(body) => writer.formula(body),
        Value::Number(count) => writer.term(count),
        Value::Set(free, body) => {
            let names = free.iter().fold(Names::default(), |names, &own| names.with(own));
            let row: Vec<_> = free.iter().map(|&variable| names.of(variable)).collect();
            format!("{{{} ≤ x: {}}}", row.join(", "), Writer { names, ..writer }.formula(body))
        }
    }
}

struct Writer<'a> {
    table: Option<&'a Table>,
    /// Whether parts need variables. Without them, a column belongs to the nearest part.
    names_parts: bool,
    names: Names,
}

impl Writer<'_> {
    fn within(&self, scope: &Scope) -> Self {
        Self { names: self.names.with(scope.variable), ..*self }
    }

    /// What a scope ranges over, as in `a ≤ x` or `car`.
    fn range(&self, scope: &Scope) -> String {
        let name = self.within(scope).names.of(scope.variable);
        match self.table.and_then(Table::noun).map(quoted) {
            Some(noun) if self.names_parts => format!("{noun} {name}"),
            Some(noun) => noun,
            None => format!("{name} ≤ {}", self.term(&scope.bound)),
        }
    }

    fn term(&self, term: &Term) -> String {
        match term {
            Term::Variable(variable) => self.names.of(*variable),
            Term::Constant(value) => value.to_string(),
            Term::Count(scope) => match &scope.body {
                Formula::Truth(true) if self.table.is_some() => {
                    format!("#{{{}}}", self.range(scope))
                }
                Formula::Truth(true) => self.term(&scope.bound),
                Formula::Atom(Relation::Divides, terms)
                    if *terms == [Term::Variable(scope.variable), scope.bound.clone()] =>
                {
                    format!("#divisors({})", self.term(&scope.bound))
                }
                body => format!("#{{{}: {}}}", self.range(scope), self.within(scope).formula(body)),
            },
        }
    }

    fn formula(&self, formula: &Formula) -> String {
        match formula {
            Formula::Truth(truth) => if *truth { "always" } else { "never" }.into(),
            Formula::Atom(relation, terms) => self.atom(*relation, terms, true),
            Formula::And(all) => self.joined(all.iter().cloned(), " and "),
            Formula::Exists(scope) => self.quantified(scope, true),
            Formula::Not(inner) => match &**inner {
                Formula::Atom(relation, terms) => self.atom(*relation, terms, false),
                Formula::Exists(scope) => self.quantified(scope, false),
                all => self.joined(all.conjuncts().iter().cloned().map(Formula::negated), " or "),
            },
        }
    }

    fn joined(&self, parts: impl Iterator<Item = Formula>, word: &str) -> String {
        let operand = |part: Formula| {
            let positive = if let Formula::Not(inner) = &part { inner } else { &part };
            match positive {
                Formula::Exists(scope) if !is_square(scope) => format!("({})", self.formula(&part)),
                Formula::And(_) => format!("({})", self.formula(&part)),
                _ => self.formula(&part),
            }
        };
        parts.map(operand).collect::<Vec<_>>().join(word)
    }

    fn quantified(&self, scope: &Scope, holds: bool) -> String {
        let (range, inner) = (self.range(scope), self.within(scope));
        let says = |quantifier: &str, claim: &Formula| match self.table {
            Some(_) => format!("{quantifier} {range} has {}", inner.formula(claim)),
            None => format!("for {quantifier} {range}, {}", inner.formula(claim)),
        };
        match (scope.body.conjuncts(), holds) {
            _ if is_square(scope) => {
                format!(
                    "{} is {}a square",
                    self.term(&scope.bound),
                    if holds { "" } else { "not " }
                )
            }
            ([Formula::Not(claim)], false) => says("every", claim),
            (_, true) => says("some", &scope.body),
            (_, false) => says("no", &scope.body),
        }
    }

    fn atom(&self, relation: Relation, terms: &[Term], holds: bool) -> String {
        let either = |yes, no| if holds { yes } else { no };
        let written: Vec<_> = terms.iter().map(|term| self.term(term)).collect();
        let (is, [a, b, c]) = (either("=", "≠"), [0, 1, 2].map(|at| &written[at % written.len()]));
        match (relation, &terms[0]) {
            (Relation::Divides, Term::Constant(2)) => format!("{b} is {}", either("even", "odd")),
            (Relation::Divides, _) => format!("{a} {} {b}", either("divides", "does not divide")),
            (Relation::Product, _) => format!("{a} × {b} {is} {c}"),
            (Relation::Sum, _) => format!("{a} + {b} {is} {c}"),
            (Relation::AtMost, Term::Constant(_)) => format!("{b} {} {a}", either("≥", "<")),
            (Relation::AtMost, _) => format!("{a} {} {b}", either("≤", ">")),
            (Relation::Equal, _) => format!("{a} {is} {b}"),
            (Relation::Passes(test), subject) => self.test(test, subject, holds),
            (Relation::Same(at), _) => {
                let column = quoted(&self.columns().attributes[usize::from(at)].name);
                format!("{}({a} ≠ {b}, same {column})", either("", "not "))
            }
        }
    }

    fn test(&self, test: Test, subject: &Term, holds: bool) -> String {
        let attribute = &self.columns().attributes[usize::from(test.attribute)];
        let (mut column, value) = (quoted(&attribute.name), quoted(&attribute.operand(test)));
        if self.names_parts && *subject != ENTITY {
            column = format!("{}.{column}", self.term(subject));
        }
        // A missing value is neither at most nor above a number, so "not" cannot become the other.
        match (test.comparison, holds) {
            (Comparison::Is, _) => format!("{column} {} {value}", if holds { "=" } else { "≠" }),
            (Comparison::AtMost, true) => format!("{column} ≤ {value}"),
            (Comparison::Above, true) => format!("{column} > {value}"),
            (_, false) => format!("not {}", self.test(test, subject, true)),
        }
    }

    fn columns(&self) -> &Table {
        self.table.expect("only a table has columns")
    }
}

fn is_square(scope: &Scope) -> bool {
    let root = Term::Variable(scope.variable);
    scope.body == Formula::Atom(Relation::Product, vec![root.clone(), root, scope.bound.clone()])
}

/// A user's word, in quotes unless it is plainly one word.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_plain && !word.is_empty() { word.into() } else { format!("{word:?}") }
}
