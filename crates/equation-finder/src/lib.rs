#![doc = include_str!("../README.md")]

mod answer;
mod bands;
mod deviation;
mod equation;
mod evidence;
mod finding;
mod generalise;
mod judge;
mod noise;
mod observations;
mod outlier;
mod prediction;
mod rewrite;
mod screen;
mod search;
mod settings;
mod snapping;
mod stages;
mod theory;

pub use answer::{Rival, Unsnapped};
pub use bands::{Bands, Ends};
pub use deviation::Deviation;
pub use equation::{Constant, Equation, Source, Test, Verdict};
pub use evidence::{Evidence, HeldOut, LawOrLuck};
pub use finding::{Finding, FrontPoint, Outliers, find, find_from};
pub use generalise::{Generalisation, Step};
pub use noise::Sigma;
pub use observations::{LARGEST, MAX_COLUMNS, MIN_ROWS, Observations, Unusable};
pub use prediction::Prediction;
pub use settings::Settings;
pub use stages::Stage;
pub use theory::{TheoryError, Weighting, fit_theory};

/// An equation is rejected, or a deviation named, when chance would do as badly this rarely.
pub const LEVEL: f64 = 0.001;
