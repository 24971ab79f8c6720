//! The steps of a forecast.

use std::collections::BTreeMap;
use std::sync::Arc;

use dataset::Series;
use forecaster::Forecast;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// The single futures that are drawn for each series.
const PATHS: u64 = 3;

/// The forecast of one time.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Step {
    /// The time, on the table's calendar.
    pub time: String,
    /// The forecast.
    pub value: f64,
    /// The chance that the value is above the last one observed.
    pub p_up: f64,
    /// The bands, narrowest first. In JSON their ends are `lo80`, `hi80` and so on.
    #[serde(flatten, serialize_with = "by_name")]
    #[schemars(with = "BTreeMap<String, f64>")]
    pub bands: Vec<Band>,
}

/// A range that should hold the value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Band {
    /// The chance that it does, in percent.
    pub level: f64,
    /// Its low end.
    pub low: f64,
    /// Its high end.
    pub high: f64,
}

impl Band {
    /// What the two ends of a band at this level are called.
    pub fn names(level: f64) -> [String; 2] {
        [format!("lo{level}"), format!("hi{level}")]
    }

    /// The bands at `levels`, given the `ends` of one with any chance from 0 to 1.
    pub(crate) fn each(levels: &[f64], ends: impl Fn(f64) -> [f64; 2]) -> Vec<Self> {
        let band = |&level: &f64| {
            let [low, high] = ends(level / 100.0);
            Self { level, low, high }
        };
        levels.iter().map(band).collect()
    }
}

fn by_name<S: Serializer>(bands: &[Band], serializer: S) -> Result<S::Ok, S::Error> {
    let ends = |band: &Band| Band::names(band.level).into_iter().zip([band.low, band.high]);
    serializer.collect_map(bands.iter().flat_map(ends))
}

/// The forecast past the end of a series.
#[derive(Debug, JsonSchema)]
#[schemars(with = "Vec<Step>")]
pub struct Steps {
    /// The series.
    pub series: Series,
    /// The distribution of each step.
    pub distribution: Forecast,
    /// The bands to give, in percent.
    pub levels: Arc<[f64]>,
}

impl Steps {
    /// Each step in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Step> {
        let Self { series, distribution, levels } = self;
        distribution.values.iter().enumerate().map(|(step, &value)| Step {
            time: series.grid.label(distribution.start + step),
            value,
            p_up: distribution.p_up(step),
            bands: Band::each(levels, |chance| distribution.band(step, chance)),
        })
    }
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// Three possible futures of a series.
#[derive(Debug, JsonSchema)]
#[schemars(with = "Vec<Vec<f64>>")]
pub struct Paths {
    pub(super) steps: Arc<Steps>,
    pub(super) seed: u64,
    /// The series' place among the results, so that each has its own draws.
    pub(super) place: u64,
}

impl Paths {
    /// The value at each step of each.
    pub fn iter(&self) -> impl Iterator<Item = Vec<f64>> {
        let stream = |path| evo_engine::stream(self.seed, self.place, path);
        (0..PATHS).map(move |path| self.steps.distribution.path(&mut stream(path)))
    }
}

impl Serialize for Paths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
