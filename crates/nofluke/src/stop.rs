//! Rules for when to take a value.

use std::borrow::Cow;

use dataset::Series;
pub use results::stop::*;
use stop_rule::{Episodes, Policy, Settings, Task};
pub use stop_rule::{Form, Reward};
use table_io::Inputs;

use crate::job::Job;
use crate::options::{Cost, Horizon, Search, Window};
use crate::{Columns, Error, Monitor, Outcome, Table};

/// The game, and the rules that may play it.
#[derive(Debug, Clone)]
pub struct Options {
    /// What the chosen value pays.
    pub reward: Reward,
    /// What each step costs.
    pub cost: Cost,
    /// Whether a rule that never fires takes nothing, and not the last value.
    pub may_decline: bool,
    /// Whether low values are the good ones, as when buying.
    pub minimise: bool,
    /// The steps in an episode. By default, all of each series, or up to 35 of one long series.
    pub horizon: Option<Horizon>,
    /// Whether episodes differ in length, and each one's length is known when it starts.
    pub known_lengths: bool,
    /// How many of the latest values the rule sees.
    pub window: Window,
    /// How its tests are joined.
    pub form: Form,
    /// The columns to read.
    pub columns: Columns,
    /// The seed and the effort.
    pub search: Search,
}

impl Default for Options {
    fn default() -> Self {
        let Settings { task, known_lengths, window, form, .. } = Settings::default();
        Self {
            reward: task.reward,
            cost: Cost(task.cost),
            may_decline: task.may_decline,
            minimise: task.minimise,
            horizon: None,
            known_lengths,
            window: Window(window),
            form,
            columns: Columns::default(),
            search: Search::default(),
        }
    }
}

impl Options {
    fn settings(&self) -> Settings {
        let Self { reward, may_decline, minimise, known_lengths, form, .. } = *self;
        let (Search { seed, effort }, window) = (self.search, self.window.0);
        let task = Task { reward, cost: self.cost.0, may_decline, minimise };
        Settings { task, known_lengths, window, form, effort, seed, ..Settings::default() }
    }
}

/// Evolves a readable rule for when to take a value, and judges it on episodes that it has not
/// seen.
///
/// Each series is an episode, whose first value is its original. A lone series is cut into windows.
pub fn stop(
    table: &Table,
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<StopRule>, Error> {
    let mut job = Job::new(monitor);
    let reading = job.read_series(table, &options.columns, None, Inputs::None)?;
    let observed: Vec<_> = reading.series.iter().map(|series| observed(&series.values)).collect();
    let episodes = episodes(&observed, options.horizon.map(|own| own.0));
    let finding =
        stop_rule::fit(&episodes, &options.settings(), monitor).map_err(|why| table.error(why))?;
    for (series, _) in reading.series.iter().zip(&observed).filter(|(_, own)| own.len() < 2) {
        job.skip(&series.id, "it has no value after its first");
    }
    Ok(job.finish(StopRule::new(finding, reading.columns)))
}

fn episodes<'a>(observed: &'a [Cow<[f64]>], horizon: Option<usize>) -> Episodes<'a> {
    if let [series] = observed {
        // The paper's 35 steps, or fewer where that leaves too few windows for a verdict.
        let horizon = horizon.unwrap_or((series.len() / 100).clamp(3, 35));
        return Episodes::Windows { series, horizon };
    }
    Episodes::Separate(cut(observed, horizon))
}

/// Each series up to the horizon.
fn cut<'a>(observed: &'a [Cow<[f64]>], horizon: Option<usize>) -> Vec<&'a [f64]> {
    let values = horizon.map_or(usize::MAX, |steps| steps + 1);
    observed.iter().map(|series| &series[..series.len().min(values)]).collect()
}

/// The values that arrived. A missing one cannot be taken, and is not a step.
fn observed(values: &[f64]) -> Cow<'_, [f64]> {
    if values.iter().any(|value| value.is_nan()) {
        values.iter().copied().filter(|value| !value.is_nan()).collect()
    } else {
        values.into()
    }
}

/// What a saved rule chooses in each series.
pub(crate) fn apply(
    policy: &Policy,
    all: Vec<Series>,
    horizon: Option<Horizon>,
) -> Result<Choices, stop_rule::Error> {
    let (horizon, mut longer_than_horizon) = (horizon.map(|own| own.0).or(policy.horizon()), 0);
    let values: Vec<_> = all.iter().map(|series| observed(&series.values)).collect();
    policy.check_scale(&cut(&values, horizon))?;
    let choose = |series: Series| {
        let episode = observed(&series.values);
        let steps = horizon.unwrap_or(episode.len().saturating_sub(1));
        longer_than_horizon += usize::from(episode.len() > steps + 1);
        let choice = policy.choose(&episode, steps);
        Choice::new(series, choice)
    };
    let series = all.into_iter().map(choose).collect();
    Ok(Choices { rule: policy.text(), longer_than_horizon, series, policy: policy.clone() })
}
