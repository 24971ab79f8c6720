//! The line that tells a user how a file was read.

use dataset::Series;

use super::roles::Roles;
use super::track::Changes;
use crate::options::{DateOrder, Decimal};
use crate::table::Table;
use crate::wording::{count, join, list, sentence, skipped};

/// What was learned or done while the rows were read.
pub(super) struct Findings {
    pub(super) decimal: Option<Decimal>,
    pub(super) date_order: Option<DateOrder>,
    pub(super) time_remark: Option<&'static str>,
    pub(super) totals: usize,
    pub(super) changes: Changes,
}

pub(super) fn summarise(
    table: &Table,
    roles: &Roles,
    series: &[Series],
    found: &Findings,
) -> String {
    let values = || series.iter().flat_map(|series| &series.values);
    let missing = values().filter(|value| value.is_nan()).count();
    let unused: Vec<_> = roles.unused.iter().map(|column| column.name()).collect();
    let contents = [
        Some(format!("{} of {:?}", count(values().count() - missing, "value"), roles.value.name())),
        roles.id.map(|id| format!("{} series by {:?}", series.len(), id.name())),
        Some(spacing(roles, series)),
        (missing > 0).then(|| format!("{missing} missing")),
    ];
    let format = [
        Some(table.describe(found.decimal.into_iter())),
        found.date_order.map(|order| order.to_string()),
        found.time_remark.map(str::to_owned),
    ];
    let tidying = [
        found.changes.sorted.then(|| "sorted by time".to_owned()),
        skipped(table.skipped_rows(), "title or unit row"),
        skipped(found.changes.duplicates, "duplicate row"),
        skipped(found.totals, "totals row"),
        (!unused.is_empty()).then(|| format!("ignored {}", list(&unused))),
    ];
    sentence([join(contents), join(format), join(tidying)])
}

fn spacing(roles: &Roles, series: &[Series]) -> String {
    let mut steps = series.iter().map(|series| series.grid.to_string());
    let first = steps.next().unwrap_or_default();
    match roles.time {
        None => first,
        Some(time) if steps.all(|step| step == first) => format!("{first} by {:?}", time.name()),
        Some(time) => format!("in differing steps by {:?}", time.name()),
    }
}
