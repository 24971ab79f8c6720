//! What would have misled a forecast, on the table's calendar.

use schemars::JsonSchema;
use serde::Serialize;

use super::Steps;

/// A series' outliers, its level shifts and whether it has stopped.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Screening {
    /// Its outliers, oldest first.
    pub outliers: Vec<Outlier>,
    /// Its sudden, lasting changes of level, oldest first.
    pub level_shifts: Vec<LevelShift>,
    /// The time from which it has been zero, if that is too long for a pause. It is then forecast
    /// to stay there.
    pub stopped: Option<String>,
}

/// A value far from what its neighbours and its season suggest.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outlier {
    /// Its time.
    pub time: String,
    /// The value.
    pub value: f64,
    /// What the forecaster read in its place.
    pub expected: f64,
}

/// A sudden, lasting change of level.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LevelShift {
    /// The time of the first value at the new level.
    pub time: String,
    /// The new level over the old. The forecaster read earlier values times this.
    pub factor: f64,
}

impl Screening {
    /// What was found in the series that `steps` forecast.
    pub fn of(Steps { series, distribution, .. }: &Steps) -> Self {
        let (found, time) = (&distribution.screening, |at| series.grid.label(at));
        let outlier = |&forecaster::Outlier { at, value, expected }: &_| Outlier {
            time: time(at),
            value,
            expected,
        };
        let shift =
            |&forecaster::LevelShift { at, factor }: &_| LevelShift { time: time(at), factor };
        Self {
            outliers: found.outliers.iter().map(outlier).collect(),
            level_shifts: found.shifts.iter().map(shift).collect(),
            stopped: found.stopped.map(time),
        }
    }
}
