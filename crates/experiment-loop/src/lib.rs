#![doc = include_str!("../README.md")]

mod apparatus;
mod contest;
mod design;
pub mod incline;
mod inquiry;
pub mod notebook;
mod outcome;
pub mod theorist;

pub use apparatus::{Apparatus, Measurement, Rig};
pub use inquiry::{Error, Inquiry, MAX_BUDGET, MAX_VARIABLES, next_search};
pub use outcome::{Ending, Entry, Outcome, Purpose, Round};
