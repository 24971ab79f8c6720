//! Least squares by modified Gram–Schmidt. With the residuals carried along, that is as stable as
//! Householder's method (Björck, 1967), and its inner loops are plain dot products.

use fearless_simd::dispatch;
use nalgebra::{DMatrix, DVector};

use crate::simd;
use crate::sums::{dot, sum_pairs};

/// A [`Triangle`] takes a column to repeat earlier ones when less than this share of it is new.
const DEPENDENT: f64 = 1e-13;
/// A column adds nothing to a [`Span`] when less than this share of its square lies outside it.
const NOTHING_NEW: f64 = 1e-12;

#[inline(always)]
fn scale(column: &mut [f64], factor: f64) {
    column.iter_mut().for_each(|x| *x *= factor);
}

/// Divides `column` by its size, so that squares neither overflow nor vanish. Returns that size.
#[inline(always)]
fn shrink(column: &mut [f64]) -> f64 {
    let size = sum_pairs(column, column, |x, _| x.abs()).max(f64::MIN_POSITIVE);
    scale(column, size.recip());
    size
}

/// Takes out of `column` what lies along `unit`, and returns how much that was.
#[inline(always)]
fn reject(column: &mut [f64], unit: &[f64]) -> f64 {
    let along = dot(unit, column);
    column.iter_mut().zip(unit).for_each(|(x, unit)| *x -= along * unit);
    along
}

/// An orthonormal basis for some columns.
#[derive(Debug, Clone, Default)]
pub struct Span(Vec<Vec<f64>>);

impl Span {
    /// The span of `columns`, which are equally long.
    pub fn of(columns: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let mut span = Self::default();
        for column in columns {
            span.0.extend(span.direction(column));
        }
        span
    }

    /// Its unit vectors.
    pub fn basis(&self) -> &[Vec<f64>] {
        &self.0
    }

    /// The share of a row's own value in what a fit within the span gives it.
    pub fn leverage(&self, row: usize) -> f64 {
        self.0.iter().map(|unit| unit[row] * unit[row]).sum()
    }

    /// The part of `column` outside the span.
    #[inline(always)]
    pub fn reject(&self, mut column: Vec<f64>) -> Vec<f64> {
        for unit in &self.0 {
            reject(&mut column, unit);
        }
        column
    }

    /// That part with length 1, unless there is none or it is not finite.
    pub fn direction(&self, mut column: Vec<f64>) -> Option<Vec<f64>> {
        shrink(&mut column);
        let whole = dot(&column, &column);
        let mut column = self.reject(column);
        let square = dot(&column, &column);
        scale(&mut column, square.sqrt().recip());
        (square > NOTHING_NEW * whole).then_some(column)
    }
}

/// R of the QR factorisation of [J | r]: a column for each constant, then the residuals.
#[derive(Debug, Clone)]
pub struct Triangle(DMatrix<f64>);

impl Triangle {
    /// Factorises `width` columns, laid end to end.
    pub fn of(columns: &mut [f64], width: usize) -> Self {
        dispatch!(simd::level(), _ => Self::orthogonalise(columns, width))
    }

    #[inline(always)]
    fn orthogonalise(columns: &mut [f64], width: usize) -> Self {
        let (rows, mut r) = (columns.len() / width, DMatrix::zeros(width, width));
        for j in 0..width {
            let (done, rest) = columns.split_at_mut(j * rows);
            let column = &mut rest[..rows];
            let size = shrink(column);
            for (i, unit) in done.chunks_exact(rows).enumerate() {
                r[(i, j)] = reject(column, unit) * size;
            }
            let length = dot(column, column).sqrt();
            let is_new = j == width - 1 || length * (rows as f64).sqrt() > DEPENDENT;
            scale(column, if is_new { length.recip() } else { 0.0 });
            r[(j, j)] = if is_new { length * size } else { 0.0 };
        }
        Self(r)
    }

    /// R itself.
    pub fn matrix(&self) -> &DMatrix<f64> {
        &self.0
    }

    /// The factor of the rows of all `parts` together.
    pub fn stack(parts: &[Self]) -> Self {
        let width = parts[0].0.ncols();
        let column =
            |j| parts.iter().flat_map(move |part| &part.0.as_slice()[j * width..][..width]);
        Self::of(&mut (0..width).flat_map(column).copied().collect::<Vec<_>>(), width)
    }

    fn constants(&self) -> usize {
        self.0.ncols() - 1
    }

    /// The sum of squared residuals once the first `solved` constants have taken their step.
    pub fn misfit_after(&self, solved: usize) -> f64 {
        self.0.column(self.constants()).iter().skip(solved).map(|x| x * x).sum()
    }

    /// The length of column `j`, less its share along the first `solved`.
    pub fn length_after(&self, solved: usize, j: usize) -> f64 {
        let column = &self.0.as_slice()[j * self.0.nrows()..][solved.min(j + 1)..j + 1];
        // Scaled first, so that squares neither overflow nor vanish.
        let size = column.iter().fold(f64::MIN_POSITIVE, |size, x| size.max(x.abs()));
        size * column.iter().map(|x| (x / size) * (x / size)).sum::<f64>().sqrt()
    }

    /// The Gauss–Newton step. A constant whose column repeats earlier ones stays where it is.
    pub fn step(&self) -> DVector<f64> {
        let k = self.constants();
        let mut r = self.0.view((0, 0), (k, k)).into_owned();
        r.set_diagonal(&r.map_diagonal(|x| if x == 0.0 { 1.0 } else { x }));
        r.solve_upper_triangular_unchecked(&self.0.view((0, k), (k, 1)).column(0))
    }

    /// The problem with a price of (`damping` × step)² on each constant's step.
    pub fn damped(&self, damping: impl Iterator<Item = f64>) -> Self {
        let width = self.0.ncols();
        let prices = DVector::from_iterator(width, damping.chain([0.0]));
        Self::stack(&[self.clone(), Self(DMatrix::from_diagonal(&prices))])
    }

    /// The sum of squared residuals that the linear model expects after `step`.
    pub fn misfit_at(&self, step: &DVector<f64>) -> f64 {
        let k = self.constants();
        let left = |i| self.0[(i, k)] - (i..k).map(|j| self.0[(i, j)] * step[j]).sum::<f64>();
        (0..=k).map(left).map(|x| x * x).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: [[f64; 3]; 3] = [[1.0, 1.0, 1.0], [0.0, 1.0, 2.0], [0.0, 3.0, 3.0]];

    fn rounded(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        values.into_iter().map(|value| crate::round_to_digits(value, 12)).collect()
    }

    #[test]
    fn a_line_matches_a_hand_calculation_in_any_units() {
        for unit in [1e-200, 1.0, 1e200] {
            let mut columns = COLUMNS;
            scale(&mut columns[1], unit);
            let span = Span::of(columns[..2].iter().map(Vec::from));
            assert_eq!(rounded(span.reject(columns[2].into())), [-0.5, 1.0, -0.5]);
            assert_eq!(rounded([6.0 * span.leverage(0), 6.0 * span.leverage(1)]), [5.0, 2.0]);

            let triangle = Triangle::of(columns.as_flattened_mut(), 3);
            assert_eq!(rounded([triangle.step()[0], triangle.step()[1] * unit]), [0.5, 1.5]);
            assert_eq!(rounded((0..3).map(|k| triangle.misfit_after(k))), [18.0, 6.0, 1.5]);
        }
    }

    #[test]
    fn a_column_that_repeats_others_or_is_not_finite_has_no_direction() {
        let span = Span::of(COLUMNS[..2].iter().map(Vec::from));
        for column in [[2.0, 5.0, 8.0], [0.0; 3], [1.0, f64::NAN, 0.0], [f64::INFINITY, 1.0, 0.0]] {
            assert_eq!(span.direction(column.into()), None);
        }
    }
}
