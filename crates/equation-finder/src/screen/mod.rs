//! Sifting many thousands of building blocks for the few that are worth a fit.

mod columns;
pub(crate) mod factors;
mod library;
mod pursuit;
pub(crate) mod terms;

pub(crate) use columns::{regress, times};
pub(crate) use library::{Atom, Library, Query};
pub(crate) use pursuit::Pursuit;

#[cfg(test)]
mod tests;
