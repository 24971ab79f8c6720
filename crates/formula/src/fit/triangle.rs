//! The triangular factor of a tall least-squares problem.

use metrics::sum_pairs;
use nalgebra::{DMatrix, DVector};

use crate::vector::widest;

/// A column is taken to repeat earlier ones when less than this share of it is new.
const DEPENDENT: f64 = 1e-13;

/// R of the QR factorisation of [J | r]: a column for each constant, then the residuals.
#[derive(Debug, Clone)]
pub(super) struct Triangle(pub(super) DMatrix<f64>);

impl Triangle {
    /// Factorises `width` columns, laid end to end, by modified Gram–Schmidt. With the residuals
    /// carried along, that is as stable as Householder's method (Björck, 1967), and its inner
    /// loops are plain dot products.
    pub(super) fn of(columns: &mut [f64], width: usize) -> Self {
        widest!(Self::orthogonalise(columns, width))
    }

    #[inline(always)]
    fn orthogonalise(columns: &mut [f64], width: usize) -> Self {
        let (rows, mut r) = (columns.len() / width, DMatrix::zeros(width, width));
        for j in 0..width {
            let (done, rest) = columns.split_at_mut(j * rows);
            let column = &mut rest[..rows];
            // Scaled first, so that squares neither overflow nor vanish.
            let size = sum_pairs(column, column, |x, _| x.abs()).max(f64::MIN_POSITIVE);
            let shrink = size.recip();
            column.iter_mut().for_each(|x| *x *= shrink);
            for (i, unit) in done.chunks_exact(rows).enumerate() {
                let along = sum_pairs(unit, column, |a, b| a * b);
                column.iter_mut().zip(unit).for_each(|(x, unit)| *x -= along * unit);
                r[(i, j)] = along * size;
            }
            let length = sum_pairs(column, column, |a, b| a * b).sqrt();
            let is_new = j == width - 1 || length * (rows as f64).sqrt() > DEPENDENT;
            let shrink = if is_new { length.recip() } else { 0.0 };
            column.iter_mut().for_each(|x| *x *= shrink);
            r[(j, j)] = if is_new { length * size } else { 0.0 };
        }
        Self(r)
    }

    /// The factor of the rows of all `parts` together.
    pub(super) fn stack(parts: &[Self]) -> Self {
        let width = parts[0].0.ncols();
        let column =
            |j| parts.iter().flat_map(move |part| &part.0.as_slice()[j * width..][..width]);
        Self::of(&mut (0..width).flat_map(column).copied().collect::<Vec<_>>(), width)
    }

    pub(super) fn constants(&self) -> usize {
        self.0.ncols() - 1
    }

    /// The sum of squared residuals once the first `solved` constants have taken their step.
    pub(super) fn misfit_after(&self, solved: usize) -> f64 {
        self.0.column(self.constants()).iter().skip(solved).map(|x| x * x).sum()
    }

    /// The length of column `j`, less its share along the first `solved`.
    pub(super) fn length_after(&self, solved: usize, j: usize) -> f64 {
        let column = &self.0.as_slice()[j * self.0.nrows()..][solved.min(j + 1)..j + 1];
        // Scaled first, so that squares neither overflow nor vanish.
        let size = column.iter().fold(f64::MIN_POSITIVE, |size, x| size.max(x.abs()));
        size * column.iter().map(|x| (x / size) * (x / size)).sum::<f64>().sqrt()
    }

    /// The Gauss–Newton step. A constant whose column repeats earlier ones stays where it is.
    pub(super) fn step(&self) -> DVector<f64> {
        let k = self.constants();
        let mut r = self.0.view((0, 0), (k, k)).into_owned();
        r.set_diagonal(&r.map_diagonal(|x| if x == 0.0 { 1.0 } else { x }));
        r.solve_upper_triangular_unchecked(&self.0.view((0, k), (k, 1)).column(0))
    }

    /// The problem with a price of (`damping` × step)² on each constant's step.
    pub(super) fn damped(&self, damping: impl Iterator<Item = f64>) -> Self {
        let width = self.0.ncols();
        let prices = DVector::from_iterator(width, damping.chain([0.0]));
        Self::stack(&[self.clone(), Self(DMatrix::from_diagonal(&prices))])
    }

    /// The sum of squared residuals that the linear model expects after `step`.
    pub(super) fn misfit_at(&self, step: &DVector<f64>) -> f64 {
        let k = self.constants();
        let left = |i| self.0[(i, k)] - (i..k).map(|j| self.0[(i, j)] * step[j]).sum::<f64>();
        (0..=k).map(left).map(|x| x * x).sum()
    }
}
