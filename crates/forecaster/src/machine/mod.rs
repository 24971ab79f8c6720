//! Machines: piecewise-linear autoregressions whose guards evolve. Each regime has a guard over
//! recent history and a linear leaf model.

mod examples;
mod inputs;
mod leaf_model;
mod past;
mod regression;
mod search;
mod text;
mod training_window;

use classical::Seasonal;
use control::Monitor;
use evo_engine::derive_seed;
use linear_cnf::Rule;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::examples::Examples;
pub(crate) use self::inputs::FeatureChoice;
use self::inputs::{Input, MAX_INPUTS};
use self::leaf_model::LeafModel;
pub(crate) use self::past::Past;
use self::regression::{Coefficients, WIDTH};
use self::training_window::TrainingWindow;
use crate::history::{History, power_of_ten};

/// The most examples that one search looks at, for one series with the whole effort and without,
/// and across many.
const SEARCHED: usize = 4000;
const SEARCHED_BRIEFLY: usize = 800;
const SEARCHED_ACROSS: usize = 10_000;
/// About how many origins, besides the horizon's worth of each series, shared machines learn from.
/// Half of them see only the latest, since series that are kept together often turn together.
const FITTED: [usize; 2] = [10_000, 40_000];
/// The most examples for one leaf model: so many, or so many over all its steps if that is more.
const LEAF_ROWS: (usize, usize) = (2000, 200_000);
/// How many machines learn from each of those with each set of inputs, each on its own sample.
const SHARED_MACHINES: u64 = 4;
/// The size past which a shared machine's inputs are cut back, in typical distances.
const FEATURE_CLIP: f64 = 30.0;
/// Guards compare inputs to this fraction of their unit.
const FINE: u64 = 1 << 30;
/// A machine is explosive if, left to run, it makes a move this many times the largest it has seen.
const EXPLOSIVE: f64 = 3.0;

/// The searches that may give an explosive machine before one of a single regime is tried.
const ATTEMPTS: u64 = 4;

/// How hard to evolve a series' own machines, and for what.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    /// None are evolved if this is zero.
    pub(crate) generations: usize,
    /// Whether every kind is evolved, and on all the examples.
    pub(crate) is_thorough: bool,
    pub(crate) horizon: usize,
    pub(crate) seed: u64,
    pub(crate) monitor: &'a Monitor,
}

/// How a search is run and restrained.
#[derive(Debug)]
struct Hyperparameters {
    generations: usize,
    /// How strongly a regime's leaf model is drawn towards the leaf model of all the examples, in
    /// examples.
    ridge: f64,
    /// What each coefficient must add to twice the log-likelihood.
    complexity_penalty: f64,
    /// The examples that a regime needs beyond one for each coefficient.
    least_members: usize,
}

/// What a machine reads, and in what units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct FeatureSet {
    inputs: Vec<Input>,
    /// Whether amounts count in the series' typical distance, so that any series can be read.
    relative: bool,
    /// The power of ten in which guards count each input.
    exponents: Vec<i32>,
}

impl FeatureSet {
    fn unit(&self, past: &Past) -> f64 {
        if self.relative { past.distance() } else { 1.0 }
    }

    fn read(&self, past: &Past) -> [f64; MAX_INPUTS] {
        let (unit, most) = (self.unit(past), if self.relative { FEATURE_CLIP } else { f64::MAX });
        std::array::from_fn(|at| {
            self.inputs.get(at).map_or(0.0, |input| input.read(past, unit).clamp(-most, most))
        })
    }

    /// The first of the guards that fires on `inputs`.
    fn regime<'a>(&self, guards: impl Iterator<Item = &'a Option<Rule>>, inputs: &[f64]) -> usize {
        let mut fine = [0; MAX_INPUTS];
        for ((fine, input), &exponent) in fine.iter_mut().zip(inputs).zip(&self.exponents) {
            *fine = i128::from((input / power_of_ten(exponent) * FINE as f64).round() as i64);
        }
        guards
            .into_iter()
            .position(|guard| guard.as_ref().is_none_or(|rule| rule.fires(&fine, FINE)))
            .unwrap_or(0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Regime {
    guard: Option<Rule>,
    /// The change over one step, two steps and so on.
    leaves: Vec<LeafModel>,
}

/// A piecewise-linear autoregression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    features: FeatureSet,
    regimes: Vec<Regime>,
    /// The largest move that it may make.
    reach: f64,
}

impl Machine {
    /// Evolves a machine with these features of a series' first `end` values. It learns the next
    /// move, and forecasts further by running on. It is absent if the series is too short or it is
    /// explosive.
    pub(crate) fn own(
        history: &History,
        end: usize,
        seasonal: Option<&Seasonal>,
        choice: FeatureChoice,
        budget: Budget,
    ) -> Option<Self> {
        let Budget { generations, is_thorough, horizon, seed, monitor } = budget;
        let window = TrainingWindow::new(
            history,
            end,
            SEARCHED,
            seasonal.filter(|_| choice.adjusted).cloned(),
        );
        let examples = Examples::new(
            std::slice::from_ref(&window),
            Input::own(choice, history.season),
            false,
            1,
        );
        let examples = examples.filter(|examples| examples.len() >= 4 * examples.lanes())?;
        let parameters =
            Hyperparameters { generations, ridge: 0.3, complexity_penalty: 2.5, least_members: 6 };
        let searched = if is_thorough { SEARCHED } else { SEARCHED_BRIEFLY };
        let places: Vec<_> = (examples.len().saturating_sub(searched)..examples.len()).collect();
        let common = common_leaves(&examples, &parameters, monitor)?;
        let evolve = |attempt| {
            search::regimes(&examples, &places, &parameters, derive_seed(seed, attempt), monitor)
        };
        let attempts = (0..ATTEMPTS).map(evolve).chain([vec![None]]);
        let mut machines = attempts
            .map_while(|guards| Self::fit(&examples, guards, &common, &parameters, monitor));
        machines.find(|machine| machine.is_stable(&window, (2 * horizon).clamp(16, 200)))
    }

    /// Evolves machines on many series at once, each up to its end, with a leaf model for each of
    /// `steps` steps ahead.
    pub(crate) fn shared(series: &[(&History, usize)], steps: usize, budget: Budget) -> Vec<Self> {
        let mut seasons: Vec<_> = series.iter().map(|(history, _)| history.season).collect();
        seasons.sort_unstable();
        let input_sets = Input::shared(seasons[seasons.len() / 2]);
        let mut machines = Vec::new();
        for fitted in FITTED.into_iter().take_while(|_| !budget.monitor.is_halted()) {
            let origins = (fitted / series.len()).max(3) + steps;
            let windows =
                |&(history, end)| TrainingWindow::without_hindsight(history, end, origins);
            let windows: Vec<_> = series.iter().flat_map(windows).collect();
            for inputs in input_sets.iter().take_while(|_| !budget.monitor.is_halted()) {
                let seed = derive_seed(budget.seed, machines.len() as u64);
                let examples = Examples::new(&windows, inputs.clone(), true, steps);
                let examples = examples.filter(|examples| examples.len() >= 10 * examples.lanes());
                machines.extend(
                    examples
                        .iter()
                        .flat_map(|all| Self::fit_ensemble(all, Budget { seed, ..budget })),
                );
            }
        }
        machines
    }

    /// A few machines whose guards each evolve on their own sample of the examples.
    fn fit_ensemble(
        examples: &Examples,
        Budget { generations, seed, monitor, .. }: Budget,
    ) -> Vec<Self> {
        let parameters = Hyperparameters {
            generations,
            ridge: 2.0,
            complexity_penalty: 1.5,
            least_members: 150,
        };
        let Some(common) = common_leaves(examples, &parameters, monitor) else { return Vec::new() };
        let machine = |index| {
            let rng = &mut evo_engine::stream(seed, 0, index);
            let places = examples.sample(SEARCHED_ACROSS, rng);
            let guards = search::regimes(examples, &places, &parameters, rng.random(), monitor);
            Self::fit(examples, guards, &common, &parameters, monitor)
        };
        (0..SHARED_MACHINES).into_par_iter().filter_map(machine).collect()
    }

    /// Absent if the monitor is overdue first.
    fn fit(
        examples: &Examples,
        guards: Vec<Option<Rule>>,
        common: &[Coefficients],
        parameters: &Hyperparameters,
        monitor: &Monitor,
    ) -> Option<Self> {
        let mut members = vec![Vec::new(); guards.len()];
        for (at, inputs) in examples.inputs.iter().enumerate() {
            members[examples.features.regime(guards.iter(), inputs)].push(at);
        }
        let leaf = |members: &[usize], step, common| {
            // Each step takes its own share of a large regime's members.
            let stride = members.len() / LEAF_ROWS.0.max(LEAF_ROWS.1 / examples.steps) + 1;
            let members =
                Vec::from_iter(members.iter().copied().skip(step % stride).step_by(stride));
            let rows = examples.rows(&members, step);
            let fit = regression::fit(&rows, examples.lanes(), common, parameters.ridge);
            match examples.features.relative {
                true => LeafModel::new(&fit, examples),
                false => LeafModel::simplest(rows, &fit, examples, parameters.ridge),
            }
        };
        let regime = |(guard, members): (_, Vec<usize>)| {
            let leaf =
                |(step, common)| (!monitor.is_overdue()).then(|| leaf(&members, step, common));
            Some(Regime { guard, leaves: (1..).zip(common).map(leaf).collect::<Option<_>>()? })
        };
        let regimes = guards.into_iter().zip(members).map(regime).collect::<Option<_>>()?;
        let (features, reach) = (examples.features.clone(), EXPLOSIVE * examples.reach());
        Some(Self { features, regimes, reach })
    }

    /// Whether it stays within its reach when left to run this many steps from several points of
    /// the window.
    fn is_stable(&self, window: &TrainingWindow, steps: usize) -> bool {
        let (mut past, mut path) = (Past::default(), vec![0.0; steps]);
        window.adjusted().into_iter().all(|value| {
            past.push(value);
            !(window.end - past.len()).is_multiple_of(window.end / 4)
                || self.forecast(&mut past, &mut path)
        })
    }

    /// Fills `out` with the values that it expects, and returns whether it kept within its reach
    /// without being held back. `past` is left as it was.
    fn forecast(&self, past: &mut Past, out: &mut [f64]) -> bool {
        self.forecast_from(self.features.read(past), past, out)
    }

    /// Fills `out` with the mean forecast of `machines`. Each set of inputs is read only once.
    pub(crate) fn mean_forecast(machines: &[Self], past: &mut Past, out: &mut [f64]) {
        let (mut path, mut read) = (vec![0.0; out.len()], Vec::<(&FeatureSet, _)>::new());
        out.fill(0.0);
        for machine in machines {
            let own = &machine.features;
            let known = read
                .iter()
                .find(|(other, _)| other.inputs == own.inputs && other.relative == own.relative);
            let inputs = known.map_or_else(|| own.read(past), |known| known.1);
            read.push((own, inputs));
            machine.forecast_from(inputs, past, &mut path);
            out.iter_mut()
                .zip(&path)
                .for_each(|(sum, value)| *sum += value / machines.len() as f64);
        }
    }

    fn forecast_from(
        &self,
        mut inputs: [f64; MAX_INPUTS],
        past: &mut Past,
        out: &mut [f64],
    ) -> bool {
        let (known, mut is_within_reach) = (past.len(), true);
        let mut stretches = out.chunks_mut(self.regimes[0].leaves.len()).peekable();
        while let Some(stretch) = stretches.next() {
            let (unit, start) = (self.features.unit(past), past.value(0));
            let regime = &self.regimes[self.features.regime(self.guards(), &inputs)];
            for ((value, leaf), steps) in stretch.iter_mut().zip(&regime.leaves).zip(1..) {
                let (change, reach) = (leaf.change(&inputs), self.reach * f64::from(steps));
                is_within_reach &= change.abs() <= reach;
                *value = start + unit * change.max(-reach).min(reach);
            }
            if stretches.peek().is_some() {
                stretch.iter().for_each(|&value| past.push(value));
                inputs = self.features.read(past);
            }
        }
        past.truncate(known);
        is_within_reach
    }

    /// The regime that it is in after `past`.
    pub(crate) fn regime(&self, past: &Past) -> usize {
        self.features.regime(self.guards(), &self.features.read(past))
    }

    fn guards(&self) -> impl Iterator<Item = &Option<Rule>> {
        self.regimes.iter().map(|regime| &regime.guard)
    }

    /// Whether a decoded machine is safe to use.
    pub(crate) fn is_valid(&self) -> bool {
        let FeatureSet { inputs, exponents, .. } = &self.features;
        let steps = self.regimes.first().map_or(0, |regime| regime.leaves.len());
        let fits = |regime: &Regime| {
            regime.leaves.len() == steps
                && regime.guard.iter().all(|guard| guard.inputs_needed() <= inputs.len())
        };
        steps > 0
            && inputs.len() <= MAX_INPUTS
            && exponents.len() == inputs.len()
            && exponents.iter().all(|exponent| (-400..=400).contains(exponent))
            && self.regimes.iter().all(fits)
    }
}

/// For each step ahead, the leaf model of all the examples together.
fn common_leaves(
    examples: &Examples,
    parameters: &Hyperparameters,
    monitor: &Monitor,
) -> Option<Vec<Coefficients>> {
    let all: Vec<_> = (0..examples.len()).collect();
    let leaf = |step| {
        regression::fit(
            &examples.rows(&all, step),
            examples.lanes(),
            &[0.0; WIDTH],
            parameters.ridge,
        )
    };
    (1..examples.steps + 1)
        .into_par_iter()
        .map(|step| (!monitor.is_overdue()).then(|| leaf(step)))
        .collect()
}
