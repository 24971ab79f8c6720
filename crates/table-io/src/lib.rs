#![doc = include_str!("../README.md")]

mod error;
mod frame;
mod limits;
mod options;
mod output;
mod series;
mod table;
mod wording;

pub use error::{CellFault, Error, Fault, Role};
pub use frame::{Sheet, read_frame};
pub use options::{Columns, DateOrder, Decimal, Options, Separator, UnknownChoice};
pub use output::Output;
pub use series::{Reading, Unusable, read_series};
