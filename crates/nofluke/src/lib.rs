#![doc = include_str!("../README.md")]

pub mod apply;
pub mod concepts;
pub mod equation;
mod error;
pub mod experiment;
pub mod forecast;
mod holidays;
mod inputs;
mod job;
pub mod options;
pub mod paper;
mod period;
pub mod stop;
mod table;

pub use apply::apply;
pub use concepts::concepts;
pub use control::{Effort, Halt, Monitor, Note, Progress};
pub use dataset::{Cells, Column};
pub use equation::equation;
pub use error::{Error, ErrorKind};
pub use experiment::experiment;
pub use forecast::forecast;
pub use model_file::Saved as Model;
pub use paper::paper;
pub use results::{Outcome, Skipped};
pub use stop::stop;
pub use table::{Columns, Format, Table};
pub use table_io::{DateOrder, Decimal, Separator};
pub use views::Presentation;
