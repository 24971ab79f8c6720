#![doc = include_str!("../README.md")]

mod effort;
mod monitor;

pub use effort::{Effort, InvalidEffort};
pub use monitor::{Halt, Monitor, Note, Progress};
