//! Gate trees (eq. 12), and the belief of one sampled strategy.

use std::f64::consts::FRAC_1_SQRT_2;

use num_complex::Complex64;
use radiate::random_provider::RdRand;
use radiate::{Arity, Node, NodeStore, NodeType, NodeValue, TreeNode};

/// A 2×2 matrix, row by row.
type Matrix = [Complex64; 4];

const GATES: [Matrix; 8] = {
    const fn real(re: f64) -> Complex64 {
        Complex64::new(re, 0.0)
    }
    let (o, l, i, h) = (Complex64::ZERO, Complex64::ONE, Complex64::I, FRAC_1_SQRT_2);
    [
        [real(h), real(h), real(h), real(-h)], // H
        [o, l, l, o],                          // X
        [o, Complex64::new(0.0, -1.0), i, o],  // Y
        [l, o, o, real(-1.0)],                 // Z
        [l, o, o, i],                          // S
        [o, l, real(-1.0), o],                 // D
        [l, o, o, Complex64::new(h, h)],       // T
        [l, o, o, l],                          // I
    ]
};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Symbol {
    /// An index into [`GATES`].
    Gate(usize),
    #[default]
    Sum,
    Product,
    Or,
}

impl From<Symbol> for NodeValue<Symbol> {
    fn from(symbol: Symbol) -> Self {
        let arity = if matches!(symbol, Symbol::Gate(_)) { Arity::Zero } else { Arity::Exact(2) };
        Self::Bounded(symbol, arity)
    }
}

pub fn store() -> NodeStore<Symbol> {
    NodeStore::from(vec![
        (NodeType::Vertex, vec![Symbol::Sum, Symbol::Product, Symbol::Or]),
        (NodeType::Leaf, (0..GATES.len()).map(Symbol::Gate).collect()),
    ])
}

/// The matrix of one strategy. Only the chosen side of each `∨` is visited.
pub fn strategy(node: &TreeNode<Symbol>, rng: &mut RdRand<'_>) -> Matrix {
    match (*node.value(), node.children().unwrap_or_default()) {
        (Symbol::Gate(gate), _) => GATES[gate],
        (Symbol::Or, sides) => strategy(&sides[usize::from(rng.bool(0.5))], rng),
        (Symbol::Sum, sides) => {
            let ([a, b, c, d], [e, f, g, h]) = (strategy(&sides[0], rng), strategy(&sides[1], rng));
            [a + e, b + f, c + g, d + h]
        }
        (Symbol::Product, sides) => {
            let ([a, b, c, d], [e, f, g, h]) = (strategy(&sides[0], rng), strategy(&sides[1], rng));
            [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h]
        }
    }
}

/// The squared share of the eigenvalue nearer the top-left entry, or ½ if neither is nearer.
pub fn belief_in_up(matrix: Matrix) -> f64 {
    let [a, b, c, d] = matrix;
    let root = ((a - d) * (a - d) + 4.0 * b * c).sqrt();
    let lean = (root * (a - d).conj()).re;
    if lean.abs() <= 1e-6 * matrix.iter().map(Complex64::norm_sqr).sum::<f64>().max(1.0) {
        return 0.5;
    }
    let [up, down] = [lean, -lean].map(|side| (a + d + side.signum() * root).norm_sqr());
    up / (up + down)
}

#[cfg(test)]
mod tests {
    use radiate::random_provider;

    use super::*;

    #[test]
    fn beliefs_match_numpy() {
        let [h, x, _, z, s, _, t, i] = std::array::from_fn(|g| TreeNode::new(Symbol::Gate(g)));
        let join = |symbol, a: &TreeNode<_>, b: &TreeNode<_>| {
            TreeNode::new(symbol).attach(a.clone()).attach(b.clone())
        };
        for (tree, expected) in [
            (join(Symbol::Sum, &x, &h), 0.5),
            (join(Symbol::Sum, &i, &z), 1.0),
            (join(Symbol::Sum, &s, &t), 0.539504),
            (join(Symbol::Product, &join(Symbol::Sum, &t, &h), &s), 0.841875),
        ] {
            let belief = belief_in_up(random_provider::with_rng(|rng| strategy(&tree, rng)));
            assert!((belief - expected).abs() < 1e-6, "{belief} vs {expected}");
        }
    }
}
