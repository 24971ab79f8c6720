//! Small groups of entities that are far closer to one another than to any other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use metrics::Sample;
use rayon::prelude::*;

use super::profile::Feature;

/// The most entities in a group. A larger one is a cluster, which a law may be about.
const MAX_GROUP: usize = 10;
/// Every other entity is more than this many times as far from a member as the rest of its group.
const ISOLATION: f32 = 2.0;
/// Chance makes some groups. They count as copies if they raise a count's variance by this factor.
const DESIGN_EFFECT: f64 = 1.25;
/// Copies lie within this many times the usual width of a group.
const REACH: f64 = 2.0;
/// The distance between two labels: as far as between the two values of a column of numbers.
const MISMATCH: f32 = 0.5;
/// About the most cells that are compared.
const WORK: usize = 100_000_000;

/// How the differences in each column make a distance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Metric {
    /// Their sum.
    Whole,
    /// Their sum without the largest, whose column may only tell one copy from another.
    Trimmed,
}

/// An entity's nearest others, each with its distance, the nearest first.
type Neighbours = Vec<(f32, usize)>;

/// The places of the entities that are not near copies.
pub(super) fn originals(
    features: &[Feature],
    labels: &[Option<u32>],
    metric: Metric,
) -> Vec<usize> {
    let (space, all) = (Space::new(features, labels.len(), metric), 0..labels.len());
    let mut neighbours = vec![Vec::new(); labels.len()];
    let found: Vec<_> = all.clone().into_par_iter().map(|place| space.neighbours(place)).collect();
    space.order.iter().zip(found).for_each(|(&at, own)| neighbours[at] = own);
    // Not every group is isolated, but those that are show how near a copy lies.
    let Some(width) = usual_width(&neighbours, labels) else { return all.collect() };
    let is_copy = |at: usize| {
        let mut near = neighbours[at].iter().filter(|near| f64::from(near.0) <= REACH * width);
        near.any(|&(_, other)| other < at && labels[other] == labels[at])
    };
    all.filter(|&at| !is_copy(at)).collect()
}

/// The median width of the isolated groups that share a category, if they are more than chance makes.
fn usual_width(neighbours: &[Neighbours], labels: &[Option<u32>]) -> Option<f64> {
    // Each set of an entity and its nearest that ends at a gap, with its width as each member sees it.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (at, own) in neighbours.iter().enumerate() {
        for count in (1..own.len()).filter(|&count| own[count].0 > ISOLATION * own[count - 1].0) {
            let members: BTreeSet<_> = own[..count].iter().map(|near| near.1).chain([at]).collect();
            if members.iter().all(|&member| labels[member] == labels[at]) {
                groups.entry(members).or_default().push(f64::from(own[count - 1].0));
            }
        }
    }
    groups.retain(|members, widths| widths.len() == members.len());
    let pairs: usize = groups.keys().map(|members| members.len() * (members.len() - 1)).sum();
    let widths: Sample = groups.into_values().flatten().collect();
    widths.quantile(0.5).filter(|_| 1.0 + pairs as f64 / labels.len() as f64 >= DESIGN_EFFECT)
}

/// The entities in order of the sum of their ranks, in which near copies stand near one another.
struct Space {
    order: Vec<usize>,
    /// Each feature's ranks in that order, with how much a difference in them is magnified.
    columns: Vec<(Vec<f32>, f32)>,
    /// What is added to each distance, since equal values are only as close as a column is fine.
    resolution: f32,
    /// How many entities on each side one is compared with.
    window: usize,
    metric: Metric,
}

impl Space {
    fn new(features: &[Feature], entities: usize, metric: Metric) -> Self {
        let sum = |at: usize| features.iter().map(|feature| feature.ranks[at]).sum::<f32>();
        let mut order: Vec<_> = (0..entities).collect();
        order.sort_by_cached_key(|&at| sum(at).to_bits());
        let column = |feature: &Feature| {
            let magnification = if feature.is_ordered { 1.0 } else { entities as f32 };
            (order.iter().map(|&at| feature.ranks[at]).collect(), magnification)
        };
        let ties = features.iter().map(|feature| feature.shares.iter().sum::<f32>()).sum::<f32>();
        Self {
            columns: features.iter().map(column).collect(),
            resolution: ties / (entities * features.len().max(1)) as f32,
            window: (WORK / (2 * entities * (features.len() + 8))).max(4 * MAX_GROUP),
            order,
            metric,
        }
    }

    /// The distance from the entity at `place` to each of `others`.
    fn distances(&self, place: usize, others: Range<usize>) -> Vec<f32> {
        let (mut sums, mut largest) =
            (vec![self.resolution; others.len()], vec![0.0; others.len()]);
        for (ranks, magnification) in &self.columns {
            let (own, totals) = (ranks[place], sums.iter_mut().zip(&mut largest));
            for ((sum, largest), rank) in totals.zip(&ranks[others.clone()]) {
                let difference = ((rank - own).abs() * magnification).min(MISMATCH);
                (*sum, *largest) = (*sum + difference, difference.max(*largest));
            }
        }
        if self.metric == Metric::Trimmed {
            sums.iter_mut().zip(largest).for_each(|(sum, largest)| *sum -= largest);
        }
        sums
    }

    /// Those of the entity at `place`.
    fn neighbours(&self, place: usize) -> Neighbours {
        let others = place.saturating_sub(self.window)..self.order.len().min(place + self.window);
        let mut nearest = Neighbours::new();
        for (distance, other) in self.distances(place, others.clone()).into_iter().zip(others) {
            if other != place && nearest.get(MAX_GROUP - 1).is_none_or(|last| distance < last.0) {
                let at = nearest.partition_point(|near| near.0 <= distance);
                nearest.insert(at, (distance, self.order[other]));
                nearest.truncate(MAX_GROUP);
            }
        }
        nearest
    }
}
