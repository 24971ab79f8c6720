#![doc = include_str!("../README.md")]

mod apparatus;
mod design;
mod drift;
pub mod incline;
mod inquiry;
pub mod notebook;
mod outcome;
mod range;
mod rivals;

pub use apparatus::{Apparatus, Measurement};
pub use drift::Drift;
pub use inquiry::{Error, Inquiry, MAX_BUDGET, MAX_VARIABLES, next_search};
pub use outcome::{Ending, Entry, Outcome, Purpose, Round};
pub use range::{InvalidRange, Range};
