#![doc = include_str!("../README.md")]

mod bounds;
mod conjecture;
mod construction;
mod copies;
mod domain;
mod error;
mod explain;
mod limits;
mod logic;
mod rules;
mod search;
mod settings;
mod table;
mod theory;
mod world;

pub use conjecture::{Claim, Conjecture};
pub use domain::Domain;
pub use error::Error;
pub use explain::{
    Chance, Classified, Classifier, Exception, Explanation, Labels, Rate, Risk, Rule,
};
pub use limits::{
    MAX_APPLIED_INTEGER, MAX_CATEGORIES, MAX_CELLS, MAX_COLUMNS, MAX_ENTITIES, MAX_INTEGERS,
};
pub use logic::Definition;
pub use search::InterestingnessWeights;
pub use settings::{Ending, Settings};
pub use table::{Novelty, NoveltyKind, Table};
pub use theory::{Concept, Theory, random_control};
