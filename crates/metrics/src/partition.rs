//! Categorisations, and how many of them a theory reaches.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{bell, ratio};

/// A categorisation of entities. Categories are numbered in order of first appearance, so two
/// partitions are equal exactly when they group alike.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub struct Partition(Vec<u32>);

impl From<Vec<u32>> for Partition {
    fn from(labels: Vec<u32>) -> Self {
        labels.into_iter().collect()
    }
}

impl From<Partition> for Vec<u32> {
    fn from(partition: Partition) -> Self {
        partition.0
    }
}

/// Entities with equal labels share a category.
impl<Label: Ord> FromIterator<Label> for Partition {
    fn from_iter<I: IntoIterator<Item = Label>>(labels: I) -> Self {
        let mut numbers = BTreeMap::new();
        let number = |label| {
            let next = numbers.len() as u32;
            *numbers.entry(label).or_insert(next)
        };
        Self(labels.into_iter().map(number).collect())
    }
}

impl Partition {
    /// Each entity's category.
    pub fn categories(&self) -> &[u32] {
        &self.0
    }

    /// The entities of each category.
    pub fn blocks(&self) -> Vec<Vec<usize>> {
        let mut blocks = Vec::new();
        for (entity, &category) in self.0.iter().enumerate() {
            blocks.resize(blocks.len().max(category as usize + 1), Vec::new());
            blocks[category as usize].push(entity);
        }
        blocks
    }
}

/// The categorisations that a theory reaches, by the size of the clearest definition of each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Coverage {
    entities: usize,
    sizes: Vec<usize>,
}

impl Coverage {
    /// From one size for each distinct categorisation of so many entities.
    pub fn new(entities: usize, sizes: impl IntoIterator<Item = usize>) -> Self {
        Self { entities, sizes: sizes.into_iter().collect() }
    }

    /// How many are reached.
    pub fn reached(&self) -> usize {
        self.sizes.len()
    }

    /// How many are reached by a definition of at most `size`.
    pub fn within(&self, size: usize) -> usize {
        self.sizes.iter().filter(|&&own| own <= size).count()
    }

    /// The Bell number, if it fits a machine word.
    pub fn possible(&self) -> Option<usize> {
        (self.entities < 26).then(|| bell(self.entities))?.try_into().ok()
    }

    /// The largest size.
    pub fn max_size(&self) -> usize {
        self.sizes.iter().copied().max().unwrap_or(0)
    }

    /// The mean size.
    pub fn mean_size(&self) -> Option<f64> {
        self.mean(|size| size)
    }

    /// The mean of Colton's clarity, which is 1 / size.
    pub fn mean_clarity(&self) -> Option<f64> {
        self.mean(f64::recip)
    }

    fn mean(&self, measure: fn(f64) -> f64) -> Option<f64> {
        ratio(self.sizes.iter().map(|&size| measure(size as f64)).sum(), self.reached() as f64)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_labellings_of_four_entities_make_fifteen_partitions() {
        let partition = |code: u32| (0..4).map(|entity| code >> (2 * entity) & 3).collect();
        assert_eq!((0..256).map(partition).collect::<BTreeSet<Partition>>().len(), 15);
        assert_eq!(Partition::from_iter("baab".chars()).blocks(), [[0, 3], [1, 2]]);
    }

    #[test]
    fn coverage_matches_a_hand_calculation() {
        let coverage = Coverage::new(3, [1, 2, 2, 4]);
        assert_eq!((coverage.within(2), coverage.reached(), coverage.possible()), (3, 4, Some(5)));
        assert_eq!((coverage.mean_size(), coverage.mean_clarity()), (Some(2.25), Some(0.5625)));
        assert_eq!(Coverage::new(26, []).possible(), None);
    }
}
