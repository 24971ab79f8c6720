#![doc = include_str!("../README.md")]

mod cell;
mod document;
mod escape;
mod figure;
mod html;
mod rows;
mod table;
mod text;

pub use cell::Cell;
pub use document::Document;
pub use figure::{Figure, Ink, Panel};
pub use rows::Rows;
pub use table::Table;
