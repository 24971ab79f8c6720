//! The normal form: a sum of products of powers.
//!
//! Here like terms meet, so this is where formulas are simplified and where a search edits them.
//! Every free number is a constant of its own.

mod convert;
mod simplify;

use std::cmp::Ordering;
use std::ops::{Add, Mul};

use crate::Function;

/// A sum of terms. An empty one is zero.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum(pub Vec<Term>);

/// A coefficient times a product.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    /// What is multiplied. With none, the term is its coefficient.
    pub factors: Vec<Factor>,
    /// The number in front.
    pub coefficient: Number,
}

/// A base to a power.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Factor {
    /// What is raised.
    pub base: Base,
    /// The exponent.
    pub power: Number,
}

/// What a [`Factor`] raises.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    /// The column in this place.
    Variable(usize),
    /// A sum in brackets.
    Group(Sum),
    /// A function of a sum.
    Call(Function, Sum),
}

/// A coefficient or a power.
#[derive(Debug, Clone, Copy)]
pub struct Number {
    /// Its present value.
    pub value: f64,
    /// Whether a fit adjusts it.
    pub free: bool,
}

/// Where a [`Number`] stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// In front of a term.
    Coefficient,
    /// Above a factor.
    Power,
}

impl Number {
    /// Exactly 1.
    pub const ONE: Self = Self::fixed(1.0);

    /// A number that a fit leaves alone.
    pub const fn fixed(value: f64) -> Self {
        Self { value, free: false }
    }

    /// A constant to be fitted, starting from `value`.
    pub const fn free(value: f64) -> Self {
        Self { value, free: true }
    }

    /// Whether it is fixed at `value`.
    pub fn is(self, value: f64) -> bool {
        !self.free && self.value == value
    }

    /// Whether it is fixed at a whole number, so that as a power it suits a negative base.
    pub fn is_integer(self) -> bool {
        !self.free && self.value.fract() == 0.0
    }

    /// This number to a power.
    pub fn pow(self, power: Self) -> Self {
        let free = self.free || (power.free && self.value != 1.0);
        Self { value: libm::pow(self.value, power.value), free }
    }
}

impl Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, free: self.free || other.free }
    }
}

impl Mul for Number {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, free: self.free || other.free }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.free.cmp(&other.free).then(self.value.total_cmp(&other.value))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Base {
    /// This base to a fixed power.
    pub fn to(self, power: f64) -> Factor {
        Factor { base: self, power: Number::fixed(power) }
    }

    /// The sum inside, unless this is a variable.
    pub fn inner(&self) -> Option<&Sum> {
        match self {
            Self::Variable(_) => None,
            Self::Group(sum) | Self::Call(_, sum) => Some(sum),
        }
    }

    /// The same, to be changed.
    pub fn inner_mut(&mut self) -> Option<&mut Sum> {
        match self {
            Self::Variable(_) => None,
            Self::Group(sum) | Self::Call(_, sum) => Some(sum),
        }
    }
}

impl Term {
    /// `coefficient` times `factors`.
    pub fn new(coefficient: Number, factors: impl IntoIterator<Item = Factor>) -> Self {
        Self { coefficient, factors: factors.into_iter().collect() }
    }
}

impl From<Term> for Sum {
    fn from(term: Term) -> Self {
        Self(vec![term])
    }
}

impl From<Factor> for Sum {
    fn from(factor: Factor) -> Self {
        Term::new(Number::ONE, [factor]).into()
    }
}

impl From<Number> for Sum {
    fn from(number: Number) -> Self {
        Term::new(number, []).into()
    }
}

impl Sum {
    /// Each term times `number`.
    pub fn times(mut self, number: Number) -> Self {
        self.0.iter_mut().for_each(|term| term.coefficient = term.coefficient * number);
        self
    }

    /// The same sum with every number fixed.
    pub fn frozen(&self) -> Self {
        let mut frozen = self.clone();
        frozen.for_each_number(&mut |number, _| number.free = false);
        frozen
    }

    /// Whether it is one product of powers of variables.
    pub fn is_monomial(&self) -> bool {
        matches!(&self.0[..], [term] if term.factors.iter().all(|f| f.base.inner().is_none()))
    }

    /// Every number, in the order of [`Self::for_each_number`].
    pub fn numbers(&self) -> Vec<(Number, Role)> {
        let mut numbers = Vec::new();
        self.clone().for_each_number(&mut |number, role| numbers.push((*number, role)));
        numbers
    }

    /// The sum with each variable for which `replacement` gives a sum replaced by it, simplified.
    pub fn substitute(mut self, replacement: impl Fn(usize) -> Option<Self>) -> Self {
        self.for_each_sum(&mut |sum| {
            for factor in sum.0.iter_mut().flat_map(|term| &mut term.factors) {
                if let Base::Variable(column) = factor.base
                    && let Some(inner) = replacement(column)
                {
                    factor.base = Base::Group(inner);
                }
            }
        });
        self.simplified()
    }

    /// Visits every number. The free ones come in the order of their slots in [`Self::formula`].
    pub fn for_each_number(&mut self, visit: &mut impl FnMut(&mut Number, Role)) {
        for term in &mut self.0 {
            visit(&mut term.coefficient, Role::Coefficient);
            for factor in &mut term.factors {
                if let Some(inner) = factor.base.inner_mut() {
                    inner.for_each_number(visit);
                }
                visit(&mut factor.power, Role::Power);
            }
        }
    }

    /// Visits every free number, with its slot.
    pub fn for_each_constant(&mut self, mut visit: impl FnMut(usize, &mut Number, Role)) {
        let mut slots = 0..;
        self.for_each_number(&mut |number, role| {
            if number.free {
                visit(slots.next().unwrap_or_default(), number, role);
            }
        });
    }

    /// Visits this sum and every sum within it, innermost first.
    pub fn for_each_sum(&mut self, visit: &mut impl FnMut(&mut Self)) {
        let factors = self.0.iter_mut().flat_map(|term| &mut term.factors);
        factors
            .filter_map(|factor| factor.base.inner_mut())
            .for_each(|sum| sum.for_each_sum(visit));
        visit(self);
    }
}
