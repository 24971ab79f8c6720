//! One module for each subcommand.

pub(crate) mod forecast;
pub(crate) mod generate;
mod paper;
