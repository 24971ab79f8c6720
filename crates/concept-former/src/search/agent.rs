//! Agents, each with its own idea of what is interesting.

use rayon::prelude::*;

use super::candidate::Candidate;

/// An agent's weights on HR's measures of interestingness, each of which runs from 0 to 1.
///
/// Clarity, which is 1 / size, has no weight because it comes first: every agent develops the
/// concepts of one size before any of the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct InterestingnessWeights {
    /// Few other concepts categorise as it does.
    pub novelty: f32,
    /// It makes many categories.
    pub variety: f32,
    /// It says something of many entities.
    pub applicability: f32,
    /// Its table has few rows.
    pub parsimony: f32,
}

impl InterestingnessWeights {
    /// The agents that work together by default.
    pub const TEAM: [Self; 3] = [
        Self { novelty: 1.0, variety: 0.0, applicability: 1.0, parsimony: 0.0 },
        Self { novelty: 1.0, variety: 1.0, applicability: 2.0, parsimony: 1.0 },
        Self { novelty: 1.0, variety: 0.5, applicability: 1.0, parsimony: 1.0 },
    ];

    fn interest(&self, candidate: &Candidate) -> f32 {
        self.novelty / candidate.ordinal as f32
            + self.variety * candidate.variety
            + self.applicability * candidate.applicability
            + self.parsimony * candidate.parsimony
    }

    /// The places of the `count` most interesting candidates, best first.
    fn ranking(&self, candidates: &[&Candidate], count: usize) -> Vec<u32> {
        // The bits of a positive float sort as it does.
        let key = |(at, candidate): (usize, &&Candidate)| {
            u64::from(!self.interest(candidate).max(0.0).to_bits()) << 32 | at as u64
        };
        let mut keys: Vec<_> = candidates.par_iter().enumerate().map(key).collect();
        if count < keys.len() {
            keys.select_nth_unstable(count);
            keys.truncate(count);
        }
        keys.par_sort_unstable();
        keys.into_iter().map(|key| key as u32).collect()
    }
}

/// Up to `count` candidates, which the agents take turns to pick from their shared finds.
pub(super) fn pick<'a>(
    agents: &[InterestingnessWeights],
    candidates: &[&'a Candidate],
    count: usize,
) -> Vec<&'a Candidate> {
    let rankings: Vec<_> = agents.par_iter().map(|one| one.ranking(candidates, count)).collect();
    let mut rankings: Vec<_> = rankings.into_iter().map(Vec::into_iter).collect();
    let mut is_taken = vec![false; candidates.len()];
    let turn = |agent: usize| {
        let is_free = |at: &u32| !std::mem::replace(&mut is_taken[*at as usize], true);
        rankings[agent].find(is_free).map(|at| candidates[at as usize])
    };
    (0..agents.len()).cycle().take(count).map_while(turn).collect()
}
