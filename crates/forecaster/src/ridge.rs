//! Ridge regression whose coefficients vary smoothly round a cycle, such as the hours of a day.

use numerics::NormalEquations;

/// How strongly coefficients are drawn towards those of the level above.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ridge {
    /// Those of all the blocks together, towards the prior.
    pub(crate) overall: f64,
    /// Those of a block's neighbourhood towards them, and the block's own towards those.
    pub(crate) block: f64,
}

/// A neighbourhood reaches over one part in this many of the cycle, each way. With fewer blocks than
/// that, there are none.
const REACH: usize = 9;

impl Ridge {
    pub(crate) fn times(self, factor: f64) -> Self {
        Self { overall: self.overall * factor, block: self.block * factor }
    }

    /// As [`solve`](Self::solve), with a prior of zeros.
    pub(crate) fn solve_about_zero(self, blocks: &[NormalEquations]) -> Vec<Vec<f64>> {
        self.solve(blocks, &vec![0.0; blocks[0].regressors()])
    }

    /// The coefficients of each block, given the equations of each. There is at least one.
    pub(crate) fn solve(self, blocks: &[NormalEquations], prior: &[f64]) -> Vec<Vec<f64>> {
        let overall = total(blocks).solve_about(prior, self.overall);
        let (count, reach) = (blocks.len(), blocks.len() / REACH);
        if count == 1 {
            return vec![overall];
        }
        let solve = |at: usize| {
            if reach == 0 {
                return blocks[at].solve_about(&overall, self.block);
            }
            let mut near = blocks[at].clone();
            for distance in 1..=reach + 1 {
                let weight = 1.0 - distance as f64 / (reach + 2) as f64;
                near.merge(&blocks[(at + distance) % count], weight);
                near.merge(&blocks[(at + count - distance) % count], weight);
            }
            blocks[at].solve_about(&near.solve_about(&overall, self.block), self.block)
        };
        (0..count).map(solve).collect()
    }
}

/// The equations of all the rows behind `parts`, of which there is at least one.
pub(crate) fn total<'a>(parts: impl IntoIterator<Item = &'a NormalEquations>) -> NormalEquations {
    let mut parts = parts.into_iter();
    let mut total = parts.next().expect("there is a part").clone();
    parts.for_each(|part| total.merge(part, 1.0));
    total
}

/// Huber's weight for a residual: 1 within the `knee`, and less beyond it.
pub(crate) fn huber(residual: f32, knee: f32) -> f32 {
    if residual.abs() > knee { knee / residual.abs() } else { 1.0 }
}

#[test]
fn blocks_are_drawn_towards_their_common_mean_as_worked_by_hand() {
    let blocks = [2.0, 6.0].map(|value| NormalEquations::of([[1.0, value]]));
    let found = Ridge { overall: 2.0, block: 3.0 }.solve(&blocks, &[8.0]);
    // Together they give (2 + 6 + 2·8) / 4 = 6, and the first alone (2 + 3·6) / 4.
    assert_eq!(found, [[5.0], [6.0]]);
}
