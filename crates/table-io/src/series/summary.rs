//! The line that tells a user how a file was read.

use dataset::Series;
use wording::quoted;

use super::roles::Roles;
use super::track::Changes;
use crate::options::{DateOrder, Decimal};
use crate::phrases::{count, join, sentence, skipped};
use crate::table::{Column, Table};

/// What was learned or done while the rows were read.
pub(super) struct Findings {
    pub(super) marks: Vec<Decimal>,
    pub(super) date_order: Option<DateOrder>,
    pub(super) time_remark: Option<&'static str>,
    pub(super) totals: usize,
    pub(super) notes: usize,
    pub(super) changes: Changes,
}

pub(super) fn summarise(
    table: &Table,
    roles: &Roles,
    series: &[Series],
    found: &Findings,
) -> String {
    let values = || series.iter().flat_map(past);
    let missing = values().filter(|value| value.is_nan()).count();
    let names = |columns: &[Column]| quoted(columns.iter().map(|c| c.name()));
    let contents = [
        Some(format!("{} of {}", count(values().count() - missing, "value"), names(&roles.values))),
        match roles.id {
            Some(id) => Some(format!("{} series by {:?}", series.len(), id.name())),
            None => (roles.values.len() > 1).then(|| format!("{} series", series.len())),
        },
        Some(spacing(roles, series)),
        (missing > 0).then(|| format!("{missing} missing")),
        (!roles.inputs.is_empty()).then(|| format!("inputs {}", names(&roles.inputs))),
    ];
    let format = [
        Some(table.describe(found.marks.iter().copied())),
        found.date_order.map(|order| order.to_string()),
        found.time_remark.map(str::to_owned),
    ];
    let tidying = [
        found.changes.sorted.then(|| "sorted by time".to_owned()),
        found.changes.rounded.then(|| "moved dates to one day of the week or month".to_owned()),
        skipped(table.skipped_rows(), "title or unit row"),
        skipped(found.changes.duplicates, "duplicate row"),
        skipped(found.totals, "totals row"),
        skipped(found.notes, "footnote"),
        (!roles.unused.is_empty()).then(|| format!("ignored {}", names(&roles.unused))),
    ];
    sentence([join(contents), join(format), join(tidying)])
}

/// Beside inputs, the blanks after the last value are the future and not missing.
fn past(series: &Series) -> &[f64] {
    match series.values.iter().rposition(|value| !value.is_nan()) {
        Some(last) if !series.inputs.is_empty() => &series.values[..=last],
        _ => &series.values,
    }
}

fn spacing(roles: &Roles, series: &[Series]) -> String {
    let mut steps = series.chunk_by(|a, b| a.grid == b.grid).map(|same| same[0].grid.to_string());
    let first = steps.next().unwrap_or_default();
    match &roles.time {
        None => first,
        Some(time) if steps.all(|step| step == first) => format!("{first} by {:?}", time.name()),
        Some(time) => format!("in differing steps by {:?}", time.name()),
    }
}
