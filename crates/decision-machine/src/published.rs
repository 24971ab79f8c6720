//! What the paper reports.

use expr_tree::gates::GateTree;
use metrics::Fit;

use crate::Errors;

/// Table 3.
pub const FIT: Fit = Fit { sd: 0.86, eol: 0.42, mae_machine: 4.26, mae_mean: 5.73 };
/// Table 4's traditional forecast.
pub const TRADITIONAL: Errors = errors(8.83, 9.61);
/// Table 4's F1 to F3.
pub const SINGLES: [Errors; 3] = [errors(8.74, 9.66), errors(6.9, 7.06), errors(6.43, 6.82)];
/// The points of its walk: `x₀`, 29 to train on and 6 to verify.
pub const POINTS: usize = 36;

/// The evolved operator of eq. 21.
pub fn operator() -> GateTree {
    "((X∨(((T+S)∨D)*((Z+(X+Z))*(((Y∨Y)∨I)∨H))))+H)".parse().expect("eq. 21 is well formed")
}

const fn errors(mae: f64, mape: f64) -> Errors {
    Errors { mae: Some(mae), mape: Some(mape) }
}
