//! Factors g(c × term), simplest first.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use formula::Formula;
use formula::normal::{Number, Sum};
use rayon::prelude::*;

use super::Atom;
use super::terms::{Complexity, Terms, template};
use crate::judge::length;

/// What a constant adds to the complexity when it must be guessed from the size of the term.
const GUESSED: Complexity = 4;
/// The same, beside the term's own complexity once more, when it is one of a scan of frequencies or
/// rates. So only the simplest terms are scanned.
const SCANNED: Complexity = 2;
/// The step between frequencies, in radians over the term's range.
const STEP: f64 = 0.7;
/// The logarithmic step between rates, and how many are taken each way from the typical one.
const RATE_STEP: f64 = 0.25;
const RATES: i32 = 13;

/// A function g of `a`, and where the search for its constant c starts.
struct Shape {
    text: &'static str,
    complexity: Complexity,
    /// Values of c itself, for data in natural units.
    natural: &'static [f64],
    /// Values of c × the term's typical size.
    typical: &'static [f64],
    /// Values of c × the term's largest size.
    largest: &'static [f64],
    is_periodic: bool,
}

const fn shape(
    text: &'static str,
    complexity: Complexity,
    natural: &'static [f64],
    typical: &'static [f64],
    largest: &'static [f64],
) -> Shape {
    Shape { text, complexity, natural, typical, largest, is_periodic: false }
}

const TURNS: &[f64] = &[0.5, 1.0, 2.0, PI, TAU];
const SHAPES: [Shape; 13] = [
    shape("1 + a", 0, &[1.0, -1.0], &[0.3, 1.0, 3.0, -1.0], &[-0.5, -0.85, -0.97]),
    shape("exp(a)", 0, &[], &[], &[1.0]),
    shape("exp(-a)", 2, &[1.0], &[0.3, 1.0, 3.0, 10.0], &[]),
    shape("exp(a) - 1", 2, &[1.0, -1.0], &[0.1, 0.5, 2.0, -0.5, -2.0], &[]),
    shape("exp(a) + 1", 4, &[1.0], &[0.7, 2.5], &[]),
    shape("exp(a) + exp(-a)", 4, &[1.0], &[0.5, 1.5], &[]),
    shape("tanh(a)", 3, &[1.0], &[0.5, 1.5], &[]),
    shape("log(a)", 2, &[1.0], &[0.1, 1.0, 10.0], &[]),
    shape("log(1 + a)", 4, &[1.0, -1.0], &[1.0, 5.0], &[-0.6, -0.92]),
    shape("asin(a)", 3, &[1.0], &[], &[0.95]),
    shape("atan(a)", 5, &[1.0], &[1.5], &[]),
    Shape { is_periodic: true, ..shape("sin(a)", 2, TURNS, &[], &[]) },
    Shape { is_periodic: true, ..shape("cos(a)", 3, TURNS, &[], &[]) },
];

static TEMPLATES: LazyLock<[(Sum, Formula); SHAPES.len()]> = LazyLock::new(|| {
    SHAPES.map(|shape| template(shape.text)).map(|sum| (sum.clone(), sum.formula()))
});

#[derive(Debug, Clone, Copy)]
struct Choice {
    complexity: Complexity,
    term: usize,
    shape: usize,
    constant: Number,
}

#[derive(Debug)]
pub(crate) struct Factors<'a> {
    terms: &'a Terms,
    choices: Vec<Choice>,
}

impl<'a> Factors<'a> {
    /// At most `count` factors, none more complex than `limit`.
    pub(crate) fn new(terms: &'a Terms, count: usize, limit: Complexity) -> Self {
        let mut starts = Vec::<Size>::new();
        let mut choices = Vec::new();
        // Level by level, so that the dearer choices are never listed.
        for complexity in 0..=limit {
            let ready =
                (starts.len() + 1..terms.len()).take_while(|&t| terms.complexity(t) <= complexity);
            starts.par_extend(
                Vec::from_iter(ready).into_par_iter().map(|term| Size::of(&terms.values(term))),
            );
            for (term, size) in (1..).zip(&starts) {
                for (number, shape) in SHAPES.iter().enumerate() {
                    let spare = complexity.checked_sub(terms.complexity(term) + shape.complexity);
                    let constants = spare
                        .map(|spare| shape.constants(size, spare, terms.complexity(term)))
                        .unwrap_or_default();
                    let choice = |constant| Choice { complexity, term, shape: number, constant };
                    choices.extend(constants.into_iter().map(choice));
                }
            }
            if choices.len() >= count {
                break;
            }
        }
        choices.truncate(count);
        choices.sort_by_key(|choice| (choice.term, choice.shape, choice.complexity));
        Self { terms, choices }
    }

    pub(crate) fn len(&self) -> usize {
        self.choices.len()
    }

    pub(crate) fn atom(&self, factor: usize) -> Atom {
        let Choice { term, shape, constant, .. } = self.choices[factor];
        let guess = if constant.free { 3.0 } else { 0.0 };
        let length =
            self.terms.atom(term).length + length::of_structure(&TEMPLATES[shape].0, 1) + guess;
        Atom { length: length - 4.0, family: term * SHAPES.len() + shape }
    }

    pub(crate) fn sum(&self, factor: usize) -> Sum {
        let Choice { term, shape, constant, .. } = self.choices[factor];
        let argument = Sum::from(self.terms.term(term, constant));
        TEMPLATES[shape].0.clone().substitute(|_| Some(argument.clone()))
    }

    pub(crate) fn values(&self, factor: usize) -> Vec<f64> {
        let Choice { term, shape, constant, .. } = self.choices[factor];
        let mut argument = self.terms.values(term);
        argument.iter_mut().for_each(|x| *x *= constant.value);
        let rows = argument.len();
        TEMPLATES[shape].1.evaluate(&[argument], rows)
    }
}

/// How large a term is on a sample.
struct Size {
    typical: f64,
    largest: f64,
    range: f64,
    rows: usize,
}

impl Size {
    fn of(values: &[f64]) -> Self {
        let [least, most] = metrics::range(values.iter().copied());
        let largest = if most >= -least { most } else { least };
        let typical = metrics::typical_size(values).copysign(largest);
        Self { typical, largest, range: most - least, rows: values.len() }
    }
}

impl Shape {
    /// The constants that add exactly `spare` to the complexity.
    fn constants(&self, size: &Size, spare: Complexity, term: Complexity) -> Vec<Number> {
        let is_scan = spare == (SCANNED + term).max(GUESSED + 1);
        let over = |values: &[f64], unit: f64| {
            Vec::from_iter(values.iter().map(|c| Number::free(c / unit)))
        };
        match spare {
            0 if self.natural.is_empty() => over(self.largest, size.largest),
            0 => self.natural.iter().copied().map(Number::fixed).collect(),
            GUESSED if !self.natural.is_empty() => {
                [over(self.typical, size.typical), over(self.largest, size.largest)].concat()
            }
            // Beyond about a radian a row, rows can no longer tell frequencies apart.
            _ if is_scan && self.is_periodic => (1..size.rows.min(100))
                .map(|n| Number::free(n as f64 * STEP / size.range))
                .collect(),
            _ if is_scan && !self.typical.is_empty() => {
                let rates = (-RATES..=RATES).map(|n| libm::exp(f64::from(n) * RATE_STEP));
                over(&Vec::from_iter(rates), size.typical)
            }
            _ => Vec::new(),
        }
    }
}
