#![doc = include_str!("../README.md")]

mod fit;
mod formula;
mod function;
pub mod normal;
mod simple;
mod tape;
mod text;
mod vector;

pub use fit::{Data, Fit, NotFinite, Patience, Uncertainty};
pub use formula::{Formula, Op};
pub use function::Function;
pub use simple::Simple;
pub use text::{Names, ParseError, Parsed, Style};
