//! One column of a user's table, and the tests that split it.

use std::cmp::Reverse;

use dataset::{Cells, Column};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A column of numbers with up to this many values is also tested for each of them.
const FEW: usize = 12;
/// A column of numbers with more values is split at this many quantiles.
const CUTS: usize = 16;
/// A column of labels is tested for this many of its commonest.
const COMMONEST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Comparison {
    Is,
    AtMost,
    Above,
}

/// A column compared with one of its values. It fails where the value is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Test {
    pub(crate) attribute: u16,
    pub(crate) comparison: Comparison,
    pub(crate) level: u32,
}

/// A column's distinct values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Levels {
    /// In rising order.
    Numbers(Vec<f64>),
    Labels(Vec<String>),
}

impl Levels {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Labels(labels) => labels.len(),
        }
    }

    pub(crate) fn name(&self, level: usize) -> String {
        match self {
            Self::Numbers(numbers) => number_text(numbers[level]),
            Self::Labels(labels) => labels[level].clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) levels: Levels,
    /// The level of each entity, or of each part.
    pub(crate) codes: Vec<Option<u32>>,
    pub(crate) is_of_part: bool,
}

impl Attribute {
    /// With one code for each row of the column.
    pub(super) fn new(column: &Column) -> Self {
        let (levels, codes) = match &column.cells {
            times @ Cells::Times(_) => {
                let labels: Cells = (0..times.rows()).map(|row| times.text(row)).collect();
                return Self::new(&Column::new(&column.name, labels));
            }
            Cells::Labels { levels, codes } => (Levels::Labels(levels.clone()), codes.clone()),
            Cells::Numbers(numbers) => {
                // Adding zero turns −0 into 0.
                let mut sorted: Vec<_> =
                    numbers.iter().filter(|n| !n.is_nan()).map(|n| n + 0.0).collect();
                sorted.sort_unstable_by(f64::total_cmp);
                sorted.dedup();
                let code =
                    |n: &f64| (!n.is_nan()).then(|| sorted.partition_point(|s| s < n) as u32);
                let codes = numbers.iter().map(code).collect();
                (Levels::Numbers(sorted), codes)
            }
        };
        Self { name: column.name.clone(), levels, codes, is_of_part: false }
    }

    /// Whether its tests leave out some of the places where it could be cut.
    pub(crate) fn is_coarsely_cut(&self) -> bool {
        matches!(&self.levels, Levels::Numbers(numbers) if numbers.len() > CUTS + 1)
    }

    /// The fault of an `entity` whose `rows` should agree in this column, if they do not.
    pub(crate) fn variation(
        &self,
        entity: &str,
        rows: impl Iterator<Item = usize>,
    ) -> Option<Error> {
        let mut codes = rows.map(|row| self.codes[row]);
        let first = codes.next()?;
        let pair = [first, codes.find(|&code| code != first)?];
        let values = pair.map(|code| code.map_or(String::new(), |c| self.levels.name(c as usize)));
        Some(Error::Varies { column: self.name.clone(), entity: entity.into(), values })
    }

    pub(super) fn has_few_levels(&self) -> bool {
        self.levels.len() <= FEW
    }

    pub(super) fn tests(&self, attribute: u16) -> Vec<Test> {
        let test = |comparison, level| Test { attribute, comparison, level };
        let mut codes: Vec<_> = self.codes.iter().flatten().copied().collect();
        codes.sort_unstable();
        let mut runs: Vec<_> = codes.chunk_by(PartialEq::eq).collect();
        if runs.len() < 2 && runs.first().is_none_or(|run| run.len() == self.codes.len()) {
            return Vec::new();
        }
        let is_numeric = matches!(self.levels, Levels::Numbers(_));
        let mut cuts: Vec<_> = match self.is_coarsely_cut() {
            true => (1..=CUTS).map(|cut| codes[cut * codes.len() / (CUTS + 1)]).collect(),
            false => runs.iter().map(|run| run[0]).collect(),
        };
        cuts.dedup();
        cuts.retain(|&level| {
            is_numeric && runs.len() > 2 && level as usize + 1 < self.levels.len()
        });
        runs.sort_by_key(|run| Reverse(run.len()));
        runs.truncate(if is_numeric && !self.has_few_levels() { 0 } else { COMMONEST });
        let sides = |level| [test(Comparison::AtMost, level), test(Comparison::Above, level)];
        let values = runs.iter().map(|run| test(Comparison::Is, run[0]));
        values.chain(cuts.into_iter().flat_map(sides)).collect()
    }

    pub(super) fn supports(&self, test: Test) -> bool {
        let level = test.level as usize;
        match (&self.levels, test.comparison) {
            (levels, Comparison::Is) => level < levels.len(),
            (Levels::Numbers(numbers), _) => level + 1 < numbers.len(),
            (Levels::Labels(_), _) => false,
        }
    }

    /// What `test` compares this column with, as text.
    pub(crate) fn operand(&self, test: Test) -> String {
        match (&self.levels, test.comparison) {
            (Levels::Numbers(numbers), Comparison::AtMost | Comparison::Above) => {
                number_text(cut_above(numbers, test.level as usize))
            }
            (levels, _) => levels.name(test.level as usize),
        }
    }

    /// Whether each cell passes `test`, which was made for the column `original`.
    pub(super) fn passes(&self, test: Test, original: &Self) -> impl Iterator<Item = bool> {
        let level = test.level as usize;
        let passing = match (&self.levels, &original.levels, test.comparison) {
            (Levels::Numbers(own), Levels::Numbers(theirs), comparison) => {
                let up_to = |value: f64| own.partition_point(|&number| number <= value);
                match comparison {
                    Comparison::Is => up_to(theirs[level].next_down())..up_to(theirs[level]),
                    Comparison::AtMost => 0..up_to(cut_above(theirs, level)),
                    Comparison::Above => up_to(cut_above(theirs, level))..own.len(),
                }
            }
            (own, theirs, _) => {
                let label = theirs.name(level);
                (0..own.len()).find(|&at| own.name(at) == label).map_or(0..0, |at| at..at + 1)
            }
        };
        self.codes.iter().map(move |code| code.is_some_and(|c| passing.contains(&(c as usize))))
    }
}

/// A number of few digits that is at least `sorted[level]` and less than the next.
fn cut_above(sorted: &[f64], level: usize) -> f64 {
    let gap = sorted[level]..sorted[level + 1];
    let near = [gap.start / 2.0 + gap.end / 2.0, gap.start];
    let rounded = (0..17).flat_map(|digits| near.map(|number| format!("{number:.digits$e}")));
    rounded.filter_map(|text| text.parse().ok()).find(|cut| gap.contains(cut)).unwrap_or(gap.start)
}

fn number_text(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-6..1e21).contains(&number.abs());
    if is_plain { number.to_string() } else { format!("{number:e}") }
}

#[test]
fn a_cut_is_the_roundest_number_in_its_gap() {
    let cuts = [[4.0, 5.0], [0.2931, 0.3177], [-13.0, 8.0], [1234.5, 1234.6]];
    assert_eq!(cuts.map(|gap| cut_above(&gap, 0)), [4.0, 0.3, -2.0, 1234.5]);
}
