//! A newly made concept, measured but without its table.

use hashbrown::HashMap;
use numerics::bits;

use crate::construction::Step;
use crate::rules::Shape;
use crate::world::World;

/// Candidates are dealt by categorisation into this many shards, which are sifted in parallel.
pub(super) const SHARDS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) step: Step,
    pub(super) shape: Shape,
    /// A hash of its table.
    pub(super) fingerprint: u64,
    /// A hash of its partition, or its fingerprint if it has none.
    categorisation: u64,
    /// 1 for the first concept of its shape to categorise so, 2 for the second, and so on.
    pub(super) ordinal: u32,
    /// Whether no concept of any shape categorised so before.
    pub(super) is_first: bool,
    pub(super) variety: f32,
    pub(super) applicability: f32,
    pub(super) parsimony: f32,
}

pub(super) fn fingerprint(shape: Shape, table: &[u64]) -> u64 {
    bits::hash(shape as u64, table.iter().copied())
}

impl Candidate {
    /// `keys` is scratch space.
    #[inline]
    pub(super) fn measure(
        world: &World,
        (step, shape, fingerprint): (Step, Shape, u64),
        table: &[u64],
        keys: &mut Vec<u64>,
    ) -> Self {
        let (entities, rows) = (world.entities(), bits::count(table));
        let (categorisation, categories, applicable) = match shape {
            Shape::Property => (property_hash(table, entities), 2, rows),
            _ if shape.categorises() => categorise(world, shape, table, keys),
            _ => (fingerprint, 1, rows.min(entities)),
        };
        Self {
            step,
            shape,
            fingerprint,
            categorisation,
            ordinal: 0,
            is_first: false,
            variety: categories as f32 / entities as f32,
            applicability: applicable as f32 / entities as f32,
            parsimony: 1.0 - rows as f32 / world.length(shape.arity()) as f32,
        }
    }

    pub(super) fn shard(&self) -> usize {
        self.categorisation as usize % SHARDS
    }
}

/// What [`categorise`] gives for a property, without visiting each entity.
fn property_hash(table: &[u64], entities: usize) -> u64 {
    let flip = if bits::get(table, 0) { u64::MAX } else { 0 };
    let word = |(index, word): (usize, &u64)| {
        (word ^ flip) & u64::MAX >> (64 * (index + 1)).saturating_sub(entities)
    };
    table.iter().enumerate().map(word).fold(0, bits::mix)
}

/// The hash of a table's partition, its categories, and the entities that have a row.
///
/// The hash joins a bit for each entity in category 1 with the numbers of later categories.
#[inline]
fn categorise(
    world: &World,
    shape: Shape,
    table: &[u64],
    keys: &mut Vec<u64>,
) -> (u64, usize, usize) {
    keys.clear();
    let (mut seconds, mut later, mut word, mut applicable) = (0, 0, 0, 0);
    for entity in 0..world.entities() {
        let key = world.key(shape.arity(), table, entity);
        let category = keys.iter().position(|&seen| seen == key).unwrap_or_else(|| {
            keys.push(key);
            keys.len() - 1
        });
        applicable += usize::from(key != 0);
        word |= u64::from(category == 1) << (entity % 64);
        later = bits::mix(later, category as u64);
        if entity % 64 == 63 || entity + 1 == world.entities() {
            seconds = bits::mix(seconds, std::mem::take(&mut word));
        }
    }
    (if keys.len() <= 2 { seconds } else { later }, keys.len(), applicable)
}

/// How many concepts of each shape have been seen with each of some categorisations.
#[derive(Default)]
pub(super) struct Shard(HashMap<u64, [u32; Shape::ALL.len()]>);

impl Shard {
    /// Keeps the first candidate for each table, and says how novel it is. Among those that
    /// categorise alike, the one with the fewest columns and rows counts as the first.
    pub(super) fn sift(&mut self, candidates: &mut Vec<Candidate>) {
        candidates.sort_by_key(|one| {
            (one.categorisation, one.shape, !one.parsimony.to_bits(), one.fingerprint)
        });
        candidates.dedup_by_key(|one| one.fingerprint);
        for alike in candidates.chunk_by_mut(|a, b| a.categorisation == b.categorisation) {
            let seen = self.0.entry(alike[0].categorisation).or_default();
            alike[0].is_first = alike[0].shape.categorises() && seen.iter().all(|&n| n == 0);
            for one in alike {
                seen[one.shape as usize] += 1;
                one.ordinal = seen[one.shape as usize];
            }
        }
    }
}
