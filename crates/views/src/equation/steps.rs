//! The steps of a generalisation.

use equation_finder::{Generalisation, Step};
use formula::Style;
use report::Table;

use super::Labels;
use super::wording::digits;
use crate::row;
use crate::words::counted;

/// A constant that has a law of its own.
fn name(labels: &Labels, number: usize) -> String {
    super::unclaimed(labels, format!("A{}", number + 1))
}

/// The step's quantity and its form.
pub(super) fn law(labels: &Labels, step: &Step) -> String {
    let form = step.form.print(Style::Text, &labels.inputs, |slot, value| {
        step.first_constant.map_or_else(|| digits(value, 4), |first| name(labels, first + slot))
    });
    match step.quantity {
        Some(number) => format!("{} = {form}", name(labels, number)),
        None => labels.equated(&form),
    }
}

fn grounds(step: &Step) -> String {
    let slices = counted(step.slices, "slice");
    match *step {
        Step { first_constant: None, dissenting: 0, .. } => "fits".into(),
        Step { first_constant: None, .. } => "the best, but does not fit".into(),
        Step { dissenting: 0, acceptable: 0, .. } => format!("joins the forms of {slices}"),
        Step { dissenting: 0, acceptable: 1, .. } => format!("suits {slices}"),
        Step { dissenting: 0, acceptable, .. } => {
            format!("best of {acceptable} that suit {slices}")
        }
        Step { dissenting, .. } => format!("best, but {dissenting} of {slices} reject it"),
    }
}

/// The steps, and what they come to.
pub fn table(labels: &Labels, found: &Generalisation) -> Table {
    let mut table = Table::new("One variable at a time", ["law", "grounds"]);
    for step in &found.steps {
        table.push(row![law(labels, step), grounds(step)]);
    }
    table.note(format!("Put together and refitted: {}", labels.equation(&found.equation)))
}
