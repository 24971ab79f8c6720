//! The steps of a generalisation.

use report::Table;
use results::equation::{Generalisation, GeneralisationStep};
use wording::counted;

use crate::row;

fn grounds(step: &GeneralisationStep) -> String {
    let slices = counted(step.slices, "slice");
    match (step.is_final, step.dissenting, step.acceptable_forms) {
        (true, 0, _) => "fits".into(),
        (true, ..) => "the best, but does not fit".into(),
        (_, 0, 0) => format!("joins the forms of {slices}"),
        (_, 0, 1) => format!("suits {slices}"),
        (_, 0, acceptable) => format!("best of {acceptable} that suit {slices}"),
        (_, dissenting, _) => format!("best, but {dissenting} of {slices} reject it"),
    }
}

/// The steps, and what they come to.
pub fn table(found: &Generalisation) -> Table {
    let mut table = Table::new("One variable at a time", ["law", "grounds"]);
    for step in &found.steps {
        table.push(row![&*step.law, grounds(step)]);
    }
    table.note(format!("Put together and refitted: {}", found.equation.text))
}
