//! An explanation in the form that is saved, and applied to new entities.

use std::collections::BTreeSet;
use std::sync::Arc;

use dataset::Frame;
use serde::{Deserialize, Serialize};

use crate::construction::{Constructions, Given, Id};
use crate::domain::Evaluator;
use crate::{Definition, Domain, Error, MAX_APPLIED_INTEGER, MAX_CATEGORIES, Novelty};

/// The most pairs of parts in a table that a concept comparing parts is applied to.
const MAX_PAIRS: usize = 1 << 25;

/// An entity is in the category of the first case that it meets.
///
/// One that was deserialised must pass [`Self::is_valid`] before any other use.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    /// The entities that it was chosen on, whose columns its tests refer to.
    pub(super) domain: Arc<Domain>,
    pub(super) steps: Constructions,
    pub(super) labels: Vec<String>,
    pub(super) cases: Vec<Case>,
    pub(super) otherwise: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Case {
    pub(super) concept: Id,
    /// The concept's key for the entities that meet this case. A property's is 1 where it holds.
    pub(super) key: u64,
    pub(super) label: u32,
}

/// The entities of a new table, as a classifier sees them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Classified<'a> {
    /// Each one's name and category.
    pub entities: Vec<(String, Option<&'a str>)>,
    /// What the columns that the rules read hold now, and did not when the rules were chosen.
    pub novelties: Vec<Novelty>,
}

impl Classifier {
    pub(super) fn classify(&self, evaluator: &Evaluator) -> Vec<Option<u32>> {
        let mut labels = vec![self.otherwise; evaluator.world.entities()];
        for cases in self.cases.chunk_by(|a, b| a.concept == b.concept).rev() {
            let keys = evaluator.known_keys(&self.steps, cases[0].concept);
            for (label, key) in labels.iter_mut().zip(keys) {
                let met = |key| cases.iter().find(|case| case.key == key).map(|case| case.label);
                *label = key.and_then(|key| met(key).or(*label));
            }
        }
        labels
    }

    /// The one concept whose values are the categories, unless each has its own rule.
    pub(super) fn sole_concept(&self) -> Option<Id> {
        self.otherwise.map_or(self.cases.first().map(|case| case.concept), |_| None)
    }

    /// The whole explanation in words, a line for each rule.
    pub fn text(&self) -> String {
        let define = |id| Definition::new(&self.domain, &self.steps, id).text;
        if let Some(concept) = self.sole_concept() {
            return define(concept);
        }
        let name = |label: u32| &self.labels[label as usize];
        let rules = self
            .cases
            .iter()
            .map(|case| format!("{} if {}", name(case.label), define(case.concept)));
        let word = if self.cases.is_empty() { "always" } else { "otherwise" };
        let last = self.otherwise.map(|label| format!("{word} {}", name(label)));
        rules.chain(last).collect::<Vec<_>>().join("\n")
    }

    /// Its Python form, if it rests on one concept of the integers.
    pub(super) fn python(&self) -> Option<String> {
        let concept = self.cases.first()?.concept;
        let is_alone = self.cases.iter().all(|case| case.concept == concept);
        Definition::new(&self.domain, &self.steps, concept).python.filter(|_| is_alone)
    }

    /// Whether every part is in range, so that no use of it can panic.
    pub fn is_valid(&self) -> bool {
        let is_label = |label: u32| (label as usize) < self.labels.len();
        let is_sound = |case: &Case| {
            case.concept.index() < self.steps.len()
                && self.steps.shape(case.concept).categorises()
                && is_label(case.label)
        };
        self.domain.supports(&self.steps)
            && self.cases.len() <= MAX_CATEGORIES
            && self.cases.iter().all(is_sound)
            && self.otherwise.is_none_or(is_label)
    }

    fn name(&self, label: Option<u32>) -> Option<&str> {
        label.map(|label| &*self.labels[label as usize])
    }

    /// The entities that it was chosen on.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The category that it gives each number. A missing one gets none, as does
    /// one for which the concept takes a value that it never took in the theory.
    pub fn classify_integers(&self, numbers: &[f64]) -> Result<Vec<Option<&str>>, Error> {
        let is_usable =
            |n: f64| n.fract() == 0.0 && (1.0..=MAX_APPLIED_INTEGER as f64).contains(&n);
        if self.domain.table().is_some() {
            return Err(Error::OtherDomain);
        } else if let Some(row) = numbers.iter().position(|&n| !n.is_nan() && !is_usable(n)) {
            return Err(Error::NotAnInteger { row, value: numbers[row] });
        }
        let wider = Domain::Integers(numbers.iter().copied().fold(1.0, f64::max) as usize);
        let labels = self.classify(&Evaluator::new(&self.domain, &wider));
        let label = |&n: &f64| self.name(labels[(n as usize).checked_sub(1)?]);
        Ok(numbers.iter().map(label).collect())
    }

    /// Each entity of a new table, with the category that it gives it. Columns are found by name,
    /// and so is `entity` if it is not given. An entity gets no category if that depends on a blank
    /// cell in a column that had none, or on a third label in a column that had two.
    pub fn classify_table(
        &self,
        frame: &Frame,
        entity: Option<usize>,
    ) -> Result<Classified<'_>, Error> {
        let original = self.domain.table().ok_or(Error::OtherDomain)?;
        let givens = self.cases.iter().flat_map(|case| self.steps.givens(case.concept));
        let needed: BTreeSet<_> = givens.clone().filter_map(Given::attribute).collect();
        let (table, novelties) = original.read_alike(frame, entity, &needed)?;
        if givens.clone().any(|given| matches!(given, Given::Same(_))) && table.pairs() > MAX_PAIRS
        {
            return Err(Error::TooManyPairs);
        }
        let new = Domain::Table(table);
        let labels = self.classify(&Evaluator::new(&self.domain, &new));
        let entities = new.names().into_iter().zip(labels.into_iter().map(|l| self.name(l)));
        Ok(Classified { entities: entities.collect(), novelties })
    }
}
