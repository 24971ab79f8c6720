//! Weighted ridge regression by the normal equations.

/// A pivot below this share of its diagonal entry is rounding error: the column adds nothing new.
const SINGULAR: f64 = 1e-13;

/// The normal equations of a least-squares problem, built up one row at a time.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Normal {
    /// The lower triangle of XᵀWX, row by row.
    gram: Vec<f64>,
    /// XᵀWy.
    moments: Vec<f64>,
    /// yᵀWy.
    total: f64,
}

impl Normal {
    /// Equations in `k` coefficients, with no rows yet.
    pub(crate) fn new(k: usize) -> Self {
        Self { gram: vec![0.0; row_start(k)], moments: vec![0.0; k], total: 0.0 }
    }

    /// Adds a row with regressors `x` and response `y`.
    ///
    /// # Panics
    ///
    /// If `x` does not hold one value for each coefficient.
    #[inline]
    pub(crate) fn add(&mut self, x: &[f64], y: f64, weight: f64) {
        assert_eq!(x.len(), self.moments.len(), "a row needs one value for each coefficient");
        for (i, (regressor, moment)) in x.iter().zip(&mut self.moments).enumerate() {
            let weighted = weight * regressor;
            *moment += weighted * y;
            for (sum, other) in self.gram[row_start(i)..][..=i].iter_mut().zip(x) {
                *sum += weighted * other;
            }
        }
        self.total += weight * y * y;
    }

    /// The coefficients that minimise the weighted sum of squared errors plus `ridge` times the
    /// sum of their own squares, or `None` if they are not determined or not finite.
    pub(crate) fn solve(&self, ridge: f64) -> Option<Vec<f64>> {
        let (factor, mut solution) = self.factorise(ridge);
        if solution.len() < self.moments.len() {
            return None;
        }
        for i in (0..solution.len()).rev() {
            let row = &factor[row_start(i)..][..=i];
            solution[i] /= row[i];
            for j in 0..i {
                solution[j] -= row[j] * solution[i];
            }
        }
        solution.iter().all(|coefficient| coefficient.is_finite()).then_some(solution)
    }

    /// The sums of squared errors of the regressions on the first 1, 2, … columns, for as long
    /// as they are determined.
    pub(crate) fn nested_errors(&self) -> impl Iterator<Item = f64> + use<> {
        let rounding = SINGULAR * self.total;
        self.factorise(0.0).1.into_iter().scan(self.total, move |left, projection| {
            *left -= projection * projection;
            Some(left.max(rounding))
        })
    }

    /// The equations of the regression on some of the columns, in the order given.
    pub(crate) fn select(&self, columns: &[usize]) -> Self {
        let mut gram = Vec::with_capacity(row_start(columns.len()));
        for (row, &i) in columns.iter().enumerate() {
            gram.extend(columns[..=row].iter().map(|&j| self.gram[row_start(i.max(j)) + i.min(j)]));
        }
        let moments = columns.iter().map(|&i| self.moments[i]).collect();
        Self { gram, moments, total: self.total }
    }

    /// The Cholesky factor L and the solution of Lz = XᵀWy, up to the first singular column.
    fn factorise(&self, ridge: f64) -> (Vec<f64>, Vec<f64>) {
        let mut factor = self.gram.clone();
        let mut projections = Vec::with_capacity(self.moments.len());
        for (i, moment) in self.moments.iter().enumerate() {
            let (above, row) = factor.split_at_mut(row_start(i));
            for j in 0..i {
                let earlier = &above[row_start(j)..][..=j];
                row[j] = (row[j] - dot(&row[..j], earlier)) / earlier[j];
            }
            let pivot = row[i] + ridge - dot(&row[..i], row);
            if pivot.is_nan() || pivot <= SINGULAR * row[i] {
                break;
            }
            row[i] = pivot.sqrt();
            projections.push((moment - dot(&projections, row)) / row[i]);
        }
        (factor, projections)
    }
}

/// Where a row begins in a packed lower triangle.
fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// The dot product over the length of the shorter slice.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(actual: impl IntoIterator<Item = f64>, expected: &[f64]) {
        let actual = Vec::from_iter(actual);
        assert_eq!(actual.len(), expected.len());
        assert!(actual.iter().zip(expected).all(|(a, e)| (a - e).abs() < 1e-12), "{actual:?}");
    }

    #[test]
    fn weights_and_ridge_match_a_hand_calculation() {
        let mut mean = Normal::new(1);
        mean.add(&[1.0], 2.0, 3.0);
        mean.add(&[1.0], 6.0, 1.0);
        assert_close(mean.solve(0.0).unwrap(), &[3.0]);
        assert_close(mean.solve(2.0).unwrap(), &[2.0]);
    }

    #[test]
    fn nested_and_selected_regressions_match_a_hand_calculation() {
        let mut line = Normal::new(2);
        for (x, y) in [(0.0, 0.0), (1.0, 3.0), (2.0, 3.0)] {
            line.add(&[1.0, x], y, 1.0);
        }
        assert_close(line.nested_errors(), &[6.0, 1.5]);
        assert_close(line.select(&[1, 0]).solve(0.0).unwrap(), &[1.5, 0.5]);
        assert_close(line.select(&[1]).solve(0.0).unwrap(), &[1.8]);
    }

    #[test]
    fn collinear_columns_need_a_ridge() {
        let mut twins = Normal::new(2);
        twins.add(&[1.0, 1.0], 3.0, 1.0);
        assert_eq!(twins.solve(0.0), None);
        assert_close(twins.solve(1.0).unwrap(), &[1.0, 1.0]);
    }
}
