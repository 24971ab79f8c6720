//! Random trees, subtree crossover and subtree mutation.

use std::ops::{Range, RangeInclusive};

use rand::{Rng, RngExt};

use crate::tree::{Node, Tree};

/// The kind of node that a growing tree needs next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A node with no children.
    Leaf,
    /// A node with two.
    Branch,
}

impl<N: Node> Tree<N> {
    /// A random tree. Every odd size in `sizes` is equally likely.
    pub fn random<R: Rng>(
        sizes: RangeInclusive<usize>,
        rng: &mut R,
        mut draw: impl FnMut(Shape, &mut R) -> N,
    ) -> Self {
        let room = *sizes.end();
        let mut tree = Self { nodes: Vec::with_capacity(room), sizes: Vec::with_capacity(room) };
        tree.grow(random_branches(sizes, rng), rng, &mut draw);
        tree
    }

    /// Becomes `mother` with one subtree replaced by one of `father`'s that fits in `max_size`.
    pub fn cross(&mut self, mother: &Self, father: &Self, max_size: usize, rng: &mut impl Rng) {
        let cut = mother.random_span(rng);
        let room = mother.room(&cut, max_size);
        // Any leaf fits, and leaves are plentiful, so this takes a draw or two.
        let graft = loop {
            let graft = father.random_span(rng);
            if graft.len() <= room {
                break graft;
            }
        };
        splice(&mut self.nodes, &mother.nodes, &cut, &father.nodes[graft.clone()]);
        splice(&mut self.sizes, &mother.sizes, &cut, &father.sizes[graft.clone()]);
        self.resize_ancestors(cut, graft.len());
    }

    /// Replaces one subtree by a random one of at most `max_graft` nodes that fits in `max_size`.
    pub fn mutate<R: Rng>(
        &mut self,
        max_graft: usize,
        max_size: usize,
        rng: &mut R,
        mut draw: impl FnMut(Shape, &mut R) -> N,
    ) {
        let cut = self.random_span(rng);
        let branches = random_branches(1..=self.room(&cut, max_size).min(max_graft), rng);
        self.nodes.drain(cut.clone());
        self.sizes.drain(cut.clone());
        let kept = self.size();
        self.grow(branches, rng, &mut draw);
        let grafted = self.size() - kept;
        self.nodes[cut.start..].rotate_right(grafted);
        self.sizes[cut.start..].rotate_right(grafted);
        self.resize_ancestors(cut, grafted);
    }

    /// Appends a random subtree with this many branches.
    fn grow<R: Rng>(
        &mut self,
        branches: u32,
        rng: &mut R,
        draw: &mut impl FnMut(Shape, &mut R) -> N,
    ) {
        let shape = if branches == 0 { Shape::Leaf } else { Shape::Branch };
        if shape == Shape::Branch {
            let left = rng.random_range(0..branches);
            self.grow(left, rng, draw);
            self.grow(branches - 1 - left, rng, draw);
        }
        self.nodes.push(draw(shape, rng));
        self.sizes.push(2 * branches + 1);
    }

    fn random_span(&self, rng: &mut impl Rng) -> Range<usize> {
        self.span(rng.random_range(0..self.size()))
    }

    /// The largest subtree that can take the place of `cut`.
    fn room(&self, cut: &Range<usize>, max_size: usize) -> usize {
        (max_size + cut.len()).saturating_sub(self.size()).max(1)
    }

    /// Corrects the sizes above a place where `cut` gave way to `grafted` nodes.
    fn resize_ancestors(&mut self, cut: Range<usize>, grafted: usize) {
        let change = (grafted as u32).wrapping_sub(cut.len() as u32);
        for (after, size) in (1..).zip(&mut self.sizes[cut.start + grafted..]) {
            // A later node is an ancestor exactly when its subtree reaches back into the cut.
            let is_ancestor = *size > after;
            *size = size.wrapping_add(if is_ancestor { change } else { 0 });
        }
    }
}

fn splice<T: Clone>(child: &mut Vec<T>, mother: &[T], cut: &Range<usize>, graft: &[T]) {
    child.clear();
    for part in [&mother[..cut.start], graft, &mother[cut.end..]] {
        child.extend_from_slice(part);
    }
}

fn random_branches(sizes: RangeInclusive<usize>, rng: &mut impl Rng) -> u32 {
    rng.random_range(*sizes.start() as u32 / 2..=(*sizes.end() as u32 - 1) / 2)
}
