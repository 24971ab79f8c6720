#![doc = include_str!("../README.md")]

pub mod concepts;
pub mod equation;
pub mod experiment;
mod forecast;
pub mod paper;
pub mod progress;
mod steps;
pub mod stop;

use report::{Cell, Document, Rows, Table};
use results::Applied;

/// The most rows of a summary that are each about one series.
const SHOWN: usize = 12;

/// A result for people. Only the forms that are asked for are made.
pub trait Presentation {
    /// The answer, in a screenful.
    fn summary(&self) -> Document;
    /// The result table, in full precision.
    fn rows(&self) -> Rows<'_>;
    /// A page with plots.
    fn page(&self) -> Document;
}

impl Presentation for Applied {
    fn summary(&self) -> Document {
        inner(self).summary()
    }

    fn rows(&self) -> Rows<'_> {
        inner(self).rows()
    }

    fn page(&self) -> Document {
        inner(self).page()
    }
}

fn inner(applied: &Applied) -> &dyn Presentation {
    match applied {
        Applied::Forecast(result) => result,
        Applied::Stop(result) => result,
        Applied::Equation(result) => result,
        Applied::Concepts(result) => result,
    }
}

/// A table row from values of any types that convert to cells.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$(::report::Cell::from($cell)),*] };
}

/// Each value against its place, counted from `first`.
fn indexed(first: usize, values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    (first..).zip(values).map(|(index, &value)| (index as f64, value))
}

/// A value with these decimals, or with more where values typically differ by less than 1.
fn amount(value: impl Into<Option<f64>>, variation: f64, decimals: usize) -> Cell {
    let leading_zeros = if variation > 0.0 { (-libm::log10(variation)).ceil() as usize } else { 0 };
    match leading_zeros {
        ..=8 => Cell::fixed(value, decimals + leading_zeros),
        _ => Cell::significant(value, decimals + 4),
    }
}

/// Says where the rest are, if `table` holds only the first `shown` of `all` rows.
fn first_of(table: Table, shown: usize, all: usize) -> Table {
    if all <= shown {
        return table;
    }
    table.note(format!(
        "These are the first {shown} of {}; --json and --output have all.",
        wording::grouped(all)
    ))
}
