//! The kinds of model, in the types that the systems compute with.

use std::collections::BTreeMap;

use concept_former::{Classifier, Theory};
use control::Effort;
use forecaster::{Blend, Ensemble};
use serde::{Deserialize, Serialize};

/// More nodes than any formula that can be found or typed.
const MAX_NODES: usize = 10_000;

/// A fitted model of any kind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Model {
    /// A stopping rule.
    Stop(stop_rule::Policy),
    /// A forecaster for each of some series.
    Forecast(Forecasters),
    /// An equation.
    Equation(SavedEquation),
    /// A theory of which no question was asked.
    Theory(Theory),
    /// The explanation of a categorisation.
    Explanation {
        /// Its rules, which are all that it takes to apply it.
        classifier: Classifier,
        /// The theory that they came from.
        theory: TheorySource,
    },
}

/// How to come by the theory behind an explanation. A theory is a hundred times the size of the
/// table that it is about, so it is kept only if it could not be formed again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TheorySource {
    /// Form it on the classifier's domain.
    Repeatable(Formation),
    /// The theory itself.
    Kept(Box<Theory>),
}

/// How a theory was formed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Formation {
    /// The effort that it took.
    pub effort: Effort,
    /// The column that its concepts may not read.
    pub target: Option<String>,
}

/// The right-hand side of an equation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedEquation {
    /// The formula, with its constants.
    pub formula: formula::Formula,
    /// The name of each of its columns.
    pub inputs: Vec<String>,
    /// Its bands, unless it was saved without them.
    pub bands: Option<equation_finder::Bands>,
}

/// The forecasters of one file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forecasters {
    /// The steps that were forecast.
    pub horizon: u16,
    /// The machines that were learned across the series.
    pub shared: Ensemble,
    /// Each series' model, by its id.
    pub series: BTreeMap<String, SeriesModel>,
}

/// One series' forecaster.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeriesModel {
    /// The series' first two times, if it had any. They place its season on another file's grid.
    pub times: Option<[String; 2]>,
    /// The step between its times, where that was kept: in days, or as a plain number.
    pub spacing: Option<f64>,
    /// The blend.
    pub blend: Blend,
}

impl Model {
    pub(crate) fn is_valid(&self) -> bool {
        match self {
            Self::Stop(_) => true, // A policy checks itself as it is decoded.
            Self::Equation(SavedEquation { formula, inputs, bands }) => {
                let suits = |formula: &formula::Formula| {
                    formula.size() <= MAX_NODES && formula.variables().all(|at| at < inputs.len())
                };
                suits(formula)
                    && bands.iter().all(|own| own.formulas().is_some_and(|mut all| all.all(suits)))
            }
            Self::Theory(theory) => theory.is_valid(),
            Self::Explanation { classifier, theory } => {
                classifier.is_valid()
                    && !matches!(theory, TheorySource::Kept(kept) if !kept.is_valid())
            }
            Self::Forecast(Forecasters { horizon, shared, series }) => {
                *horizon > 0 && series.values().all(|one| one.blend.is_valid(shared))
            }
        }
    }
}
