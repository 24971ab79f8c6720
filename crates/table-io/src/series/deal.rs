//! A pass over a table that finds each row's id and time, and leaves out the rows of no series.

use super::interner::Interner;
use super::roles::Roles;
use super::stamp::Stamp;
use super::time_reader::{Evidence, TimeReader};
use crate::error::{CellFault, Fault};
use crate::options::DateOrder;
use crate::table::{Kind, Record, Rows, Visitor, is_missing};

/// What takes the rows of the series in turn.
pub(super) trait Receiver {
    /// Ids are numbered from 0 in order of first appearance, and so alike on every pass.
    fn take<'r>(
        &mut self,
        row: impl Record<'r>,
        id: usize,
        stamp: Option<Stamp>,
    ) -> Result<(), Fault>;
}

/// A table's rows, which can be dealt out any number of times.
pub(super) struct Dealer<'a> {
    pub(super) rows: Rows<'a>,
    /// The order of day and month, if it was stated.
    pub(super) order: Option<DateOrder>,
}

/// What a pass has learned.
pub(super) struct Dealt {
    pub(super) ids: Interner,
    pub(super) evidence: Evidence,
    /// The dates that the series share.
    pub(super) shared: Vec<Stamp>,
    pub(super) time_remark: Option<&'static str>,
    /// How many rows of totals were left out.
    pub(super) totals: usize,
    pub(super) notes: usize,
}

struct Pass<'a, R> {
    roles: &'a Roles<'a>,
    receiver: &'a mut R,
    times: Option<TimeReader<'a>>,
    ids: Interner,
    totals: usize,
    /// Without times, only its label gives a total away. Among ids of text it may name a series.
    label_marks_total: bool,
    has_numbers_for_ids: bool,
}

impl Dealer<'_> {
    pub(super) fn deal(
        &mut self,
        roles: &Roles,
        receiver: &mut impl Receiver,
    ) -> Result<Dealt, Fault> {
        let mut pass = Pass::new(roles, self.order, receiver);
        let notes = self.rows.for_each(&mut pass)?;
        let Pass { times, ids, totals, .. } = pass;
        let time_remark = times.as_ref().and_then(TimeReader::remark);
        let (evidence, shared) =
            times.map_or((Evidence::Irrelevant, Vec::new()), TimeReader::finish);
        Ok(Dealt { ids, evidence, shared, time_remark, totals, notes })
    }
}

impl<'a, R> Pass<'a, R> {
    fn new(roles: &'a Roles<'a>, order: Option<DateOrder>, receiver: &'a mut R) -> Self {
        let has_numbers_for_ids = roles.id.is_some_and(|id| id.kind() == Kind::Number);
        Self {
            roles,
            receiver,
            times: roles.time.as_ref().map(|when| TimeReader::new(when, order, roles.id.is_some())),
            ids: Interner::default(),
            totals: 0,
            label_marks_total: roles.time.is_none() && (roles.id.is_none() || has_numbers_for_ids),
            has_numbers_for_ids,
        }
    }

    #[inline]
    fn id<'r>(&mut self, row: impl Record<'r>) -> Result<usize, Fault> {
        let id = &*self.roles.id.map_or("".into(), |column| row.text(column.index));
        self.ids.find(id).map_or_else(|| self.add_id(id, row), Ok)
    }

    #[inline(never)]
    fn add_id<'r>(&mut self, id: &str, row: impl Record<'r>) -> Result<usize, Fault> {
        // Among words, `NA` may be North America.
        let is_absent = id.is_empty() || (self.has_numbers_for_ids && is_missing(id));
        if let Some(column) = self.roles.id.filter(|_| is_absent) {
            return Err(column.fault(row, CellFault::NoId));
        }
        Ok(self.ids.add(id))
    }

    #[inline]
    fn stamp<'r>(&mut self, row: impl Record<'r>) -> Result<Option<Stamp>, Fault> {
        self.times.as_mut().map(|times| times.read(row)).transpose()
    }

    /// Whether a row without a time can be left out: it is a total, or has no value either.
    fn pass_over<'r>(&mut self, row: impl Record<'r>) -> bool {
        self.totals += usize::from(row.is_total());
        let mut cells = self.roles.time.iter().map(|when| &when.first).chain(&self.roles.values);
        row.is_total() || cells.all(|column| is_missing(&row.text(column.index)))
    }
}

impl<R: Receiver> Visitor for Pass<'_, R> {
    #[inline(always)]
    fn visit<'r>(&mut self, row: impl Record<'r>) -> Result<(), Fault> {
        let stamp = match self.stamp(row) {
            Ok(stamp) => stamp,
            Err(fault) => return self.pass_over(row).then_some(()).ok_or(fault),
        };
        if self.label_marks_total && row.is_total() {
            self.totals += 1;
            return Ok(());
        }
        let id = self.id(row)?;
        self.receiver.take(row, id, stamp)
    }
}
