//! Sifting many thousands of building blocks for the few that are worth a fit.

pub(crate) mod factors;
mod library;
mod pursuit;
mod span;
pub(crate) mod terms;

pub(crate) use library::{Atom, Library, Query};
pub(crate) use pursuit::Pursuit;
pub(crate) use span::{Span, regress, times};
