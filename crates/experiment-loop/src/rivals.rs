//! The leading equation and its rivals, between one search and the next.

use control::Monitor;
use equation_finder::{Equation, Finding, Observations, Prediction, Rival};

use crate::apparatus::columns;

/// A rival is out once it trails by this many nats: odds of 100 to 1.
const BEATEN: f64 = 4.6;
/// A rival that differs from the leader by fewer errors than this everywhere is the same equation
/// for all that this apparatus can tell.
const DISTINCT: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct RivalSet {
    pub(crate) leader: Equation,
    rivals: Vec<Rival>,
}

/// The square of the gap between two predictions, in their errors.
fn gap((a, b): (&Prediction, &Prediction)) -> f64 {
    let gap = (a.value - b.value) / a.error;
    // Where one has no value, any measurement settles the matter.
    if gap.is_finite() { gap * gap } else { 100.0 }
}

impl RivalSet {
    pub(crate) fn new(finding: &Finding) -> Self {
        Self { leader: finding.equation.clone(), rivals: finding.rivals.clone() }
    }

    /// Each rival's gap from the leader at each candidate.
    fn gaps(&self, candidates: &[Vec<f64>]) -> impl Iterator<Item = (&Rival, Vec<f64>)> {
        let columns = columns(candidates.iter());
        let leader = self.leader.predict(&columns);
        self.rivals.iter().map(move |rival| {
            (rival, leader.iter().zip(&rival.equation.predict(&columns)).map(gap).collect())
        })
    }

    /// How much a measurement at each candidate would tell the leader from its rivals. The likelier
    /// rivals count for more, and no rival counts for more than it takes to beat it.
    pub(crate) fn disagreement(&self, candidates: &[Vec<f64>]) -> Option<Vec<f64>> {
        let mut scores = vec![0.0; candidates.len()];
        for (rival, gaps) in self.gaps(candidates) {
            let weight = libm::exp(-rival.behind.max(0.0) / BEATEN);
            scores
                .iter_mut()
                .zip(gaps)
                .for_each(|(score, gap)| *score += weight * libm::log1p(gap));
        }
        (!self.rivals.is_empty()).then_some(scores)
    }

    /// Whether no rival is left that a measurement could still beat.
    pub(crate) fn is_decided(&self, candidates: &[Vec<f64>]) -> bool {
        self.gaps(candidates).all(|(rival, gaps)| {
            rival.behind >= BEATEN || gaps.iter().all(|&gap| gap < DISTINCT * DISTINCT)
        })
    }

    /// Refits every equation to `rows`, which hold one more measurement.
    pub(crate) fn update(&mut self, rows: &Observations, monitor: &Monitor) {
        let Some(leader) = self.leader.refit(rows, monitor) else { return };
        let gain = leader.log_likelihood - self.leader.log_likelihood;
        let refit = |rival: &Rival| {
            let equation = rival.equation.refit(rows, monitor)?;
            let behind =
                rival.behind + gain - (equation.log_likelihood - rival.equation.log_likelihood);
            (behind < 2.0 * BEATEN).then_some(Rival { equation, behind })
        };
        (self.rivals, self.leader) = (self.rivals.iter().filter_map(refit).collect(), leader);
    }
}
