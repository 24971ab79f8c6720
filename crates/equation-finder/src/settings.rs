use control::Effort;

use crate::Stage;

/// How to search.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// How hard to search.
    pub effort: Effort,
    /// The last stage that may run.
    pub last_stage: Stage,
    /// The seed of the samples and of evolution.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { effort: Effort::NORMAL, last_stage: Stage::Evolution, seed: 0 }
    }
}
