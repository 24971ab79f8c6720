#![doc = include_str!("../README.md")]

mod evolution;
mod monitor;
mod problem;
mod random;

pub use evolution::{Evolution, Limits, Scheme, StopReason};
pub use monitor::{Monitor, Progress};
pub use problem::{Individual, Parents, Problem, Score};
pub use random::{Stream, derive_seed, stream};
