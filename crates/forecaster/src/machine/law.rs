//! What a regime expects to happen next.

use std::sync::LazyLock;

use expr_tree::gates::{GateNode, GateTree};
use quantum_ops::Gate;
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::regression::{self, Coefficients, Row, TARGET, WIDTH};
use crate::history::{magnitude, power_of_ten};

/// A linear function of the inputs. It is the change itself, or the distance that a belief gives a
/// direction to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Law {
    pub(super) constant: f64,
    pub(super) coefficients: Vec<f64>,
    pub(super) belief: Option<Belief>,
}

/// Gates, and the chance of a rise that they express.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Belief {
    pub(super) gates: String,
    pub(super) p_up: f64,
}

impl Belief {
    /// The smallest gate tree among those whose belief is nearest to `p_up`.
    fn nearest(p_up: f64) -> &'static Self {
        static ALL: LazyLock<Vec<Belief>> = LazyLock::new(Belief::repertoire);
        let distance = |belief: &&Self| (belief.p_up - p_up).abs();
        ALL.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are gates")
    }

    /// For each whole percent that up to three gates can express, the smallest tree that does. A
    /// gate with no effect would make a tree that is not the smallest.
    fn repertoire() -> Vec<Self> {
        let leaves = Gate::ALL.map(|gate| vec![GateNode::Gate(gate)]).to_vec();
        let grown = |trees: &[Vec<GateNode>]| {
            let joins = leaves
                .iter()
                .flat_map(|leaf| [GateNode::Sum, GateNode::Product].map(|join| [leaf[0], join]));
            trees
                .iter()
                .flat_map(|tree| joins.clone().map(move |join| [tree, &join[..]].concat()))
                .collect::<Vec<_>>()
        };
        let pairs = grown(&leaves);
        let mut beliefs: Vec<Self> = Vec::new();
        for tree in [leaves.clone(), pairs.clone(), grown(&pairs)]
            .concat()
            .into_iter()
            .filter_map(GateTree::from_postfix)
        {
            let p_up = (100.0 * tree.strategies()[0].p_up).round() / 100.0;
            if beliefs.iter().all(|belief| belief.p_up != p_up) {
                beliefs.push(Self { gates: tree.to_string(), p_up });
            }
        }
        beliefs
    }

    /// The expected sign of a move.
    fn direction(&self) -> f64 {
        2.0 * self.p_up - 1.0
    }
}

impl Law {
    /// The change that it expects.
    pub(super) fn change(&self, inputs: &[f64]) -> f64 {
        let sum =
            self.coefficients.iter().zip(inputs).fold(self.constant, |sum, (c, x)| sum + c * x);
        self.belief.as_ref().map_or(sum, |belief| belief.direction() * sum.max(0.0))
    }

    /// The signed law that these standardised coefficients make, in the inputs' own units. Each
    /// term is rounded to a thousandth or so of a typical move.
    pub(super) fn signed(fit: &Coefficients, examples: &Examples) -> Self {
        let rounded = |value: f64, scale: f64| {
            let unit = power_of_ten(magnitude(examples.distance / scale / 300.0));
            (value / unit).round() * unit
        };
        let (mut constant, mut coefficients) = (fit[0] * examples.distance, Vec::new());
        for (weight, standard) in fit[1..].iter().zip(&examples.standards) {
            let coefficient =
                rounded(weight * examples.distance / standard.deviation, standard.deviation);
            constant -= coefficient * standard.mean;
            coefficients.push(coefficient);
        }
        Self { constant: rounded(constant, 1.0), coefficients, belief: None }
    }

    /// The paper's form, direction by belief times distance, unless `signed` scores better on these
    /// rows by Akaike's criterion.
    pub(super) fn simplest(
        rows: &[Row],
        signed: &Coefficients,
        examples: &Examples,
        ridge: f64,
    ) -> Self {
        let score = |errors: &mut dyn Iterator<Item = f64>, coefficients: usize| {
            rows.len() as f64 * libm::log(errors.map(f64::abs).sum::<f64>() + 1e-9)
                + 0.5 * coefficients as f64
        };
        let believing = |lanes: usize| {
            let sizes: Vec<Row> = rows
                .iter()
                .map(|row| std::array::from_fn(|i| if i == TARGET { row[i].abs() } else { row[i] }))
                .collect();
            let fit = regression::fit(&sizes, lanes, &[0.0; WIDTH], ridge);
            let distance =
                |row: &Row| (f64::from(row[TARGET]) - regression::residual(row, &fit)).max(0.0);
            let (net, total) = rows.iter().fold((0.0, 1e-9), |(net, total), row| {
                (
                    net + f64::from(row[TARGET]) * distance(row),
                    total + distance(row) * distance(row),
                )
            });
            let belief = Belief::nearest(0.5 + net / total / 2.0);
            let errors = &mut rows
                .iter()
                .map(|row| f64::from(row[TARGET]) - belief.direction() * distance(row));
            (
                score(errors, lanes + 1),
                Self { belief: Some(belief.clone()), ..Self::signed(&fit, examples) },
            )
        };
        let errors = &mut rows.iter().map(|row| regression::residual(row, signed));
        let forms = [
            believing(1),
            believing(examples.lanes()),
            (score(errors, examples.lanes()), Self::signed(signed, examples)),
        ];
        forms.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are forms").1
    }
}

#[test]
fn the_repertoire_spans_all_beliefs_with_the_smallest_trees() {
    let nearest = |p_up| (Belief::nearest(p_up).gates.as_str(), Belief::nearest(p_up).p_up);
    assert_eq!([nearest(0.5), nearest(1.0)], [("H", 0.5), ("(H+I)", 1.0)]);
    for percent in 0..=100 {
        let belief = Belief::nearest(f64::from(percent) / 100.0);
        assert!((belief.p_up - f64::from(percent) / 100.0).abs() < 0.06, "{percent}: {belief:?}");
        let tree: GateTree = belief.gates.parse().unwrap();
        assert!((tree.strategies()[0].p_up - belief.p_up).abs() <= 0.005);
    }
}
