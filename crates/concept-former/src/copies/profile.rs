//! Each input as one rank for each entity, so that columns of any kind can be compared.

use numerics::bits;
use rayon::prelude::*;

use crate::table::{Attribute, Levels, Table};
use crate::world::World;

/// One input of some entities.
pub(super) struct Feature {
    /// Each entity's rank, as a share of them all. Equal values have the middle of their ranks.
    pub(super) ranks: Vec<f32>,
    /// The share of the entities that have each one's value.
    pub(super) shares: Vec<f32>,
    /// Whether near ranks mean near values.
    pub(super) is_ordered: bool,
    /// How many different values there are.
    pub(super) values: usize,
}

impl Feature {
    /// The inputs that vary among `entities`.
    pub(super) fn all(
        table: &Table,
        world: &World,
        target: Option<usize>,
        entities: &[usize],
    ) -> Vec<Self> {
        let inputs: Vec<_> = table.inputs(target).map(|(_, attribute)| attribute).collect();
        let features = inputs.into_par_iter().map(|input| Self::new(input, world, entities));
        features.filter(|feature| feature.values > 1).collect()
    }

    fn new(attribute: &Attribute, world: &World, entities: &[usize]) -> Self {
        let is_ordered = matches!(attribute.levels, Levels::Numbers(_));
        let number = |code: &Option<u32>| {
            let level = code.map_or(0, |level| u64::from(level) + 1);
            if is_ordered { level } else { bits::hash(0, [level]) }
        };
        // A sum stands for an entity's parts, in whatever order they come.
        let value = |&entity: &usize| {
            let cells = world.block(1 + usize::from(attribute.is_of_part), entity);
            attribute.codes[cells].iter().map(number).fold(0, u64::wrapping_add)
        };
        let mut sorted: Vec<(u64, usize)> = entities.iter().map(value).zip(0..).collect();
        sorted.sort_unstable();
        let (count, mut below, mut values) = (entities.len(), 0, 0);
        let (mut ranks, mut shares) = (vec![0.0; count], vec![0.0; count]);
        for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
            for &(_, at) in equal {
                ranks[at] = (2 * below + equal.len()) as f32 / (2 * count) as f32;
                shares[at] = equal.len() as f32 / count as f32;
            }
            (below, values) = (below + equal.len(), values + 1);
        }
        Self { ranks, shares, is_ordered, values }
    }
}
