#![doc = include_str!("../README.md")]

mod gate;
mod operator;
mod state;

pub use gate::Gate;
pub use operator::Operator;
pub use state::{Density, Direction, Joint, Mixture, State};
