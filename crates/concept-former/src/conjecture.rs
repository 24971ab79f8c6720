//! Conjectures, made on some entities and tested on more.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use control::Monitor;
use numerics::bits::{self, Bits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::construction::{Constructions, Given, Id, Step};
use crate::domain::{Domain, Evaluator};
use crate::logic::Meaning;
use crate::rules::{Binary, Binding};
use crate::search::Search;
use crate::settings::Budget;

/// The most conjectures of each kind.
const KEPT: usize = 10;
/// Implications are sought among this many of the clearest properties.
const COMPARED: usize = 200;
/// The fewest integers that a conjecture is tested on.
const TESTED: usize = 60;

/// What a conjecture claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// Two properties hold of the same entities.
    Equivalence,
    /// Whatever has one property has another.
    Implication,
    /// Nothing has a property.
    NonExistence,
}

/// Something that held of some entities. It is never proved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Conjecture {
    /// Its kind.
    pub kind: Claim,
    /// The claim in words.
    pub statement: String,
    /// How many entities suggested it.
    pub formed_on: usize,
    /// How many it was tested on, with those.
    pub tested_on: usize,
    /// The first entity that refutes it.
    pub counterexample: Option<String>,
}

/// A claim that some entities bear out.
struct Suggestion {
    kind: Claim,
    sides: Vec<Id>,
    /// The counterexamples to expect if its properties were unrelated, times the entities.
    surprise: usize,
}

/// For the integers, conjectures come from the theory's own and are tested on more. For a table,
/// they come from every other entity and are tested on all.
pub(crate) fn make(domain: &Domain, background: &[Given], monitor: &Monitor) -> Vec<Conjecture> {
    let other = match domain {
        Domain::Integers(count) => Domain::Integers(TESTED.max(count + count / 2)),
        Domain::Table(table) => Domain::Table(table.every_other(&domain.world())),
    };
    let (source, wider) =
        if domain.table().is_some() { (&other, domain) } else { (domain, &other) };
    let (evaluator, budget) = (Evaluator::new(domain, source), Budget::for_conjectures());
    let mut search = Search::new(&evaluator, &budget);
    search.run(background, |given| evaluator.given(given), &monitor.muted());
    if monitor.is_overdue() {
        return Vec::new();
    }
    let (steps, mut claims) = suggested(&search, source.entities());
    claims.sort_by_key(|Suggestion { sides, surprise, .. }| {
        let size: usize = sides.iter().map(|&id| steps.size(id)).sum();
        (*surprise < source.entities(), size, Reverse(*surprise))
    });

    let (tester, names) = (Evaluator::new(domain, wider), wider.names());
    let mut conjectures = Vec::new();
    for kind in [Claim::Equivalence, Claim::Implication, Claim::NonExistence] {
        let mut stated = BTreeSet::new();
        let alike = claims.iter().filter(|claim| claim.kind == kind);
        let worded =
            alike.filter_map(|one| Some((state(domain, &steps, kind, &one.sides)?, &one.sides)));
        for (statement, sides) in worded.filter(|(text, _)| stated.insert(text.clone())).take(KEPT)
        {
            let tables: Vec<_> = sides.iter().map(|&id| tester.concept(&steps, id)).collect();
            let refuting = (0..names.len()).find(|&entity| refutes(kind, &tables, entity));
            conjectures.push(Conjecture {
                kind,
                statement,
                formed_on: source.entities(),
                tested_on: names.len(),
                counterexample: refuting.map(|entity| names[entity].clone()),
            });
        }
    }
    conjectures
}

/// Every claim that a search's tables bear out, with the steps that its sides refer to.
fn suggested(search: &Search, entities: usize) -> (Constructions, Vec<Suggestion>) {
    let (mut steps, mut claims) = (search.steps.clone(), Vec::new());
    let mut suggest = |kind, sides, surprise| claims.push(Suggestion { kind, sides, surprise });
    // A property of one entity, or of all, coincides with too much to suggest anything.
    let is_telling = |count: usize| (2.max(entities / 20)..entities).contains(&count);
    for &(step, earlier) in &search.rediscoveries {
        let count = bits::count(&search.table(step));
        if count == 0 {
            suggest(Claim::NonExistence, vec![steps.push(step)], chances_to_meet(search, step));
        } else if is_telling(count) {
            let sides = vec![earlier, steps.push(step)];
            suggest(Claim::Equivalence, sides, 2 * count * (entities - count));
        }
    }
    let telling = search.properties().filter(|(_, table)| is_telling(bits::count(table)));
    let telling: Vec<_> = telling.take(COMPARED).collect();
    for &(premise, narrow) in &telling {
        for &(conclusion, wide) in &telling {
            if conclusion != premise && narrow.iter().zip(wide).all(|(a, b)| a & !b == 0) {
                let surprise = bits::count(narrow) * (entities - bits::count(wide));
                suggest(Claim::Implication, vec![premise, conclusion], surprise);
            }
        }
    }
    claims.retain(|claim| !reads_a_column_twice(&steps, &claim.sides));
    (steps, claims)
}

/// For a conjunction of two properties, the product of their counts.
fn chances_to_meet(search: &Search, step: Step) -> usize {
    let Step::Binary(Binary::Conjoin(Binding::X), left, right) = step else { return 0 };
    [left, right].iter().map(|&id| bits::count(&search.table(search.steps.step(id)))).product()
}

/// That `legs > 4` implies `legs > 2` says nothing about the entities. The parts themselves count
/// as a column.
fn reads_a_column_twice(steps: &Constructions, sides: &[Id]) -> bool {
    let mut columns = BTreeSet::new();
    let givens = sides.iter().flat_map(|&id| steps.givens(id));
    let mut read = givens.filter(|given| *given == Given::Part || given.attribute().is_some());
    read.any(|given| !columns.insert(given.attribute()))
}

/// The claim in words, unless its words alone make it true.
fn state(domain: &Domain, steps: &Constructions, kind: Claim, sides: &[Id]) -> Option<String> {
    let text =
        |&id: &Id| Some(Meaning::of(steps, id)).filter(|m| !m.is_trivial()).map(|m| m.text(domain));
    match (kind, &sides.iter().map(text).collect::<Option<Vec<_>>>()?[..]) {
        (_, [a, b]) if a.contains(b) || b.contains(a) => None,
        (Claim::Equivalence, [a, b]) => Some(format!("{a} ⇔ {b}")),
        (_, [a, b]) => Some(format!("{a} ⇒ {b}")),
        (_, only) => Some(format!("never: {}", only[0])),
    }
}

fn refutes(kind: Claim, tables: &[Bits], entity: usize) -> bool {
    let holds = |side: usize| bits::get(&tables[side], entity);
    match kind {
        Claim::Equivalence => holds(0) != holds(1),
        Claim::Implication => holds(0) && !holds(1),
        Claim::NonExistence => holds(0),
    }
}
