//! Equations as text.

use equation_finder::{Constant, Equation};
use formula::{Formula, Names, Style};
use numerics::magnitude;
use wording::{first_few, rounded};

/// The most significant digits that are shown of a constant.
const MAX_DIGITS: i32 = 12;

/// What the variables and the target of an equation are called.
#[derive(Debug, Clone)]
pub struct Labels {
    /// The input columns.
    pub inputs: Names,
    /// The target column.
    pub target: String,
}

impl Labels {
    /// Gives each input an identifier.
    pub fn new(inputs: Vec<String>, target: impl Into<String>) -> Self {
        Self { inputs: Names::new(inputs), target: target.into() }
    }

    /// The right-hand side, with the digits that its errors justify.
    pub fn right_side(&self, equation: &Equation, style: Style) -> String {
        equation.formula.print(style, &self.inputs, |slot, _| justified(equation.constants[slot]))
    }

    /// Both sides.
    pub fn equated(&self, right_side: &str) -> String {
        format!("{} = {right_side}", Style::Text.name(&Names::new(vec![self.target.clone()]), 0))
    }

    /// A formula whose errors are not at hand.
    pub fn rough(&self, formula: &Formula) -> String {
        formula.print(Style::Text, &self.inputs, |_, value| rounded(value, 4))
    }

    /// Some columns' names, as a list in a sentence.
    pub fn list(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let names: Vec<_> =
            columns.into_iter().map(|c| Style::Text.name(&self.inputs, c)).collect();
        match &names[..] {
            [rest @ .., last] if (1..9).contains(&rest.len()) => {
                format!("{} and {last}", rest.join(", "))
            }
            _ => first_few(names, 8, ", "),
        }
    }

    /// `name`, lengthened until no column has it.
    pub fn unclaimed(&self, name: impl Into<String>) -> String {
        let mut name = name.into();
        while self.inputs.identifiers.contains(&name) || self.target == name {
            name.push('_');
        }
        name
    }

    /// A name such as `c1` for the constant in this slot.
    pub fn numbered(&self, letter: char, slot: usize) -> String {
        self.unclaimed(format!("{letter}{}", slot + 1))
    }
}

/// A constant down to the second digit of its error, or further if rounding would spoil the fit.
pub fn justified(Constant { value, error, resolution, .. }: Constant) -> String {
    if value == 0.0 || error.is_nan() {
        return rounded(value, 6);
    }
    let last = magnitude(error).saturating_sub(1).min(magnitude(resolution));
    match magnitude(value).saturating_sub(last).saturating_add(1) {
        count @ ..=MAX_DIGITS => rounded(value, count.max(2) as usize),
        // The data are exact, and trailing zeros would say nothing.
        _ => {
            let most = rounded(value, MAX_DIGITS as usize);
            let mut shorter = (1..MAX_DIGITS as usize).map(|count| rounded(value, count));
            shorter.find(|text| text.parse::<f64>() == most.parse()).unwrap_or(most)
        }
    }
}

#[test]
fn constants_show_the_digits_that_their_errors_justify() {
    let show =
        |value, error| justified(Constant { value, error, resolution: error, interval: [0.0; 2] });
    let correlated =
        Constant { value: 0.012346, error: 0.004, resolution: 2e-5, interval: [0.0; 2] };
    assert_eq!(justified(correlated), "0.01235");
    assert_eq!(show(6.67412, 0.003), "6.6741");
    assert_eq!(show(6.67412e-11, 3e-13), "6.674e-11");
    assert_eq!(show(14071.3, 420.0), "14070");
    assert_eq!(show(0.09996, 0.02), "0.10");
    assert_eq!(show(1.5, 0.0), "1.5");
}
