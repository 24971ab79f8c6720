//! The methods and machines that a blend can draw on, each in its slot. Slots serve only fitting,
//! and are not saved.

use classical::{Method, Model, Seasonal};
use evo_engine::derive_seed;
use rayon::prelude::*;

use crate::component::{Component, Ensemble};
use crate::history::History;
use crate::machine::{Budget, FeatureChoice, Machine};

/// What each of a series' own machines sees. They differ so that their errors do: one that sees the
/// season can follow its changes, and one that floats survives a shift of level.
pub(crate) const FEATURE_CHOICES: [FeatureChoice; 5] = [
    FeatureChoice { moves: 1, adjusted: false, floating: false },
    FeatureChoice { moves: 2, adjusted: true, floating: false },
    FeatureChoice { moves: 4, adjusted: false, floating: false },
    FeatureChoice { moves: 6, adjusted: false, floating: true },
    FeatureChoice { moves: 8, adjusted: true, floating: false },
];
/// The slot of the first own machine. The classical methods come before it, in their order.
pub(crate) const OWN: usize = Method::ALL.len();
/// The slot of the mean of the machines that were learned across series.
pub(crate) const SHARED: usize = OWN + FEATURE_CHOICES.len();
pub(crate) const SLOTS: usize = SHARED + 1;

/// What was fitted to one series.
pub(crate) struct Parts {
    /// The season that is taken out of the values before machines see them.
    pub(crate) seasonal: Option<Seasonal>,
    /// Those that apply, each with its slot, in order.
    pub(crate) components: Vec<(usize, Component)>,
}

impl Parts {
    /// Fits the `wanted` slots to the first `end` values.
    pub(crate) fn fit(
        history: &History,
        end: usize,
        shared: &Ensemble,
        budget: Budget,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let (values, season) = (&history.values[..end], history.season);
        let seasonal = Seasonal::shrunk(values, season);
        let monitor = &history.hurried_by(budget.monitor);
        let applies = |method: &Method| {
            // The naive methods stand in for those that there is no time for.
            (wanted(*method as usize) || method.is_naive() && monitor.is_halted())
                && (season > 1 || *method != Method::SeasonalNaive)
        };
        let fit = |method: Method| {
            let model = method.fit_within(values, season, monitor)?;
            Some((method as usize, Component::Classical(model)))
        };
        let mut components: Vec<_> =
            Method::ALL.into_iter().filter(applies).filter_map(fit).collect();

        let evolve = |slot: usize| {
            let seed = derive_seed(derive_seed(budget.seed, end as u64), slot as u64);
            let (choice, budget) = (FEATURE_CHOICES[slot - OWN], Budget { seed, ..budget });
            let machine = Machine::own(history, end, seasonal.as_ref(), choice, budget)?;
            Some((slot, Component::Own { machine, adjusted: choice.adjusted }))
        };
        if budget.generations > 0 && !budget.monitor.is_overdue() {
            let slots = (OWN..SHARED).into_par_iter().filter(|&slot| wanted(slot));
            components.par_extend(slots.filter_map(evolve));
        }
        if !shared.0.is_empty() {
            components.push((SHARED, Component::Shared { adjusted: true }));
        }
        Self { seasonal, components }
    }

    pub(crate) fn has(&self, slot: usize) -> bool {
        self.components.iter().any(|(own, _)| *own == slot)
    }

    pub(crate) fn method(&self, method: Method) -> Option<&Model> {
        self.components.iter().find_map(|(_, component)| match component {
            Component::Classical(model) if model.method() == method => Some(model),
            _ => None,
        })
    }
}
