#![doc = include_str!("../README.md")]

mod cell;
mod document;
mod escape;
mod figure;
mod html;
mod table;

pub use cell::Cell;
pub use document::Document;
pub use figure::{Figure, Ink, Panel};
pub use table::Table;
