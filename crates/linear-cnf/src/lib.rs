#![doc = include_str!("../README.md")]

mod columns;
mod firing;
mod kernel;
mod mutation;
mod perceptron;
mod rule;
mod text;

pub use columns::Columns;
pub use firing::Firing;
pub use mutation::{Mutation, Mutator};
pub use numerics::bits::{Bits, WORD};
pub use perceptron::{MAX_INPUTS, MAX_WEIGHT, Perceptron};
pub use rule::{Form, Rule};
pub use text::{Input, ParseError};
