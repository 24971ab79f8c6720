#![doc = include_str!("../README.md")]

mod frame;
mod grid;

use std::sync::Arc;

pub use frame::{Cells, Column, Frame};
pub use grid::{DAYS_A_YEAR, Grid};

/// Values at evenly spaced times, oldest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    /// What tells this series from the others in its file.
    pub id: String,
    /// One value for each time of the grid, with NaN where it is missing.
    pub values: Vec<f64>,
    /// The times.
    pub grid: Grid,
    /// Other columns on the same grid, which may help to forecast it.
    pub inputs: Vec<Input>,
}

/// A column beside a [`Series`].
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// Its heading.
    pub name: String,
    /// One for each of the series' values, with NaN where it is missing. In a labelled column, each
    /// is a place in `labels`.
    pub values: Vec<f64>,
    /// Each distinct text, or nothing in a column of numbers. The series of a file share them.
    pub labels: Arc<[String]>,
}
