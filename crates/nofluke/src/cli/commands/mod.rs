//! One module for each subcommand.

pub(crate) mod apply;
pub(crate) mod completions;
pub(crate) mod concepts;
pub(crate) mod equation;
pub(crate) mod experiment;
pub(crate) mod forecast;
pub(crate) mod generate;
pub(crate) mod stop;
