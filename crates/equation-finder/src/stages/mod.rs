//! The ways to propose forms, cheapest first.

mod edits;
mod enumeration;
mod evolution;
pub(crate) mod extension;
mod products;
mod sums;

use evo_engine::Monitor;
use formula::normal::Sum;

use crate::judge::{Archive, Sample};

/// The rows on which building blocks are sifted.
const SCREEN_ROWS: usize = 128;

/// One way to propose forms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// A constant, and a product of powers.
    Monomials,
    /// A monomial times a few factors g(monomial).
    Products,
    /// Sparse sums and ratios of terms, for y and for 1/y, y², 1/y² and log y.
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
    /// A multiple of the normal budgets.
    pub(crate) effort: f64,
    pub(crate) seed: u64,
}

impl Context<'_> {
    /// A number of building blocks. A few rows cannot choose among many.
    fn blocks(&self, normal: usize) -> usize {
        let rows = self.sample.rows().min(SCREEN_ROWS) as f64 / SCREEN_ROWS as f64;
        (normal as f64 * self.effort.min(4.0) * rows.sqrt()) as usize + 1
    }

    /// A number of forms.
    pub(crate) fn forms(&self, normal: usize) -> usize {
        (normal as f64 * self.effort.sqrt()).ceil() as usize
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
            Self::Sums => sums::propose(screen),
            Self::Enumeration => enumeration::propose(screen),
            Self::Evolution => evolution::propose(screen),
        }
    }
}
