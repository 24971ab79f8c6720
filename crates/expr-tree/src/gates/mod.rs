//! Trees of quantum gates joined by `+`, `*` and `∨` (eq. 12).

mod parse;
mod strategy;

use std::fmt;

use quantum_ops::Gate;
use rand::{Rng, RngExt};

use crate::{Node, Shape, Tree};
pub use parse::ParseError;
pub use strategy::Strategy;

/// The most nodes in a [`GateTree`]. It bounds the number of strategies near 120,000.
pub const MAX_NODES: usize = 63;

/// A tree in which a coin decides each `∨`, as in the paper.
pub type GateTree = Tree<GateNode>;

/// A node of a gate tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GateNode {
    /// A leaf.
    Gate(Gate),
    /// The matrix sum, `+`.
    Sum,
    /// The matrix product, `*`.
    Product,
    /// One child or the other, `∨`, by a fair coin that is tossed afresh for every decision.
    Choice,
}

impl Node for GateNode {
    fn arity(&self) -> usize {
        if matches!(self, Self::Gate(_)) { 0 } else { 2 }
    }
}

impl GateNode {
    const BRANCHES: [Self; 3] = [Self::Sum, Self::Product, Self::Choice];

    /// A node of this shape, each as likely as the others.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        match shape {
            Shape::Leaf => Self::Gate(Gate::ALL[rng.random_range(0..Gate::ALL.len())]),
            Shape::Branch => Self::BRANCHES[rng.random_range(0..Self::BRANCHES.len())],
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Gate(gate) => gate.symbol(),
            Self::Sum => '+',
            Self::Product => '*',
            Self::Choice => '∨',
        }
    }
}

/// Fully parenthesised, as the paper prints eq. 21.
impl fmt::Display for GateTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fold(|node, children: &[String]| match children {
            [left, right] => format!("({left}{}{right})", node.symbol()),
            _ => node.symbol().into(),
        }))
    }
}
