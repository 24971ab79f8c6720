//! What every job gathers beside its result.

use control::{Halt, Monitor, Note};
use table_io::{Inputs, Reading, Sheet};

use crate::{Columns, Error, ErrorKind, Outcome, Skipped, Table};

/// The most left-out series that a message names.
const SHOWN: usize = 5;

pub(crate) struct Job<'a> {
    monitor: &'a Monitor,
    notes: Vec<Note>,
    skipped: Vec<Skipped>,
    has_unstarted_series: bool,
}

impl<'a> Job<'a> {
    pub(crate) fn new(monitor: &'a Monitor) -> Self {
        Self { monitor, notes: Vec::new(), skipped: Vec::new(), has_unstarted_series: false }
    }

    pub(crate) fn note(&mut self, note: Note) {
        self.monitor.note(&note);
        self.notes.push(note);
    }

    /// The series of `table`. The `usual` columns are those that a model was fitted with.
    pub(crate) fn read_series(
        &mut self,
        table: &Table,
        columns: &Columns,
        usual: Option<table_io::Columns>,
        inputs: Inputs,
    ) -> Result<Reading, Error> {
        let options = table_io::Options { usual, inputs, ..table.options(columns) };
        let reading = table_io::read_series(table.input(), &options)?;
        self.note_reading(table, &reading.summary);
        reading.unusable.iter().for_each(|series| self.skip(&series.id, &series.reason));
        Ok(reading)
    }

    /// The plain columns of `table`.
    pub(crate) fn read_frame(&mut self, table: &Table) -> Result<Sheet, Error> {
        let sheet = table_io::read_frame(table.input(), &table.options(&Columns::default()))?;
        self.note_reading(table, &sheet.summary);
        Ok(sheet)
    }

    fn note_reading(&mut self, table: &Table, summary: &str) {
        self.note(Note::Remark(format!("{}: {summary}", table.input().name().display())));
    }

    /// Leaves a series out.
    pub(crate) fn skip(&mut self, id: &str, reason: impl ToString) {
        self.skipped.push(Skipped { id: id.into(), reason: reason.to_string() });
    }

    /// Leaves out a series that the monitor halted before.
    pub(crate) fn skip_unstarted(&mut self, id: &str) {
        self.has_unstarted_series = true;
        self.skip(id, forecaster::Error::CutShort);
    }

    /// Fails, with the reasons, if no series of `table` is `left`.
    pub(crate) fn require_series<T>(&self, left: &[T], table: &Table) -> Result<(), Error> {
        match left {
            [] => Err(table.error(ErrorKind::NoUsableSeries(
                self.skipped.iter().take(SHOWN).cloned().collect(),
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn finish<T>(mut self, result: T) -> Outcome<T> {
        let skipped = std::mem::take(&mut self.skipped);
        for Skipped { id, reason } in skipped.iter().take(SHOWN) {
            self.note(Note::Warning(format!("left out series {id:?}: {reason}")));
        }
        if let more @ 1.. = skipped.len().saturating_sub(SHOWN) {
            self.note(Note::Warning(format!("left out {more} more; --json lists them all")));
        }
        let halt = self.monitor.halt();
        let unfinished = halt.filter(|&why| why == Halt::Interrupted || self.has_unstarted_series);
        Outcome { result, skipped, notes: self.notes, unfinished }
    }
}
