//! A tree's beliefs for many tosses of its coins at once.
//!
//! The loops here are plain arithmetic over fixed arrays. They become vector code by being inlined
//! into the dispatch in [`crate::pass`], and give the same bits at every width.

use expr_tree::gates::{GateNode, GateTree, MAX_NODES};
use quantum_ops::{Direction, Operator};

/// Decisions made at once. The paper's 29 fit in one batch.
pub(crate) const LANES: usize = 32;

/// An operator for each lane, stored part by part.
#[derive(Debug, Clone)]
#[repr(align(64))]
struct Operators([[f64; LANES]; 8]);

impl Operators {
    #[inline(always)]
    fn get(&self, lane: usize) -> Operator {
        Operator::from_parts(std::array::from_fn(|part| self.0[part][lane]))
    }

    /// Replaces each operator by `update(lane, operator)`.
    #[inline(always)]
    fn update(&mut self, update: impl Fn(usize, Operator) -> Operator) {
        for lane in 0..LANES {
            let parts = update(lane, self.get(lane)).parts();
            for (row, part) in self.0.iter_mut().zip(parts) {
                row[lane] = part;
            }
        }
    }
}

/// The value of a subtree. One without `∨` is the same in every lane, and is folded to one matrix.
#[derive(Debug, Clone)]
struct Operand {
    folded: Option<Operator>,
    lanes: Operators,
}

impl Operand {
    #[inline(always)]
    fn absorb(&mut self, right: &Self, join: impl Fn(usize, Operator, Operator) -> Operator) {
        match (self.folded.take(), right.folded) {
            (Some(a), Some(b)) => self.lanes.update(|lane, _| join(lane, a, b)),
            (Some(a), None) => self.lanes.update(|lane, _| join(lane, a, right.lanes.get(lane))),
            (None, Some(b)) => self.lanes.update(|lane, a| join(lane, a, b)),
            (None, None) => self.lanes.update(|lane, a| join(lane, a, right.lanes.get(lane))),
        }
    }

    /// As `absorb`, for an operation that treats every lane alike and so can be folded.
    #[inline(always)]
    fn combine(&mut self, right: &Self, operation: impl Fn(Operator, Operator) -> Operator) {
        match (self.folded, right.folded) {
            (Some(a), Some(b)) => self.folded = Some(operation(a, b)),
            _ => self.absorb(right, |_, a, b| operation(a, b)),
        }
    }
}

/// The evaluation stack, kept from one tree to the next.
#[derive(Debug, Default)]
pub(crate) struct Evaluator {
    stack: Vec<Operand>,
}

impl Evaluator {
    /// Each lane's belief in a rise. `toss` is called once for each `∨`, in postfix order, and a
    /// set bit sends that lane to the right child.
    #[inline(always)]
    pub(crate) fn beliefs(
        &mut self,
        tree: &GateTree,
        mut toss: impl FnMut() -> u32,
    ) -> [f64; LANES] {
        if self.stack.is_empty() {
            let operand = Operand { folded: None, lanes: Operators([[0.0; LANES]; 8]) };
            self.stack = vec![operand; MAX_NODES.div_ceil(2)];
        }
        let mut depth = 0;
        for &node in tree.nodes() {
            if let GateNode::Gate(gate) = node {
                self.stack[depth].folded = Some(gate.operator());
                depth += 1;
                continue;
            }
            let [.., left, right] = &mut self.stack[..depth] else {
                unreachable!("an operation follows its two operands")
            };
            match node {
                GateNode::Choice => {
                    let coins = u64::from(toss());
                    left.absorb(right, |lane, a, b| choose(coins >> lane & 1, a, b));
                }
                GateNode::Sum => left.combine(right, |a, b| a + b),
                _ => left.combine(right, |a, b| a * b),
            }
            depth -= 1;
        }
        let (root, mut beliefs) = (&self.stack[0], [0.0; LANES]);
        match root.folded {
            Some(operator) => beliefs.fill(operator.belief().chance(Direction::Up)),
            None => {
                for (lane, belief) in beliefs.iter_mut().enumerate() {
                    *belief = root.lanes.get(lane).belief().chance(Direction::Up);
                }
            }
        }
        beliefs
    }
}

/// `right` if `coin` is 1 and `left` if it is 0, by masks rather than a branch.
#[inline(always)]
fn choose(coin: u64, left: Operator, right: Operator) -> Operator {
    let (mask, left, right) = (coin.wrapping_neg(), left.parts(), right.parts());
    let pick = |i: usize| f64::from_bits(left[i].to_bits() & !mask | right[i].to_bits() & mask);
    Operator::from_parts(std::array::from_fn(pick))
}
