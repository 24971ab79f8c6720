//! The ways to propose forms, cheapest first.

mod edits;
mod enumeration;
mod evolution;
pub(crate) mod extension;
pub(crate) mod motifs;
mod peaks;
mod products;
mod rework;
mod sums;

use control::{Effort, Monitor};
use formula::normal::Sum;
use rayon::prelude::*;

use crate::judge::{Archive, Sample};
use crate::screen::terms::{Complexity, Terms};

/// The rows on which building blocks are sifted.
const SCREEN_ROWS: usize = 128;
/// The share of a stage's effort that goes into each revision of the best forms.
const REVISION: f64 = 0.12;

/// One way to propose forms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// A constant, and a product of powers.
    Monomials,
    /// A monomial times a few factors g(monomial).
    Products,
    /// Sparse sums and ratios of terms, for y and for 1/y, y², 1/y² and log y; and peaks.
    Sums,
    /// Every small form.
    Enumeration,
    /// Evolution, from the best forms so far.
    Evolution,
}

/// What a stage works with.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) sample: &'a Sample,
    pub(crate) archive: &'a Archive,
    pub(crate) monitor: &'a Monitor,
    /// Building blocks beside the usual ones.
    pub(crate) motifs: &'a [Sum],
    pub(crate) effort: Effort,
    pub(crate) seed: u64,
}

impl Context<'_> {
    /// A number of building blocks. A few rows cannot choose among many.
    fn blocks(&self, normal: usize) -> usize {
        let rows = (self.sample.rows() as f64 / SCREEN_ROWS as f64).clamp(0.1, 1.0);
        (normal as f64 * self.effort.multiple().min(4.0) * rows) as usize + 1
    }

    /// The simplest terms over `variables` and the motifs.
    fn terms(&self, variables: &[usize], count: usize, limit: Complexity) -> Terms {
        Terms::new(self.sample, variables, self.motifs, count, limit)
    }

    /// A number of forms that get a full fit. Few rows leave more in the running, and are quick.
    pub(crate) fn contenders(&self, normal: usize) -> usize {
        self.forms(normal * (SCREEN_ROWS / self.sample.rows()).clamp(1, 3))
    }

    /// A number of forms.
    pub(crate) fn forms(&self, normal: usize) -> usize {
        (normal as f64 * self.effort.multiple().sqrt()).ceil() as usize
    }
}

impl Stage {
    pub(crate) const ALL: [Self; 5] =
        [Self::Monomials, Self::Products, Self::Sums, Self::Enumeration, Self::Evolution];

    /// What it searches, in words.
    pub fn name(self) -> &'static str {
        ["monomials", "products", "sums and ratios", "small forms", "evolution"][self as usize]
    }

    pub(crate) fn propose(self, context: Context) -> Vec<Sum> {
        let screen = Context { sample: &context.sample.head(SCREEN_ROWS), ..context };
        match self {
            Self::Monomials => products::monomials(context.sample),
            Self::Products => products::propose(screen),
            Self::Sums => [
                together(screen, &[sums::propose, sums::plain_sums]),
                peaks::propose(context.sample),
            ]
            .concat(),
            Self::Enumeration => enumeration::propose(screen),
            Self::Evolution => evolution::propose(screen),
        }
    }
}

/// Products and sums once more, from far fewer building blocks, of which `motifs` come first.
pub(crate) fn recombine(context: Context, motifs: &[Sum]) -> Vec<Sum> {
    let sample = &context.sample.head(SCREEN_ROWS);
    let context = Context { effort: context.effort.times(REVISION), motifs, sample, ..context };
    together(context, &[products::propose, sums::propose])
}

/// Forms that differ from the leader in one part.
pub(crate) fn rework(context: Context) -> Vec<Sum> {
    let sample = &context.sample.head(SCREEN_ROWS);
    rework::propose(Context { effort: context.effort.times(REVISION), sample, ..context })
}

/// The forms of several proposers, which work side by side.
fn together(context: Context, proposers: &[fn(Context) -> Vec<Sum>]) -> Vec<Sum> {
    proposers.par_iter().flat_map_iter(|propose| propose(context)).collect()
}
