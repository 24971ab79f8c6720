#![doc = include_str!("../README.md")]

mod backtest;
mod bands;
mod baseline;
mod blend;
mod component;
mod cycle;
mod error_scale;
mod fit;
mod forecast;
mod history;
mod machine;
mod model;
mod parts;
mod pattern;
mod screening;
mod season;
mod settings;
mod verdict;
mod weights;

pub use baseline::Baseline;
pub use blend::{Blend, Part};
pub use component::Ensemble;
pub use fit::{Finding, Findings, fit};
pub use forecast::Forecast;
pub use model::Forecaster;
pub use pattern::Pattern;
pub use screening::{LevelShift, Outlier, Screening};
pub use season::{Season, SeasonSource};
pub use settings::{Error, SeriesInput, Settings};
pub use verdict::{Evidence, Scores, Verdict};
