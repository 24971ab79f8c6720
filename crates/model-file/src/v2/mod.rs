//! Format version 2: these types in MessagePack, with the name of every field and variant. Where a
//! type is version 1's, it stands for itself.
//!
//! The systems' own types are read and written under the same names, and a test holds them to it.

mod regressions;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::regressions::{Direct, Effects};
use crate::v1::{
    self, Case, Classical, Concept, Conjecture, Cycle, Domain, Ending, FeatureSet, Op, Policy,
    Rule, Season, Seasonal, Step,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    column: String,
    time: Option<String>,
    id: Option<String>,
    model: Model,
}

#[derive(Serialize, Deserialize)]
enum Model {
    Stop(Policy),
    Forecast { horizon: u16, shared: Vec<Machine>, series: BTreeMap<String, SeriesModel> },
    Equation { formula: Vec<Op>, inputs: Vec<String>, bands: Option<Bands> },
    Theory(Theory),
    Explanation { classifier: Classifier, theory: TheorySource },
}

#[derive(Serialize, Deserialize)]
struct SeriesModel {
    times: Option<[String; 2]>,
    spacing: Option<f64>,
    blend: Blend,
}

#[derive(Serialize, Deserialize)]
struct Blend {
    terms: Vec<Term>,
    seasonal: Option<Seasonal>,
    scale_model: Option<Component>,
    calibration: Calibration,
    doubt: Option<Vec<f64>>,
    season: Season,
    effects: Option<Effects>,
    cycle: Option<Cycle>,
    origin: u32,
    fitted_values: u64,
    error_scales: Vec<f64>,
    exponent: i32,
    sizes: [f64; 2],
    screens: bool,
}

#[derive(Serialize, Deserialize)]
struct Calibration {
    scales: Vec<f64>,
    tail: f64,
    skew: f64,
    slopes: [f64; 2],
    phases: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Term {
    percent: u8,
    component: Component,
}

#[derive(Serialize, Deserialize)]
enum Component {
    Classical(Classical),
    Own { machine: Machine, adjusted: bool },
    Shared { adjusted: bool },
    Direct(Direct),
}

#[derive(Serialize, Deserialize)]
struct Machine {
    features: FeatureSet,
    regimes: Vec<Regime>,
    reach: f64,
}

#[derive(Serialize, Deserialize)]
struct Regime {
    guard: Option<Rule>,
    leaves: Vec<LeafModel>,
}

#[derive(Serialize, Deserialize)]
struct LeafModel {
    constant: f64,
    coefficients: Vec<f64>,
    direction: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Bands {
    curves: Vec<Curve>,
    noise: [f64; 2],
}

#[derive(Serialize, Deserialize)]
struct Curve {
    formula: Vec<Op>,
    uncertainty: Uncertainty,
    reach: f64,
}

#[derive(Serialize, Deserialize)]
struct Uncertainty {
    errors: Vec<f64>,
    errors_alone: Vec<f64>,
    correlations: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
struct Theory {
    domain: Domain,
    steps: Vec<Step>,
    concepts: Vec<Concept>,
    conjectures: Vec<Conjecture>,
    effort: Vec<u64>,
    ending: Ending,
}

#[derive(Serialize, Deserialize)]
struct Classifier {
    domain: Domain,
    steps: Vec<Step>,
    labels: Vec<String>,
    cases: Vec<Case>,
    otherwise: Option<u32>,
}

#[derive(Serialize, Deserialize)]
enum TheorySource {
    Repeatable { effort: f64, target: Option<String> },
    Kept(Box<Theory>),
}

impl From<v1::Saved> for Saved {
    fn from(v1::Saved { column, time, id, model }: v1::Saved) -> Self {
        let model = match model {
            v1::Model::Stop(policy) => Model::Stop(policy),
            v1::Model::Equation(v1::Equation { formula, inputs }) => {
                Model::Equation { formula, inputs, bands: None }
            }
            v1::Model::Theory(theory) => (*theory).into(),
            v1::Model::Forecast(v1::Forecasters { horizon, shared, series }) => {
                let one = |(id, v1::SeriesModel { times, forecaster })| {
                    (id, SeriesModel { times, spacing: None, blend: Blend::from(forecaster) })
                };
                let shared = shared.into_iter().map(Machine::from).collect();
                Model::Forecast { horizon, shared, series: series.into_iter().map(one).collect() }
            }
        };
        Self { column, time, id, model }
    }
}

impl From<v1::Theory> for Model {
    fn from(old: v1::Theory) -> Self {
        let v1::Theory { domain, steps, concepts, conjectures, effort, ending, classifier } = old;
        let theory = Theory { domain, steps, concepts, conjectures, effort, ending };
        let Some(v1::Classifier { steps, labels, cases, otherwise }) = classifier else {
            return Self::Theory(theory);
        };
        let classifier =
            Classifier { domain: theory.domain.clone(), steps, labels, cases, otherwise };
        Self::Explanation { classifier, theory: TheorySource::Kept(theory.into()) }
    }
}

/// Each slot that has a share becomes a term that says what it is, in the order of the slots.
impl From<v1::Forecaster> for Blend {
    fn from(mut old: v1::Forecaster) -> Self {
        let method = |slot| old.classical.iter().find(|model| model.slot() == slot).cloned();
        let mut components: Vec<_> = (0..v1::OWN_SLOTS.start as usize)
            .map(|slot| method(slot).map(Component::Classical))
            .collect();
        for (slot, adjusted) in v1::OWN_SLOTS.zip(v1::IS_ADJUSTED) {
            let own = old.own.extract_if(.., |own| own.0 == slot).next();
            components
                .push(own.map(|(_, machine)| Component::Own { machine: machine.into(), adjusted }));
        }
        components.push(Some(Component::Shared { adjusted: true }));
        let term = |(percent, component): (u8, Option<_>)| {
            Some(Term { percent, component: component.filter(|_| percent > 0)? })
        };
        let v1::Calibration { scales, tail } = old.calibration;
        Self {
            terms: old.percents.into_iter().zip(components).filter_map(term).collect(),
            scale_model: method(v1::SCALE_SLOT).map(Component::Classical),
            seasonal: old.seasonal,
            calibration: Calibration {
                scales,
                tail,
                skew: 0.0,
                slopes: [0.0; 2],
                phases: Vec::new(),
            },
            doubt: None,
            effects: None,
            season: old.season,
            cycle: old.cycle,
            origin: old.origin,
            fitted_values: old.fitted_values,
            error_scales: old.error_scales,
            exponent: old.exponent,
            // Only the power of ten of the values' mean size was kept.
            sizes: [-1.0, 2.0].map(|more| libm::exp10(f64::from(old.exponent) + more)),
            screens: false,
        }
    }
}

/// The gates beside a belief were only printed, so the belief alone is kept, as an expected sign.
impl From<v1::Machine> for Machine {
    fn from(v1::Machine { features, regimes, reach }: v1::Machine) -> Self {
        let leaf = |v1::LeafModel { constant, coefficients, belief }| {
            let direction = belief.map(|belief| 2.0 * belief.p_up - 1.0);
            LeafModel { constant, coefficients, direction }
        };
        let regime = |v1::Regime { guard, leaves }| Regime {
            guard,
            leaves: leaves.into_iter().map(leaf).collect(),
        };
        Self { features, regimes: regimes.into_iter().map(regime).collect(), reach }
    }
}
