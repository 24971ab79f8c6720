use control::Effort;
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
    /// Scales the budgets of the search past `generations`, and of each run of the audit.
    pub effort: Effort,
    /// How many shuffled copies the audit evolves on.
    pub shuffles: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            generations: 80,
            rules: InductiveRules::default(),
            order: 2,
            horizon: 6,
            effort: Effort::NORMAL,
            shuffles: 99,
        }
    }
}

/// The uses of randomness, kept apart so that none disturbs another.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    Evolve,
    Verify,
    Future,
    Replay,
    Shuffle,
    Replicate,
}

impl Settings {
    pub(crate) fn seed_for(&self, purpose: Purpose) -> u64 {
        derive_seed(self.seed, purpose as u64)
    }
}
