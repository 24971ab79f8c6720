//! What a theory is about: its entities and its background concepts.

use numerics::bits::{self, Bits};
use serde::{Deserialize, Serialize};

use crate::construction::{Constructions, Given, Id, Step};
use crate::rules::Shape;
use crate::table::Table;
use crate::world::{Row, World};
use crate::{Error, MAX_INTEGERS};

const ARITHMETIC: [Given; 4] = [Given::Divides, Given::AtMost, Given::Product, Given::Sum];

/// The entities to form concepts about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Domain {
    /// The integers from 1 to this, with divides, ×, + and ≤.
    Integers(usize),
    /// A user's table.
    Table(Table),
}

impl Domain {
    /// How many entities there are.
    pub fn entities(&self) -> usize {
        match self {
            Self::Integers(count) => *count,
            Self::Table(table) => table.names().len(),
        }
    }

    /// What each entity is called.
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Integers(count) => (1..=*count).map(|x| x.to_string()).collect(),
            Self::Table(table) => table.names().to_vec(),
        }
    }

    /// The user's table, unless these are the integers.
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Integers(_) => None,
            Self::Table(table) => Some(table),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Integers(count) if !(1..=MAX_INTEGERS).contains(&count) => {
                Err(Error::Integers(count))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn world(&self) -> World {
        World::new(match self {
            Self::Integers(count) => (1..=*count).collect(),
            Self::Table(table) => table.widths(),
        })
    }

    /// The background concepts, but for those that read the column `target`.
    pub(crate) fn background(&self, target: Option<usize>) -> Vec<Given> {
        self.table().map_or(ARITHMETIC.to_vec(), |table| table.background(target))
    }

    /// Whether a domain that was read from a file can be used, and every step means something in
    /// it.
    pub(crate) fn supports(&self, steps: &Constructions) -> bool {
        self.check().is_ok()
            && self.table().is_none_or(Table::is_valid)
            && steps.ids().all(|id| match (steps.step(id), self) {
                (Step::Given(given), Self::Integers(_)) => ARITHMETIC.contains(&given),
                (Step::Given(given), Self::Table(table)) => table.supports(given),
                _ => true,
            })
    }
}

/// Works out concepts' tables on some entities, which need not be those they were formed on.
pub(crate) struct Evaluator<'a> {
    pub(crate) world: World,
    /// The table that tests were made for, and the one to try them on.
    tables: Option<[&'a Table; 2]>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(formed_on: &'a Domain, on: &'a Domain) -> Self {
        Self { world: on.world(), tables: formed_on.table().zip(on.table()).map(Into::into) }
    }

    pub(crate) fn given(&self, given: Given) -> Bits {
        if let Some([formed_on, on]) = self.tables {
            return on.evaluate(given, formed_on, &self.world);
        }
        let holds = |row: Row| match (given, row.map(|value| value + 1)) {
            (Given::Divides, [x, a, _]) => x % a == 0,
            (Given::Product, [x, a, b]) => a * b == x,
            (Given::Sum, [x, a, b]) => a + b == x,
            _ => true,
        };
        bits::collect(self.world.rows(given.shape().arity()).map(holds))
    }

    /// The rows of a background concept that rest on a cell which is unknown.
    pub(crate) fn unknown(&self, given: Given) -> Bits {
        match self.tables {
            Some([formed_on, on]) => on.unknown(given, formed_on, &self.world),
            None => vec![0; self.world.words(given.shape())],
        }
    }

    /// The table of one concept.
    pub(crate) fn concept(&self, steps: &Constructions, id: Id) -> Bits {
        self.step(steps, steps.step(id), |id| self.concept(steps, id))
    }

    /// The table that `step` makes, given those of earlier steps.
    pub(crate) fn step<T: AsRef<[u64]>>(
        &self,
        steps: &Constructions,
        step: Step,
        table: impl Fn(Id) -> T,
    ) -> Bits {
        let mut out = Vec::new();
        match step {
            Step::Given(given) => return self.given(given),
            Step::Unary(rule, of) => {
                self.world.unary(rule, steps.shape(of), table(of).as_ref(), &mut out);
            }
            Step::Binary(rule, left, right) => {
                let shape = steps.shape(left);
                let right =
                    self.world.align(rule.binding(), rule.joint(shape), table(right).as_ref());
                self.world.binary(rule, shape, [table(left).as_ref(), &right], &mut out);
            }
        }
        out
    }

    /// For each entity, a number that it shares with the others of its category.
    pub(crate) fn keys(&self, shape: Shape, table: &[u64]) -> impl Iterator<Item = u64> {
        (0..self.world.entities()).map(move |entity| self.world.key(shape.arity(), table, entity))
    }
}
