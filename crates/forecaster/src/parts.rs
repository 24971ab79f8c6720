//! The methods and machines that a blend draws on, and running them along a series.

use classical::{Filter, Method, Model, Seasonal};
use evo_engine::derive_seed;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::machine::{Budget, FeatureChoice, Machine, Past};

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

/// Whether a slot's machines see seasonally adjusted values.
pub(crate) fn is_adjusted(slot: usize) -> bool {
    slot == SHARED || FEATURE_CHOICES[slot - OWN].adjusted
}

/// What was fitted to one series. A part is absent where it does not apply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    /// The season that is taken out of the values before machines see them.
    pub(crate) seasonal: Option<Seasonal>,
    pub(crate) classical: Vec<Model>,
    /// Each with its slot.
    pub(crate) own: Vec<(usize, Machine)>,
}

impl Parts {
    /// Fits the `wanted` slots to the first `end` values.
    pub(crate) fn fit(
        history: &History,
        end: usize,
        budget: Budget,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let (values, season) = (&history.values[..end], history.season);
        let seasonal = Seasonal::shrunk(values, season);
        let applies = |method: &Method| {
            wanted(*method as usize) && (season > 1 || *method != Method::SeasonalNaive)
        };
        let classical =
            Method::ALL.into_iter().filter(applies).filter_map(|m| m.fit(values, season)).collect();

        let evolve = |slot: usize| {
            let seed = derive_seed(derive_seed(budget.seed, end as u64), slot as u64);
            let (choice, budget) = (FEATURE_CHOICES[slot - OWN], Budget { seed, ..budget });
            Some((slot, Machine::own(history, end, seasonal.as_ref(), choice, budget)?))
        };
        let own = match budget.generations {
            0 => Vec::new(),
            _ => (OWN..SHARED)
                .into_par_iter()
                .filter(|&slot| wanted(slot))
                .filter_map(evolve)
                .collect(),
        };
        Self { seasonal, classical, own }
    }

    pub(crate) fn method(&self, slot: usize) -> Option<&Model> {
        self.classical.iter().find(|model| model.method() as usize == slot)
    }

    pub(crate) fn machine(&self, slot: usize) -> Option<&Machine> {
        self.own.iter().find(|own| own.0 == slot).map(|own| &own.1)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.seasonal.iter().all(Seasonal::is_valid)
            && self.classical.iter().all(Model::is_valid)
            && self.own.iter().all(|own| own.1.is_valid())
    }
}

/// Every part, some way through a series.
pub(crate) struct Cursor<'a> {
    parts: &'a Parts,
    shared: &'a [Machine],
    filters: [Option<Filter<'a>>; OWN],
    /// The values as they are, and seasonally adjusted.
    pasts: [Past; 2],
    path: Vec<f64>,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(parts: &'a Parts, shared: &'a [Machine]) -> Self {
        let filters = std::array::from_fn(|slot| parts.method(slot).map(Model::filter));
        Self { parts, shared, filters, pasts: Default::default(), path: Vec::new() }
    }

    pub(crate) fn observe(&mut self, value: f64) {
        self.filters.iter_mut().flatten().for_each(|filter| filter.observe(value));
        let seasonal = self.parts.seasonal.as_ref();
        let [plain, adjusted] = &mut self.pasts;
        adjusted.push(seasonal.map_or(value, |season| season.remove(plain.len(), value)));
        plain.push(value);
    }

    /// What the machines of this slot see.
    pub(crate) fn past(&self, slot: usize) -> &Past {
        &self.pasts[usize::from(is_adjusted(slot))]
    }

    /// Fills `out` with one slot's forecasts, unless that part is absent.
    pub(crate) fn forecast(&mut self, slot: usize, out: &mut [f64]) -> Option<()> {
        let machines = match slot {
            ..OWN => return self.filters[slot].as_ref().map(|filter| filter.forecast(out)),
            SHARED => Some(self.shared).filter(|shared| !shared.is_empty())?,
            _ => std::slice::from_ref(self.parts.machine(slot)?),
        };
        let past = &mut self.pasts[usize::from(is_adjusted(slot))];
        out.fill(0.0);
        self.path.resize(out.len(), 0.0);
        for machine in machines {
            machine.forecast(past, &mut self.path);
            out.iter_mut()
                .zip(&self.path)
                .for_each(|(sum, value)| *sum += value / machines.len() as f64);
        }
        if let Some(season) = self.parts.seasonal.as_ref().filter(|_| is_adjusted(slot)) {
            out.iter_mut()
                .zip(past.len()..)
                .for_each(|(value, at)| *value = season.restore(at, *value));
        }
        Some(())
    }
}
