//! Three ways to make a theory of one variable.

mod line;
mod network;

use control::{Effort, Monitor};
use equation_finder::{Equation, Observations, Settings, Stage, find};
pub use line::Line;
pub use network::Network;

/// A kind of theory, which is fitted to measurements and then predicts others.
pub trait Theorist {
    /// The theory of `ys` at `xs`, of which there are several, all finite.
    fn fit(xs: &[f64], ys: &[f64], seed: u64) -> Self;

    /// What it expects at each of `xs`.
    fn predict(&self, xs: &[f64]) -> Vec<f64>;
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
