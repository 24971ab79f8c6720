use std::f64::consts::FRAC_1_SQRT_2 as R;

use crate::Operator;

/// One of the eight gates of eq. 12a.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    /// Hadamard.
    H,
    /// Pauli X, the swap.
    X,
    /// Pauli Y.
    Y,
    /// Pauli Z.
    Z,
    /// A quarter turn of phase.
    S,
    /// A quarter turn of the real plane, `iY`.
    D,
    /// An eighth turn of phase.
    T,
    /// The identity.
    I,
}

/// In the order of the variants. A table, since a `match` would be a branch in the hottest loop.
const OPERATORS: [Operator; 8] = [
    Operator::from_parts([R, 0., R, 0., R, 0., -R, 0.]),
    Operator::from_parts([0., 0., 1., 0., 1., 0., 0., 0.]),
    Operator::from_parts([0., 0., 0., -1., 0., 1., 0., 0.]),
    Operator::from_parts([1., 0., 0., 0., 0., 0., -1., 0.]),
    Operator::from_parts([1., 0., 0., 0., 0., 0., 0., 1.]),
    Operator::from_parts([0., 0., 1., 0., -1., 0., 0., 0.]),
    Operator::from_parts([1., 0., 0., 0., 0., 0., R, R]),
    Operator::from_parts([1., 0., 0., 0., 0., 0., 1., 0.]),
];

impl Gate {
    /// Every gate, in the paper's order.
    pub const ALL: [Self; 8] =
        [Self::H, Self::X, Self::Y, Self::Z, Self::S, Self::D, Self::T, Self::I];

    /// The gate's matrix.
    #[inline]
    pub fn operator(self) -> Operator {
        OPERATORS[self as usize]
    }

    /// The gate's letter.
    pub fn symbol(self) -> char {
        b"HXYZSDTI"[self as usize].into()
    }

    /// The gate with this letter, in either case.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.into_iter().find(|gate| gate.symbol().eq_ignore_ascii_case(&symbol))
    }
}
