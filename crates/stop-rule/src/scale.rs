//! Whether new episodes are on the scale that a rule was fitted on.

use linear_cnf::Perceptron;
use metrics::Sample;

use crate::inputs::{Input, SPAN};
use crate::{Error, Policy};

impl Policy {
    /// Refuses episodes whose gains are far from any that its unit could have been chosen for,
    /// unless the rule would decide alike on their scale.
    ///
    /// The unit is chosen so that nearly all gains are within a few thousand of it. Either the
    /// values were written in it, so that no gain is less than one, or the larger gains are hundreds.
    pub fn check_scale(&self, episodes: &[&[f64]]) -> Result<(), Error> {
        // A file of millions of values is judged as well by its first.
        let gains = episodes.iter().flat_map(|e| e.iter().map(|value| (value - e[0]).abs()));
        let gains: Sample = gains.filter(|&gain| gain > 0.0).take(100_000).collect();
        let (Some(typical), Some(large)) = (gains.quantile(0.5), gains.quantile(0.99)) else {
            return Ok(());
        };
        let unit = libm::exp10(self.inputs.exponent.into());
        let depends = |slack| self.rule.perceptrons().any(|test| self.has_scale(test, slack));
        // In larger values, a threshold of one unit is still a test of the sign.
        if typical > 2.0 * SPAN * unit && depends(1) {
            Err(Error::LargerScale { typical, most: SPAN * unit })
        } else if typical < 0.2 * unit && large < SPAN / 100.0 * unit && depends(0) {
            Err(Error::SmallerScale { typical, unit })
        } else {
            Ok(())
        }
    }

    /// Whether `test` sets values against the steps left, or against more than `slack` units.
    fn has_scale(&self, test: &Perceptron, slack: i64) -> bool {
        let is_time = |(input, _)| self.inputs.kind(input) == Input::StepsLeft;
        !test.terms().all(is_time) && (test.terms().any(is_time) || test.threshold().abs() > slack)
    }
}
