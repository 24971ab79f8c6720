//! Entities that copy others, and so are no further evidence.
//!
//! Shuffling parts a copy from its original, so that any labels would seem to follow the inputs. Yet
//! a table of a few coarse columns repeats itself by chance, and there each repeat is evidence. So
//! entities are copies only if they share a category and are more alike than the columns account for.

mod exact;
mod near;
mod profile;

use control::Monitor;
use near::Metric;
use profile::Feature;

use crate::table::Table;
use crate::world::World;

/// From some entities' inputs and categories, the places of those to keep.
type Filter = dyn Fn(&[Feature], &[Option<u32>]) -> Vec<usize>;

/// The categories of the entities that are separate evidence. Each category keeps a member.
pub(crate) fn without_copies(
    table: &Table,
    world: &World,
    target: Option<usize>,
    categories: &[Option<u32>],
    monitor: &Monitor,
) -> Vec<Option<u32>> {
    let mut kept = categories.to_vec();
    let mut thin = |originals: &Filter| {
        // Once halted, there is no test to need them.
        if monitor.is_halted() {
            return;
        }
        let entities: Vec<_> = (0..kept.len()).filter(|&entity| kept[entity].is_some()).collect();
        let labels: Vec<_> = entities.iter().map(|&entity| kept[entity].take()).collect();
        for at in originals(&Feature::all(table, world, target, &entities), &labels) {
            kept[entities[at]] = labels[at];
        }
    };
    thin(&exact::originals);
    thin(&|features, labels| near::originals(features, labels, Metric::Whole));
    thin(&|features, labels| near::originals(features, labels, Metric::Trimmed));
    kept
}
