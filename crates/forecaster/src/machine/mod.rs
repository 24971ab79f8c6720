//! Guarded machines: regimes, each with a guard over recent history and a law.

mod examples;
mod inputs;
mod law;
mod lesson;
mod past;
mod regression;
mod search;
mod text;

use classical::Seasonal;
use control::Monitor;
use evo_engine::derive_seed;
use linear_cnf::Rule;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::examples::Examples;
pub(crate) use self::inputs::View;
use self::inputs::{Input, MAX_INPUTS};
use self::law::Law;
use self::lesson::Lesson;
pub(crate) use self::past::Past;
use self::regression::{Coefficients, WIDTH};
use crate::history::{History, power_of_ten};

/// The most examples that one search looks at, for one series and across many.
const SEARCHED: usize = 4000;
const SEARCHED_ACROSS: usize = 10_000;
/// About how many origins, besides the horizon's worth of each series, shared machines learn from.
/// Half of them see only the latest, since series that are kept together often turn together.
const FITTED: [usize; 2] = [10_000, 40_000];
/// How many machines learn from each of those with each view, each on its own sample.
const SHARED_MACHINES: u64 = 4;
/// The size past which a shared machine's inputs are cut back, in typical distances.
const WILDEST: f64 = 30.0;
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
    pub(crate) horizon: usize,
    pub(crate) seed: u64,
    pub(crate) monitor: &'a Monitor,
}

/// How a search is run and restrained.
#[derive(Debug)]
struct Recipe {
    generations: usize,
    /// How strongly a regime's law is drawn towards the law of all the examples, in examples.
    ridge: f64,
    /// What each coefficient must add to twice the log-likelihood.
    charge: f64,
    /// The examples that a regime needs beyond one for each coefficient.
    least_members: usize,
}

/// What a machine reads, and in what units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Sight {
    inputs: Vec<Input>,
    /// Whether amounts count in the series' typical distance, so that any series can be read.
    relative: bool,
    /// The power of ten in which guards count each input.
    exponents: Vec<i32>,
}

impl Sight {
    fn unit(&self, past: &Past) -> f64 {
        if self.relative { past.distance() } else { 1.0 }
    }

    fn read(&self, past: &Past) -> [f64; MAX_INPUTS] {
        let (unit, most) = (self.unit(past), if self.relative { WILDEST } else { f64::MAX });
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
    laws: Vec<Law>,
}

/// A decision machine whose `∨` nodes read recent history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    sight: Sight,
    regimes: Vec<Regime>,
    /// The largest move that it may make.
    reach: f64,
}

impl Machine {
    /// Evolves a machine with this view of a series' first `end` values. It learns the next move, and
    /// forecasts further by running on. It is absent if the series is too short or it is explosive.
    pub(crate) fn own(
        history: &History,
        end: usize,
        seasonal: Option<&Seasonal>,
        view: View,
        budget: Budget,
    ) -> Option<Self> {
        let Budget { generations, horizon, seed, monitor } = budget;
        let lesson =
            Lesson::new(history, end, SEARCHED, seasonal.filter(|_| view.adjusted).cloned());
        let examples = Examples::new(
            std::slice::from_ref(&lesson),
            Input::own(view, history.season),
            false,
            1,
        );
        let examples = examples.filter(|examples| examples.len() >= 4 * examples.lanes())?;
        let recipe = Recipe { generations, ridge: 0.3, charge: 2.5, least_members: 6 };
        let places: Vec<_> = (0..examples.len()).collect();
        let common = common_laws(&examples, &recipe);
        let evolve = |attempt| {
            search::regimes(&examples, &places, &recipe, derive_seed(seed, attempt), monitor)
        };
        let attempts = (0..ATTEMPTS).map(evolve).chain([vec![None]]);
        let mut machines = attempts.map(|guards| Self::fit(&examples, guards, &common, &recipe));
        machines.find(|machine| machine.is_stable(&lesson, (2 * horizon).clamp(16, 200)))
    }

    /// Evolves machines on many series at once, each up to its end, with a law for each of `steps`
    /// steps ahead.
    pub(crate) fn shared(series: &[(&History, usize)], steps: usize, budget: Budget) -> Vec<Self> {
        let mut seasons: Vec<_> = series.iter().map(|(history, _)| history.season).collect();
        seasons.sort_unstable();
        let views = Input::shared(seasons[seasons.len() / 2]);
        let mut machines = Vec::new();
        for fitted in FITTED {
            let origins = (fitted / series.len()).max(3) + steps;
            let lessons = |&(history, end)| Lesson::without_hindsight(history, end, origins);
            let lessons: Vec<_> = series.iter().flat_map(lessons).collect();
            for inputs in &views {
                let seed = derive_seed(budget.seed, machines.len() as u64);
                let examples = Examples::new(&lessons, inputs.clone(), true, steps);
                let examples = examples.filter(|examples| examples.len() >= 10 * examples.lanes());
                machines.extend(
                    examples.iter().flat_map(|all| Self::school(all, Budget { seed, ..budget })),
                );
            }
        }
        machines
    }

    /// A few machines whose guards each evolve on their own sample of the examples.
    fn school(examples: &Examples, Budget { generations, seed, monitor, .. }: Budget) -> Vec<Self> {
        let recipe = Recipe { generations, ridge: 2.0, charge: 1.5, least_members: 150 };
        let common = common_laws(examples, &recipe);
        let machine = |index| {
            let rng = &mut evo_engine::stream(seed, 0, index);
            let places = examples.sample(SEARCHED_ACROSS, rng);
            let guards = search::regimes(examples, &places, &recipe, rng.random(), monitor);
            Self::fit(examples, guards, &common, &recipe)
        };
        (0..SHARED_MACHINES).into_par_iter().map(machine).collect()
    }

    fn fit(
        examples: &Examples,
        guards: Vec<Option<Rule>>,
        common: &[Coefficients],
        recipe: &Recipe,
    ) -> Self {
        let mut members = vec![Vec::new(); guards.len()];
        for (at, inputs) in examples.inputs.iter().enumerate() {
            members[examples.sight.regime(guards.iter(), inputs)].push(at);
        }
        let law = |members: &[usize], step, common| {
            let rows = examples.rows(members, step);
            let fit = regression::fit(&rows, examples.lanes(), common, recipe.ridge);
            match examples.sight.relative {
                true => Law::signed(&fit, examples),
                false => Law::simplest(rows, &fit, examples, recipe.ridge),
            }
        };
        let regime = |(guard, members): (_, Vec<usize>)| Regime {
            guard,
            laws: (1..).zip(common).map(|(step, common)| law(&members, step, common)).collect(),
        };
        let regimes = guards.into_iter().zip(members).map(regime).collect();
        Self { sight: examples.sight.clone(), regimes, reach: EXPLOSIVE * examples.reach() }
    }

    /// Whether it stays within its reach when left to run this many steps from several points of the lesson.
    fn is_stable(&self, lesson: &Lesson, steps: usize) -> bool {
        let (mut past, mut path) = (Past::default(), vec![0.0; steps]);
        lesson.adjusted().into_iter().all(|value| {
            past.push(value);
            !(lesson.end - past.len()).is_multiple_of(lesson.end / 4)
                || self.forecast(&mut past, &mut path)
        })
    }

    /// Fills `out` with the values that it expects, and returns whether it kept within its reach
    /// without being held back. `past` is left as it was.
    pub(crate) fn forecast(&self, past: &mut Past, out: &mut [f64]) -> bool {
        let (known, mut is_tame) = (past.len(), true);
        let mut stretches = out.chunks_mut(self.regimes[0].laws.len()).peekable();
        while let Some(stretch) = stretches.next() {
            let (inputs, unit, start) =
                (self.sight.read(past), self.sight.unit(past), past.value(0));
            let regime = &self.regimes[self.sight.regime(self.guards(), &inputs)];
            for ((value, law), steps) in stretch.iter_mut().zip(&regime.laws).zip(1..) {
                let (change, reach) = (law.change(&inputs), self.reach * f64::from(steps));
                is_tame &= change.abs() <= reach;
                *value = start + unit * change.max(-reach).min(reach);
            }
            if stretches.peek().is_some() {
                stretch.iter().for_each(|&value| past.push(value));
            }
        }
        past.truncate(known);
        is_tame
    }

    /// The regime that it is in after `past`.
    pub(crate) fn regime(&self, past: &Past) -> usize {
        self.sight.regime(self.guards(), &self.sight.read(past))
    }

    fn guards(&self) -> impl Iterator<Item = &Option<Rule>> {
        self.regimes.iter().map(|regime| &regime.guard)
    }

    /// Whether a decoded machine is safe to use.
    pub fn is_valid(&self) -> bool {
        let Sight { inputs, exponents, .. } = &self.sight;
        let steps = self.regimes.first().map_or(0, |regime| regime.laws.len());
        let fits = |regime: &Regime| {
            regime.laws.len() == steps
                && regime.guard.iter().all(|guard| guard.inputs_needed() <= inputs.len())
        };
        steps > 0
            && inputs.len() <= MAX_INPUTS
            && exponents.len() == inputs.len()
            && exponents.iter().all(|exponent| (-400..=400).contains(exponent))
            && self.regimes.iter().all(fits)
    }
}

/// For each step ahead, the law of all the examples together.
fn common_laws(examples: &Examples, recipe: &Recipe) -> Vec<Coefficients> {
    let all: Vec<_> = (0..examples.len()).collect();
    let law = |step| {
        regression::fit(&examples.rows(&all, step), examples.lanes(), &[0.0; WIDTH], recipe.ridge)
    };
    (1..examples.steps + 1).into_par_iter().map(law).collect()
}
