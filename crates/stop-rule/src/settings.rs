use control::Effort;
use linear_cnf::{Form, MAX_INPUTS};
use serde::{Deserialize, Serialize};

/// The most recent values that a rule can see. Two more inputs go with them.
pub const MAX_WINDOW: usize = MAX_INPUTS - 2;
/// The most steps in an episode.
pub const MAX_STEPS: usize = 10_000;

/// What a chosen value pays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reward {
    /// Its gain over the original.
    #[default]
    Gain,
    /// 1 if that gain is positive, and otherwise 0.
    Above,
}

/// The game that a rule plays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// What a chosen value pays.
    pub reward: Reward,
    /// What each step before it costs.
    pub cost: f64,
    /// Whether a rule that never fires takes nothing, which pays 0, or the last value.
    pub may_decline: bool,
    /// Whether a lower value is the better one, so that the gain is the fall from the original.
    pub minimise: bool,
}

impl Task {
    /// What taking the value at `step` pays. `None` is a rule that never fired.
    pub fn payoff(&self, episode: &[f64], step: Option<usize>) -> f64 {
        let forced = (!self.may_decline).then_some(episode.len() - 1);
        step.or(forced).map_or(0.0, |step| self.payoff_of(self.gain(episode, step), step))
    }

    /// What this gain pays at this step.
    pub fn payoff_of(&self, gain: f64, step: usize) -> f64 {
        let reward = if self.reward == Reward::Gain { gain } else { f64::from(gain > 0.0) };
        reward - self.cost * step as f64
    }

    /// The first step after `passed` whose gain is greater than all up to then.
    pub fn first_record(&self, episode: &[f64], passed: usize) -> Option<usize> {
        let record = (0..=passed).map(|step| self.gain(episode, step)).fold(0.0, f64::max);
        (passed + 1..episode.len()).find(|&step| self.gain(episode, step) > record)
    }

    pub(crate) fn gain(&self, episode: &[f64], step: usize) -> f64 {
        if self.minimise { episode[0] - episode[step] } else { episode[step] - episode[0] }
    }
}

/// What to search for, and how hard.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The game.
    pub task: Task,
    /// Whether each episode's length is known when it starts. If not, the steps left count down
    /// from the longest, since an episode's own end would tell a rule something of its future.
    pub known_lengths: bool,
    /// How many of the latest values a rule sees, as the gain and one fewer moves.
    pub window: usize,
    /// How its perceptrons are joined.
    pub form: Form,
    /// The most perceptrons in it.
    pub max_size: usize,
    /// How hard to search.
    pub effort: Effort,
    /// The source of all randomness.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            task: Task::default(),
            known_lengths: false,
            window: 3,
            form: Form::Cnf,
            max_size: 4,
            effort: Effort::NORMAL,
            seed: 0,
        }
    }
}

/// Why no rule can be fitted, or followed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// There are too few episodes to train, choose and test on.
    #[error(
        "it has {found} episodes of two values or more, but at least {needed} are needed; add episodes, or cut one long series into windows"
    )]
    TooFewEpisodes {
        /// How many there are.
        found: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// One long series has too few windows.
    #[error(
        "it has {found} values, but episodes of {horizon} steps need at least {needed}; shorten the horizon or add values"
    )]
    TooShort {
        /// How many values there are.
        found: usize,
        /// The fewest that would do.
        needed: usize,
        /// The steps in a window.
        horizon: usize,
    },
    /// An episode has no steps or more than [`MAX_STEPS`].
    #[error("an episode has {0} steps, but it must have 1 to {MAX_STEPS}; set a horizon")]
    Steps(usize),
    /// The window is out of range.
    #[error("the window is {0}, but it must be from 1 to {MAX_WINDOW}")]
    Window(usize),
    /// A value or the cost is missing, or so large that sums would overflow.
    #[error("values and costs must be numbers within ±1e290, but one is {0:e}; rescale them")]
    Value(f64),
    /// New episodes move far more than those that a rule was fitted on.
    #[error(
        "its gains are typically {}, but the rule's thresholds are for gains under {}; give values in the units that it was fitted on, or fit a new rule",
        wording::rounded(*typical, 2),
        wording::rounded(*most, 1)
    )]
    LargerScale {
        /// Their median size of gain.
        typical: f64,
        /// What nearly all the fitted gains were within.
        most: f64,
    },
    /// They move far less.
    #[error(
        "its gains are typically {}, but the rule's thresholds are in whole units of {}; give values in the units that it was fitted on, or fit a new rule",
        wording::rounded(*typical, 2),
        wording::rounded(*unit, 1)
    )]
    SmallerScale {
        /// Their median size of gain.
        typical: f64,
        /// The least gain that the rule tells from none.
        unit: f64,
    },
}
