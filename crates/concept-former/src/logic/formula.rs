//! First-order formulas with counting.

use crate::table::Test;

/// A variable. Variable 0 is the entity, and each of the others is bound once.
pub(super) type Variable = usize;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    Variable(Variable),
    Constant(u8),
    /// How many values satisfy the scope.
    Count(Box<Scope>),
}

pub(super) const ENTITY: Term = Term::Variable(0);

/// A variable that runs from 1 to `bound`, or over the entity's parts, and what is said of it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Scope {
    pub(super) variable: Variable,
    pub(super) bound: Term,
    pub(super) body: Formula,
}

/// A relation, with the order of its terms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Relation {
    /// a divides b.
    Divides,
    /// a × b = c.
    Product,
    /// a + b = c.
    Sum,
    /// a ≤ b.
    AtMost,
    /// a = b.
    Equal,
    /// a passes the test.
    Passes(Test),
    /// a and b are different parts that match in this column.
    Same(u16),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Formula {
    Truth(bool),
    Atom(Relation, Vec<Term>),
    Not(Box<Formula>),
    /// Two or more conjuncts. A later one may be undefined where an earlier one fails.
    And(Vec<Formula>),
    Exists(Box<Scope>),
}

impl Formula {
    pub(super) fn negated(self) -> Self {
        match self {
            Self::Truth(truth) => Self::Truth(!truth),
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }

    pub(super) fn conjuncts(&self) -> &[Self] {
        match self {
            Self::Truth(true) => &[],
            Self::And(conjuncts) => conjuncts,
            other => std::slice::from_ref(other),
        }
    }

    /// The sum of `weight` over its atoms and scopes, at every depth.
    pub(super) fn tally(&self, weight: &impl Fn(Piece) -> usize) -> usize {
        let of_scope = |scope: &Scope| weight(Piece::Scope(scope)) + scope.body.tally(weight);
        match self {
            Self::Truth(_) => 0,
            Self::Atom(relation, terms) => {
                let counts = terms.iter().map(|term| match term {
                    Term::Count(scope) => of_scope(scope),
                    _ => 0,
                });
                weight(Piece::Atom(*relation, terms)) + counts.sum::<usize>()
            }
            Self::Not(inner) => inner.tally(weight),
            Self::And(conjuncts) => conjuncts.iter().map(|one| one.tally(weight)).sum(),
            Self::Exists(scope) => of_scope(scope),
        }
    }

    /// How often `variable` occurs. A bound counts as two, since a count cannot stand there.
    pub(super) fn uses(&self, variable: Variable) -> usize {
        let term = Term::Variable(variable);
        self.tally(&|piece| match piece {
            Piece::Atom(_, terms) => terms.iter().filter(|own| **own == term).count(),
            Piece::Scope(scope) => 2 * usize::from(scope.bound == term),
        })
    }

    pub(super) fn has_scopes(&self) -> bool {
        self.tally(&|piece| usize::from(matches!(piece, Piece::Scope(_)))) > 0
    }
}

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Atom(Relation, &'a [Term]),
    Scope(&'a Scope),
}

/// The names of the variables in scope: `x`, then `a`, `b` and so on from the outermost.
#[derive(Default, Clone)]
pub(super) struct Names(Vec<Variable>);

impl Names {
    pub(super) fn with(&self, variable: Variable) -> Self {
        Self([&self.0[..], &[variable]].concat())
    }

    pub(super) fn of(&self, variable: Variable) -> String {
        match self.0.iter().rposition(|&own| own == variable) {
            None => "x".into(),
            Some(depth @ ..23) => char::from(b'a' + depth as u8).into(),
            Some(depth) => "z".repeat(depth - 22),
        }
    }
}
