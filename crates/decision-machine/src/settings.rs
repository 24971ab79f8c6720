use evo_engine::derive_seed;
use metrics::InductiveRules;

/// The protocol's settings. The default is the paper's, or our reading where it is silent.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The source of all randomness.
    pub seed: u64,
    /// The generations of an ordinary run.
    pub generations: usize,
    /// The levels that a fit must pass.
    pub rules: InductiveRules,
    /// `N` of eq. 11: the highest order of distance in a step.
    pub order: usize,
    /// How many points are held back to verify, and how many are forecast past the end.
    pub horizon: usize,
    /// The decisions within which the headline run may go on looking for a pass that meets the rules.
    pub search_budget: usize,
    /// How many shuffled copies the audit evolves on.
    pub shuffles: usize,
    /// The decisions allowed to each run of the audit. On a long series, every one of them makes
    /// fewer generations to keep within it.
    pub shuffle_budget: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            generations: 80,
            rules: InductiveRules::default(),
            order: 2,
            horizon: 6,
            search_budget: 70_000_000,
            shuffles: 99,
            shuffle_budget: 8_000_000,
        }
    }
}

/// The uses of randomness, kept apart so that none disturbs another.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    Evolve,
    Verify,
    Outlook,
    Replay,
    Shuffle,
    Replicate,
}

impl Settings {
    pub(crate) fn seed_for(&self, purpose: Purpose) -> u64 {
        derive_seed(self.seed, purpose as u64)
    }
}
