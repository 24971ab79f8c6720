//! Rules as text in the user's units, such as `gain > 0.25 OR gain <= -31`.

mod parse;

use crate::{Form, Perceptron, Rule};
pub use parse::ParseError;

/// How one input is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    name: String,
    exponent: i32,
}

impl Input {
    /// An input called `name`, whose integer 1 stands for 10 to the `exponent` of the user's units.
    pub fn new(name: impl Into<String>, exponent: i32) -> Self {
        Self { name: name.into(), exponent }
    }
}

impl Rule {
    /// The rule with these names and units. The numbers are exact.
    ///
    /// # Panics
    ///
    /// If there are fewer than [`Rule::inputs_needed`].
    pub fn text(&self, inputs: &[Input]) -> String {
        let (outer, inner) =
            if self.form() == Form::Cnf { (" AND ", " OR ") } else { (" OR ", " AND ") };
        let clause = |clause: &Vec<Perceptron>| {
            let tests = clause.iter().map(|test| test.text(inputs)).collect::<Vec<_>>().join(inner);
            if clause.len() > 1 && self.clauses().len() > 1 { format!("({tests})") } else { tests }
        };
        self.clauses().iter().map(clause).collect::<Vec<_>>().join(outer)
    }
}

impl Perceptron {
    /// Scaled so that the first coefficient is a whole number that does not end in zero.
    fn text(&self, inputs: &[Input]) -> String {
        let (first, weight) = self.terms().next().expect("a perceptron weighs an input");
        let unit = inputs[first].exponent - without_zeros(weight.unsigned_abs().into(), 0).1;
        let mut text = String::new();
        for (input, weight) in self.terms() {
            let Input { name, exponent } = &inputs[input];
            if input != first {
                text += if weight < 0 { " - " } else { " + " };
            }
            match decimal(weight.abs().into(), unit - exponent).as_str() {
                "1" => text += name,
                coefficient => text += &format!("{coefficient}*{name}"),
            }
        }
        format!(
            "{text} {} {}",
            if self.negated { "<=" } else { ">" },
            decimal(self.threshold, unit)
        )
    }
}

/// `digits` times 10 to the `exponent`, in plain notation where that is short.
fn decimal(digits: i64, exponent: i32) -> String {
    let sign = if digits < 0 { "-" } else { "" };
    let (digits, exponent) = without_zeros(digits.unsigned_abs(), exponent);
    let places = exponent.unsigned_abs() as usize;
    match exponent {
        _ if digits == 0 => "0".into(),
        0..=9 => format!("{sign}{digits}{}", "0".repeat(places)),
        -9..0 => {
            let padded = format!("{digits:0>width$}", width = places + 1);
            let (whole, fraction) = padded.split_at(padded.len() - places);
            format!("{sign}{whole}.{fraction}")
        }
        _ => format!("{sign}{digits}e{exponent}"),
    }
}

/// The same number with no zero at the end of its digits.
fn without_zeros(digits: u64, exponent: i32) -> (u64, i32) {
    if digits != 0 && digits.is_multiple_of(10) {
        without_zeros(digits / 10, exponent + 1)
    } else {
        (digits, exponent)
    }
}
