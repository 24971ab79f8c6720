use std::f64::consts::E;

use schemars::JsonSchema;
use serde::Serialize;

use crate::episodes::Parts;
use crate::{Task, walk};

/// A rule that needs no search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    /// Takes the original, at step 0.
    KeepOriginal,
    /// Takes the value at step 1.
    StopAtOnce,
    /// Never fires.
    NeverStop,
    /// Takes the first value that gains on the original.
    FirstAbove,
    /// The secretary problem's rule: lets 1/e of the steps pass, then takes the first value better
    /// than all before it.
    OneOverE,
    /// Waits for the deadline, and takes the value there if it pays.
    LastIfGain,
    /// The best play if each move were drawn independently from those in the seen episodes.
    RandomWalk,
}

impl Baseline {
    /// Every baseline, simplest first.
    pub const ALL: [Self; 7] = [
        Self::KeepOriginal,
        Self::StopAtOnce,
        Self::NeverStop,
        Self::FirstAbove,
        Self::OneOverE,
        Self::LastIfGain,
        Self::RandomWalk,
    ];

    /// What it earns on each test episode.
    pub(crate) fn payoffs(self, task: &Task, parts: &Parts) -> Vec<f64> {
        let each = |step: &dyn Fn(&[f64]) -> _| parts.test.iter().map(|e| step(e)).collect();
        let steps: Vec<_> = match self {
            Self::KeepOriginal => each(&|_| Some(0)),
            Self::StopAtOnce => each(&|_| Some(1)),
            Self::NeverStop => each(&|_| None),
            Self::FirstAbove => each(&|episode| task.first_record(episode, 0)),
            Self::OneOverE => each(&|episode| {
                task.first_record(episode, ((episode.len() - 1) as f64 / E).round() as usize)
            }),
            Self::LastIfGain => each(&|episode| {
                let pays = |&last: &usize| task.payoff(episode, Some(last)) > 0.0;
                Some(parts.deadline(episode)).filter(|&last| last < episode.len()).filter(pays)
            }),
            Self::RandomWalk => walk::steps(task, parts),
        };
        parts.test.iter().zip(steps).map(|(episode, step)| task.payoff(episode, step)).collect()
    }
}

#[test]
fn baselines_pay_as_worked_by_hand() {
    let episodes = crate::Episodes::Separate(vec![&[10.0, 8.0, 13.0, 11.0, 15.0, 7.0, 9.0]; 8]);
    let parts = Parts::new(&episodes, false, &mut evo_engine::stream(0, 0, 0)).unwrap();
    let payoffs = |task| Baseline::ALL.map(|baseline| baseline.payoffs(&task, &parts)[0]);
    // The moves fall on average, so a seller who must take a value takes the first.
    let selling = Task { cost: 0.5, ..Task::default() };
    assert_eq!(payoffs(selling), [0.0, -2.5, -4.0, 2.0, 3.0, -4.0, -2.5]);
    let buying = Task { minimise: true, may_decline: true, ..Task::default() };
    assert_eq!(payoffs(buying), [0.0, 2.0, 0.0, 2.0, 3.0, 1.0, 1.0]);
    assert_eq!(payoffs(Task { cost: 0.5, ..buying })[5], 0.0);
}
