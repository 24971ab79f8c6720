//! A formula as a flat tree.

use std::ops::{Add, Div, Mul, Neg, Sub};

use expr_tree::{Node, Tree};
use serde::{Deserialize, Serialize};

use crate::Function;

/// A node of a [`Formula`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// The column in this place.
    Variable(u16),
    /// A number that a fit leaves alone.
    Number(f64),
    /// π
    Pi,
    /// A number that a fit adjusts.
    Constant {
        /// Its place among the constants. Nodes with the same slot are the same constant.
        slot: u16,
        /// Its present value.
        value: f64,
    },
    /// a + b
    Add,
    /// a − b
    Subtract,
    /// a × b
    Multiply,
    /// a / b
    Divide,
    /// a to the power b
    Power,
    /// −a
    Negate,
    /// f(a)
    Call(Function),
}

impl Node for Op {
    fn arity(&self) -> usize {
        match self {
            Self::Variable(_) | Self::Number(_) | Self::Pi | Self::Constant { .. } => 0,
            Self::Negate | Self::Call(_) => 1,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Power => 2,
        }
    }
}

/// A real function of some columns, with the present values of its constants.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Op>", into = "Vec<Op>")]
pub struct Formula(pub Tree<Op>);

impl TryFrom<Vec<Op>> for Formula {
    type Error = &'static str;

    fn try_from(postfix: Vec<Op>) -> Result<Self, Self::Error> {
        Tree::from_postfix(postfix).map(Self).ok_or("the nodes do not make one formula")
    }
}

impl From<Formula> for Vec<Op> {
    fn from(formula: Formula) -> Self {
        formula.0.nodes().copied().collect()
    }
}

impl Formula {
    /// A formula of one node.
    ///
    /// # Panics
    ///
    /// If `op` takes operands.
    pub fn leaf(op: Op) -> Self {
        Self(Tree::leaf(op))
    }

    /// `function` of this formula.
    pub fn call(self, function: Function) -> Self {
        Self(self.0.under(Op::Call(function), []))
    }

    /// This formula to a power.
    pub fn power(self, exponent: Self) -> Self {
        Self(self.0.under(Op::Power, [exponent.0]))
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The column of each variable node, with repeats.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.nodes().filter_map(|op| match *op {
            Op::Variable(column) => Some(column.into()),
            _ => None,
        })
    }

    /// Whether it reads the column in this place.
    pub fn uses(&self, column: usize) -> bool {
        self.variables().any(|used| used == column)
    }

    /// The constants' values, by slot.
    pub fn constants(&self) -> Vec<f64> {
        let mut values = Vec::new();
        for op in self.0.nodes() {
            if let Op::Constant { slot, value } = *op {
                values.resize(values.len().max(usize::from(slot) + 1), 0.0);
                values[usize::from(slot)] = value;
            }
        }
        values
    }

    /// The same formula with other values for its constants, by slot.
    pub fn with_constants(mut self, values: &[f64]) -> Self {
        for op in self.0.nodes_mut() {
            if let Op::Constant { slot, value } = op {
                *value = values[usize::from(*slot)];
            }
        }
        self
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $op:ident) => {
        impl $trait for Formula {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.under(Op::$op, [other.0]))
            }
        }
    };
}
operator!(Add, add, Add);
operator!(Sub, sub, Subtract);
operator!(Mul, mul, Multiply);
operator!(Div, div, Divide);

impl Neg for Formula {
    type Output = Self;

    fn neg(self) -> Self {
        match self.0.nodes().last() {
            Some(Op::Number(value)) => Self::leaf(Op::Number(-value)),
            _ => Self(self.0.under(Op::Negate, [])),
        }
    }
}
