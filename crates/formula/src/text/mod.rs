//! Formulas as text.

mod names;
mod parse;
mod print;

pub use names::Names;
pub use parse::{ParseError, Parsed};
pub use print::Style;
