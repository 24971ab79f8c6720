//! What is measured.

use equation_finder::{Observations, Unusable};

/// Something that can be set and then measured, such as a closure.
pub trait Apparatus {
    /// Why a measurement can fail.
    type Error;

    /// One measurement, with each variable at its setting.
    fn measure(&mut self, settings: &[f64]) -> Result<f64, Self::Error>;
}

impl<F: FnMut(&[f64]) -> Result<f64, E>, E> Apparatus for F {
    type Error = E;

    fn measure(&mut self, settings: &[f64]) -> Result<f64, E> {
        self(settings)
    }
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
