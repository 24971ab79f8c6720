//! Columns of candidate values, and the scan for those that best explain a residual.

use fearless_simd::dispatch;
use numerics::{Span, dot, simd};
use rayon::prelude::*;

use super::columns::times;

/// Atoms are stored side by side in tiles, so that one vector lane serves one atom. No sum then
/// crosses lanes, and the result is the same at any vector width.
const TILE: usize = 32;
type Lanes = [f32; TILE];

/// Queries that share one pass over the library, while a tile is in cache.
const BATCH: usize = 8;
/// Single precision cannot measure a smaller share of an atom's square.
const MEASURABLE: f32 = 3e-6;
/// Smaller values are taken as zero, since their squares would be slow subnormal numbers.
const NEGLIGIBLE: f64 = 1e-9;

/// What the scan knows of a column, beside its values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Atom {
    /// The nats that it would add to a description.
    pub(crate) length: f64,
    /// Of atoms that differ only in a constant, a scan gives one.
    pub(crate) family: usize,
}

#[derive(Debug)]
pub(crate) struct Library {
    rows: usize,
    /// Tile by tile, then row by row. Each atom has length 1, or 0 if it is unusable.
    tiles: Vec<Lanes>,
    /// By how much an atom must shrink the residuals' square to pay for its description.
    penalties: Vec<f32>,
    pub(super) atoms: Vec<Atom>,
}

/// Asks which atoms, times some factor on each row, explain most of what a span leaves.
#[derive(Debug)]
pub(crate) struct Query {
    /// The square of each row's factor, unless all are 1.
    squares: Option<Vec<f32>>,
    basis: Vec<Vec<f32>>,
    residual: Vec<f32>,
}

impl Query {
    /// `residual` lies outside `span`.
    pub(crate) fn new(span: &Span, residual: &[f64], factors: Option<&[f64]>) -> Self {
        let factors = factors.map(|factors| Span::default().direction(factors.to_vec()));
        let factors = factors.map(|unit| unit.unwrap_or_else(|| vec![0.0; residual.len()]));
        let scaled = |column: &[f64], by: f64| -> Vec<_> {
            let column = factors.as_ref().map_or_else(|| column.to_vec(), |f| times(column, f));
            column.into_iter().map(|x| single(x * by)).collect()
        };
        Self {
            squares: factors.as_ref().map(|factors| scaled(factors, 1.0)),
            basis: span.basis().iter().map(|unit| scaled(unit, 1.0)).collect(),
            residual: scaled(residual, dot(residual, residual).sqrt().recip()),
        }
    }

    /// The share of the residual's square that each atom of a tile would leave.
    #[inline(always)]
    fn left_by(&self, tile: &[Lanes]) -> Lanes {
        let whole = match &self.squares {
            Some(squares) => weighted(tile, squares, |x| x * x),
            None => [1.0; TILE],
        };
        let mut outside = whole;
        for unit in &self.basis {
            let along = weighted(tile, unit, |x| x);
            outside.iter_mut().zip(along).for_each(|(outside, along)| *outside -= along * along);
        }
        let mut left = weighted(tile, &self.residual, |x| x);
        for lane in 0..TILE {
            let explained = left[lane] * left[lane] / outside[lane];
            let is_new = outside[lane] > MEASURABLE * whole[lane] && left[lane] != 0.0;
            left[lane] = if is_new { (1.0 - explained).max(MEASURABLE) } else { f32::INFINITY };
        }
        left
    }
}

#[inline(always)]
fn weighted(tile: &[Lanes], weights: &[f32], f: impl Fn(f32) -> f32) -> Lanes {
    let mut sums = [0.0; TILE];
    for (row, &weight) in tile.iter().zip(weights) {
        for lane in 0..TILE {
            sums[lane] += weight * f(row[lane]);
        }
    }
    sums
}

fn single(x: f64) -> f32 {
    if x.abs() > NEGLIGIBLE { x as f32 } else { 0.0 }
}

/// An atom, with the penalised share of the residual's square that it leaves.
pub(crate) type Match = (f32, usize);

/// The least few of the matches that it has seen.
struct Shortlist {
    matches: Vec<Match>,
    room: usize,
    cutoff: f32,
}

impl Shortlist {
    fn trim(&mut self) {
        self.matches.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.matches.truncate(self.room);
        self.cutoff = self.matches.get(self.room - 1).map_or(self.cutoff, |worst| worst.0);
    }

    #[inline(always)]
    fn offer(&mut self, left: Lanes, first: usize, penalties: &[f32]) {
        let scores = left.iter().zip(penalties).map(|(left, penalty)| left * penalty);
        let cutoff = self.cutoff;
        if scores.clone().fold(false, |any, score| any | (score < cutoff)) {
            self.matches.extend(scores.zip(first..).filter(|&(score, _)| score < cutoff));
            if self.matches.len() > 2 * self.room {
                self.trim();
            }
        }
    }
}

impl Library {
    /// The part of each atom's `column` that lies outside `span`.
    pub(crate) fn new(
        atoms: Vec<Atom>,
        rows: usize,
        span: &Span,
        column: impl Fn(usize) -> Vec<f64> + Sync,
    ) -> Self {
        let mut tiles = vec![[0.0; TILE]; atoms.len().div_ceil(TILE) * rows];
        tiles.par_chunks_mut(rows).enumerate().for_each(|(number, tile)| {
            for (lane, atom) in (number * TILE..atoms.len()).take(TILE).enumerate() {
                let unit = span.direction(column(atom)).unwrap_or_default();
                tile.iter_mut().zip(unit).for_each(|(row, x)| row[lane] = single(x));
            }
        });
        let penalty = |atom: &Atom| libm::exp((2.0 * atom.length / rows as f64).min(60.0)) as f32;
        Self { rows, tiles, penalties: atoms.iter().map(penalty).collect(), atoms }
    }

    pub(super) fn column(&self, atom: usize) -> Vec<f64> {
        let tile = &self.tiles[atom / TILE * self.rows..][..self.rows];
        tile.iter().map(|row| row[atom % TILE].into()).collect()
    }

    /// For each query, its best `count` atoms, best first.
    pub(crate) fn scan(&self, queries: &[Query], count: usize) -> Vec<Vec<Match>> {
        let batch = BATCH.min(queries.len().div_ceil(rayon::current_num_threads()).max(1));
        let scan = |queries| dispatch!(simd::level(), _simd => self.shortlists(queries, 3 * count));
        let lists = queries.par_chunks(batch).flat_map_iter(scan);
        lists.map(|list| self.one_of_each_family(list, count)).collect()
    }

    #[inline(always)]
    fn shortlists(&self, queries: &[Query], room: usize) -> Vec<Shortlist> {
        let empty = |_| Shortlist { matches: Vec::new(), room, cutoff: f32::INFINITY };
        let mut lists: Vec<_> = queries.iter().map(empty).collect();
        let tiles = self.tiles.chunks(self.rows).zip(self.penalties.chunks(TILE));
        for (number, (tile, penalties)) in tiles.enumerate() {
            for (query, list) in queries.iter().zip(&mut lists) {
                list.offer(query.left_by(tile), number * TILE, penalties);
            }
        }
        lists
    }

    fn one_of_each_family(&self, mut list: Shortlist, count: usize) -> Vec<Match> {
        list.trim();
        let mut families = std::collections::BTreeSet::new();
        list.matches.retain(|&(_, atom)| families.insert(self.atoms[atom].family));
        list.matches.truncate(count);
        list.matches
    }
}
