//! How concepts were made, stored flat: each step comes after those that it uses.

use serde::{Deserialize, Serialize};

use crate::rules::{Binary, Shape, Unary};
use crate::table::Test;

/// The largest size of any concept. It bounds every walk over a definition.
pub(crate) const MAX_SIZE: usize = 32;

/// A step's place among the [`Constructions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Id(pub(crate) u32);

impl Id {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A background concept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Given {
    /// a divides x.
    Divides,
    /// a × b = x.
    Product,
    /// a + b = x.
    Sum,
    /// a ≤ x.
    AtMost,
    /// a is a part of x.
    Part,
    /// A column of the entity, split at a value.
    OfEntity(Test),
    /// A column of the part, split at a value.
    OfPart(Test),
    /// Two different parts match in this column.
    Same(u16),
}

impl Given {
    pub(crate) fn shape(self) -> Shape {
        match self {
            Self::Divides | Self::AtMost => Shape::Numbers,
            Self::Product | Self::Sum => Shape::NumberPairs,
            Self::OfEntity(_) => Shape::Property,
            Self::Part | Self::OfPart(_) => Shape::Parts,
            Self::Same(_) => Shape::PartPairs,
        }
    }

    /// The column of a user's table that it reads.
    pub(crate) fn attribute(self) -> Option<usize> {
        match self {
            Self::OfEntity(test) | Self::OfPart(test) => Some(test.attribute.into()),
            Self::Same(attribute) => Some(attribute.into()),
            _ => None,
        }
    }

    /// A column is one node, and its split or match is another.
    pub(crate) fn size(self) -> usize {
        1 + usize::from(self.attribute().is_some())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Step {
    Given(Given),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
}

/// Steps that are known to be well formed, with the shape and size of what each makes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Step>", into = "Vec<Step>")]
pub(crate) struct Constructions(Vec<(Step, Shape, u8)>);

impl Constructions {
    pub(crate) fn push(&mut self, step: Step) -> Id {
        let (shape, size) = self.outcome(step);
        self.0.push((step, shape, size as u8));
        Id(self.0.len() as u32 - 1)
    }

    fn outcome(&self, step: Step) -> (Shape, usize) {
        match step {
            Step::Given(given) => (given.shape(), given.size()),
            Step::Unary(rule, of) => (rule.result(self.shape(of)), 1 + self.size(of)),
            Step::Binary(rule, left, right) => {
                (rule.result(self.shape(left)), 1 + self.size(left) + self.size(right))
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.0.len() as u32).map(Id)
    }

    pub(crate) fn step(&self, id: Id) -> Step {
        self.0[id.index()].0
    }

    pub(crate) fn shape(&self, id: Id) -> Shape {
        self.0[id.index()].1
    }

    /// The nodes of its construction, counting a shared part at each use.
    pub(crate) fn size(&self, id: Id) -> usize {
        self.0[id.index()].2.into()
    }

    /// The background concepts that it is made of.
    pub(crate) fn givens(&self, id: Id) -> Vec<Given> {
        match self.step(id) {
            Step::Given(given) => vec![given],
            Step::Unary(_, of) => self.givens(of),
            Step::Binary(_, left, right) => [self.givens(left), self.givens(right)].concat(),
        }
    }

    /// Copies concepts from `source`, with only the steps that they need, and returns their ids.
    pub(crate) fn import(&mut self, source: &Self, concepts: &[Id]) -> Vec<Id> {
        let mut copies = hashbrown::HashMap::new();
        concepts.iter().map(|&id| self.copy(source, id, &mut copies)).collect()
    }

    fn copy(&mut self, source: &Self, id: Id, copies: &mut hashbrown::HashMap<u32, Id>) -> Id {
        if let Some(&copy) = copies.get(&id.0) {
            return copy;
        }
        let mut copy = |id| self.copy(source, id, copies);
        let step = match source.step(id) {
            given @ Step::Given(_) => given,
            Step::Unary(rule, of) => Step::Unary(rule, copy(of)),
            Step::Binary(rule, left, right) => Step::Binary(rule, copy(left), copy(right)),
        };
        *copies.entry(id.0).or_insert(self.push(step))
    }

    fn allows(&self, step: Step) -> bool {
        let shape = |id: Id| self.0.get(id.index()).map(|made| made.1);
        let is_typed = match step {
            Step::Given(_) => true,
            Step::Unary(rule, of) => shape(of).is_some_and(|of| Unary::all(of).contains(&rule)),
            Step::Binary(rule, left, right) => shape(left)
                .zip(shape(right))
                .is_some_and(|(left, right)| Binary::all(left, right).contains(&rule)),
        };
        is_typed && self.outcome(step).1 <= MAX_SIZE
    }
}

impl TryFrom<Vec<Step>> for Constructions {
    type Error = &'static str;

    fn try_from(steps: Vec<Step>) -> Result<Self, Self::Error> {
        let mut checked = Self::default();
        for step in steps {
            if !checked.allows(step) {
                return Err("a definition is malformed");
            }
            checked.push(step);
        }
        Ok(checked)
    }
}

impl From<Constructions> for Vec<Step> {
    fn from(constructions: Constructions) -> Self {
        constructions.0.into_iter().map(|made| made.0).collect()
    }
}
