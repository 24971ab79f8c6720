//! What a regime expects to happen next.

use std::sync::LazyLock;

use expr_tree::gates::{GateNode, GateTree};
use quantum_ops::Gate;
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::regression::{self, Coefficients, Row, TARGET, WIDTH};
use crate::history::power_of_ten;

/// A linear function of the inputs. It is the change itself, or the distance that a belief gives a
/// direction to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LeafModel {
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

impl LeafModel {
    /// The change that it expects.
    pub(super) fn change(&self, inputs: &[f64]) -> f64 {
        let sum =
            self.coefficients.iter().zip(inputs).fold(self.constant, |sum, (c, x)| sum + c * x);
        self.belief.as_ref().map_or(sum, |belief| belief.direction() * sum.max(0.0))
    }

    /// The signed leaf model that these standardised coefficients make, in the inputs' own units.
    /// Each term is rounded to a thousandth or so of a typical move.
    pub(super) fn signed(fit: &Coefficients, examples: &Examples) -> Self {
        let rounded = |value: f64, scale: f64| {
            let unit = power_of_ten(numerics::magnitude(examples.distance / scale / 300.0));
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

    /// The leaf model for these rows with the fewest terms that it needs, given the fit with them
    /// all. It has the paper's form, direction by belief times distance, unless a signed step
    /// scores better.
    pub(super) fn simplest(
        mut rows: Vec<Row>,
        full: &Coefficients,
        examples: &Examples,
        ridge: f64,
    ) -> Self {
        let (lanes, mut start) = (examples.lanes(), *full);
        let needless = regression::needless(&rows, lanes, full, ridge);
        for &lane in &needless {
            start[lane] = 0.0;
            rows.iter_mut().for_each(|row| row[lane] = 0.0);
        }
        let signed = regression::fit(&rows, lanes, &start, ridge);
        let error = rows.iter().map(|row| regression::residual(row, &signed).abs()).sum();
        let terms = lanes - needless.len();
        let forms = [
            (Self::believing(&rows, 1, examples, ridge), 1),
            (Self::believing(&rows, lanes, examples, ridge), terms),
            ((Self::signed(&signed, examples), error), terms),
        ];
        // Akaike's criterion for errors of Laplace's distribution.
        let score = |((_, error), terms): &((Self, f64), usize)| {
            rows.len() as f64 * libm::log(error + 1e-9) + *terms as f64
        };
        forms.into_iter().min_by(|a, b| score(a).total_cmp(&score(b))).expect("there are forms").0.0
    }

    /// The paper's form with a distance leaf model over the first `lanes` lanes, and its absolute
    /// error.
    fn believing(rows: &[Row], lanes: usize, examples: &Examples, ridge: f64) -> (Self, f64) {
        let mut sizes = rows.to_vec();
        sizes.iter_mut().for_each(|row| row[TARGET] = row[TARGET].abs());
        let fit = regression::fit(&sizes, lanes, &[0.0; WIDTH], ridge);
        let changes: Vec<_> = rows.iter().map(|row| f64::from(row[TARGET])).collect();
        let distance =
            |(row, change): (&Row, &f64)| (change - regression::residual(row, &fit)).max(0.0);
        let distances: Vec<_> = rows.iter().zip(&changes).map(distance).collect();

        let product = |a, b| numerics::dot(a, b);
        let direction = product(&changes, &distances) / (product(&distances, &distances) + 1e-9);
        let belief = Belief::nearest(0.5 + direction / 2.0);
        let error =
            numerics::sum_pairs(&changes, &distances, |c, d| (c - belief.direction() * d).abs());
        (Self { belief: Some(belief.clone()), ..Self::signed(&fit, examples) }, error)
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
