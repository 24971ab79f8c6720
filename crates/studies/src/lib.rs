#![doc = include_str!("../README.md")]

mod concepts;
mod equation;
mod experiment;
mod forecast;
mod optimum;
mod paper;
mod replication;
mod stop;

use control::Monitor;
pub use equation::{laws, observations};
pub use experiment::ranges;
use report::{Document, Table};

/// One of the experiments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Study {
    /// The decision-machine paper's tables and figures, their audit and their replication.
    Paper,
    /// Evolved stopping rules beside the exact optimum, and what holds evolution back.
    Stop,
    /// The paper's machine beside the default forecaster, on series with and without a law.
    Forecast,
    /// Known laws from noisy rows, the honesty of their errors, and the impasses of generalisation.
    Equation,
    /// The notebook's questions, the incline, and chosen settings beside random ones.
    Experiment,
    /// Theories of the integers beside HR, an exhaustive search and a random background.
    Concepts,
}

impl Study {
    /// Every study, in the order of the page.
    pub const ALL: [Self; 6] =
        [Self::Paper, Self::Stop, Self::Forecast, Self::Equation, Self::Experiment, Self::Concepts];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Stop => "stop",
            Self::Forecast => "forecast",
            Self::Equation => "equation",
            Self::Experiment => "experiment",
            Self::Concepts => "concepts",
        }
    }

    /// Runs it.
    pub fn run(self, plan: &Plan, monitor: &Monitor) -> Result<Findings, Error> {
        match self {
            Self::Paper => paper::run(plan, monitor),
            Self::Stop => stop::run(plan, monitor),
            Self::Forecast => forecast::run(plan, monitor),
            Self::Equation => Ok(equation::run(plan, monitor)),
            Self::Experiment => Ok(experiment::run(plan, monitor)),
            Self::Concepts => concepts::run(plan, monitor),
        }
    }
}

/// What to run the studies on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    /// The seed of every search.
    pub seed: u64,
    /// The seed of a fresh walk to use in place of the look-alike.
    pub walk_seed: Option<u64>,
    /// How many repetitions to make.
    pub size: Size,
}

/// How many repetitions a study makes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Size {
    /// As many as the published results have.
    #[default]
    Full,
    /// Few enough for a test.
    Small,
}

impl Size {
    fn pick<T>(self, full: T, small: T) -> T {
        if self == Self::Full { full } else { small }
    }
}

/// What a study found.
#[derive(Debug)]
pub struct Findings {
    /// Its tables and figures, with what they show.
    pub page: Document,
    /// Data files, by name.
    pub files: Vec<(String, String)>,
    /// The result in a few sentences.
    pub summary: Vec<String>,
}

fn csv_files<const N: usize>(tables: [(&str, Table); N]) -> Vec<(String, String)> {
    tables.iter().map(|(name, table)| (format!("{name}.csv"), table.to_csv())).collect()
}

/// Why a study could not run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The look-alike walk is not in `fixtures/`.
    #[error(transparent)]
    Fixture(#[from] table_io::Error),
    /// The walk does not suit the protocol.
    #[error("the walk cannot be used: {0}")]
    Walk(#[from] decision_machine::Error),
    /// The episodes do not suit the search for a stopping rule.
    #[error("the episodes cannot be used: {0}")]
    Episodes(#[from] stop_rule::Error),
    /// A series does not suit the forecaster.
    #[error("a series cannot be forecast: {0}")]
    Series(#[from] forecaster::Error),
    /// The integers do not suit the concept former.
    #[error("a theory cannot be formed: {0}")]
    Theory(#[from] concept_former::Error),
}
