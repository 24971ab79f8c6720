//! The rows that concepts can have over some entities, and the production rules on their tables.
//!
//! A table has one bit for each possible row. Each rule moves bits along a map from the rows of
//! one arity to those of another, which is built on first use.

use std::ops::Range;
use std::sync::OnceLock;

use numerics::bits::{self, Bits};

use crate::rules::{Binary, Binding, Shape, Unary};

/// The entity and up to two values, all counted from 0.
pub(crate) type Row = [usize; 3];

/// In a map, a row without a counterpart.
const NOWHERE: u32 = u32::MAX;
/// A map's slot is its kind, its arity and a byte of detail.
const SLOTS: usize = 5 * 4 * 256;

pub(crate) struct World {
    /// How many values each entity's other columns range over: x itself, or its number of parts.
    widths: Vec<usize>,
    /// For each arity from 1, where each entity's rows start, and then their total.
    starts: [Vec<usize>; 3],
    maps: Vec<OnceLock<Vec<u32>>>,
}

impl World {
    pub(crate) fn new(widths: Vec<usize>) -> Self {
        let starts = [0, 1, 2].map(|power| {
            let ends = widths.iter().scan(0_usize, |end, width| {
                *end = end.saturating_add(width.saturating_pow(power));
                Some(*end)
            });
            [0].into_iter().chain(ends).collect()
        });
        Self { widths, starts, maps: vec![OnceLock::new(); SLOTS] }
    }

    pub(crate) fn entities(&self) -> usize {
        self.widths.len()
    }

    /// How many rows a table of this arity could have.
    pub(crate) fn length(&self, arity: usize) -> usize {
        self.starts[arity - 1][self.entities()]
    }

    pub(crate) fn words(&self, shape: Shape) -> usize {
        bits::words(self.length(shape.arity()))
    }

    /// The bits of one entity.
    #[inline]
    pub(crate) fn block(&self, arity: usize, entity: usize) -> Range<usize> {
        self.starts[arity - 1][entity]..self.starts[arity - 1][entity + 1]
    }

    /// Every possible row, in order. Pairs go by their larger value, so that a pair has the same
    /// place within every entity's block.
    pub(crate) fn rows(&self, arity: usize) -> impl Iterator<Item = Row> {
        self.widths.iter().enumerate().flat_map(move |(entity, &width)| {
            (0..if arity == 1 { 1 } else { width }).flat_map(move |top| {
                let shell = 0..if arity == 3 { 2 * top + 1 } else { 1 };
                shell.map(move |at| match at <= top {
                    true => [entity, top, at],
                    false => [entity, at - top - 1, top],
                })
            })
        })
    }

    fn place(&self, arity: usize, [entity, a, b]: Row) -> Option<usize> {
        let within = match arity {
            1 => 0,
            2 => a,
            _ if a >= b => a * a + b,
            _ => b * b + b + 1 + a,
        };
        self.block(arity, entity).nth(within)
    }

    fn map(&self, slot: [usize; 3], to: usize, image: impl Fn(Row) -> Option<Row>) -> &[u32] {
        let [kind, arity, detail] = slot;
        let place = |row| image(row).and_then(|row| self.place(to, row));
        self.maps[(kind * 4 + arity) * 256 + detail].get_or_init(|| {
            self.rows(arity).map(|row| place(row).map_or(NOWHERE, |at| at as u32)).collect()
        })
    }

    /// Where each row goes when `rule` drops a column.
    fn narrowing(&self, rule: Unary, arity: usize) -> &[u32] {
        let (kind, column, detail) = match rule {
            Unary::Match { column, with } => (1, column, with),
            Unary::Split { column, value } => (2, column, value),
            Unary::AtLeast(value) => (3, 1, value),
            Unary::Exists(column) | Unary::Size(column) => (0, column, 0),
            Unary::Negate => unreachable!("negation keeps every column"),
        };
        let (column, detail) = (usize::from(column), usize::from(detail));
        self.map([kind, arity, detail * 2 + column - 1], arity - 1, |row| {
            let is_kept = match rule {
                Unary::Match { .. } => row[column] == row[detail],
                Unary::Split { .. } => row[column] + 1 == detail,
                Unary::AtLeast(_) => row[column] + 1 >= detail,
                _ => true,
            };
            is_kept.then_some([row[0], row[3 - column], 0])
        })
    }

    /// Writes the table that `rule` makes from `table`.
    pub(crate) fn unary(&self, rule: Unary, shape: Shape, table: &[u64], out: &mut Bits) {
        let arity = shape.arity();
        out.clear();
        if rule == Unary::Negate {
            out.extend_from_slice(table);
            return bits::negate(out, self.length(arity));
        }
        out.resize(self.words(rule.result(shape)), 0);
        let map = self.narrowing(rule, arity);
        if let Unary::Size(_) = rule {
            return self.count(arity, map, table, out);
        }
        bits::for_each(table, |at| {
            if map[at] != NOWHERE {
                bits::set(out, map[at] as usize);
            }
        });
    }

    fn count(&self, arity: usize, map: &[u32], table: &[u64], out: &mut [u64]) {
        let mut counts = vec![0_u32; self.length(arity - 1)];
        bits::for_each(table, |at| counts[map[at] as usize] += 1);
        for entity in 0..self.entities() {
            let own = counts[self.block(arity - 1, entity)].iter().enumerate();
            for (a, &count) in own.filter(|(_, count)| **count > 0) {
                let last = count as usize - 1;
                let row = if arity == 2 { [entity, last, 0] } else { [entity, a, last] };
                bits::set(out, self.place(arity, row).expect("a count is at most the width"));
            }
        }
    }

    /// `table` as read on the columns that `binding` names, of a table of shape `joint`.
    pub(crate) fn align(&self, binding: Binding, joint: Shape, table: &[u64]) -> Bits {
        let (columns, arity) = (binding.columns(), joint.arity());
        if columns.iter().copied().eq(0..arity) {
            return table.to_vec();
        }
        let map = self.map([4, arity, binding as usize], columns.len(), |row| {
            Some([0, 1, 2].map(|at| columns.get(at).map_or(0, |&column| row[column])))
        });
        let holds = |at: u32| u64::from(at != NOWHERE && bits::get(table, at as usize));
        let word = |places: &[u32]| places.iter().rfold(0, |word, &at| word << 1 | holds(at));
        map.chunks(64).map(word).collect()
    }

    /// Writes the table that `rule` makes from `left` and an aligned `right`.
    #[inline]
    pub(crate) fn binary(
        &self,
        rule: Binary,
        shape: Shape,
        [left, right]: [&[u64]; 2],
        out: &mut Bits,
    ) {
        out.clear();
        let joint = rule.joint(shape);
        if let Binary::Forall(_) = rule {
            let map = self.narrowing(Unary::Exists(joint.arity() as u8 - 1), joint.arity());
            out.resize(self.words(rule.result(shape)), 0);
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                bits::for_each(&[left & !right], |at| {
                    bits::set(out, map[index * 64 + at] as usize);
                });
            }
            bits::negate(out, self.length(joint.arity() - 1));
        } else if joint == shape {
            out.extend(left.iter().zip(right).map(|(left, right)| left & right));
        } else {
            *out = bits::both(&self.align(Binding::Xa, joint, left), right);
        }
    }

    /// A number that two entities share when their rows hold the same values. It is 0 for no rows.
    #[inline]
    pub(crate) fn key(&self, arity: usize, table: &[u64], entity: usize) -> u64 {
        let Range { start, end } = self.block(arity, entity);
        let word = |from: usize| bits::field(table, from, (end - from).min(64));
        let later = (start + 64..end).step_by(64).filter(|&from| word(from) != 0);
        later.fold(word(start), |key, from| bits::hash((from - start) as u64, [key, word(from)]))
    }
}
