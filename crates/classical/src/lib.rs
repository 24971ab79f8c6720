#![doc = include_str!("../README.md")]

mod autoregression;
mod estimation;
mod filter;
mod model;
mod naive;
mod seasonal;
mod smoothing;
mod theta;
mod window;

pub use filter::Filter;
pub use model::{Method, Model};
pub use seasonal::Seasonal;
pub use window::Window;
