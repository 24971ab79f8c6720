//! Errors on rows that the constants were not fitted to.

use control::Monitor;
use formula::Data;
use numerics::NormalEquations;
use schemars::JsonSchema;
use serde::Serialize;

use crate::judge::RANKING_FIT;
use crate::{Equation, Observations};

const FOLDS: usize = 5;
/// The most rows that are used, as a sample.
const MAX_ROWS: usize = 1024;
/// Settles a linear model that has more inputs than rows.
const RIDGE: f64 = 1e-6;

/// Root mean square errors in five-fold cross-validation. Only constants are refitted: the form was
/// chosen with every row in view, which flatters it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct HeldOut {
    /// The equation's, unless it fails on some row.
    pub equation: Option<f64>,
    /// That of the mean.
    pub constant: Option<f64>,
    /// That of least squares on all the inputs.
    pub linear: Option<f64>,
}

impl HeldOut {
    pub(super) fn new(equation: &Equation, rows: &Observations, monitor: &Monitor) -> Self {
        let rows = rows.draw(MAX_ROWS, 0);
        let (count, all) = (rows.rows(), Vec::from_iter(0..rows.columns.len()));
        let fold = |fold: usize| {
            let (test, fitted): (Vec<_>, Vec<_>) = (0..count).partition(|row| row % FOLDS == fold);
            [fitted, test].map(|part| rows.select(&part, &all))
        };
        let folds: Vec<_> = (0..FOLDS.min(count)).map(fold).collect();
        let error = |predict: &dyn Fn(&Observations, &Observations) -> Option<Vec<f64>>| {
            let mut squares = 0.0;
            for [fitted, test] in &folds {
                let values = (!monitor.is_overdue()).then(|| predict(fitted, test))??;
                squares += numerics::sum_pairs(&values, &test.target, |a, b| (a - b) * (a - b));
            }
            Some((squares / count as f64).sqrt()).filter(|error| error.is_finite())
        };
        Self {
            equation: error(&|fitted, test| refitted(equation, fitted, test)),
            constant: error(&|fitted, test| {
                Some(vec![metrics::mean(&fitted.target)?; test.rows()])
            }),
            linear: error(&linear),
        }
    }
}

fn refitted(equation: &Equation, fitted: &Observations, test: &Observations) -> Option<Vec<f64>> {
    let Observations { columns, target, noise, floor } = fitted;
    let values = equation.formula.evaluate(columns, target.len());
    let weights = &noise.sigma_like(&equation.sigma, target).weights(&values, *floor);
    let fit = equation.formula.fit(Data { columns, target, weights }, RANKING_FIT).ok()?;
    Some(fit.formula.evaluate(&test.columns, test.rows()))
}

fn linear(fitted: &Observations, test: &Observations) -> Option<Vec<f64>> {
    let standard = |column: &Vec<f64>| {
        let [low, high] = metrics::range(column.iter().copied());
        (low.midpoint(high), if high > low { high - low } else { f64::INFINITY })
    };
    let (standards, mean): (Vec<_>, _) =
        (fitted.columns.iter().map(standard).collect(), metrics::mean(&fitted.target)?);
    let inputs = |rows: &Observations, row: usize| {
        let scaled = rows
            .columns
            .iter()
            .zip(&standards)
            .map(|(xs, (centre, width))| (xs[row] - centre) / width);
        Vec::from_iter(scaled.chain([1.0]))
    };
    let mut normal = NormalEquations::new(standards.len() + 1);
    for (row, measured) in fitted.target.iter().enumerate() {
        normal.add(&[inputs(fitted, row), vec![measured - mean]].concat());
    }
    let coefficients = normal.solve(RIDGE)?;
    Some(
        (0..test.rows())
            .map(|row| mean + numerics::dot(&inputs(test, row), &coefficients))
            .collect(),
    )
}

#[test]
fn errors_match_leaving_out_each_of_three_rows_by_hand() {
    let rows = Observations::new(vec![vec![0.0, 1.0, 2.0]], vec![0.0, 3.0, 0.0], None).unwrap();
    let constant = Equation::constant(&rows, &Monitor::default());
    let HeldOut { equation, constant, linear } =
        HeldOut::new(&constant, &rows, &Monitor::default());
    // The mean misses by 1.5, 3 and 1.5, and the line by 6, 3 and 6.
    let expected = [4.5_f64, 4.5, 27.0].map(f64::sqrt);
    assert!(
        [equation, constant, linear]
            .iter()
            .zip(expected)
            .all(|(own, by_hand)| (own.unwrap() - by_hand).abs() < 1e-3)
    );
}
