use std::collections::BTreeMap;

use quantum_ops::{Direction, Operator};

use super::{GateNode, GateTree};

/// A gate tree with every `∨` resolved.
#[derive(Debug, Clone, PartialEq)]
pub struct Strategy {
    /// What is left of the tree.
    pub tree: GateTree,
    /// The chance that the coins choose it.
    pub weight: f64,
    /// Its belief in a rise.
    pub p_up: f64,
}

/// The matrix and weight of each way to resolve a subtree, by its nodes in postfix order.
type Resolutions = BTreeMap<Vec<GateNode>, (Operator, f64)>;

impl GateTree {
    /// Every distinct strategy, likeliest first and then smallest first. The weights sum to 1.
    pub fn strategies(&self) -> Vec<Strategy> {
        let strategy = |(nodes, (operator, weight)): (_, (Operator, f64))| Strategy {
            tree: Self::from_postfix(nodes).expect("joining trees gives a tree"),
            weight,
            p_up: operator.belief().chance(Direction::Up),
        };
        let mut strategies: Vec<_> = self.fold(resolve).into_iter().map(strategy).collect();
        strategies
            .sort_by(|a, b| b.weight.total_cmp(&a.weight).then(a.tree.size().cmp(&b.tree.size())));
        strategies
    }
}

fn resolve(&node: &GateNode, children: &[Resolutions]) -> Resolutions {
    let mut all = Resolutions::new();
    let mut add = |nodes, operator, weight| all.entry(nodes).or_insert((operator, 0.0)).1 += weight;
    match node {
        GateNode::Gate(gate) => add(vec![node], gate.operator(), 1.0),
        GateNode::Choice => {
            for (nodes, &(operator, weight)) in children.iter().flatten() {
                add(nodes.clone(), operator, weight / 2.0);
            }
        }
        GateNode::Sum | GateNode::Product => {
            for (left, &(a, left_weight)) in &children[0] {
                for (right, &(b, right_weight)) in &children[1] {
                    let operator = if node == GateNode::Sum { a + b } else { a * b };
                    add([left, right, &[node][..]].concat(), operator, left_weight * right_weight);
                }
            }
        }
    }
    all
}
