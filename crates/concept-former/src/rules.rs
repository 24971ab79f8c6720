//! HR's production rules, and which concepts each one takes.
//!
//! Column 0 of a concept is its entity. The other columns hold numbers from 1 to the entity's
//! width, or its parts.

use serde::{Deserialize, Serialize};

/// What the columns of a concept hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// The entity alone.
    Property,
    /// An integer and a number up to it.
    Numbers,
    /// An integer and two numbers up to it.
    NumberPairs,
    /// An entity and one of its parts.
    Parts,
    /// An entity and two of its parts.
    PartPairs,
    /// An entity and a count of its parts.
    Count,
}

use Shape::{Count, NumberPairs, Numbers, PartPairs, Parts, Property};

impl Shape {
    pub(crate) const ALL: [Self; 6] = [Property, Numbers, NumberPairs, Parts, PartPairs, Count];

    pub(crate) fn arity(self) -> usize {
        match self {
            Property => 1,
            Numbers | Parts | Count => 2,
            NumberPairs | PartPairs => 3,
        }
    }

    /// No two entities share a part, so a concept with a column of parts groups nothing.
    pub(crate) fn categorises(self) -> bool {
        !matches!(self, Parts | PartPairs)
    }

    fn narrowed(self) -> Self {
        match self {
            NumberPairs => Numbers,
            PartPairs => Parts,
            _ => Property,
        }
    }
}

/// A rule that makes a concept from one other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unary {
    /// Drops this column.
    Exists(u8),
    /// Keeps the rows where `column` equals the earlier column `with`, and drops it.
    Match { column: u8, with: u8 },
    /// Replaces this column with a last one that counts its values.
    Size(u8),
    /// Keeps the rows where `column` is `value`, and drops it.
    Split { column: u8, value: u8 },
    /// The split of a count of parts at a least value.
    AtLeast(u8),
    /// The rows that are absent.
    Negate,
}

impl Unary {
    /// Every rule that takes a concept of this shape.
    pub(crate) fn all(shape: Shape) -> Vec<Self> {
        let split = |column, value| Self::Split { column, value };
        let on_number = |column| {
            let matches = (0..column).map(move |with| Self::Match { column, with });
            [Self::Exists(column), split(column, 1), split(column, 2), Self::Size(column)]
                .into_iter()
                .chain(matches)
        };
        match shape {
            Property => vec![Self::Negate],
            Numbers | NumberPairs => {
                (1..shape.arity() as u8).flat_map(on_number).chain([Self::Negate]).collect()
            }
            Parts => vec![Self::Exists(1), Self::Size(1), Self::Negate],
            PartPairs => vec![Self::Exists(1), Self::Exists(2)],
            Count => {
                let least = [2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 50, 100].map(Self::AtLeast);
                least.into_iter().chain((1..=6).map(|value| split(1, value))).collect()
            }
        }
    }

    pub(crate) fn result(self, shape: Shape) -> Shape {
        match self {
            Self::Size(_) if shape == Parts => Count,
            Self::Size(_) | Self::Negate => shape,
            _ => shape.narrowed(),
        }
    }
}

/// The columns that a second concept is read on, where the first has `x`, `a` and `b` in order.
/// One that starts with `A` or `B` takes a smaller integer as its entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Binding {
    X,
    A,
    B,
    Xa,
    Xb,
    Ab,
    Ba,
    Xab,
    Xba,
}

impl Binding {
    pub(crate) fn columns(self) -> &'static [usize] {
        match self {
            Self::X => &[0],
            Self::A => &[1],
            Self::B => &[2],
            Self::Xa => &[0, 1],
            Self::Xb => &[0, 2],
            Self::Ab => &[1, 2],
            Self::Ba => &[2, 1],
            Self::Xab => &[0, 1, 2],
            Self::Xba => &[0, 2, 1],
        }
    }
}

/// A rule that makes a concept from two others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Binary {
    /// The rows where both hold.
    Conjoin(Binding),
    /// The second holds for every value of the first's last column, which is dropped.
    Forall(Binding),
}

impl Binary {
    /// Every rule that takes concepts of these shapes.
    pub(crate) fn all(left: Shape, right: Shape) -> &'static [Self] {
        use Binary::{Conjoin, Forall};
        use Binding::{A, Ab, B, Ba, X, Xa, Xab, Xb, Xba};
        match (left, right) {
            (Property, Property) => &[Conjoin(X)],
            (Numbers, Property) => &[Conjoin(X), Conjoin(A), Forall(A)],
            (Numbers, Numbers) => &[Conjoin(Xa), Forall(Xa), Conjoin(Xb), Conjoin(Ab)],
            (NumberPairs, Property) => &[Conjoin(X), Conjoin(A), Conjoin(B), Forall(B)],
            (NumberPairs, Numbers) => {
                &[Conjoin(Xa), Conjoin(Xb), Conjoin(Ab), Conjoin(Ba), Forall(Xb), Forall(Ab)]
            }
            (NumberPairs, NumberPairs) => &[Conjoin(Xab), Conjoin(Xba), Forall(Xab)],
            (Parts, Parts) => &[Conjoin(Xa), Forall(Xa)],
            (PartPairs, Parts) => &[Conjoin(Xb)],
            (PartPairs, PartPairs) => &[Conjoin(Xab)],
            _ => &[],
        }
    }

    pub(crate) fn binding(self) -> Binding {
        let (Self::Conjoin(binding) | Self::Forall(binding)) = self;
        binding
    }

    /// The shape on which the two concepts meet.
    pub(crate) fn joint(self, left: Shape) -> Shape {
        if left == Numbers && self.binding().columns().contains(&2) { NumberPairs } else { left }
    }

    pub(crate) fn result(self, left: Shape) -> Shape {
        match self {
            Self::Conjoin(_) => self.joint(left),
            Self::Forall(_) => left.narrowed(),
        }
    }
}
