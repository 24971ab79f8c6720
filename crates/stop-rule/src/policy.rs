use std::collections::BTreeSet;

use linear_cnf::{Perceptron, Rule};
use serde::{Deserialize, Serialize};

use crate::decimal::FINE;
use crate::inputs::{Input, Inputs};
use crate::{MAX_STEPS, Task};

/// What a policy does with the values so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// The rule fired at this step.
    Taken(usize),
    /// It never fired, so the last value is taken.
    Forced(usize),
    /// It never fired, and nothing is taken.
    Declined,
    /// It has not fired, and there are steps to come.
    Waiting,
}

impl Choice {
    /// The step whose value is taken.
    pub fn step(self) -> Option<usize> {
        match self {
            Self::Taken(step) | Self::Forced(step) => Some(step),
            Self::Declined | Self::Waiting => None,
        }
    }
}

/// A fitted rule, with all that is needed to follow it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Policy {
    pub(crate) rule: Rule,
    pub(crate) inputs: Inputs,
    pub(crate) task: Task,
    pub(crate) horizon: Option<usize>,
}

impl Policy {
    /// The rule in the user's units.
    pub fn text(&self) -> String {
        self.rule.text(&self.inputs.names())
    }

    /// The kinds of input that it weighs.
    pub fn inputs_used(&self) -> BTreeSet<Input> {
        let terms = self.rule.perceptrons().flat_map(Perceptron::terms);
        terms.map(|(input, _)| self.inputs.kind(input)).collect()
    }

    /// How many perceptrons are written in it.
    pub fn perceptrons(&self) -> usize {
        self.rule.size()
    }

    /// The game that it was fitted for.
    pub fn task(&self) -> Task {
        self.task
    }

    /// The steps that it counts down from. It is absent if each episode's own length was known.
    pub fn horizon(&self) -> Option<usize> {
        self.horizon
    }

    /// Follows the rule over an episode that has `steps` steps in all, of which some may be still
    /// to come. Values past them are ignored.
    pub fn choose(&self, episode: &[f64], steps: usize) -> Choice {
        match self.inputs.find_step(episode, steps, |_, row| self.rule.fires(row, FINE)) {
            Some(step) => Choice::Taken(step),
            None if episode.len() <= steps || steps == 0 => Choice::Waiting,
            None if self.task.may_decline => Choice::Declined,
            None => Choice::Forced(steps),
        }
    }
}

#[derive(Deserialize)]
struct Unchecked {
    rule: Rule,
    inputs: Inputs,
    task: Task,
    horizon: Option<usize>,
}

impl TryFrom<Unchecked> for Policy {
    type Error = &'static str;

    fn try_from(Unchecked { rule, inputs, task, horizon }: Unchecked) -> Result<Self, Self::Error> {
        let is_valid = inputs.are_valid()
            && rule.inputs_needed() <= inputs.level() + 1
            && task.cost.is_finite()
            && horizon.is_none_or(|steps| (1..=MAX_STEPS).contains(&steps));
        is_valid
            .then_some(Self { rule, inputs, task, horizon })
            .ok_or("a stopping rule's settings are out of range")
    }
}
