//! How hard to search, within a bounded memory.

use control::{Effort, Monitor};
use metrics::Coverage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Domain;
use crate::rules::Shape;
use crate::search::InterestingnessWeights;
use crate::world::World;

/// The most concepts times entities in a theory.
const MAX_PARTITION_CELLS: usize = 4_000_000;
/// The most concepts in a theory.
const MAX_CONCEPTS: usize = 200_000;
/// The most pairs tried at one size. Each may leave a candidate of 48 bytes.
const MAX_PAIRS: usize = 5_000_000;
/// The most words in the tables of one size and shape.
const MAX_WORDS: usize = 1 << 20;

/// How to form a theory, and to explain with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// How hard to search.
    pub effort: Effort,
    /// The agents, who share that effort equally.
    pub agents: Vec<InterestingnessWeights>,
    /// Try every concept up to this size, as far as memory allows, and none larger.
    pub exhaustive_to: Option<usize>,
    /// The seed of the shuffles that an explanation is compared with. Formation is not random.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            effort: Effort::NORMAL,
            agents: InterestingnessWeights::TEAM.to_vec(),
            exhaustive_to: None,
            seed: 0,
        }
    }
}

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// It reached every categorisation.
    Complete,
    /// It made all its evaluations.
    Spent,
    /// The theory holds as many concepts as memory allows.
    Full,
    /// The time limit or the user stopped it.
    CutShort,
}

/// The settings as they work out for one domain.
pub(crate) struct Budget {
    pub(crate) agents: Vec<InterestingnessWeights>,
    pub(crate) max_size: usize,
    /// The pairs of concepts to try at each size.
    pub(crate) pairs: usize,
    /// The most categorisations to keep.
    pub(crate) concepts: usize,
    /// The Bell number, if it is small.
    pub(crate) possible: Option<usize>,
    pub(crate) notes_rediscoveries: bool,
    /// When the search ends early.
    pub(crate) gives_up: fn(&Monitor) -> bool,
    is_exhaustive: bool,
}

impl Budget {
    pub(crate) fn new(domain: &Domain, world: &World, settings: &Settings) -> Self {
        let possible = Coverage::new(world.entities(), []).possible();
        // The normal effort grows with the categorisations to reach, and shrinks as tables grow.
        let (normal, max_size) = match domain {
            Domain::Integers(_) => {
                let affordable = 12_000_000 / world.words(Shape::NumberPairs).max(8);
                let wanted = possible.map_or(usize::MAX, |all| all.saturating_mul(5 * all.isqrt()));
                (wanted.min(affordable), if settings.effort.multiple() > 1.0 { 24 } else { 18 })
            }
            Domain::Table(_) => ((2_000_000 / world.words(Shape::Parts)).min(4000), 9),
        };
        let scaled = settings.effort.scale(normal.max(2000));
        let is_exhaustive = settings.exhaustive_to.is_some();
        Self {
            agents: settings.agents.clone(),
            max_size: settings.exhaustive_to.map_or(max_size, |size| size.min(max_size)),
            pairs: if is_exhaustive { MAX_PAIRS } else { scaled.min(MAX_PAIRS) },
            concepts: (MAX_PARTITION_CELLS / world.entities()).min(MAX_CONCEPTS),
            possible,
            notes_rediscoveries: false,
            gives_up: Monitor::is_halted,
            is_exhaustive,
        }
    }

    /// A short search, for small concepts to make conjectures about.
    pub(crate) fn for_conjectures() -> Self {
        Self {
            agents: InterestingnessWeights::TEAM.to_vec(),
            max_size: 7,
            pairs: 1000,
            concepts: MAX_CONCEPTS,
            possible: None,
            notes_rediscoveries: true,
            gives_up: Monitor::is_overdue,
            is_exhaustive: false,
        }
    }

    /// How many concepts of one size and shape to develop, if each table takes `words`.
    pub(crate) fn developed(&self, shape: Shape, words: usize) -> usize {
        let share = match shape.arity() {
            _ if self.is_exhaustive => 1,
            3 => 100,
            _ => 20,
        };
        (self.pairs / share).max(200).min(MAX_WORDS / words)
    }
}
