//! A user's table as entities, their parts, and attributes of each.

mod attribute;
mod novelty;
mod reading;

use std::collections::BTreeMap;

pub(crate) use attribute::{Attribute, Comparison, Levels, Test};
pub use novelty::{Novelty, NoveltyKind};
use numerics::bits::{self, Bits};
use serde::{Deserialize, Serialize};

use crate::construction::Given;
use crate::world::World;
use crate::{Error, MAX_CELLS, MAX_COLUMNS, MAX_ENTITIES};

/// Parts are compared with one another only in a table with at most this many pairs of them.
const MAX_PAIRS: usize = 1 << 18;

/// Entities that a table describes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    names: Vec<String>,
    parts: Option<Parts>,
    pub(crate) attributes: Vec<Attribute>,
    entity_column: Option<String>,
    naming_columns: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Parts {
    /// What a part is called.
    noun: String,
    /// How many each entity has. An entity's parts are consecutive.
    counts: Vec<usize>,
}

impl Table {
    /// The columns that were set aside because they only name rows.
    pub fn naming_columns(&self) -> &[String] {
        &self.naming_columns
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// What a part is called, if the entities have parts.
    pub(crate) fn noun(&self) -> Option<&str> {
        self.parts.as_ref().map(|parts| &*parts.noun)
    }

    pub(crate) fn widths(&self) -> Vec<usize> {
        self.parts.as_ref().map_or_else(|| vec![1; self.names.len()], |parts| parts.counts.clone())
    }

    pub(crate) fn pairs(&self) -> usize {
        self.widths().iter().map(|width| width * width).sum()
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize, Error> {
        reading::find(self.attributes.iter().map(|attribute| &attribute.name), name)
    }

    /// The attributes that are not the target, with their places.
    pub(crate) fn inputs(&self, target: Option<usize>) -> impl Iterator<Item = (u16, &Attribute)> {
        (0..).zip(&self.attributes).filter(move |&(at, _)| Some(usize::from(at)) != target)
    }

    pub(crate) fn background(&self, target: Option<usize>) -> Vec<Given> {
        let compares_parts = self.pairs() <= MAX_PAIRS;
        let mut background = Vec::from_iter(self.parts.as_ref().map(|_| Given::Part));
        for (at, attribute) in self.inputs(target) {
            let given = if attribute.is_of_part { Given::OfPart } else { Given::OfEntity };
            background.extend(attribute.tests(at).into_iter().map(given));
            if attribute.is_of_part && attribute.has_few_levels() && compares_parts {
                background.push(Given::Same(at));
            }
        }
        background
    }

    /// The table of a background concept that was made for `original`.
    pub(crate) fn evaluate(&self, given: Given, original: &Self, world: &World) -> Bits {
        match given {
            Given::OfEntity(test) | Given::OfPart(test) => {
                let at = usize::from(test.attribute);
                bits::collect(self.attributes[at].passes(test, &original.attributes[at]))
            }
            Given::Same(at) => bits::collect(world.rows(3).map(|[entity, a, b]| {
                let codes = &self.attributes[usize::from(at)].codes[world.block(2, entity)];
                a != b && codes[a].is_some() && codes[a] == codes[b]
            })),
            _ => bits::collect(world.rows(2).map(|_| true)),
        }
    }

    /// The rows of a background concept that read a cell which `original` cannot speak for.
    pub(crate) fn unknown(&self, given: Given, original: &Self, world: &World) -> Bits {
        let Some(at) = given.attribute() else { return vec![0; world.words(given.shape())] };
        let cells = self.attributes[at].unknown_cells(&original.attributes[at]);
        match given {
            Given::Same(_) => bits::collect(world.rows(3).map(|[entity, a, b]| {
                let cells = &cells[world.block(2, entity)];
                a != b && (cells[a] || cells[b])
            })),
            _ => bits::collect(cells),
        }
    }

    /// The first, third, fifth entities and so on.
    pub(crate) fn every_other(&self, world: &World) -> Self {
        let kept = || (0..self.names.len()).step_by(2);
        let mut half = self.clone();
        half.names = kept().map(|entity| self.names[entity].clone()).collect();
        if let Some(parts) = &mut half.parts {
            parts.counts = kept().map(|entity| parts.counts[entity]).collect();
        }
        for attribute in &mut half.attributes {
            let cells = kept().flat_map(|e| world.block(1 + usize::from(attribute.is_of_part), e));
            attribute.codes = cells.map(|at| attribute.codes[at]).collect();
        }
        half
    }

    /// Two entities of different `labels` that agree in every input.
    pub(crate) fn twins(
        &self,
        world: &World,
        target: Option<usize>,
        labels: &[Option<u32>],
    ) -> Option<[usize; 2]> {
        let cells = |is_of_part: bool, at: usize| -> Vec<_> {
            let inputs = self.inputs(target).filter(|input| input.1.is_of_part == is_of_part);
            inputs.map(|(_, attribute)| attribute.codes[at]).collect()
        };
        let mut firsts = BTreeMap::new();
        (0..labels.len()).filter(|&entity| labels[entity].is_some()).find_map(|entity| {
            let mut parts: Vec<_> = world.block(2, entity).map(|part| cells(true, part)).collect();
            parts.sort_unstable();
            let first = *firsts.entry((cells(false, entity), parts)).or_insert(entity);
            (labels[first] != labels[entity]).then_some([first, entity])
        })
    }

    /// Whether a table that was read from a file can be used.
    pub(crate) fn is_valid(&self) -> bool {
        let (entities, widths) = (self.names.len(), self.widths());
        let rows = widths.iter().fold(0, |sum: usize, &width| sum.saturating_add(width));
        let is_sound = |attribute: &Attribute| {
            let is_ordered = match &attribute.levels {
                Levels::Numbers(numbers) => numbers.is_sorted_by(|a, b| a < b),
                Levels::Labels(_) => true,
            };
            is_ordered
                && attribute.codes.len() == if attribute.is_of_part { rows } else { entities }
                && attribute.codes.iter().flatten().all(|&c| (c as usize) < attribute.levels.len())
                && (self.parts.is_some() || !attribute.is_of_part)
        };
        (1..=MAX_ENTITIES).contains(&entities)
            && widths.len() == entities
            && !widths.contains(&0)
            && self.attributes.len() <= MAX_COLUMNS
            && rows.saturating_mul(self.attributes.len().max(1)) <= MAX_CELLS
            && self.attributes.iter().all(is_sound)
    }

    pub(crate) fn supports(&self, given: Given) -> bool {
        let attribute = given.attribute().and_then(|at| self.attributes.get(at));
        match (given, attribute) {
            (Given::Part, _) => self.parts.is_some(),
            (Given::OfEntity(test), Some(own)) => !own.is_of_part && own.supports(test),
            (Given::OfPart(test), Some(own)) => own.is_of_part && own.supports(test),
            (Given::Same(_), Some(own)) => own.is_of_part && self.pairs() <= MAX_PAIRS,
            _ => false,
        }
    }
}
