//! What a theory reaches, its concepts and its conjectures.

use concept_former::{Claim, Conjecture, Definition, Domain, Ending, Theory};
use metrics::{Coverage, Partition};
use report::{Cell, Figure, Ink, Panel, Rows, Table};
use results::concepts::{CONTROL_SIZE, Concepts};
use wording::{counted, grouped};

use crate::{first_of, row};

/// With more entities than this, a summary gives the sizes of categories and not their members.
const NAMED: usize = 12;

pub(super) fn reach(theory: &Theory, control: Option<&Coverage>) -> String {
    let coverage = theory.coverage();
    let reached = counted(coverage.reached(), "categorisation");
    let share = match coverage.possible() {
        Some(1) => "the one categorisation".into(),
        Some(all) if all == coverage.reached() => format!("all {reached}"),
        Some(all) => {
            format!("{} of the {} categorisations", grouped(coverage.reached()), grouped(all))
        }
        None => reached,
    };
    let subject = match theory.domain() {
        Domain::Integers(count) => format!("the integers 1 to {count}"),
        table if table.entities() == 1 => "one entity".into(),
        table => format!("{} entities", grouped(table.entities())),
    };
    let ending = match theory.ending() {
        Ending::CutShort => " The search was cut short.",
        Ending::Full => " The search stopped at the limit on a theory's memory.",
        Ending::Complete | Ending::Spent => "",
    };
    let control = control.map(|random| {
        format!(
            " Reach is not insight: up to size {CONTROL_SIZE} it has {}, where random tables in \
             place of arithmetic give {}.",
            grouped(coverage.within(CONTROL_SIZE)),
            grouped(random.within(CONTROL_SIZE))
        )
    });
    format!(
        "The theory reaches {share} of {subject}, with definitions of mean size {}.{ending}{}",
        Cell::fixed(coverage.mean_size(), 1),
        control.unwrap_or_default()
    )
}

pub(super) fn clearest(Concepts { theory, entities: names, .. }: &Concepts, count: usize) -> Table {
    let mut table = Table::new("The clearest concepts", ["size", "categories", "definition"]);
    for concept in theory.concepts().iter().take(count) {
        let definition = theory.define(concept);
        let categories = match names.len() {
            ..=NAMED => groups(&concept.partition, names),
            _ => sizes(&concept.partition),
        };
        table.push(row![definition.size, categories, definition.text]);
    }
    first_of(table, count, theory.concepts().len())
}

/// Every concept.
pub(super) fn concepts(Concepts { theory, entities, .. }: &Concepts) -> Rows<'_> {
    let rows = theory.concepts().iter().map(|concept| {
        let Definition { text, python, size } = theory.define(concept);
        row![
            size,
            groups(&concept.partition, entities),
            text,
            python.map_or(Cell::Absent, Cell::from)
        ]
    });
    Rows::new(["size", "categories", "definition", "python"], rows)
}

/// A partition as `--explain` takes it.
fn groups(partition: &Partition, names: &[String]) -> String {
    let group = |block: &Vec<usize>| Vec::from_iter(block.iter().map(|&at| &*names[at])).join(",");
    partition.blocks().iter().map(group).collect::<Vec<_>>().join("|")
}

fn sizes(partition: &Partition) -> String {
    match &partition.blocks()[..] {
        few @ ([_] | [_, _] | [_, _, _]) => {
            few.iter().map(|block| grouped(block.len())).collect::<Vec<_>>().join(" + ")
        }
        many => counted(many.len(), "group"),
    }
}

/// Up to `each` conjectures of each kind that stand, and as many that were refuted.
pub fn conjectures(theory: &Theory, each: usize) -> Table {
    let all = theory.conjectures();
    let mut table = Table::new("Conjectures", ["test", "conjecture"]);
    let standing = [Claim::Equivalence, Claim::Implication, Claim::NonExistence].map(|kind| {
        all.iter().filter(move |one| one.kind == kind && one.counterexample.is_none()).take(each)
    });
    let refuted = all.iter().filter(|one| one.counterexample.is_some()).take(each);
    for Conjecture { statement, counterexample, .. } in
        standing.into_iter().flatten().chain(refuted)
    {
        let outcome =
            counterexample.as_ref().map_or("stands".into(), |name| format!("fails at {name}"));
        table.push(row![outcome, &**statement]);
    }
    let Some(Conjecture { formed_on, tested_on, .. }) = all.first() else { return table };
    table.note(format!(
        "Each was suggested by {} of the entities and tested on {}. None is proved.",
        grouped(*formed_on),
        grouped(*tested_on)
    ))
}

/// The categorisations reached, against the largest size allowed.
fn by_size(coverage: &Coverage) -> impl Iterator<Item = (f64, f64)> {
    (1..=coverage.max_size()).map(|size| (size as f64, coverage.within(size) as f64))
}

/// The categorisations reached, against the thousands of concepts tried.
fn by_effort(theory: &Theory) -> impl Iterator<Item = (f64, f64)> {
    let coverage = theory.coverage();
    let point = move |(size, &tried)| (tried as f64 / 1000.0, coverage.within(size) as f64);
    (1..).zip(theory.effort()).map(point)
}

/// Coverage against effort, and by size beside a random background's.
pub fn coverage(theory: &Theory, control: Option<&Coverage>) -> Figure {
    let effort =
        Panel::new("Coverage against effort", "Thousands of concepts tried", "Categorisations")
            .line("This theory", Ink::Blue, by_effort(theory))
            .dots("", Ink::Blue, by_effort(theory));
    let mut size = Panel::new("Coverage by size", "Size of definition", "Categorisations").line(
        "This theory",
        Ink::Blue,
        by_size(&theory.coverage()),
    );
    if let Some(control) = control {
        size = size.dashed("Random background", Ink::Grey, by_size(control));
    }
    Figure::new("coverage", "Each dot ends the concepts of one size.").panel(effort).panel(size)
}
