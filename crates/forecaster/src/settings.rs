use control::Effort;
use dataset::{Grid, Input, Series};

use crate::ListedDay;

/// One series to forecast.
#[derive(Debug, Clone, Copy)]
pub struct SeriesInput<'a> {
    /// Its values, with NaN where one is missing.
    pub values: &'a [f64],
    /// Their times.
    pub grid: Grid,
    /// Other columns, each as long as the values. Their future stands past the last value.
    pub inputs: &'a [Input],
}

impl<'a> From<&'a Series> for SeriesInput<'a> {
    fn from(Series { values, grid, inputs, .. }: &'a Series) -> Self {
        Self { values, grid: *grid, inputs }
    }
}

impl<'a> SeriesInput<'a> {
    /// A series with no calendar and no inputs.
    pub fn undated(values: &'a [f64]) -> Self {
        Self { values, grid: Grid::Rows, inputs: &[] }
    }

    /// The place of the first step after its last value.
    pub fn end(&self) -> usize {
        self.values.iter().rposition(|value| !value.is_nan()).map_or(0, |last| last + 1)
    }

    /// Whether `input` is filled in anywhere past the last value.
    pub fn has_future(&self, input: &Input) -> bool {
        input.values[self.end()..].iter().any(|value| !value.is_nan())
    }

    /// The first place within `horizon` steps of the last value at which `input` is missing.
    pub fn first_gap(&self, input: &Input, horizon: usize) -> Option<usize> {
        let is_missing = |&at: &usize| input.values.get(at).is_none_or(|value| value.is_nan());
        (self.end()..).take(horizon).find(is_missing)
    }

    /// The input of this name, in any letter case.
    pub fn input(&self, name: &str) -> Option<&'a Input> {
        let exact = self.inputs.iter().find(|input| input.name == name);
        exact.or_else(|| {
            self.inputs.iter().find(|input| input.name.to_lowercase() == name.to_lowercase())
        })
    }
}

/// What to forecast, and how hard to search.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The steps to forecast.
    pub horizon: usize,
    /// The length of the season, 1 for none. If absent, it is found from the calendar or the data.
    pub season: Option<usize>,
    /// Days that are known to be holidays. Others are found from the dates.
    pub holidays: Vec<ListedDay>,
    /// How hard to search.
    pub effort: Effort,
    /// The source of all randomness.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { horizon: 6, season: None, holidays: Vec::new(), effort: Effort::NORMAL, seed: 0 }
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
    /// A saved forecaster needs the calendar.
    #[error("the model follows the calendar, but it has no dates; give it a column of them")]
    NoDates,
    /// A saved forecaster needs an input.
    #[error("the model needs an input {name:?} that holds {kind}; add that column")]
    NoInput {
        /// The input's name.
        name: String,
        /// "numbers" or "labels".
        kind: &'static str,
    },
    /// Saved parts do not make a forecaster.
    #[error("its numbers are out of range, or the machines that it shares are missing")]
    Invalid,
    /// The monitor ended the run first.
    #[error("the run was cut short before its turn")]
    CutShort,
}
