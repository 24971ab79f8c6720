//! The holidays that the series of a file keep together.

use std::collections::BTreeMap;

use super::{Holidays, Residuals, Rule};
use crate::SeriesInput;
use crate::calendar::Calendar;

/// About the most series, and the most of the latest points of each, that are looked at.
const MAX_SERIES: usize = 500;
const MAX_POINTS: usize = 100_000;

/// The rules that show in the mean of `all`, each over its own mean size. A day that is lost in the
/// noise of each series can stand out there.
pub(crate) fn shared(all: &[SeriesInput]) -> Vec<Rule> {
    let daily = Vec::from_iter(all.iter().filter(|series| series.grid.has_every_day()));
    if daily.len() < 2 {
        return Vec::new();
    }
    let mut totals = BTreeMap::<_, (f64, f64)>::new();
    for series in daily.iter().step_by(daily.len().div_ceil(MAX_SERIES)) {
        let places = series.values.len().saturating_sub(MAX_POINTS)..series.values.len();
        let (values, days) =
            (&series.values[places.clone()], Calendar::new(&series.grid, places, 1).days);
        let sizes = Vec::from_iter(values.iter().map(|value| value.abs()));
        let Some(size) = metrics::mean(&sizes).filter(|size| size.is_normal()) else { continue };
        for (day, value) in days.into_iter().zip(values).filter(|pair| !pair.1.is_nan()) {
            let (sum, count) = totals.entry(day).or_default();
            (*sum, *count) = (*sum + value / size, *count + 1.0);
        }
    }
    let (days, means): (Vec<_>, Vec<_>) =
        totals.into_iter().map(|(day, (sum, count))| (day, sum / count)).unzip();
    let found =
        Residuals::new(&days, &means, 1).and_then(|residuals| Holidays::find(residuals, &[]));
    found
        .map_or_else(Vec::new, |found| found.each.into_iter().map(|holiday| holiday.rule).collect())
}
