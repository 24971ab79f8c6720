//! Values over columns, and derivatives by the constants in one backward sweep.

use std::f64::consts::PI;
use std::ops::Range;

use crate::vector::{self, map, widest, zip};
use crate::{Formula, Op};

/// Rows evaluated at once: enough to amortise the interpreter, and few enough to stay in cache.
pub(crate) const BLOCK: usize = 512;

/// A node, with the place of its first operand. Its last operand lies just before it.
#[derive(Debug, Clone, Copy)]
struct Step {
    op: Op,
    first: usize,
    /// Whether a constant lies at or under the node.
    varies: bool,
}

/// A formula, with its nodes' values on one block of rows.
#[derive(Debug)]
pub(crate) struct Tape {
    steps: Vec<Step>,
    rows: usize,
    values: Vec<f64>,
    /// The derivative of the weighted root by each node.
    adjoints: Vec<f64>,
    spare: Vec<f64>,
}

impl Formula {
    /// The value at each of `rows` rows of `columns`. It is NaN or infinite where undefined.
    pub fn evaluate(&self, columns: &[Vec<f64>], rows: usize) -> Vec<f64> {
        let (mut tape, constants) = (Tape::new(self), self.constants());
        let mut values = Vec::with_capacity(rows);
        for block in blocks(rows) {
            tape.forward(&constants, columns, block);
            values.extend_from_slice(tape.root());
        }
        values
    }

    /// For each constant, the derivative by it at each row, times the row's weight.
    pub fn differentiate(&self, columns: &[Vec<f64>], weights: &[f64]) -> Vec<Vec<f64>> {
        let (mut tape, constants) = (Tape::new(self), self.constants());
        let slots: Vec<_> = (0..constants.len()).collect();
        let (mut derivatives, mut part) = (vec![Vec::new(); slots.len()], Vec::new());
        for block in blocks(weights.len()) {
            tape.forward(&constants, columns, block.clone());
            tape.backward(&weights[block.clone()], &slots, &mut part);
            for (derivative, part) in derivatives.iter_mut().zip(part.chunks(block.len())) {
                derivative.extend_from_slice(part);
            }
        }
        derivatives
    }
}

pub(crate) fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows).step_by(BLOCK).map(move |start| start..rows.min(start + BLOCK))
}

impl Tape {
    pub(crate) fn new(formula: &Formula) -> Self {
        let mut steps = Vec::<Step>::with_capacity(formula.size());
        formula.0.fold(|&op, operands: &[usize]| {
            let is_constant = matches!(op, Op::Constant { .. });
            let varies = is_constant || operands.iter().any(|&operand| steps[operand].varies);
            steps.push(Step { op, first: operands.first().copied().unwrap_or(0), varies });
            steps.len() - 1
        });
        Self { steps, rows: 0, values: Vec::new(), adjoints: Vec::new(), spare: Vec::new() }
    }

    /// Evaluates every node on `rows`.
    pub(crate) fn forward(&mut self, constants: &[f64], columns: &[Vec<f64>], rows: Range<usize>) {
        self.rows = rows.len();
        self.values.resize(self.steps.len() * self.rows, 0.0);
        self.spare.resize(self.rows, 0.0);
        widest!(for node in 0..self.steps.len() {
            self.evaluate(node, constants, columns, rows.clone());
        });
    }

    /// The formula's values on the last block.
    pub(crate) fn root(&self) -> &[f64] {
        &self.values[self.values.len() - self.rows..]
    }

    #[inline(always)]
    fn evaluate(&mut self, node: usize, constants: &[f64], xs: &[Vec<f64>], rows: Range<usize>) {
        let (Step { op, first, .. }, n) = (self.steps[node], self.rows);
        let (done, rest) = self.values.split_at_mut(node * n);
        let out = &mut rest[..n];
        // Loops end with `out`, so the operands need no end of their own.
        let (a, b) = (&done[first * n..], &done[node.saturating_sub(1) * n..]);
        match op {
            Op::Variable(column) => out.copy_from_slice(&xs[usize::from(column)][rows]),
            Op::Number(value) => out.fill(value),
            Op::Pi => out.fill(PI),
            Op::Constant { slot, .. } => out.fill(constants[usize::from(slot)]),
            Op::Add => zip(a, b, out, |a, b| a + b),
            Op::Subtract => zip(a, b, out, |a, b| a - b),
            Op::Multiply => zip(a, b, out, |a, b| a * b),
            Op::Divide => zip(a, b, out, |a, b| a / b),
            Op::Power => match self.steps[node - 1].op {
                Op::Number(p) if p.abs() <= 12.0 && (2.0 * p).fract() == 0.0 => {
                    vector::half_power(a, (2.0 * p) as i32, out);
                }
                _ => vector::power(&a[..n], b, out, &mut self.spare),
            },
            Op::Negate => map(b, out, |b| -b),
            Op::Call(function) => function.fill(b, out),
        }
    }

    /// After [`Self::forward`], makes `out` one column of weighted derivatives for each of `slots`.
    /// A derivative that does not exist, as that of √x at 0, counts as 0.
    pub(crate) fn backward(&mut self, weights: &[f64], slots: &[usize], out: &mut Vec<f64>) {
        let n = self.rows;
        out.clear();
        out.resize(slots.len() * n, 0.0);
        self.adjoints.resize(self.values.len(), 0.0);
        self.adjoints[self.values.len() - n..].copy_from_slice(weights);
        let is_wanted = self.leads_to(slots);
        widest!(for node in (0..self.steps.len()).rev().filter(|&node| is_wanted[node]) {
            let Step { op, first, .. } = self.steps[node];
            if let Op::Constant { slot, .. } = op {
                let column = slots.iter().position(|&s| s == usize::from(slot)).unwrap_or(0);
                for (sum, part) in out[column * n..][..n].iter_mut().zip(&self.adjoints[node * n..])
                {
                    *sum += if part.is_finite() { *part } else { 0.0 };
                }
                continue;
            }
            for operand in [first, node - 1].into_iter().skip(usize::from(first == node - 1)) {
                if is_wanted[operand] {
                    self.pass_down(node, operand);
                }
            }
        });
    }

    /// For each node, whether one of `slots` lies at or under it.
    fn leads_to(&self, slots: &[usize]) -> Vec<bool> {
        let mut leads = Vec::<bool>::with_capacity(self.steps.len());
        for (node, step) in self.steps.iter().enumerate() {
            leads.push(match step.op {
                Op::Constant { slot, .. } => slots.contains(&slot.into()),
                _ => step.varies && (leads[step.first] || leads[node - 1]),
            });
        }
        leads
    }

    /// The chain rule from `node` to one of its operands.
    #[inline(always)]
    fn pass_down(&mut self, node: usize, operand: usize) {
        let (Step { op, first, .. }, n) = (self.steps[node], self.rows);
        let [a, b, value] = [first, node - 1, node].map(|at| &self.values[at * n..][..n]);
        let (below, above) = self.adjoints.split_at_mut(node * n);
        let (out, adjoint, slope) = (&mut below[operand * n..][..n], &above[..n], &mut self.spare);
        match (op, operand == first) {
            (Op::Add, _) | (Op::Subtract, true) => return out.copy_from_slice(adjoint),
            (Op::Subtract | Op::Negate, _) => return map(adjoint, out, |adjoint| -adjoint),
            (Op::Multiply, true) => return zip(adjoint, b, out, |adjoint, b| adjoint * b),
            (Op::Multiply, false) => return zip(adjoint, a, out, |adjoint, a| adjoint * a),
            (Op::Divide, true) => return zip(adjoint, b, out, |adjoint, b| adjoint / b),
            (Op::Divide, false) => zip(value, b, slope, |value, b| -value / b),
            (Op::Power, true) => {
                zip(value, a, out, |value, a| value / a);
                zip(out, b, slope, |ratio, b| ratio * b);
            }
            (Op::Power, false) => {
                vector::log(a, out);
                zip(out, value, slope, |log, value| log * value);
            }
            (Op::Call(function), _) => function.fill_slopes(b, value, slope),
            (Op::Variable(_) | Op::Number(_) | Op::Pi | Op::Constant { .. }, _) => return,
        }
        zip(adjoint, slope, out, |adjoint, slope| adjoint * slope);
    }
}
