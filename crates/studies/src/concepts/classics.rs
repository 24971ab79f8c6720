//! Which classic concepts a theory re-invents. The search knows nothing of them: they are
//! recognised afterwards, by their values.

use concept_former::{Concept, Settings, Theory};
use metrics::Partition;
use report::{Cell, Table};
use views::row;

use super::form;
use crate::Error;

const FORMED_ON: usize = 30;
const CHECKED_ON: usize = 100;

/// A concept's value for an integer.
type Value = fn(usize) -> usize;

const CLASSICS: [(&str, Value); 8] = [
    ("Even", |x| x % 2),
    ("Square", |x| (x.isqrt().pow(2) == x).into()),
    ("Prime", |x| (divisors(x).count() == 2).into()),
    ("Number of divisors", |x| divisors(x).count()),
    ("Refactorable", |x| x.is_multiple_of(divisors(x).count()).into()),
    ("Power of two", |x| x.is_power_of_two().into()),
    ("Square-free", |x| (2..x).all(|a| !x.is_multiple_of(a * a)).into()),
    ("Perfect", |x| (divisors(x).sum::<usize>() == 2 * x).into()),
];

fn divisors(x: usize) -> impl Iterator<Item = usize> {
    (1..=x).filter(move |&a| x.is_multiple_of(a))
}

/// The classics among the concepts up to `max_size`, and how many those are.
pub(super) fn seek(max_size: usize) -> Result<(Table, String), Error> {
    let theory =
        form(FORMED_ON, &Settings { exhaustive_to: Some(max_size), ..Settings::default() })?;
    let mut table = Table::new("Classic concepts", ["concept", "size", "definition"]);
    let mut found = 0;
    for (name, value) in CLASSICS {
        match recognise(&theory, value)?.map(|concept| theory.define(concept)) {
            Some(definition) => {
                table.push(row![name, definition.size, definition.text]);
                found += 1;
            }
            None => table.push(row![name, Cell::Absent, "not re-invented"]),
        }
    }
    let table = table.note(format!(
        "A concept counts if it groups 1 to {CHECKED_ON} just as the classic one does, so a \
         property's negation counts too."
    ));
    let finding = format!(
        "Among its {} concepts up to size {max_size}, the theory of 1 to {FORMED_ON} re-invents {found} \
         of {} classic ones.",
        theory.concepts().len(),
        CLASSICS.len()
    );
    Ok((table, finding))
}

fn recognise(theory: &Theory, value: Value) -> Result<Option<&Concept>, Error> {
    let [formed, checked] =
        [FORMED_ON, CHECKED_ON].map(|n| (1..=n).map(value).collect::<Partition>());
    let Some(concept) = theory.concepts().iter().find(|concept| concept.partition == formed) else {
        return Ok(None);
    };
    Ok((theory.extend(concept, CHECKED_ON)? == checked).then_some(concept))
}
