#![doc = include_str!("../README.md")]

mod frame;
mod grid;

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
}
