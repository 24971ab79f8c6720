//! An explanation in the form that is saved, and applied to new entities.

use std::collections::BTreeSet;

use dataset::Frame;
use serde::{Deserialize, Serialize};

use crate::construction::{Constructions, Given, Id};
use crate::domain::Evaluator;
use crate::{Definition, Domain, Error, MAX_APPLIED_INTEGER, MAX_CATEGORIES, Theory};

/// The most pairs of parts in a table that a concept comparing parts is applied to.
const MAX_PAIRS: usize = 1 << 25;

/// An entity is in the category of the first case that it meets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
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

impl Classifier {
    pub(super) fn classify(&self, evaluator: &Evaluator) -> Vec<Option<u32>> {
        let mut labels = vec![self.otherwise; evaluator.world.entities()];
        for cases in self.cases.chunk_by(|a, b| a.concept == b.concept).rev() {
            let (concept, table) =
                (cases[0].concept, evaluator.concept(&self.steps, cases[0].concept));
            for (label, key) in
                labels.iter_mut().zip(evaluator.keys(self.steps.shape(concept), &table))
            {
                *label =
                    cases.iter().find(|case| case.key == key).map(|case| case.label).or(*label);
            }
        }
        labels
    }

    /// The one concept whose values are the categories, unless each has its own rule.
    pub(super) fn sole_concept(&self) -> Option<Id> {
        self.otherwise.map_or(self.cases.first().map(|case| case.concept), |_| None)
    }

    /// The whole explanation in words, a line for each rule.
    pub(super) fn text(&self, domain: &Domain) -> String {
        let define = |id| Definition::new(domain, &self.steps, id).text;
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
    pub(super) fn python(&self, domain: &Domain) -> Option<String> {
        let concept = self.cases.first()?.concept;
        let is_alone = self.cases.iter().all(|case| case.concept == concept);
        Definition::new(domain, &self.steps, concept).python.filter(|_| is_alone)
    }

    pub(crate) fn is_valid(&self, domain: &Domain) -> bool {
        let is_label = |label: u32| (label as usize) < self.labels.len();
        let is_sound = |case: &Case| {
            case.concept.index() < self.steps.len()
                && self.steps.shape(case.concept).categorises()
                && is_label(case.label)
        };
        domain.supports(&self.steps)
            && self.cases.len() <= MAX_CATEGORIES
            && self.cases.iter().all(is_sound)
            && self.otherwise.is_none_or(is_label)
    }

    fn name(&self, label: Option<u32>) -> Option<&str> {
        label.map(|label| &*self.labels[label as usize])
    }
}

impl Theory {
    /// The explanation that is kept with it, in words.
    pub fn kept_explanation(&self) -> Result<String, Error> {
        Ok(self.kept()?.text(&self.domain))
    }

    /// The category that the kept explanation gives each number. A missing one gets none, as does
    /// one for which the concept takes a value that it never took in the theory.
    pub fn classify_integers(&self, numbers: &[f64]) -> Result<Vec<Option<&str>>, Error> {
        let classifier = self.kept()?;
        let is_usable =
            |n: f64| n.fract() == 0.0 && (1.0..=MAX_APPLIED_INTEGER as f64).contains(&n);
        if self.domain.table().is_some() {
            return Err(Error::OtherDomain);
        } else if let Some(row) = numbers.iter().position(|&n| !n.is_nan() && !is_usable(n)) {
            return Err(Error::NotAnInteger { row, value: numbers[row] });
        }
        let wider = Domain::Integers(numbers.iter().copied().fold(1.0, f64::max) as usize);
        let labels = classifier.classify(&Evaluator::new(&self.domain, &wider));
        let label = |&n: &f64| classifier.name(labels[(n as usize).checked_sub(1)?]);
        Ok(numbers.iter().map(label).collect())
    }

    /// Each entity of a new table, with the category that the kept explanation gives it. Columns
    /// are found by name, and so is `entity` if it is not given.
    pub fn classify_table(
        &self,
        frame: &Frame,
        entity: Option<usize>,
    ) -> Result<Vec<(String, Option<&str>)>, Error> {
        let (classifier, original) = (self.kept()?, self.domain.table().ok_or(Error::OtherDomain)?);
        let givens = classifier.cases.iter().flat_map(|case| classifier.steps.givens(case.concept));
        let needed: BTreeSet<_> = givens.clone().filter_map(Given::attribute).collect();
        let table = original.read_alike(frame, entity, &needed)?;
        if givens.clone().any(|given| matches!(given, Given::Same(_))) && table.pairs() > MAX_PAIRS
        {
            return Err(Error::TooManyPairs);
        }
        let new = Domain::Table(table);
        let labels = classifier.classify(&Evaluator::new(&self.domain, &new));
        Ok(new.names().into_iter().zip(labels.into_iter().map(|l| classifier.name(l))).collect())
    }

    fn kept(&self) -> Result<&Classifier, Error> {
        self.classifier.as_ref().ok_or(Error::NoClassifier)
    }
}
