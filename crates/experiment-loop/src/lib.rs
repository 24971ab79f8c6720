#![doc = include_str!("../README.md")]

mod apparatus;
mod contest;
mod design;
pub mod incline;
mod inquiry;
pub mod notebook;
pub mod theorist;

pub use apparatus::{Apparatus, Measurement, Rig};
pub use inquiry::{
    Ending, Entry, Error, Inquiry, MAX_BUDGET, MAX_VARIABLES, Outcome, Purpose, Round, next_search,
};
