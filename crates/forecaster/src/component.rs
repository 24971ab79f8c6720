//! One forecaster within a blend, and running several along a series.

use std::sync::Arc;

use classical::{Filter, Model, Seasonal};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::direct::{Direct, Trace};
use crate::history::History;
use crate::machine::{Machine, Past};

/// The machines that were learned across many series. They count equally. Copies share them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Machine>")]
pub struct Ensemble(pub(crate) Arc<[Machine]>);

impl TryFrom<Vec<Machine>> for Ensemble {
    type Error = Error;

    fn try_from(machines: Vec<Machine>) -> Result<Self, Error> {
        machines.iter().all(Machine::is_valid).then(|| Self(machines.into())).ok_or(Error::Invalid)
    }
}

impl Ensemble {
    /// For each machine, a line for each regime.
    pub fn lines(&self) -> Vec<Vec<String>> {
        self.0.iter().map(|machine| machine.lines(0)).collect()
    }
}

/// A source of forecasts. Machines that are `adjusted` see values with the season taken out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Component {
    Classical(Model),
    Own { machine: Machine, adjusted: bool },
    Shared { adjusted: bool },
    Direct(Direct),
}

impl Component {
    pub(crate) fn is_valid(&self, shared: &Ensemble) -> bool {
        match self {
            Self::Classical(model) => model.is_valid(),
            Self::Own { machine, .. } => machine.is_valid(),
            Self::Shared { .. } => !shared.0.is_empty(),
            Self::Direct(direct) => direct.is_valid(),
        }
    }
}

/// Some components, part of the way through a series.
pub(crate) struct Cursor<'a> {
    seasonal: Option<&'a Seasonal>,
    runners: Vec<Runner<'a>>,
    /// The values as they are, and seasonally adjusted.
    pasts: [Past; 2],
}

enum Runner<'a> {
    Filter(Filter<'a>),
    Direct(&'a Direct, Trace),
    /// With whether they are adjusted.
    Machines(&'a [Machine], bool),
}

impl<'a> Cursor<'a> {
    /// At the start of `history`.
    pub(crate) fn new(
        history: &History,
        components: impl Iterator<Item = &'a Component>,
        seasonal: Option<&'a Seasonal>,
        shared: &'a Ensemble,
    ) -> Self {
        let runner = |component: &'a Component| match *component {
            Component::Classical(ref model) => Runner::Filter(model.filter()),
            Component::Own { ref machine, adjusted } => {
                Runner::Machines(std::slice::from_ref(machine), adjusted)
            }
            Component::Shared { adjusted } => Runner::Machines(&shared.0, adjusted),
            Component::Direct(ref direct) => Runner::Direct(direct, direct.trace(history)),
        };
        let runners = components.map(runner).collect();
        Self { seasonal, runners, pasts: Default::default() }
    }

    pub(crate) fn observe(&mut self, value: f64) {
        for runner in &mut self.runners {
            match runner {
                Runner::Filter(filter) => filter.observe(value),
                Runner::Direct(_, trace) => trace.observe(value),
                Runner::Machines(..) => {}
            }
        }
        let [plain, adjusted] = &mut self.pasts;
        adjusted.push(self.seasonal.map_or(value, |season| season.remove(plain.len(), value)));
        plain.push(value);
    }

    /// What machines see.
    pub(crate) fn past(&self, adjusted: bool) -> &Past {
        &self.pasts[usize::from(adjusted)]
    }

    /// Fills `out` with the forecasts of the component in this place.
    pub(crate) fn forecast(&mut self, place: usize, out: &mut [f64]) {
        let (machines, adjusted) = match self.runners[place] {
            Runner::Filter(ref filter) => return filter.forecast(out),
            Runner::Direct(direct, ref trace) => return direct.forecast(trace, out),
            Runner::Machines(machines, adjusted) => (machines, adjusted),
        };
        let past = &mut self.pasts[usize::from(adjusted)];
        Machine::mean_forecast(machines, past, out);
        if let Some(season) = self.seasonal.filter(|_| adjusted) {
            out.iter_mut()
                .zip(past.len()..)
                .for_each(|(value, at)| *value = season.restore(at, *value));
        }
    }
}
