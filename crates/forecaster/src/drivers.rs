//! What a forecaster allows for besides a series' own past, as it is told to the user.

use schemars::JsonSchema;
use serde::Serialize;

/// A cycle of the calendar beside a series' chief season.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cycle {
    /// The week.
    Week,
    /// The month.
    Month,
    /// The year.
    Year,
}

/// A day that moves a series each time that it comes.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Holiday {
    /// When it falls, in words, or the name that it was listed under.
    pub name: String,
    /// What it adds to each step, at the series' latest level. For a date, that is on a working day.
    pub effect: f64,
}

/// The longer cycles, holidays and inputs that a forecaster allows for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Drivers {
    /// Each cycle, with its length in steps.
    pub cycles: Vec<(Cycle, f64)>,
    /// The holidays, greatest first.
    pub holidays: Vec<Holiday>,
    /// Whether a date that falls on a weekend is kept on a working day.
    pub moves_holidays: bool,
    /// Each input that has an effect, and whether its future is used as well as its past.
    pub inputs: Vec<(String, bool)>,
}
