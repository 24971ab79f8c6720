//! The line that tells a user how a plain table was read.

use wording::{excerpt, quoted};

use super::filling::Filling;
use crate::phrases::{count, join, sentence, skipped};
use crate::table::Table;

/// What the file has and the frame has not.
pub(super) struct LeftOut {
    pub(super) totals: usize,
    pub(super) notes: usize,
    pub(super) has_row_numbers: bool,
}

pub(super) fn summarise(
    table: &Table,
    fillings: &[Filling],
    names: &[String],
    rows: usize,
    &LeftOut { totals, notes, has_row_numbers }: &LeftOut,
) -> String {
    let missing: usize = fillings.iter().map(Filling::missing).sum();
    let contents = [
        Some(format!("{} of {}", count(rows, "row"), quoted(names))),
        (missing > 0).then(|| count(missing, "missing cell")),
    ];
    let format = table.describe(fillings.iter().filter_map(Filling::mark));
    let tidying = [
        skipped(table.skipped_rows(), "title or unit row"),
        skipped(totals, "totals row"),
        skipped(notes, "footnote"),
        has_row_numbers.then(|| "left out the row numbers in column 1".to_owned()),
        fillings.iter().find_map(Filling::lookalikes).map(|pair| {
            let [one, other] = pair.map(excerpt);
            format!("kept {one:?} and {other:?} as different labels")
        }),
    ];
    sentence([join(contents), format, join(tidying)])
}
