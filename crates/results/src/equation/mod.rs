//! An equation: its verdict, constants and rivals.

mod fit;
mod labels;
mod search;

use std::collections::BTreeMap;

use equation_finder::{Bands, Finding, Observations, Sigma, Source};
pub use equation_finder::{Evidence, HeldOut, LawOrLuck, Verdict};
pub use fit::{Constant, Deviation, Equation};
pub use labels::{Labels, justified};
use model_file::{Model, Saved, SavedEquation};
use schemars::JsonSchema;
pub use search::{FrontPoint, Generalisation, GeneralisationStep, Outliers, Rival, Search};
use serde::{Serialize, Serializer};

/// An equation that was found or fitted, with the rows that it was fitted to.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Fitted {
    /// Whether it fits within error.
    pub verdict: Verdict,
    /// Whether it is a law or luck.
    pub evidence: Evidence,
    /// The equation.
    pub equation: Equation,
    /// Forms of other kinds that the rows do not rule out, likeliest first.
    pub rivals: Vec<Rival>,
    /// The measured column.
    pub target: String,
    /// Each input's name, with the identifier that stands for it in Python.
    #[serde(rename = "variables", serialize_with = "identifiers")]
    #[schemars(with = "BTreeMap<String, String>")]
    pub labels: Labels,
    /// The inputs that are not in the equation.
    pub unused: Vec<String>,
    /// The measurement error.
    pub error: MeasurementError,
    /// How many rows were fitted.
    pub rows: usize,
    /// How many more had an empty cell.
    pub skipped_rows: usize,
    /// How the search went, unless the formula was the user's own.
    #[serde(flatten)]
    pub search: Option<Search>,
    /// Whether the search was ended early. A user's own formula has this only if its fit was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_short: Option<bool>,
    /// Its bands on new rows.
    #[serde(skip)]
    pub bands: Bands,
    /// The rows.
    #[serde(skip)]
    pub observations: Observations,
}

/// The standard error of a measurement.
#[derive(Debug, Serialize, JsonSchema)]
pub struct MeasurementError {
    /// `constant`, `proportional` or `column`.
    pub kind: &'static str,
    /// The error, or its share of the value, unless each row has its own.
    pub size: Option<f64>,
    /// How it is known: `stated`, `repeats` or `scatter`.
    pub source: &'static str,
}

impl Fitted {
    /// One equation, with no search behind it.
    pub fn new(
        equation: Equation,
        evidence: Evidence,
        labels: Labels,
        observations: Observations,
    ) -> Self {
        let fit = &equation.fit;
        let (kind, size) = match fit.sigma {
            Sigma::Constant(sigma) => ("constant", Some(sigma)),
            Sigma::Share(share) => ("proportional", Some(share)),
            Sigma::Each(_) => ("column", None),
        };
        let source = match fit.source {
            Source::Stated => "stated",
            Source::Repeats(_) => "repeats",
            Source::Scatter => "scatter",
        };
        let inputs = labels.inputs.columns.iter().enumerate();
        let unused = inputs.filter(|(column, _)| !fit.formula.uses(*column));
        Self {
            verdict: fit.verdict(),
            evidence,
            bands: Bands::of(fit),
            rivals: Vec::new(),
            target: labels.target.clone(),
            unused: unused.map(|(_, name)| name.clone()).collect(),
            error: MeasurementError { kind, size, source },
            rows: observations.rows(),
            skipped_rows: 0,
            search: None,
            cut_short: None,
            equation,
            labels,
            observations,
        }
    }

    /// What a search found.
    pub fn found(found: Finding, labels: Labels, observations: Observations) -> Self {
        let rival = |equation_finder::Rival { equation, behind }| Rival {
            equation: Equation::new(equation, &labels),
            log_odds_against: behind,
        };
        let (search, cut_short) = (Some(Search::new(&found, &labels)), Some(found.cut_short));
        let rivals = found.rivals.into_iter().map(rival).collect();
        let equation = Equation::new(found.equation, &labels);
        Self {
            rivals,
            search,
            cut_short,
            bands: found.bands,
            ..Self::new(equation, found.evidence, labels, observations)
        }
    }

    /// The model, to save or to apply.
    pub fn model(&self) -> Saved {
        let (formula, inputs) =
            (self.equation.fit.formula.clone(), self.labels.inputs.columns.clone());
        let model =
            Model::Equation(SavedEquation { formula, inputs, bands: Some(self.bands.clone()) });
        Saved { column: self.target.clone(), time: None, id: None, model }
    }
}

fn identifiers<S: Serializer>(
    Labels { inputs, .. }: &Labels,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(inputs.columns.iter().zip(&inputs.identifiers))
}

/// A saved equation's values on the rows of a table.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Values {
    /// Its value on each row, unless a cell is empty or outside its domain.
    pub predictions: Vec<f64>,
    /// The low end of the 95% band of the true curve, which allows for doubt about the form. A model
    /// that was saved in format version 1 has no bands.
    pub curve_lo95: Vec<f64>,
    /// Its high end.
    pub curve_hi95: Vec<f64>,
    /// The low end of the 95% band of a new measurement.
    pub lo95: Vec<f64>,
    /// Its high end.
    pub hi95: Vec<f64>,
    /// The equation.
    #[serde(skip)]
    pub text: String,
    /// The names of its columns.
    #[serde(skip)]
    pub labels: Labels,
    /// The values of each, with NaN where one is missing.
    #[serde(skip)]
    pub columns: Vec<Vec<f64>>,
}
