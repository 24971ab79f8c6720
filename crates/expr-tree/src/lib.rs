#![doc = include_str!("../README.md")]

pub mod gates;
mod tree;
mod variation;

pub use tree::{Node, Tree};
pub use variation::Shape;
