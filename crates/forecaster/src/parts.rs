//! The methods and machines that a blend can draw on, each in its slot. Slots serve only fitting,
//! and are not saved.

use classical::{Method, Seasonal};
use evo_engine::derive_seed;
use rayon::prelude::*;

use crate::component::{Component, Ensemble};
use crate::direct::Direct;
use crate::error_scale;
use crate::history::History;
use crate::link::Link;
use crate::machine::{Budget, FeatureChoice, Machine};

/// What each of a series' own machines sees. They differ so that their errors do: one that sees the
/// season can follow its changes, and one that floats survives a shift of level. Without the
/// whole effort, only the adjusted ones are evolved.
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
pub(crate) const DIRECT: usize = SHARED + 1;
pub(crate) const SLOTS: usize = DIRECT + 1;

/// What was learned across many series, up to some point of each.
#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) machines: Ensemble,
    /// The direct regressions of measured series, and of counts.
    pub(crate) direct: [Option<Direct>; 2],
}

/// What was fitted to one series.
pub(crate) struct Parts {
    /// The season that is taken out of the values before machines see them.
    pub(crate) seasonal: Option<Seasonal>,
    /// Those that apply, each with its slot, in order.
    pub(crate) components: Vec<(usize, Component)>,
}

impl Parts {
    /// Fits the `wanted` slots to the first `end` values, for up to `steps` ahead. A count has only
    /// the direct regression, since the other parts do not aim at its mean.
    pub(crate) fn fit(
        history: &History,
        (end, steps): (usize, usize),
        link: Link,
        shared: &Shared,
        budget: Budget,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let direct = || {
            let prior = shared.direct[usize::from(link == Link::Rate)].as_ref();
            Some((DIRECT, Component::Direct(Direct::own(history, end, link, steps, prior)?)))
        };
        if link == Link::Rate {
            return Self { seasonal: None, components: Vec::from_iter(direct()) };
        }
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
            let slots = (OWN..SHARED).into_par_iter().filter(|&slot| {
                wanted(slot) && (budget.is_thorough || FEATURE_CHOICES[slot - OWN].adjusted)
            });
            components.par_extend(slots.filter_map(evolve));
        }
        if !shared.machines.0.is_empty() {
            components.push((SHARED, Component::Shared { adjusted: true }));
        }
        if wanted(DIRECT) && !budget.monitor.is_overdue() {
            components.extend(direct());
        }
        Self { seasonal, components }
    }

    pub(crate) fn has(&self, slot: usize) -> bool {
        self.components.iter().any(|(own, _)| *own == slot)
    }

    /// The part whose errors set the scale of the bands, with its slot. A method's seasonal indices
    /// grow stale along a long backtest, which would make the final bands too narrow.
    pub(crate) fn scale_model(&self) -> Option<&(usize, Component)> {
        self.components.iter().rfind(|own| [DIRECT, error_scale::METHOD as usize].contains(&own.0))
    }
}
