use crate::{
    MAX_APPLIED_INTEGER, MAX_CATEGORIES, MAX_CELLS, MAX_COLUMNS, MAX_ENTITIES, MAX_INTEGERS,
};

const EXAMPLE: &str = "write groups as in '1,4|2,3,5', with * for all the other entities";

/// Why a theory cannot be formed or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it means")]
pub enum Error {
    #[error("a theory is formed on 1 to {MAX_INTEGERS} integers, not {0}")]
    Integers(usize),
    #[error("it has {0} entities, and the limit is {MAX_ENTITIES}; give a sample of them")]
    TooManyEntities(usize),
    #[error(
        "it has {rows} rows of {columns} columns, and the limits are {MAX_CELLS} cells and \
         {MAX_COLUMNS} columns; give fewer"
    )]
    TooLarge { rows: usize, columns: usize },
    #[error("its entities have too many rows each to compare them in pairs; give fewer")]
    TooManyPairs,
    #[error("column {column:?} has no value; give each row its entity")]
    NoEntity { row: usize, column: String },
    #[error(
        "it has no column to form concepts from, as each is the target, never varies or only \
         names the rows, as consecutive numbers do; add columns that describe the entities"
    )]
    NoInputs,
    #[error("the target and the entity are both column {0:?}; choose another for one of them")]
    TargetIsEntity(String),
    #[error("column {column:?} is both {:?} and {:?} in the rows of {entity:?}; give each entity one value", values[0], values[1])]
    Varies { column: String, entity: String, values: [String; 2] },
    #[error("there is no column {name:?}; the columns are {known}")]
    NoColumn { name: String, known: String },
    #[error("the integers have no columns; give the categories with --explain")]
    NoColumns,
    #[error("the concept needs numbers in column {0:?}; correct the cells that hold text")]
    NotNumbers(String),
    #[error(
        "column {0:?} has fewer than two categories, so there is nothing to explain; choose another"
    )]
    OneCategory(String),
    #[error(
        "there are {0} categories to explain, and the limit is {MAX_CATEGORIES}; group them, or \
         for a measured quantity use `nofluke equation`"
    )]
    TooManyCategories(usize),
    #[error("group {0} of the partition is empty or has a stray comma; {EXAMPLE}")]
    EmptyName(usize),
    #[error("the partition names {name:?}, but the entities are {known}; {EXAMPLE}")]
    UnknownEntity { name: String, known: String },
    #[error("the partition names {0:?} twice; put it in one group")]
    Repeated(String),
    #[error("the partition leaves out {0}; {EXAMPLE}")]
    LeftOut(String),
    #[error(
        "{value} is not a whole number from 1 to {MAX_APPLIED_INTEGER}; for larger ones, use the \
         concept's Python form"
    )]
    NotAnInteger { row: usize, value: f64 },
    #[error("the theory is about another kind of entity; give those that it was formed on")]
    OtherDomain,
}

impl Error {
    /// The row of the table that is at fault, if one is.
    pub fn row(&self) -> Option<usize> {
        match *self {
            Self::NoEntity { row, .. } | Self::NotAnInteger { row, .. } => Some(row),
            _ => None,
        }
    }
}
