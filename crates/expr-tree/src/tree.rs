use std::ops::Range;

/// What a [`Tree`] is made of.
pub trait Node: Clone {
    /// How many children the node has.
    fn arity(&self) -> usize;
}

/// A node with the size of the subtree that it roots.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry<N> {
    pub(crate) node: N,
    pub(crate) size: u32,
}

/// An expression stored in postfix order. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tree<N> {
    pub(crate) entries: Vec<Entry<N>>,
}

impl<N: Node> Tree<N> {
    /// The tree whose nodes, children first, are `nodes`, if they make exactly one tree.
    pub fn from_postfix(nodes: impl IntoIterator<Item = N>) -> Option<Self> {
        let mut entries: Vec<Entry<N>> = Vec::new();
        for node in nodes {
            let mut start = entries.len();
            for _ in 0..node.arity() {
                start -= entries[..start].last()?.size as usize;
            }
            entries.push(Entry { node, size: u32::try_from(entries.len() - start + 1).ok()? });
        }
        (entries.last()?.size as usize == entries.len()).then_some(Self { entries })
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The nodes, children first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &N> {
        self.entries.iter().map(|entry| &entry.node)
    }

    /// Reduces the tree from its leaves up. `combine` gets each node and its children's values.
    pub fn fold<T>(&self, mut combine: impl FnMut(&N, &[T]) -> T) -> T {
        let mut stack = Vec::new();
        for node in self.nodes() {
            let first = stack.len() - node.arity();
            let value = combine(node, &stack[first..]);
            stack.truncate(first);
            stack.push(value);
        }
        stack.pop().expect("a tree has a root")
    }

    /// Where the subtree rooted at `root` lies.
    pub(crate) fn span(&self, root: usize) -> Range<usize> {
        root + 1 - self.entries[root].size as usize..root + 1
    }

    /// Becomes a copy of `other`, keeping its own allocation.
    pub fn copy_from(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
    }
}
