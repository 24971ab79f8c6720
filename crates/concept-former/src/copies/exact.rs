//! Entities that are equal in every input more often than chance would make them.

use super::profile::Feature;

/// A table of fewer rows than this that is repeated throughout is taken for a design with
/// replicates, such as a truth table. As copies, no rule of it could be told from luck.
const MIN_ORIGINALS: usize = 12;
/// The chance below which counts are too regular.
const LEVEL: f64 = 0.01;

/// The places of the entities that are not exact copies.
pub(super) fn originals(features: &[Feature], labels: &[Option<u32>]) -> Vec<usize> {
    // A column that never repeats may only number the copies.
    let features: Vec<_> = features.iter().filter(|own| own.values < labels.len()).collect();
    let inputs = |at: usize| features.iter().map(move |feature| feature.ranks[at].to_bits());
    let mut order: Vec<_> = (0..labels.len()).collect();
    order.sort_by(|&a, &b| inputs(a).cmp(inputs(b)).then(labels[a].cmp(&labels[b])));
    let cells: Vec<Vec<_>> = (order.chunk_by(|&a, &b| inputs(a).eq(inputs(b))))
        .map(|cell| cell.chunk_by(|&a, &b| labels[a] == labels[b]).collect())
        .collect();
    let times = repetition(&Vec::from_iter(cells.iter().flatten().map(|equal| equal.len())));

    let mut kept = Vec::new();
    for cell in &cells {
        let chance: f64 = features.iter().map(|own| f64::from(own.shares[cell[0][0]])).product();
        // Copies share their category, so entities that do not have shown that they are separate.
        let by_chance = (chance * (labels.len() / times) as f64).round() as usize;
        let most = if cell.len() == 1 { 1 + by_chance } else { usize::MAX };
        for equal in cell {
            kept.extend(&equal[..equal.len().div_ceil(times).min(most)]);
        }
    }
    kept.sort_unstable();
    kept
}

/// How many times the table is repeated: the greatest number that divides nearly all the `counts`
/// of equal rows, if that is no accident.
fn repetition(counts: &[usize]) -> usize {
    let (rows, least) = (counts.iter().sum::<usize>(), (9 * counts.len()).div_ceil(10));
    let is_repeated = |&times: &usize| {
        counts.iter().filter(|count| count.is_multiple_of(times)).count() >= least
            && libm::pow(times as f64, -(least as f64)) <= LEVEL
    };
    (2..=rows / least.max(MIN_ORIGINALS)).rev().find(is_repeated).unwrap_or(1)
}

#[test]
fn a_table_is_repeated_if_its_counts_are_too_regular_for_chance() {
    assert_eq!(repetition(&[3, 6, 3, 9, 12, 3, 6, 3]), 3);
    assert_eq!(repetition(&[2, 4, 2, 6, 2, 2, 4, 2, 8, 1]), 2);
    assert_eq!([repetition(&[22, 38]), repetition(&[2, 4, 3, 6, 2, 5, 4, 2])], [1, 1]);
}
