//! Robust ridge regression on rows of sixteen lanes.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use numerics::{NormalEquations, dot_padded};

pub(super) const WIDTH: usize = 16;
/// The lane of the target. Lane 0 is the constant, and standardised inputs follow it.
pub(super) const TARGET: usize = WIDTH - 1;
/// The knee of each round of reweighting. It closes in as the fit improves, since at first a large
/// residual is mostly signal.
const KNEES: [f64; 3] = [3.0, 0.7, 0.3];
/// Rows summed in single precision before they join the double-precision total.
const BATCH: usize = 256;

pub(super) type Row = [f32; WIDTH];
/// A coefficient for each lane. The target's is zero.
pub(super) type Coefficients = [f64; WIDTH];

/// The sums of products of some rows' lanes. Only the lower triangle is used.
#[derive(Clone)]
pub(super) struct Gram([[f64; WIDTH]; WIDTH]);

impl Gram {
    /// Over the rows at these places.
    pub(super) fn of(rows: &[Row], places: &[u32]) -> Self {
        let mut gram = Self([[0.0; WIDTH]; WIDTH]);
        dispatch!(numerics::simd::level(), simd => for batch in places.chunks(BATCH) {
            gram.add_block::<_, 8, 1>(simd, rows, batch, 0);
            gram.add_block::<_, 4, 2>(simd, rows, batch, 8);
            gram.add_block::<_, 4, 2>(simd, rows, batch, 12);
        });
        gram
    }

    /// The first `VECTORS` × 8 sums of `HEIGHT` lanes from `top`, which all stay in registers. Each
    /// is summed in row order, so the result is the same at any vector width.
    #[inline(always)]
    fn add_block<S: Simd, const HEIGHT: usize, const VECTORS: usize>(
        &mut self,
        simd: S,
        rows: &[Row],
        places: &[u32],
        top: usize,
    ) {
        let mut sums = [[f32x8::splat(simd, 0.0); VECTORS]; HEIGHT];
        for &place in places {
            let row = &rows[place as usize];
            for (sums, &factor) in sums.iter_mut().zip(&row[top..top + HEIGHT]) {
                for (sum, lanes) in sums.iter_mut().zip(row.as_chunks::<8>().0) {
                    *sum += f32x8::from_slice(simd, lanes) * factor;
                }
            }
        }
        for (totals, sums) in self.0[top..].iter_mut().zip(sums) {
            for (totals, sum) in totals.as_chunks_mut::<8>().0.iter_mut().zip(sums) {
                totals.iter_mut().zip(sum.as_slice()).for_each(|(t, &s)| *t += f64::from(s));
            }
        }
    }

    /// The squared error, ridge included, of the regression on the first `lanes` lanes.
    pub(super) fn error(&self, lanes: usize, ridge: f64) -> f64 {
        self.equations(lanes).nested_errors(ridge).last().unwrap_or(self.0[TARGET][TARGET])
    }

    /// The same sums if one lane were zero in every row.
    fn without(&self, lane: usize) -> Self {
        let mut gram = self.clone();
        gram.0[lane] = [0.0; WIDTH];
        gram.0.iter_mut().for_each(|row| row[lane] = 0.0);
        gram
    }

    /// That regression's coefficients.
    fn solve(&self, lanes: usize, ridge: f64) -> Coefficients {
        let solution = self.equations(lanes).solve(ridge).unwrap_or_default();
        std::array::from_fn(|lane| solution.get(lane).copied().unwrap_or(0.0))
    }

    fn equations(&self, lanes: usize) -> NormalEquations {
        let lane = |column| if column < lanes { column } else { TARGET };
        NormalEquations::from_sums(lanes, |i, j| self.0[lane(i)][lane(j)])
    }
}

/// `rows` with what `about` leaves as their target, each scaled so that least squares on them is a
/// step towards least absolute error: residuals of `fit` above `knee` times their mean size count
/// less.
pub(super) fn reweighted(
    rows: &[Row],
    fit: &Coefficients,
    about: &Coefficients,
    knee: f64,
) -> Vec<Row> {
    let [fit, about] = [fit, about].map(|own| own.map(|coefficient| coefficient as f32));
    let left = |row: &Row, coefficients: &Row| row[TARGET] - dot_padded(row, coefficients);
    let sizes: Vec<_> = rows.iter().map(|row| f64::from(left(row, &fit).abs())).collect();
    let knee = (knee * metrics::sum(&sizes) / sizes.len() as f64).max(f64::MIN_POSITIVE);
    let scaled = |(row, size): (&Row, f64)| {
        let root = ((knee / size.max(knee)) as f32).sqrt();
        let mut scaled: Row = std::array::from_fn(|lane| row[lane] * root);
        scaled[TARGET] = left(row, &about) * root;
        scaled
    };
    rows.iter().zip(sizes).map(scaled).collect()
}

/// Coefficients for the first `lanes` lanes with about the least absolute error, drawn towards
/// `prior` by `ridge`.
pub(super) fn fit(rows: &[Row], lanes: usize, prior: &Coefficients, ridge: f64) -> Coefficients {
    let places: Vec<_> = (0..rows.len() as u32).collect();
    // A prior that is not zero is already near the answer.
    let skipped = usize::from(*prior != [0.0; WIDTH]);
    KNEES.into_iter().skip(skipped).fold(*prior, |fit, knee| {
        let rows = reweighted(rows, &fit, prior, knee);
        let change = Gram::of(&rows, &places).solve(lanes, ridge);
        std::array::from_fn(|lane| prior[lane] + change[lane])
    })
}

/// The inputs' lanes that backward elimination by Akaike's criterion drops from `fit`.
pub(super) fn needless(rows: &[Row], lanes: usize, fit: &Coefficients, ridge: f64) -> Vec<usize> {
    let places: Vec<_> = (0..rows.len() as u32).collect();
    let mut gram = Gram::of(&reweighted(rows, fit, &[0.0; WIDTH], 1.0), &places);
    let mut dropped = Vec::new();
    loop {
        let allowed = gram.error(lanes, ridge) * (1.0 + 2.0 / rows.len() as f64);
        let kept = (1..lanes).filter(|lane| !dropped.contains(lane));
        let errors = kept.map(|lane| (lane, gram.without(lane).error(lanes, ridge)));
        let least = errors.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|least| least.1 <= allowed);
        let Some((lane, _)) = least else { return dropped };
        gram = gram.without(lane);
        dropped.push(lane);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(points: impl Iterator<Item = (f32, f32)>) -> Vec<Row> {
        points
            .map(|(x, y)| {
                std::array::from_fn(|lane| {
                    [1.0, x, 0.0].get(lane).copied().unwrap_or(if lane == TARGET { y } else { 0.0 })
                })
            })
            .collect()
    }

    #[test]
    fn least_squares_matches_a_hand_calculation() {
        let rows = rows([(0.0, 0.0), (1.0, 3.0), (2.0, 3.0), (9.0, 9.0)].into_iter());
        let gram = Gram::of(&rows, &[0, 1, 2]);
        let found = [gram.solve(2, 0.0)[0], gram.solve(2, 0.0)[1], gram.error(2, 0.0)];
        assert_eq!(found.map(|x| numerics::round_to_digits(x, 14)), [0.5, 1.5, 1.5]);
    }

    #[test]
    fn only_an_input_that_explains_nothing_is_needless() {
        let points = |slope: f32| {
            rows((0..40).map(move |i| ((i / 2) as f32, slope * (i / 2) as f32 + (i % 2) as f32)))
        };
        let dropped =
            |rows: Vec<Row>| needless(&rows, 2, &fit(&rows, 2, &[0.0; WIDTH], 1e-6), 1e-6);
        assert_eq!((dropped(points(0.0)), dropped(points(0.5))), (vec![1], vec![]));
    }

    #[test]
    fn a_wild_point_hardly_moves_the_robust_fit() {
        let line = (-50..50)
            .map(|x| (x as f32 / 30.0, if x == 40 { 500.0 } else { 1.0 + x as f32 / 15.0 }));
        let found = fit(&rows(line), 2, &[0.0; WIDTH], 1e-6);
        // Least squares would give about 6 and 9.
        assert!((found[0] - 1.0).abs() < 0.1 && (found[1] - 2.0).abs() < 0.1, "{found:?}");
    }
}
