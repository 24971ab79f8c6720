#![doc = include_str!("../README.md")]

mod backtest;
mod bands;
mod blend;
mod component;
mod cycle;
mod error_scale;
mod fit;
mod history;
mod machine;
mod model;
mod parts;
mod season;
mod settings;
mod verdict;
mod weights;

pub use bands::Forecast;
pub use blend::{Blend, Part};
pub use component::Ensemble;
pub use fit::{Finding, Findings, fit};
pub use model::Forecaster;
pub use season::{Season, SeasonSource};
pub use settings::{Error, SeriesInput, Settings};
pub use verdict::{Evidence, Scores, Verdict};
