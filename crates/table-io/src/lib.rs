#![doc = include_str!("../README.md")]

mod error;
mod frame;
mod input;
mod limits;
mod options;
mod output;
mod phrases;
mod series;
mod table;
mod target;

pub use error::{CellFault, Error, Fault, Role};
pub use frame::{Sheet, read_frame};
pub use input::Input;
pub use options::{Columns, DateOrder, Decimal, Inputs, Options, Separator, UnknownChoice};
pub use output::Output;
pub use series::{Reading, Unusable, read_days, read_series};
