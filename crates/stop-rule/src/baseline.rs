use schemars::JsonSchema;
use serde::Serialize;

use crate::Task;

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
}

impl Baseline {
    /// Every baseline, simplest first.
    pub const ALL: [Self; 5] =
        [Self::KeepOriginal, Self::StopAtOnce, Self::NeverStop, Self::FirstAbove, Self::OneOverE];

    /// The step at which it fires.
    pub fn step(self, task: &Task, episode: &[f64]) -> Option<usize> {
        let first_record_after = |passed: usize| {
            let record = (0..=passed).map(|step| task.gain(episode, step)).fold(0.0, f64::max);
            (passed + 1..episode.len()).find(|&step| task.gain(episode, step) > record)
        };
        match self {
            Self::KeepOriginal => Some(0),
            Self::StopAtOnce => Some(1),
            Self::NeverStop => None,
            Self::FirstAbove => first_record_after(0),
            Self::OneOverE => first_record_after(
                ((episode.len() - 1) as f64 / std::f64::consts::E).round() as usize,
            ),
        }
    }

    /// What it earns on each episode.
    pub(crate) fn payoffs(self, task: &Task, episodes: &[&[f64]]) -> Vec<f64> {
        episodes.iter().map(|episode| task.payoff(episode, self.step(task, episode))).collect()
    }
}

#[test]
fn baselines_pay_as_worked_by_hand() {
    let episode = [10.0, 8.0, 13.0, 11.0, 15.0, 7.0, 9.0];
    let payoffs = |task| Baseline::ALL.map(|baseline| baseline.payoffs(&task, &[&episode])[0]);
    assert_eq!(payoffs(Task { cost: 0.5, ..Task::default() }), [0.0, -2.5, -4.0, 2.0, 3.0]);
    let buying = Task { minimise: true, may_decline: true, ..Task::default() };
    assert_eq!(payoffs(buying), [0.0, 2.0, 0.0, 2.0, 3.0]);
}
