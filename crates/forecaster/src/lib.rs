#![doc = include_str!("../README.md")]

mod backtest;
mod bands;
mod cycle;
mod fit;
mod history;
mod machine;
mod model;
mod parts;
mod season;
mod settings;
mod verdict;
mod weights;
mod yardstick;

pub use bands::Outlook;
pub use fit::{Finding, Findings, fit};
pub use machine::Machine;
pub use model::{Forecaster, Part};
pub use season::{Season, SeasonSource};
pub use settings::{Error, Request, Settings};
pub use verdict::{Evidence, Scores, Verdict};
