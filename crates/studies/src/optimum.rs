//! The exact best way to stop, by backward induction.

use stop_rule::Task;
use walk_gen::{MAX_DISTANCE, Process, START, State};

/// What each state is worth at each step, to a player who knows the process.
#[derive(Debug)]
pub(crate) struct Optimum {
    task: Task,
    /// The mean original. Where it varies, it adds the same to every choice and so changes none.
    original: f64,
    lowest: i64,
    /// By step and state: the value of not stopping there, and playing perfectly from then on.
    waiting: Vec<Vec<f64>>,
}

impl Optimum {
    pub(crate) fn new(process: Process, task: Task, horizon: usize) -> Self {
        let reach = i64::from(MAX_DISTANCE) * horizon as i64;
        let (values, original) = match process {
            Process::Independent { max } => (1..=i64::from(max), f64::from(max + 1) / 2.0),
            _ => (i64::from(START) - reach..=i64::from(START) + reach, START.into()),
        };
        let states: Vec<_> = values
            .clone()
            .flat_map(|value| (-1..=1).map(move |sign| State { value, sign }))
            .collect();
        let mut optimum = Self {
            task,
            original,
            lowest: *values.start(),
            waiting: vec![Vec::new(); horizon + 1],
        };
        optimum.waiting[horizon] =
            vec![if task.may_decline { 0.0 } else { f64::NEG_INFINITY }; states.len()];
        for step in (0..horizon).rev() {
            let worth: Vec<_> =
                states.iter().map(|&state| optimum.worth(step + 1, state)).collect();
            // States from which a walk could leave the range are out of reach at this step.
            let next = |(state, p): (State, f64)| {
                p * optimum.index(state).and_then(|i| worth.get(i)).unwrap_or(&0.0)
            };
            let expected = |&state: &State| process.transitions(state).into_iter().map(next).sum();
            optimum.waiting[step] = match process {
                Process::Independent { .. } => vec![expected(&states[0]); states.len()],
                _ => states.iter().map(expected).collect(),
            };
        }
        optimum
    }

    /// The greatest mean payoff of any rule that first fires at step 1.
    pub(crate) fn value(&self) -> f64 {
        self.wait(0, State::at(self.original as i64))
    }

    /// What a rule gives up on one episode by stopping at `stop`, or by declining.
    ///
    /// Each choice is charged its expected loss. The mean of this is the optimum less the rule's
    /// value, with far less noise than the payoffs have.
    pub(crate) fn regret(&self, episode: &[f64], stop: Option<usize>) -> f64 {
        let loss = |step: usize| {
            let sign = (episode[step] - episode[step - 1]).clamp(-1.0, 1.0) as i8;
            let state = State { value: episode[step] as i64, sign };
            let chosen =
                if stop == Some(step) { self.take(step, state) } else { self.wait(step, state) };
            self.worth(step, state) - chosen
        };
        (1..=stop.unwrap_or(episode.len() - 1)).map(loss).sum()
    }

    fn worth(&self, step: usize, state: State) -> f64 {
        self.take(step, state).max(self.wait(step, state))
    }

    fn take(&self, step: usize, state: State) -> f64 {
        self.task.payoff_of(state.value as f64 - self.original, step)
    }

    fn wait(&self, step: usize, state: State) -> f64 {
        self.waiting[step][self.index(state).expect("the state is within reach")]
    }

    fn index(&self, state: State) -> Option<usize> {
        usize::try_from(3 * (state.value - self.lowest) + i64::from(state.sign + 1)).ok()
    }
}
