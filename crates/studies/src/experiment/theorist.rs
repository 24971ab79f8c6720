//! Ways to make a theory of one variable.

use control::{Effort, Monitor};
use equation_finder::{Equation, Observations, Settings, Stage, find};
use experiment_loop::notebook::{self, Line, STEPS};

/// A kind of theory, which is fitted to measurements and then predicts others.
pub(super) trait Theorist {
    /// The theory of `ys` at `xs`, of which there are several, all finite.
    fn fit(xs: &[f64], ys: &[f64], seed: u64) -> Self;

    /// What it expects at each of `xs`.
    fn predict(&self, xs: &[f64]) -> Vec<f64>;
}

impl Theorist for Line {
    /// The descent is made at the notebook's positions, which `xs` must be.
    fn fit(_: &[f64], ys: &[f64], _: u64) -> Self {
        notebook::descent(|_| ys.into())[STEPS]
    }

    fn predict(&self, xs: &[f64]) -> Vec<f64> {
        xs.iter().map(|&x| self.at(x)).collect()
    }
}

impl Theorist for Equation {
    fn fit(xs: &[f64], ys: &[f64], seed: u64) -> Self {
        let rows = Observations::new(vec![xs.into()], ys.into(), None).expect("rows are finite");
        let settings = Settings { effort: Effort::QUICK, last_stage: Stage::Sums, seed };
        find(&rows, settings, &Monitor::default()).equation
    }

    fn predict(&self, xs: &[f64]) -> Vec<f64> {
        self.formula.evaluate(&[xs.into()], xs.len())
    }
}
