//! Forecasts: fitted, or made by a saved model.

mod drivers;
mod screening;
mod steps;

use std::sync::Arc;

use dataset::Grid;
pub use drivers::{Cycle, Drivers, Holiday, Input, InputStatus};
pub use forecaster::{Baseline, Pattern, SeasonSource, Verdict};
use forecaster::{Ensemble, Evidence, Forecaster, Part};
use model_file::{Forecasters, Model, Saved, SeriesModel};
use schemars::JsonSchema;
pub use screening::{LevelShift, Outlier, Screening};
use serde::{Serialize, Serializer};
pub use steps::{Band, Paths, Step, Steps};
use table_io::Columns;

/// The blends that were fitted to the series of a table, and their forecasts.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Forecasts {
    /// One for each usable series, in the table's order. There is at least one.
    pub series: Vec<SeriesForecast>,
    /// The machines that were learned across the series, each as a line for each regime.
    #[serde(serialize_with = "as_lines")]
    #[schemars(with = "Vec<Vec<String>>")]
    pub shared_machines: Ensemble,
    /// Whether the search was ended early.
    pub cut_short: bool,
    /// The columns that were used.
    #[serde(skip)]
    pub columns: Columns,
}

/// One series' verdict, blend and forecast.
#[derive(Debug, Serialize, JsonSchema)]
pub struct SeriesForecast {
    /// What tells it from the others.
    pub id: String,
    /// Whether it has a law.
    pub verdict: Verdict,
    /// The chance of evidence this strong if it had none.
    pub p_value: Option<f64>,
    /// The best of the forecasts that need no pattern, if any point could be held out.
    pub baseline: Option<Baseline>,
    /// What its law consists of, if it has one.
    pub patterns: Vec<Pattern>,
    /// What would have misled the forecast.
    #[serde(flatten)]
    pub screening: Screening,
    /// Its seasons, holidays and inputs.
    #[serde(flatten)]
    pub drivers: Drivers,
    /// The blend.
    #[serde(flatten, serialize_with = "described")]
    #[schemars(with = "Description")]
    pub forecaster: Box<Forecaster>,
    /// Scores on unseen points, one step ahead.
    pub held_out: Evidence,
    /// Sampled futures.
    pub paths: Paths,
    /// The forecast.
    pub forecast: Arc<Steps>,
    /// The forecasts behind the verdict, each with its place. Only the first few series keep them.
    #[serde(skip)]
    pub backtest: Vec<(usize, f64)>,
}

#[derive(Serialize, JsonSchema)]
struct Description {
    /// The blend in words.
    rule: String,
    /// Its parts, heaviest first.
    parts: Vec<Part>,
    /// The steps in its chief season, or 1 for none.
    season: usize,
    season_source: SeasonSource,
    /// Whether it is a count, whose forecast is a distribution on whole numbers.
    counts: bool,
}

impl Forecasts {
    /// The model, to save or to apply.
    pub fn model(&self) -> Saved {
        let model = |one: &SeriesForecast| {
            let grid = one.forecast.series.grid;
            let times = (grid != Grid::Rows).then(|| [0, 1].map(|index| grid.label(index)));
            let blend = one.forecaster.blend().clone();
            (one.id.clone(), SeriesModel { times, spacing: grid.spacing(), blend })
        };
        let forecasters = Forecasters {
            horizon: self.series.first().map_or(1, |one| one.forecast.iter().len() as u16),
            shared: self.shared_machines.clone(),
            series: self.series.iter().map(model).collect(),
        };
        crate::saved(&self.columns, Model::Forecast(forecasters))
    }
}

impl SeriesForecast {
    /// The result for the series in this `place`, whose paths are drawn from `seed`.
    pub fn new(
        series: dataset::Series,
        forecaster::Finding { model, forecast, drivers, evidence, patterns, backtest }: forecaster::Finding,
        levels: Arc<[f64]>,
        (seed, place): (u64, u64),
    ) -> Self {
        let forecast = Arc::new(Steps { series, distribution: forecast, levels });
        Self {
            id: forecast.series.id.clone(),
            verdict: evidence.verdict,
            p_value: evidence.p_value,
            baseline: evidence.best,
            patterns,
            screening: Screening::of(&forecast),
            drivers: Drivers::new(drivers, &forecast.series, model.season().length),
            forecaster: model.into(),
            held_out: evidence,
            paths: Paths { steps: forecast.clone(), seed, place },
            forecast,
            backtest,
        }
    }
}

/// The blend, a line for each part with each regime of a machine beneath it.
pub fn rule(parts: &[Part]) -> String {
    let lines = parts.iter().flat_map(|part| {
        let regimes = part.regimes.iter().map(|regime| format!("       {regime}"));
        [format!("{:.2} x {}", part.weight, part.name)].into_iter().chain(regimes)
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn described<S: Serializer>(model: &Forecaster, serializer: S) -> Result<S::Ok, S::Error> {
    let parts = model.parts();
    let description = Description {
        rule: rule(&parts),
        parts,
        season: model.season().length,
        season_source: model.season().source,
        counts: model.is_count(),
    };
    description.serialize(serializer)
}

fn as_lines<S: Serializer>(shared: &Ensemble, serializer: S) -> Result<S::Ok, S::Error> {
    shared.lines().serialize(serializer)
}

/// What a saved forecaster makes of each series of a table.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Predictions {
    /// One for each usable series. There is at least one.
    pub series: Vec<Prediction>,
}

/// What a saved forecaster makes of one series.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Prediction {
    /// What tells it from the others.
    pub id: String,
    /// Its grid and how many points it has. In JSON, each point's time.
    #[serde(serialize_with = "as_labels")]
    #[schemars(with = "Vec<String>")]
    pub times: (Grid, usize),
    /// For each point, the forecast from those before it, if there are any.
    pub predictions: Vec<f64>,
    /// What would have misled the forecast.
    #[serde(flatten)]
    pub screening: Screening,
    /// The forecast past its end.
    pub forecast: Steps,
}

fn as_labels<S: Serializer>(
    &(grid, count): &(Grid, usize),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..count).map(|index| grid.label(index)))
}
