use control::Effort;

/// One series to forecast.
#[derive(Debug, Clone)]
pub struct SeriesInput<'a> {
    /// Its values on a regular grid, with NaN where one is missing.
    pub values: &'a [f64],
    /// The season lengths that its calendar suggests, if it has one.
    pub seasons: Vec<usize>,
    /// The steps in a year, if its calendar is fine enough to hold a smooth yearly cycle.
    pub year: Option<f64>,
}

impl<'a> SeriesInput<'a> {
    /// A series with no calendar.
    pub fn undated(values: &'a [f64]) -> Self {
        Self { values, seasons: Vec::new(), year: None }
    }
}

/// What to forecast, and how hard to search.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The steps to forecast.
    pub horizon: usize,
    /// The length of the season, 1 for none. If absent, it is found from the calendar or the data.
    pub season: Option<usize>,
    /// How hard to search.
    pub effort: Effort,
    /// The source of all randomness.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { horizon: 6, season: None, effort: Effort::NORMAL, seed: 0 }
    }
}

/// Why one series gets no forecast.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// It has too few values.
    #[error("it has {found} values, but a forecast needs at least {needed}")]
    TooShort {
        /// The values that are not missing.
        found: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// A value is so large that its bands would overflow.
    #[error("it holds {0:e}, but values must be within ±1e290; rescale it")]
    TooLarge(f64),
    /// A saved forecaster was fitted to values of quite another size.
    #[error(
        "its values, of about {size:.1e}, are on another scale: the model can speak for {:.1e} to \
         {:.1e}; give it in the same units, or fit it again", range[0], range[1]
    )]
    OtherScale {
        /// The mean size of its values.
        size: f64,
        /// The least and the greatest that would do.
        range: [f64; 2],
    },
    /// Saved parts do not make a forecaster.
    #[error("its numbers are out of range, or the machines that it shares are missing")]
    Invalid,
    /// The monitor ended the run first.
    #[error("the run was cut short before its turn")]
    CutShort,
}
