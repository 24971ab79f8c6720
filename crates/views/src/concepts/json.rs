//! A theory as JSON. Partitions are borrowed, since a theory's hold millions of numbers.

use concept_former::{Conjecture, Definition, Ending, Explanation};
use serde::Serialize;
use serde_json::{Value, json};

use super::{CONTROL_SIZE, Formed};

#[derive(Serialize)]
pub(super) struct Document<'a> {
    entities: Vec<String>,
    bell: String,
    categorisations: usize,
    mean_size: Option<f64>,
    mean_clarity: Option<f64>,
    coverage: Vec<Value>,
    ending: Ending,
    cut_short: bool,
    explanation: Option<Value>,
    conjectures: &'a [Conjecture],
    concepts: Vec<Concept<'a>>,
}

#[derive(Serialize)]
struct Concept<'a> {
    definition: String,
    size: usize,
    partition: &'a [u32],
    python: Option<String>,
}

impl<'a> Document<'a> {
    pub(super) fn new(&Formed { theory, explanation, control }: &Formed<'a>) -> Self {
        let (entities, coverage) = (theory.domain().names(), theory.coverage());
        let concept = |concept: &'a concept_former::Concept| {
            let Definition { text, python, size } = theory.define(concept);
            Concept { definition: text, size, partition: concept.partition.categories(), python }
        };
        let level = |(size, evaluations)| {
            let random = control.filter(|_| size <= CONTROL_SIZE).map(|random| random.within(size));
            json!({
                "size": size,
                "evaluations": evaluations,
                "categorisations": coverage.within(size),
                "random_background": random,
            })
        };
        Self {
            bell: metrics::bell(entities.len()).to_string(),
            categorisations: coverage.reached(),
            mean_size: coverage.mean_size(),
            mean_clarity: coverage.mean_clarity(),
            coverage: (1..).zip(theory.effort()).map(level).collect(),
            ending: theory.ending(),
            cut_short: theory.ending() == Ending::CutShort
                || explanation.is_some_and(|e| e.cut_short),
            explanation: explanation.map(|found| explained(found, &entities)),
            conjectures: theory.conjectures(),
            concepts: theory.concepts().iter().map(concept).collect(),
            entities,
        }
    }
}

fn explained(found: &Explanation, names: &[String]) -> Value {
    let named = |entities: &[usize]| -> Vec<_> { entities.iter().map(|&at| &names[at]).collect() };
    let rules = found.rules.iter().map(|rule| {
        json!({
            "category": rule.label,
            "definition": rule.definition.text,
            "python": rule.definition.python,
            "size": rule.definition.size,
            "members": rule.members,
            "misses": named(&rule.missed),
            "also_takes": named(&rule.intruders),
        })
    });
    let exceptions = found
        .exceptions
        .iter()
        .map(|one| json!({ "entity": names[one.entity], "category": one.label }));
    json!({
        "definition": found.definition.text,
        "python": found.definition.python,
        "size": found.definition.size,
        "exact": found.exceptions.is_empty(),
        "verdict": super::explanation::verdict(found),
        "p_value": found.chance.p_value(),
        "shuffles": found.chance.shuffles,
        "shuffles_as_good": found.chance.as_good,
        "rules": rules.collect::<Value>(),
        "exceptions": exceptions.collect::<Value>(),
        "baseline_exceptions": found.baseline,
        "indistinguishable": found.twins.map(|twins| named(&twins)),
    })
}
