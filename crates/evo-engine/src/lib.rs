#![doc = include_str!("../README.md")]

mod evolution;
mod problem;
mod random;

pub use control::Monitor;
pub use evolution::{Evolution, Limits, Scheme, StopReason};
pub use problem::{Individual, Parents, Problem, Score};
pub use random::{Stream, derive_seed, stream};
