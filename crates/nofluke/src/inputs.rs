//! The inputs of a forecast: how far their future reaches, and whether it is whole.

use dataset::{Input, Series};
use forecaster::SeriesInput;

use crate::options::Period;
use crate::{ErrorKind, period};

/// Treats the values in `periods` as missing. An input that had no future does not gain one where
/// that moves the last value back.
pub(crate) fn exclude(all: &mut [Series], periods: &[Period]) -> Result<(), ErrorKind> {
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
