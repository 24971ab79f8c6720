//! Products of simple blocks, simplest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use formula::normal::{Base, Factor, Number, Sum, Term};
use formula::{Formula, Names};

use super::Atom;
use crate::judge::{Sample, length};

/// Complexity only orders the blocks. A plain variable has 4.
pub(crate) type Complexity = u32;

/// Powers, with the complexity that each adds.
const POWERS: [(f64, Complexity); 10] = [
    (1.0, 0),
    (-1.0, 0),
    (2.0, 2),
    (-2.0, 2),
    (0.5, 4),
    (-0.5, 5),
    (3.0, 5),
    (-3.0, 5),
    (4.0, 8),
    (-4.0, 8),
];

/// A block over variables `a`, `b` and `c`, with its complexity, how many of [`POWERS`] it takes,
/// and whether the order of its variables matters.
const BLOCKS: [(&str, Complexity, usize, bool); 21] = [
    ("a", 4, 10, false),
    ("sin(a)", 6, 3, false),
    ("cos(a)", 6, 3, false),
    ("log(a)", 8, 3, false),
    ("exp(a)", 9, 2, false),
    ("1 + a", 9, 2, false),
    ("1 - a", 9, 3, false),
    ("a - b", 8, 4, false),
    ("a + b", 9, 4, false),
    ("log(a/b)", 10, 2, false),
    ("cos(a - b)", 10, 1, false),
    ("sin(a - b)", 12, 1, false),
    ("cos(a*b)", 11, 3, false),
    ("sin(a*b)", 11, 3, false),
    ("exp(-a*b)", 11, 1, false),
    ("exp(-a/b)", 11, 1, true),
    ("a^b", 12, 2, true),
    ("(a/b)^c", 14, 1, true),
    ("a^2 + b^2", 12, 6, false),
    ("a^2 - b^2", 13, 6, false),
    ("a^2 + b^2 + c^2", 15, 6, false),
];

/// The complexity of a motif, and how many of [`POWERS`] it takes.
const MOTIF: (Complexity, usize) = (2, 6);

/// A formula over the variables `a`, `b` and `c`.
pub(crate) fn template(text: &str) -> Sum {
    let names = Names::new(["a", "b", "c"].map(String::from).into());
    Formula::parse(text, &names).expect("templates are well formed").formula.normal_form()
}

/// A factor with its values on a sample.
#[derive(Debug)]
struct Block {
    factor: Factor,
    complexity: Complexity,
    /// The same for all powers of one base.
    kin: usize,
    is_variable: bool,
    length: f64,
    values: Vec<f64>,
}

/// The simplest products that are finite on a sample, beginning with 1.
#[derive(Debug)]
pub(crate) struct Terms {
    blocks: Vec<Block>,
    products: Vec<(Complexity, Vec<usize>)>,
    rows: usize,
}

impl Terms {
    /// At most `count` products of `variables` and `motifs`, none more complex than `limit`.
    pub(crate) fn new(
        sample: &Sample,
        variables: &[usize],
        motifs: &[Sum],
        count: usize,
        limit: Complexity,
    ) -> Self {
        let blocks = blocks(sample, variables, motifs);
        let mut products = vec![(0, Vec::new())];
        // Each set of blocks is reached once: from the set without its last block, or from the one
        // that has the block before in its place.
        let mut heap =
            BinaryHeap::from_iter(blocks.first().map(|b| Reverse((b.complexity, vec![0]))));
        while let Some(Reverse((complexity, set))) = heap.pop() {
            if products.len() >= count || complexity > limit {
                break;
            }
            let (&last, rest) = set.split_last().expect("sets are not empty");
            let compound = set.iter().filter(|&&block| !blocks[block].is_variable).count();
            let is_valid = compound <= 2 && rest.iter().all(|&b| blocks[b].kin != blocks[last].kin);
            if let Some(next) = blocks.get(last + 1) {
                let with_next = complexity + next.complexity;
                heap.push(Reverse((
                    with_next - blocks[last].complexity,
                    [rest, &[last + 1]].concat(),
                )));
                heap.extend(
                    is_valid.then(|| Reverse((with_next, [&set[..], &[last + 1]].concat()))),
                );
            }
            products.extend(is_valid.then_some((complexity, set)));
        }
        Self { blocks, products, rows: sample.rows() }
    }

    pub(crate) fn len(&self) -> usize {
        self.products.len()
    }

    fn blocks_of(&self, term: usize) -> impl Iterator<Item = &Block> {
        self.products[term].1.iter().map(|&block| &self.blocks[block])
    }

    pub(crate) fn complexity(&self, term: usize) -> Complexity {
        self.products[term].0
    }

    /// The term as an atom with a free coefficient.
    pub(crate) fn atom(&self, term: usize) -> Atom {
        Atom {
            length: 6.0 + self.blocks_of(term).map(|block| block.length).sum::<f64>(),
            family: term,
        }
    }

    pub(crate) fn term(&self, term: usize, coefficient: Number) -> Term {
        Term::new(coefficient, self.blocks_of(term).map(|block| block.factor.clone()))
    }

    pub(crate) fn values(&self, term: usize) -> Vec<f64> {
        let mut values = vec![1.0; self.rows];
        for block in self.blocks_of(term) {
            values.iter_mut().zip(&block.values).for_each(|(value, factor)| *value *= factor);
        }
        values
    }
}

/// Every motif and block over `variables` that is finite on the sample, simplest first.
fn blocks(sample: &Sample, variables: &[usize], motifs: &[Sum]) -> Vec<Block> {
    let motifs = motifs.iter().map(|motif| (motif.clone(), MOTIF.0, MOTIF.1));
    let mut blocks = Vec::new();
    for (kin, (sum, complexity, powers)) in motifs.chain(bases(variables)).enumerate() {
        for &(power, extra) in &POWERS[..powers] {
            let factor = Base::Group(sum.clone()).to(power);
            let simple = Sum::from(factor.clone()).simplified();
            let values = sample.evaluate(&simple);
            if values.iter().all(|x| x.is_finite()) && values.iter().any(|&x| x != values[0]) {
                let length = length::of_structure(&simple, sample.active.len()) - 1.3;
                let (complexity, is_variable) = (complexity + extra, powers == POWERS.len());
                blocks.push(Block { factor, complexity, kin, is_variable, length, values });
            }
        }
    }
    blocks.sort_by_key(|block| block.complexity);
    blocks
}

/// Each of [`BLOCKS`] over each choice of `variables`, with its complexity and number of powers.
fn bases(variables: &[usize]) -> impl Iterator<Item = (Sum, Complexity, usize)> {
    static TEMPLATES: LazyLock<[Sum; BLOCKS.len()]> =
        LazyLock::new(|| BLOCKS.map(|block| template(block.0)));
    TEMPLATES.iter().zip(BLOCKS).flat_map(|(template, (_, complexity, powers, is_ordered))| {
        let arity = template.formula().variables().max().map_or(0, |last| last + 1);
        choices(variables, arity, is_ordered).into_iter().map(move |chosen| {
            let variable = |place: usize| Some(Base::Variable(chosen[place]).to(1.0).into());
            (template.clone().substitute(variable), complexity, powers)
        })
    })
}

/// The ways to choose `count` distinct variables.
fn choices(variables: &[usize], count: usize, is_ordered: bool) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |shorter, _| {
        let may_follow = |chosen: &[usize], next: usize| {
            chosen.iter().all(|&earlier| earlier < next || (is_ordered && earlier != next))
        };
        let longer = shorter.iter().flat_map(|chosen| {
            let next = variables.iter().filter(|&&next| may_follow(chosen, next));
            next.map(|&next| [&chosen[..], &[next]].concat())
        });
        longer.collect()
    })
}
