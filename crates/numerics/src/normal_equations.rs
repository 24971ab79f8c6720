//! Ridge regression by the normal equations.

/// A pivot below this share of its diagonal entry is rounding error: the column adds nothing new.
const SINGULAR: f64 = 1e-13;
/// The rows of a column that are factorised together, in registers.
const BLOCK: usize = 8;

/// The normal equations of a least-squares problem.
#[derive(Debug, Clone, PartialEq)]
pub struct NormalEquations {
    regressors: usize,
    /// The lower triangle of [X y]ᵀ[X y], column by column.
    sums: Vec<f64>,
}

impl NormalEquations {
    /// Equations in so many coefficients, with no rows yet.
    pub fn new(regressors: usize) -> Self {
        Self { regressors, sums: vec![0.0; (regressors + 1) * (regressors + 2) / 2] }
    }

    /// Equations whose sum of the products of columns `i` and `j` is `sum(i, j)`, where `i ≥ j`.
    /// The response is the column after the regressors.
    #[inline]
    pub fn from_sums(regressors: usize, sum: impl Fn(usize, usize) -> f64) -> Self {
        let mut sums = Vec::with_capacity((regressors + 1) * (regressors + 2) / 2);
        for j in 0..=regressors {
            sums.extend((j..regressors + 1).map(|i| sum(i, j)));
        }
        Self { regressors, sums }
    }

    /// The equations of `rows`, each of which has the regressors and then the response. With a
    /// width that is known in advance, the sums stay in registers.
    #[inline]
    pub fn of<const WIDTH: usize>(rows: impl IntoIterator<Item = [f64; WIDTH]>) -> Self {
        let mut sums = [[0.0; WIDTH]; WIDTH];
        for row in rows {
            for (j, column) in sums.iter_mut().enumerate() {
                (j..WIDTH).for_each(|i| column[i] += row[i] * row[j]);
            }
        }
        Self::from_sums(WIDTH - 1, |i, j| sums[j][i])
    }

    /// How many coefficients they are in.
    pub fn regressors(&self) -> usize {
        self.regressors
    }

    /// Adds a row: the regressors, and then the response.
    ///
    /// # Panics
    ///
    /// If it has another length.
    #[inline]
    pub fn add(&mut self, row: &[f64]) {
        assert_eq!(row.len(), self.regressors + 1, "a row has each regressor and the response");
        let mut triangle = &mut self.sums[..];
        for (j, factor) in row.iter().enumerate() {
            let column;
            (column, triangle) = triangle.split_at_mut(row.len() - j);
            column.iter_mut().zip(&row[j..]).for_each(|(sum, value)| *sum += value * factor);
        }
    }

    /// Adds the rows of `other`, each with this weight.
    ///
    /// # Panics
    ///
    /// If it has another number of regressors.
    pub fn merge(&mut self, other: &Self, weight: f64) {
        assert_eq!(self.regressors, other.regressors, "the rows must be alike");
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, more)| *sum += weight * more);
    }

    /// The equations of the regression on some of the columns, in the order given.
    #[must_use]
    pub fn select(&self, columns: &[usize]) -> Self {
        self.regression(columns, self.regressors)
    }

    /// The same with any column as the response.
    #[must_use]
    pub fn regression(&self, columns: &[usize], response: usize) -> Self {
        let own = |at: usize| columns.get(at).copied().unwrap_or(response);
        Self::from_sums(columns.len(), |i, j| {
            let (i, j) = (own(i).max(own(j)), own(i).min(own(j)));
            self.column(j)[i - j]
        })
    }

    /// The sum of the squared errors of these coefficients.
    pub fn error(&self, coefficients: &[f64]) -> f64 {
        let weights = [coefficients, &[-1.0]].concat();
        let term = |j: usize| {
            let column = self.column(j);
            weights[j] * (2.0 * crate::dot(column, &weights[j..]) - column[0] * weights[j])
        };
        (0..weights.len()).map(term).sum()
    }

    /// As [`solve`](Self::solve), but the ridge draws the coefficients towards `prior`, which also
    /// stands where they are not determined.
    pub fn solve_about(&self, prior: &[f64], ridge: f64) -> Vec<f64> {
        let (mut drawn, mut end) = (self.clone(), 0);
        for (j, prior) in prior.iter().enumerate() {
            end += self.regressors + 1 - j;
            drawn.sums[end - 1] += ridge * prior;
        }
        drawn.solve(ridge).unwrap_or_else(|| prior.to_vec())
    }

    /// The coefficients that minimise the sum of squared errors plus `ridge` times the sum of their
    /// own squares, or `None` if they are not determined or not finite.
    pub fn solve(&self, ridge: f64) -> Option<Vec<f64>> {
        let (factor, rank) = self.factorise(ridge);
        if rank < self.regressors {
            return None;
        }
        let mut solution = Vec::from_iter((0..rank).map(|j| factor.projection(j)));
        for j in (0..self.regressors).rev() {
            let (column, later) = (factor.column(j), &solution[j + 1..]);
            let terms = column[1..].iter().zip(later).rev();
            solution[j] = terms.fold(solution[j], |left, (l, x)| left - l * x) / column[0];
        }
        solution.iter().all(|coefficient| coefficient.is_finite()).then_some(solution)
    }

    /// The least value of that sum on the first 1, 2, … columns, for as long as they are
    /// determined.
    pub fn nested_errors(&self, ridge: f64) -> impl Iterator<Item = f64> + use<> {
        let ((factor, rank), total) = (self.factorise(ridge), self.projection(self.regressors));
        (0..rank).scan(total, move |left, j| {
            *left -= factor.projection(j) * factor.projection(j);
            Some(left.max(SINGULAR * total))
        })
    }

    /// Cholesky's factor up to the first singular column, and how many columns that is.
    fn factorise(&self, ridge: f64) -> (Self, usize) {
        let (regressors, length) = (self.regressors, self.sums.len());
        let mut factor = [&self.sums[..], &[0.0; BLOCK]].concat();
        let (mut rank, mut start) = (0, 0);
        while rank < regressors {
            let (height, sum) = (regressors + 1 - rank, factor[start]);
            let mut block = self.explained(&factor, rank, 0);
            // Only rounding can leave less than the ridge.
            let pivot = (sum + ridge - block[0]).max(ridge);
            if !pivot.is_finite() || pivot <= SINGULAR * sum {
                break;
            }
            let root = pivot.sqrt();
            for row in 1..height {
                if row % BLOCK == 0 {
                    block = self.explained(&factor, rank, row);
                }
                factor[start + row] = (factor[start + row] - block[row % BLOCK]) / root;
            }
            factor[start] = root;
            (rank, start) = (rank + 1, start + height);
        }
        factor.truncate(length);
        (Self { regressors, sums: factor }, rank)
    }

    /// What the first `j` columns of `factor` explain of a block of column `j`, which starts `top`
    /// rows below the diagonal. Any lanes past the column's end mean nothing.
    #[inline(always)]
    fn explained(&self, factor: &[f64], j: usize, top: usize) -> [f64; BLOCK] {
        let (mut sums, mut in_row_j) = ([0.0; BLOCK], j);
        for earlier in 0..j {
            let (own, block) = (factor[in_row_j], &factor[in_row_j + top..][..BLOCK]);
            sums.iter_mut().zip(block).for_each(|(sum, entry)| *sum += entry * own);
            in_row_j += self.regressors - earlier;
        }
        sums
    }

    /// Column `j` from the diagonal down.
    fn column(&self, j: usize) -> &[f64] {
        let height = self.regressors + 1 - j;
        &self.sums[self.sums.len() - height * (height + 1) / 2..][..height]
    }

    /// The entry of column `j` in the response's row.
    fn projection(&self, j: usize) -> f64 {
        self.column(j)[self.regressors - j]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of<const N: usize>(rows: &[[f64; N]]) -> NormalEquations {
        let mut equations = NormalEquations::new(N - 1);
        rows.iter().for_each(|row| equations.add(row));
        assert_eq!(equations, NormalEquations::of(rows.iter().copied()));
        equations
    }

    fn assert_close(actual: impl IntoIterator<Item = f64>, expected: &[f64]) {
        let actual = Vec::from_iter(actual);
        assert_eq!(actual.len(), expected.len());
        assert!(actual.iter().zip(expected).all(|(a, e)| (a - e).abs() < 1e-12), "{actual:?}");
    }

    #[test]
    fn a_ridge_shrinks_a_mean_as_worked_by_hand() {
        let mean = of(&[[1.0, 2.0], [1.0, 6.0]]);
        assert_close(mean.solve(0.0).unwrap(), &[4.0]);
        assert_close(mean.solve(2.0).unwrap(), &[2.0]);
        // Errors of 0 and 4, and twice the square of the coefficient.
        assert_close(mean.nested_errors(2.0), &[24.0]);
        assert_close(mean.solve_about(&[10.0], 2.0), &[7.0]);
    }

    #[test]
    fn nested_and_selected_regressions_match_a_hand_calculation() {
        let line = of(&[[1.0, 0.0, 0.0], [1.0, 1.0, 3.0], [1.0, 2.0, 3.0]]);
        assert_close(line.select(&[1, 0]).solve(0.0).unwrap(), &[1.5, 0.5]);
        assert_close(line.select(&[1]).solve(0.0).unwrap(), &[1.8]);
        assert_close(line.nested_errors(0.0), &[6.0, 1.5]);
        assert_close([line.error(&[0.5, 1.5]), line.error(&[1.0, 0.0])], &[1.5, 9.0]);
        assert_close(line.regression(&[0], 1).solve(0.0).unwrap(), &[1.0]);
    }

    #[test]
    fn collinear_columns_need_a_ridge() {
        let twins = of(&[[1.0, 1.0, 3.0]]);
        assert_eq!(twins.solve(0.0), None);
        assert_close(twins.solve(1.0).unwrap(), &[1.0, 1.0]);
    }
}
