//! What is measured.

use std::convert::Infallible;

use equation_finder::{KnownLaw, Observations, Unusable};
use evo_engine::Stream;

/// Something that can be set and then measured.
pub trait Apparatus {
    /// Why a measurement can fail.
    type Error;

    /// One measurement, with each variable at its setting.
    fn measure(&mut self, settings: &[f64]) -> Result<f64, Self::Error>;
}

/// What an apparatus gave at some settings.
#[derive(Debug, Clone, PartialEq)]
pub struct Measurement {
    /// The value of each variable.
    pub settings: Vec<f64>,
    /// The result.
    pub value: f64,
}

/// The values of each variable, from the settings of each row.
pub(crate) fn columns<'a>(rows: impl Iterator<Item = &'a Vec<f64>> + Clone) -> Vec<Vec<f64>> {
    let variables = rows.clone().next().map_or(0, Vec::len);
    (0..variables).map(|variable| rows.clone().map(|row| row[variable]).collect()).collect()
}

/// The measurements as rows, whose error is what their repeats show.
pub(crate) fn observations<'a>(
    measurements: impl Iterator<Item = &'a Measurement> + Clone,
) -> Result<Observations, Unusable> {
    let settings = columns(measurements.clone().map(|measurement| &measurement.settings));
    Observations::new(settings, measurements.map(|measurement| measurement.value).collect(), None)
}

/// A simulated apparatus that follows a known law.
#[derive(Debug)]
pub struct Rig<'a> {
    law: &'a KnownLaw,
    noise: f64,
    rng: Stream,
}

impl<'a> Rig<'a> {
    /// A rig whose noise is this share of each value.
    pub fn new(law: &'a KnownLaw, noise: f64, seed: u64) -> Self {
        Self { law, noise, rng: evo_engine::stream(seed, u64::MAX, 0) }
    }
}

impl Apparatus for Rig<'_> {
    type Error = Infallible;

    fn measure(&mut self, settings: &[f64]) -> Result<f64, Infallible> {
        let columns: Vec<_> = settings.iter().map(|&setting| vec![setting]).collect();
        Ok(self.law.measure(&columns, self.noise, &mut self.rng)[0])
    }
}
