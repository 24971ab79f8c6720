//! The inputs of a forecast: how far their future reaches, and whether it is whole.

use std::collections::BTreeSet;

use dataset::{Input, Series};
use forecaster::SeriesInput;

use crate::options::Period;
use crate::{ErrorKind, period};

/// Fills in the blanks of flags, and treats the values in `periods` as missing. An input that had no
/// future does not gain one where that moves the last value back.
pub(crate) fn prepare(all: &mut [Series], periods: &[Period]) -> Result<(), ErrorKind> {
    fill_flags(all);
    let have_futures = |series: &Series| {
        Vec::from_iter(series.inputs.iter().map(|own| SeriesInput::from(series).has_future(own)))
    };
    let before = Vec::from_iter(all.iter().map(have_futures));
    period::exclude(all, periods)?;
    for (series, had_futures) in all.iter_mut().zip(before) {
        let end = SeriesInput::from(&*series).end();
        let inputs = series.inputs.iter_mut().zip(had_futures).filter(|(_, had)| !had);
        inputs.for_each(|(input, _)| input.values[end..].fill(f64::NAN));
    }
    Ok(())
}

/// A column whose past holds one number and many blanks is a flag, whose blanks are zeros.
fn fill_flags(all: &mut [Series]) {
    for at in 0..all.first().map_or(0, |series| series.inputs.len()) {
        let pasts = all.iter().map(|own| &own.inputs[at].values[..SeriesInput::from(own).end()]);
        let cells = || pasts.clone().flatten().copied();
        let ([least, most], blanks) =
            (metrics::range(cells()), cells().filter(|cell| cell.is_nan()).count());
        if least == most && 10 * blanks > cells().count() && all[0].inputs[at].labels.is_empty() {
            let cells = all.iter_mut().flat_map(|series| &mut series.inputs[at].values);
            cells.filter(|cell| cell.is_nan()).for_each(|cell| *cell = 0.0);
        }
    }
}

/// Refuses a gap in the future of any input that has one, in this series or in another that ends at
/// the same time. A series that ended earlier is forecast without.
pub(crate) fn require_futures(all: &[Series], horizon: usize) -> Result<(), ErrorKind> {
    let all = Vec::from_iter(all.iter().filter(|series| !series.inputs.is_empty()));
    let ends = Vec::from_iter(
        all.iter().map(|&series| series.grid.label(SeriesInput::from(series).end())),
    );
    let mut known = BTreeSet::new();
    for (&series, end) in all.iter().zip(&ends) {
        let inputs = series.inputs.iter().filter(|own| SeriesInput::from(series).has_future(own));
        known.extend(inputs.map(|input| (&input.name, end)));
    }
    all.iter().zip(&ends).try_for_each(|(series, end)| {
        require_future(
            series,
            series.inputs.iter().filter(|own| known.contains(&(&own.name, end))),
            horizon,
        )
    })
}

/// The rows past the last value on which most series have inputs, if any has.
pub(crate) fn future_rows(all: &[Series]) -> Option<usize> {
    let rows = |series: &Series| {
        let end = SeriesInput::from(series).end();
        let last = |input: &Input| input.values[end..].iter().rposition(|own| !own.is_nan());
        Some(series.inputs.iter().filter_map(last).max()? + 1)
    };
    let mut rows = Vec::from_iter(all.iter().filter_map(rows));
    rows.sort_unstable();
    rows.get(rows.len() / 2).copied()
}

/// Refuses `series` if one of these `inputs` is missing within `horizon` steps of its last value.
pub(crate) fn require_future<'a>(
    series: &Series,
    mut inputs: impl Iterator<Item = &'a Input>,
    horizon: usize,
) -> Result<(), ErrorKind> {
    let gap = |input: &Input| {
        Some((input.name.clone(), SeriesInput::from(series).first_gap(input, horizon)?))
    };
    inputs.find_map(gap).map_or(Ok(()), |(input, at)| {
        Err(ErrorKind::MissingInput {
            input,
            series: series.id.clone(),
            time: series.grid.label(at),
            horizon,
        })
    })
}
