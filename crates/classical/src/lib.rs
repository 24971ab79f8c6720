#![doc = include_str!("../README.md")]

mod autoregression;
mod estimation;
mod filter;
mod model;
mod naive;
mod normal;
mod seasonal;
mod smoothing;
mod theta;

pub use filter::Filter;
pub use model::{Method, Model};
use normal::Normal;
pub use seasonal::Seasonal;
