//! Listing the ways that a tree's coins can fall.

use expr_tree::gates::{GateNode, GateTree, MAX_NODES};

use crate::lanes::LANES;

const MAX_LEAVES: usize = MAX_NODES.div_ceil(2);
/// Bit `k` of each lane's number, for the bits that differ between lanes.
const LANE_BITS: [u32; 5] = [0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];

/// A few coins that do the work of one for each `∨`.
///
/// Only one side of a `∨` counts in any decision, so its two sides can use the same coins without
/// changing any strategy's chance. That leaves far fewer outcomes to list.
#[derive(Debug)]
pub(crate) struct SharedCoins {
    pub(crate) count: usize,
    /// The coin of each `∨`, in postfix order.
    assigned: [usize; MAX_LEAVES],
}

impl SharedCoins {
    pub(crate) fn of(tree: &GateTree) -> Self {
        let (mut assigned, mut choices) = ([0; MAX_LEAVES], 0);
        // For each open subtree: its first `∨`, and how many coins it needs.
        let (mut stack, mut depth) = ([(0, 0); MAX_LEAVES], 0);
        for &node in tree.nodes() {
            if let GateNode::Gate(_) = node {
                stack[depth] = (choices, 0);
                depth += 1;
                continue;
            }
            depth -= 1;
            let ((right_first, right), (_, left)) = (stack[depth], &mut stack[depth - 1]);
            if node == GateNode::Choice {
                assigned[choices] = right.max(*left);
                *left = assigned[choices] + 1;
                choices += 1;
            } else {
                assigned[right_first..choices].iter_mut().for_each(|coin| *coin += *left);
                *left += right;
            }
        }
        Self { count: stack[0].1, assigned }
    }

    /// Each `∨`'s tosses for the [`LANES`] outcomes from `first` on. Coin `k` falls as bit `k` of
    /// the outcome's number.
    pub(crate) fn tosses(&self, first: usize) -> impl Iterator<Item = u32> {
        debug_assert!(first.is_multiple_of(LANES));
        let same_in_all_lanes = move |k| ((first >> k & 1_usize) as u32).wrapping_neg();
        self.assigned
            .iter()
            .map(move |&k| LANE_BITS.get(k).copied().unwrap_or(same_in_all_lanes(k)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::Evaluator;

    #[test]
    fn the_listed_outcomes_have_the_strategies_exact_mean_belief() {
        for slot in 0..200 {
            let rng = &mut evo_engine::stream(0, 0, slot);
            let tree = GateTree::random(1..=MAX_NODES, rng, GateNode::random);
            let (coins, mut evaluator) = (SharedCoins::of(&tree), Evaluator::default());
            let batch = |first| {
                let mut tosses = coins.tosses(first);
                evaluator.beliefs(&tree, || tosses.next().unwrap())
            };
            let listed: Vec<_> = (0..1 << coins.count).step_by(LANES).flat_map(batch).collect();
            let exact: f64 = tree.strategies().iter().map(|s| s.weight * s.p_up).sum();
            assert!((metrics::mean(&listed).unwrap() - exact).abs() < 1e-12, "{tree}");
        }
    }

    #[test]
    fn alternatives_share_coins_and_operands_do_not() {
        let count = |text: &str| SharedCoins::of(&text.parse().unwrap()).count;
        assert_eq!(["X+Y", "(X|Y)|(Z|I)", "(X|Y)*(Z|I)+(H|T)"].map(count), [0, 2, 3]);
    }
}
