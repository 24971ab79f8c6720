//! A beam search for the few atoms whose sum best matches a target.

use std::collections::BTreeSet;

use control::Monitor;
use numerics::{Span, dot};
use rayon::prelude::*;

use super::{Library, Query};

/// The most rounds in which the best sets swap one of their atoms, at each size.
const SWAPS: usize = 2;

/// Orthogonal matching pursuit with a beam. After each atom is added, any one may be exchanged,
/// since the first choices were made before the others were known.
#[derive(Clone, Copy)]
pub(crate) struct Pursuit<'a> {
    pub(crate) library: &'a Library,
    /// Weighted like the atoms, and outside the same span.
    pub(crate) target: &'a [f64],
    /// The least error of a row of the target.
    pub(crate) least_scale: f64,
    /// How many sets are carried on.
    pub(crate) width: usize,
    /// The most atoms in a set.
    pub(crate) depth: usize,
}

struct Set {
    atoms: Vec<usize>,
    span: Span,
    residual: Vec<f64>,
    rank: f64,
}

impl Pursuit<'_> {
    /// The best `count` sets of each size, until one more atom no longer helps.
    pub(crate) fn run(self, count: usize, monitor: &Monitor) -> Vec<Vec<usize>> {
        let (mut beam, mut found) = (vec![self.set(Vec::new())], Vec::new());
        let mut seen = BTreeSet::new();
        for size in 1..=self.depth {
            let before = beam[0].rank;
            beam = self.grow(&beam, Vec::new());
            for _ in 0..if size > 1 { SWAPS } else { 0 } {
                let reduced = beam.iter().take(self.width / size).flat_map(|set| {
                    (0..size).map(|out| [&set.atoms[..out], &set.atoms[out + 1..]].concat())
                });
                let reduced: Vec<_> = reduced.filter(|atoms| seen.insert(atoms.clone())).collect();
                beam = self
                    .grow(&Vec::from_par_iter(reduced.into_par_iter().map(|a| self.set(a))), beam);
            }
            seen.extend(beam.iter().map(|set| set.atoms.clone()));
            found.extend(beam.iter().take(count).map(|set| set.atoms.clone()));
            let is_stuck = beam.first().is_none_or(|best| size > 1 && best.rank > before);
            if is_stuck || monitor.is_halted() {
                break;
            }
        }
        found
    }

    fn set(&self, atoms: Vec<usize>) -> Set {
        let span = Span::of(atoms.iter().map(|&atom| self.library.column(atom)));
        let residual = span.reject(self.target.to_vec());
        let rows = residual.len() as f64;
        // The atoms are in single precision, so no sum of them can do better than this.
        let least = 1e-13 * dot(self.target, self.target)
            + rows * self.least_scale * self.least_scale / 2.0;
        let length: f64 = atoms.iter().map(|&atom| self.library.atoms[atom].length).sum();
        let rank = rows / 2.0 * libm::log(dot(&residual, &residual).max(least)) + length;
        Set { atoms, span, residual, rank }
    }

    /// The best of `kept` and of the sets with one atom more than one of `from`.
    fn grow(&self, from: &[Set], mut kept: Vec<Set>) -> Vec<Set> {
        let queries: Vec<_> =
            from.par_iter().map(|set| Query::new(&set.span, &set.residual, None)).collect();
        let each = if from.len() == 1 { self.width } else { 4 };
        let mut larger = BTreeSet::new();
        for (set, matches) in from.iter().zip(self.library.scan(&queries, each)) {
            larger.extend(matches.into_iter().map(|(_, atom)| {
                let mut atoms = [&set.atoms[..], &[atom]].concat();
                atoms.sort_unstable();
                atoms
            }));
        }
        kept.par_extend(Vec::from_iter(larger).into_par_iter().map(|atoms| self.set(atoms)));
        kept.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        let mut families = BTreeSet::new();
        let family = |&atom: &usize| self.library.atoms[atom].family;
        kept.retain(|set| families.insert(Vec::from_iter(set.atoms.iter().map(family))));
        kept.truncate(self.width);
        kept
    }
}
