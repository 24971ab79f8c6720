//! Concepts that are cheap to make and discard while rules are sought.

use numerics::bits::{self, Bits};

use crate::construction::{Constructions, Given, Id, Step};
use crate::rules::{Binary, Binding, Shape, Unary};

/// A construction as a tree.
#[derive(Clone)]
pub(super) enum ConceptExpr {
    /// A concept of the theory, with its size.
    Known(Id, usize),
    Given(Given),
    Not(Box<ConceptExpr>),
    /// The conjunction of one or more.
    All(Vec<ConceptExpr>),
    /// Some part satisfies it.
    Exists(Box<ConceptExpr>),
}

impl ConceptExpr {
    pub(super) fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }

    /// The grammar has no "or", so a disjunction pays for its negations.
    pub(super) fn any(mut all: Vec<Self>) -> Self {
        match all.len() {
            1 => all.remove(0),
            _ => Self::All(all.into_iter().map(Self::negated).collect()).negated(),
        }
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Known(_, size) => *size,
            Self::Given(given) => given.size(),
            Self::Not(inner) | Self::Exists(inner) => 1 + inner.size(),
            Self::All(all) => all.iter().map(|one| one.size() + 1).sum::<usize>() - 1,
        }
    }

    /// Adds its steps, copying known concepts from `theory`.
    pub(super) fn build(&self, theory: &Constructions, steps: &mut Constructions) -> Id {
        let step = match self {
            Self::Known(id, _) => return steps.import(theory, &[*id])[0],
            Self::Given(given) => Step::Given(*given),
            Self::Not(inner) => Step::Unary(Unary::Negate, inner.build(theory, steps)),
            Self::Exists(inner) => Step::Unary(Unary::Exists(1), inner.build(theory, steps)),
            Self::All(all) => {
                let first = all[0].build(theory, steps);
                return all[1..].iter().fold(first, |left, next| {
                    let right = next.build(theory, steps);
                    let binding =
                        if steps.shape(left) == Shape::Parts { Binding::Xa } else { Binding::X };
                    steps.push(Step::Binary(Binary::Conjoin(binding), left, right))
                });
            }
        };
        steps.push(step)
    }
}

/// Something to conjoin.
#[derive(Clone)]
pub(super) struct Literal {
    pub(super) expr: ConceptExpr,
    pub(super) size: usize,
    pub(super) table: Bits,
}

impl Literal {
    pub(super) fn new(expr: ConceptExpr, table: Bits) -> Self {
        Self { size: expr.size(), expr, table }
    }

    /// Its negation, if its table has `length` bits.
    pub(super) fn negated(&self, length: usize) -> Self {
        let mut table = self.table.clone();
        bits::negate(&mut table, length);
        Self::new(self.expr.clone().negated(), table)
    }
}
