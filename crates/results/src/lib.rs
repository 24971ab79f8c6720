#![doc = include_str!("../README.md")]

pub mod concepts;
pub mod equation;
pub mod experiment;
pub mod forecast;
pub mod paper;
pub mod stop;

use std::ops::Deref;

use control::{Halt, Note};
use model_file::{Model, Saved};
use schemars::JsonSchema;
use serde::Serialize;
use table_io::Columns;

/// The result of a job, which it dereferences to, and what there is to say beside it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outcome<T> {
    /// The result.
    #[serde(flatten)]
    pub result: T,
    /// The series that were left out.
    pub skipped: Vec<Skipped>,
    /// How the table was understood, and any warnings.
    #[serde(skip)]
    pub notes: Vec<Note>,
    /// Why the result is not whole, if it is not: the run was interrupted, or the time limit left
    /// series out.
    #[serde(skip)]
    pub unfinished: Option<Halt>,
}

impl<T> Deref for Outcome<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.result
    }
}

/// A series that was left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    /// Its id.
    pub id: String,
    /// Why.
    pub reason: String,
}

/// What a saved model makes of a table.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Applied {
    /// A forecaster's.
    Forecast(forecast::Predictions),
    /// A stopping rule's.
    Stop(stop::Choices),
    /// An equation's.
    Equation(equation::Values),
    /// An explanation's.
    Concepts(concepts::Categories),
}

fn saved(columns: &Columns, model: Model) -> Saved {
    let Columns { column, time, id } = columns.clone();
    Saved { column, time, id, model }
}
