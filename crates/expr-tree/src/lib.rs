#![doc = include_str!("../README.md")]

#[cfg(feature = "gates")]
pub mod gates;
mod tree;
mod variation;

pub use tree::{Node, Tree};
pub use variation::Shape;
