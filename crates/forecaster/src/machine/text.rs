//! A machine as a few lines in the user's units.

use linear_cnf::Input;

use super::Machine;
use super::leaf_model::LeafModel;

impl Machine {
    /// One line for each regime, for a series whose values were divided by 10 to the `exponent`.
    /// Only the leaf model of the next step is given.
    pub(crate) fn lines(&self, exponent: i32) -> Vec<String> {
        let exponent = if self.features.relative { 0 } else { exponent };
        let input = |(input, own): (&super::Input, &i32)| Input::new(input.name(), own + exponent);
        let inputs: Vec<_> =
            self.features.inputs.iter().zip(&self.features.exponents).map(input).collect();
        let line = |regime: &super::Regime| {
            let leaf = self.leaf_text(&regime.leaves[0], exponent);
            match &regime.guard {
                Some(guard) => format!("if {}: next move = {leaf}", guard.text(&inputs)),
                None => format!("next move = {leaf}"),
            }
        };
        self.regimes.iter().map(line).collect()
    }

    fn leaf_text(&self, leaf: &LeafModel, exponent: i32) -> String {
        let mut sum = number(leaf.constant, exponent);
        for (input, &coefficient) in self.features.inputs.iter().zip(&leaf.coefficients) {
            if coefficient != 0.0 {
                let sign = if coefficient < 0.0 { '-' } else { '+' };
                sum += &format!(" {sign} {}*{}", number(coefficient.abs(), 0), input.name());
            }
        }
        match leaf.direction {
            None => sum,
            Some(direction) => format!("{}*max(0, {sum})", number(direction, 0)),
        }
    }
}

/// `value` times 10 to the `exponent`, without the noise of binary fractions.
fn number(value: f64, exponent: i32) -> String {
    let text = format!("{value:.12e}");
    let (digits, power) = text.split_once('e').unwrap_or(("0", "0"));
    let power = power.parse::<i32>().unwrap_or(0) + exponent;
    let value = format!("{digits}e{power}").parse::<f64>().unwrap_or(value) + 0.0;
    if value == 0.0 || (-5..12).contains(&power) { value.to_string() } else { format!("{value:e}") }
}

#[test]
fn numbers_are_exact_and_short() {
    assert_eq!(
        [number(0.1 + 0.2, 3), number(-0.0, 9), number(-1.25, -200)],
        ["300", "0", "-1.25e-200"]
    );
}
