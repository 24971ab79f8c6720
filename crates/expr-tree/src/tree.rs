use std::ops::Range;

/// What a [`Tree`] is made of.
pub trait Node: Clone {
    /// How many children the node has.
    fn arity(&self) -> usize;
}

/// An expression stored in postfix order. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tree<N> {
    pub(crate) nodes: Vec<N>,
    /// The size of the subtree at each node. Kept apart from the nodes, both splice as plain copies.
    pub(crate) sizes: Vec<u32>,
}

impl<N: Node> Tree<N> {
    /// The tree whose nodes, children first, are `nodes`, if they make exactly one tree.
    pub fn from_postfix(nodes: impl IntoIterator<Item = N>) -> Option<Self> {
        let (nodes, mut sizes) = (Vec::from_iter(nodes), Vec::<u32>::new());
        for node in &nodes {
            let mut start = sizes.len();
            for _ in 0..node.arity() {
                start -= *sizes[..start].last()? as usize;
            }
            sizes.push(u32::try_from(sizes.len() - start + 1).ok()?);
        }
        (*sizes.last()? as usize == nodes.len()).then_some(Self { nodes, sizes })
    }

    /// A tree of one node.
    ///
    /// # Panics
    ///
    /// If the node takes children.
    pub fn leaf(node: N) -> Self {
        assert_eq!(node.arity(), 0, "a leaf has no children");
        Self { nodes: vec![node], sizes: vec![1] }
    }

    /// The tree with `root` on top, whose children are this tree and then `siblings`.
    ///
    /// # Panics
    ///
    /// If the root takes another number of children.
    pub fn under<const K: usize>(mut self, root: N, siblings: [Self; K]) -> Self {
        assert_eq!(root.arity(), K + 1, "a node needs all its children");
        for sibling in siblings {
            self.nodes.extend(sibling.nodes);
            self.sizes.extend(sibling.sizes);
        }
        self.nodes.push(root);
        self.sizes.push(self.nodes.len() as u32);
        self
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes, children first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &N> {
        self.nodes.iter()
    }

    /// The nodes, to change their payloads. No node's arity may change.
    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut N> {
        self.nodes.iter_mut()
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
        root + 1 - self.sizes[root] as usize..root + 1
    }

    /// Becomes a copy of `other`, keeping its own allocation.
    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.sizes.clone_from(&other.sizes);
    }
}
