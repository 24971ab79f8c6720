//! Experiments: the notebook's line, the incline, and an inquiry on the user's apparatus.

mod drift;
pub mod incline;
mod inquiry;
pub mod line;
