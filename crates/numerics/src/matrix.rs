//! A wide design matrix in single precision, and its sums of products.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use crate::NormalEquations;

const LANES: usize = 8;
/// Rows summed in single precision before they join the double-precision total.
const BATCH: usize = 128;

/// Rows of numbers, each padded with zeros to whole vectors.
#[derive(Debug, Clone)]
pub struct Matrix {
    columns: usize,
    /// The vectors in a row.
    stride: usize,
    cells: Vec<[f32; LANES]>,
}

impl Matrix {
    /// A matrix of zeros, with at least one column.
    pub fn new(rows: usize, columns: usize) -> Self {
        let stride = columns.div_ceil(LANES);
        Self { columns, stride, cells: vec![[0.0; LANES]; rows * stride] }
    }

    /// One row, with its padding.
    #[inline]
    pub fn row(&self, at: usize) -> &[f32] {
        self.cells[at * self.stride..][..self.stride].as_flattened()
    }

    /// The same, to change. The padding must stay zero.
    #[inline]
    pub fn row_mut(&mut self, at: usize) -> &mut [f32] {
        self.cells[at * self.stride..][..self.stride].as_flattened_mut()
    }

    /// The normal equations of some rows, each with its weight. The last column is the response.
    pub fn equations(&self, rows: impl IntoIterator<Item = (usize, f32)>) -> NormalEquations {
        let (mut rows, width) = (rows.into_iter().peekable(), self.stride * LANES);
        let (mut batch, mut sums) = (Vec::new(), vec![0.0; width * width]);
        while rows.peek().is_some() {
            batch.clear();
            for (at, weight) in rows.by_ref().take(BATCH) {
                let (row, root) = (&self.cells[at * self.stride..][..self.stride], weight.sqrt());
                batch.extend(row.iter().map(|vector| vector.map(|cell| cell * root)));
            }
            dispatch!(crate::simd::level(), simd => self.add_products(simd, &batch, &mut sums));
        }
        NormalEquations::from_sums(self.columns - 1, |i, j| sums[i * width + j])
    }

    /// Each square of the lower triangle stays in registers, and is summed in row order, so the
    /// result is the same at any vector width.
    #[inline(always)]
    fn add_products<S: Simd>(&self, simd: S, batch: &[[f32; LANES]], sums: &mut [f64]) {
        for (down, totals) in sums.chunks_mut(self.stride * LANES * LANES).enumerate() {
            for across in 0..=down {
                let mut square = [f32x8::splat(simd, 0.0); LANES];
                for row in batch.chunks_exact(self.stride) {
                    let vector = f32x8::from_slice(simd, &row[across]);
                    for (sum, &factor) in square.iter_mut().zip(&row[down]) {
                        *sum += vector * factor;
                    }
                }
                for (totals, sum) in totals.chunks_mut(self.stride * LANES).zip(square) {
                    let pairs = totals[across * LANES..].iter_mut().zip(sum.as_slice());
                    pairs.for_each(|(total, &sum)| *total += f64::from(sum));
                }
            }
        }
    }
}

/// The dot product of two slices, as far as both have whole vectors, in a fixed order.
#[inline(always)]
pub fn dot_padded(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let halves: [f32; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}

#[test]
fn weighted_products_equal_those_added_row_by_row_at_each_level() {
    let cell = |row: usize, column: usize| ((row * 7 + column * column) % 11) as f32 - 5.0;
    let (mut matrix, mut expected) = (Matrix::new(300, 19), NormalEquations::new(18));
    for row in 0..300 {
        (0..19).for_each(|column| matrix.row_mut(row)[column] = cell(row, column));
        expected.add(&Vec::from_iter((0..19).map(|column| 2.0 * f64::from(cell(row, column)))));
    }
    let found = crate::simd::at_each_level(|| matrix.equations((0..300).map(|row| (row, 4.0))));
    assert!(found.iter().all(|equations| *equations == expected));
    let squares: f32 = (0..19).map(|column| cell(3, column) * cell(3, column)).sum();
    assert_eq!(dot_padded(matrix.row(3), matrix.row(3)), squares);
}
