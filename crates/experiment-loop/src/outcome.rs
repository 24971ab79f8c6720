//! The record of an inquiry.

use equation_finder::{Finding, Observations, Prediction};
use formula::Formula;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Drift, Measurement};

/// Why a measurement was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To have something to fit, or for no reason that this inquiry knows.
    Opening,
    /// To learn the error.
    Repeat,
    /// The rivals disagreed most there.
    Dispute,
    /// It was farthest from all earlier settings.
    Exploration,
}

/// One measurement, with what was expected of it.
#[derive(Debug, Clone)]
pub struct Entry {
    /// What was found.
    pub measurement: Measurement,
    /// Why it was made.
    pub purpose: Purpose,
    /// What the leading equation said beforehand.
    pub prediction: Option<Prediction>,
}

/// One search.
#[derive(Debug, Clone)]
pub struct Round {
    /// How many measurements it had.
    pub measurements: usize,
    /// The equation that it put first.
    pub leader: Formula,
    /// How many rivals it found.
    pub rivals: usize,
}

/// Why an inquiry ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// One equation has survived its predictions and beaten its rivals.
    Survived,
    /// The budget is spent.
    Budget,
    /// The user ended it, or the apparatus failed.
    CutShort,
}

/// What an inquiry found.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The measurements, in order.
    pub entries: Vec<Entry>,
    /// The same as rows.
    pub rows: Observations,
    /// The searches, in order.
    pub rounds: Vec<Round>,
    /// The last of them, which had every measurement.
    pub finding: Finding,
    /// The change in the readings with their order, if there is one.
    pub drift: Option<Drift>,
    /// How many predictions in a row its equation's form has survived.
    pub survived: usize,
    /// Why there were no more.
    pub ending: Ending,
}
