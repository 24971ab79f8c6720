//! What a forecast allows for besides the series' own latest values.

use dataset::Series;
pub use forecaster::{Cycle, Holiday};
use schemars::JsonSchema;
use serde::Serialize;

/// A series' seasons, holidays and inputs.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Drivers {
    /// The steps in each of its seasons, shortest first. Months and years have their mean length.
    pub seasons: Vec<f64>,
    /// Those beside the chief one.
    #[serde(skip)]
    pub cycles: Vec<Cycle>,
    /// Whether one of those is the year.
    pub yearly_cycle: bool,
    /// Its holidays, greatest first.
    pub holidays: Vec<Holiday>,
    /// Whether a holiday whose date falls on a weekend is kept on a working day.
    pub holidays_move_off_weekends: bool,
    /// Each input that was read, in order.
    pub inputs: Vec<Input>,
}

/// What became of one input.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Input {
    /// Its column.
    pub name: String,
    /// How the forecast uses it.
    pub status: InputStatus,
}

/// How a forecast uses an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum InputStatus {
    /// Its past and its future.
    Used,
    /// Its past, since its future is not given.
    PastOnly,
    /// It did not help on unseen points.
    Dropped,
}

impl Drivers {
    /// What was `found` in `series`, whose chief season has these steps.
    pub(super) fn new(found: forecaster::Drivers, series: &Series, season: usize) -> Self {
        let input = |dataset::Input { name, .. }: &dataset::Input| {
            let status = match found.inputs.iter().find(|(own, _)| own == name) {
                Some((_, true)) => InputStatus::Used,
                Some((_, false)) => InputStatus::PastOnly,
                None => InputStatus::Dropped,
            };
            Input { name: name.clone(), status }
        };
        let inputs = series.inputs.iter().map(input).collect();
        let (cycles, lengths): (Vec<_>, Vec<_>) = found.cycles.into_iter().unzip();
        let lengths = lengths.into_iter().map(|steps| (100.0 * steps).round() / 100.0);
        let mut seasons = Vec::from_iter(lengths.chain((season > 1).then_some(season as f64)));
        seasons.sort_by(f64::total_cmp);
        Self {
            seasons,
            yearly_cycle: cycles.contains(&Cycle::Year),
            cycles,
            holidays: found.holidays,
            holidays_move_off_weekends: found.moves_holidays,
            inputs,
        }
    }
}
