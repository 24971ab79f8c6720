//! Which column holds the values, which the times and which the ids.
//!
//! Times are settled first, then ids, then values. A column of numbers takes another role than
//! value only on the strength of its name or of counting, and never if it is the last one.

use std::collections::BTreeSet;

use super::clues::{Clues, Name};
use super::stated::{find, find_inputs, names, with_usual_columns};
use super::when::When;
use crate::error::{Fault, Role};
use crate::options::{Inputs, Options, Separator};
use crate::table::{Column, Kind, Table};

/// A time that repeats on no more than one row in this many is a slip, or a change of the clocks.
const REPEAT_SHARE: usize = 50;

pub(super) struct Roles<'a> {
    /// One column, or in wide form one for each series.
    pub(super) values: Vec<Column<'a>>,
    /// Whether only one of `values` holds the values, and the rows must show which.
    pub(super) are_values_rivals: bool,
    pub(super) time: Option<When<'a>>,
    pub(super) id: Option<Column<'a>>,
    /// Those that were named, until the rows have shown which others are inputs.
    pub(super) inputs: Vec<Column<'a>>,
    /// The other columns, less those with neither a name nor anything in them.
    pub(super) unused: Vec<Column<'a>>,
}

/// The columns that have no role yet.
struct Pool<'a> {
    table: &'a Table,
    free: Vec<Clues<'a>>,
    needs_value: bool,
    /// Whether columns that are left over may turn out to be inputs.
    may_hold_inputs: bool,
}

impl<'a> Roles<'a> {
    /// Settles which of the rivals holds the values. The others are left without a role.
    pub(super) fn keep_value(&mut self, place: usize) {
        let value = self.values.remove(place);
        self.unused.extend(std::mem::replace(&mut self.values, vec![value]));
        self.unused.sort_by_key(|column| column.index);
        self.are_values_rivals = false;
    }

    pub(super) fn set_inputs(&mut self, inputs: Vec<Column<'a>>) {
        self.unused.retain(|column| inputs.iter().all(|input| input.index != column.index));
        self.inputs = inputs;
    }

    /// What to call the series in `column` on the rows of `id`.
    pub(super) fn series_name(&self, id: &str, column: Column) -> String {
        match (self.id, self.values.len()) {
            (None, _) => column.name(),
            (Some(_), 1) => id.to_owned(),
            (Some(_), _) => format!("{id}: {}", column.name()),
        }
    }

    /// The values as `--column` takes them.
    pub(super) fn values_name(&self, options: &Options) -> String {
        let usual = options.usual.as_ref().map(|usual| &usual.column);
        match (&self.values[..], options.column.as_ref().or(usual)) {
            ([_, _, ..], Some(given)) => given.clone(),
            _ => self.values[0].name(),
        }
    }
}

pub(super) fn assign<'a>(table: &'a Table, options: &Options) -> Result<Roles<'a>, Fault> {
    let inputs = find_inputs(table, &options.inputs)?;
    let options = &with_usual_columns(table, options, &inputs);
    let mut pool = Pool::new(table, options);
    pool.take(&inputs)?;
    let mut values = pool.take_stated(Role::Value, options.column.as_deref())?;
    let parts = pool.take_stated(Role::Time, options.time.as_deref())?;
    let mut id = pool.take_stated(Role::Id, options.id.as_deref())?.pop();
    pool.needs_value = values.is_empty();
    let mut time = match parts.split_first() {
        Some((&first, finer)) => Some(finer.iter().copied().fold(When::new(first), When::and)),
        None if options.time.is_none() => pool.take_time()?,
        None => None,
    };
    if options.id.is_none() {
        id = pool.take_one(Role::Id, pool.id_candidates(time.as_ref())?)?;
    }
    if values.is_empty() {
        values = pool.take_values(time.as_ref(), options.column.is_some())?;
    }
    // Row labels run on from one series to the next, so they are not the times of any.
    let is_row_label = |time: &mut When| {
        time.first.kind() == Kind::Number && Clues::of(time.first).name == Name::Index
    };
    let labels = time.take_if(|time| options.time.is_none() && id.is_some() && is_row_label(time));
    let unused = pool.free.iter().map(|clues| clues.column).chain(labels.map(|time| time.first));
    let unused = unused.filter(|column| !column.is_padding()).collect();
    let are_values_rivals = values.len() > 1 && options.column.is_none();
    // In wide form, a column's name is the id of its series.
    match repeated_name(values.iter().copied()) {
        Some(name) if !are_values_rivals => Err(Fault::RepeatedSeries { name }),
        _ => Ok(Roles { values, are_values_rivals, time, id, inputs, unused }),
    }
}

pub(super) fn repeated_name<'a>(columns: impl Iterator<Item = Column<'a>>) -> Option<String> {
    let mut seen = BTreeSet::new();
    columns.map(Column::name).find(|name| !seen.insert(name.clone()))
}

impl<'a> Pool<'a> {
    fn new(table: &'a Table, options: &Options) -> Self {
        let free = table.columns().map(Clues::of).collect();
        let may_hold_inputs = matches!(options.inputs, Inputs::Found);
        Self { table, free, needs_value: true, may_hold_inputs }
    }

    fn take(&mut self, columns: &[Column]) -> Result<(), Fault> {
        for column in columns {
            let place = self.free.iter().position(|clues| clues.column.index == column.index);
            self.free.remove(place.ok_or_else(|| Fault::ColumnReused { name: column.name() })?);
        }
        Ok(())
    }

    fn take_stated(&mut self, role: Role, given: Option<&str>) -> Result<Vec<Column<'a>>, Fault> {
        let columns = given.map_or(Ok(Vec::new()), |given| find(self.table, role, given))?;
        self.take(&columns)?;
        Ok(columns)
    }

    fn take_one(&mut self, role: Role, places: Vec<usize>) -> Result<Option<Column<'a>>, Fault> {
        match places[..] {
            [] => Ok(None),
            [place] => Ok(Some(self.free.remove(place).column)),
            _ => Err(self.ambiguous(role, &places)),
        }
    }

    /// Takes the coarsest part of the time, and then each finer one.
    fn take_time(&mut self) -> Result<Option<When<'a>>, Fault> {
        let mut places = self.time_candidates()?;
        let finer = |place: usize| self.finer_part(&When::new(self.free[place].column));
        if let Some(&coarsest) = places.iter().find(|&&place| finer(place).is_some()) {
            // Two columns of dates remain a real choice.
            places.retain(|&place| place == coarsest || self.free[place].kind == Kind::Date);
        }
        let Some(mut time) = self.take_one(Role::Time, places)?.map(When::new) else {
            return Ok(None);
        };
        while let Some(place) = self.finer_part(&time) {
            time = time.and(self.free.remove(place).column);
        }
        Ok(Some(time))
    }

    fn finer_part(&self, time: &When<'a>) -> Option<usize> {
        self.best(&[
            // A quarter is no use beside a month.
            &|c| !c.column.is_called("quarter") && time.is_refined_by(c.column),
            &|c| time.is_refined_by(c.column),
        ])
        .first()
        .copied()
    }

    fn ambiguous(&self, role: Role, places: &[usize]) -> Fault {
        let candidates = places.iter().map(|&place| self.free[place].column.name()).collect();
        Fault::AmbiguousColumn { role, candidates }
    }

    /// The places in `free` of the columns that pass the first test that any column passes.
    fn best(&self, tests: &[&dyn Fn(&Clues<'a>) -> bool]) -> Vec<usize> {
        let passing = |test: &&dyn Fn(&Clues<'a>) -> bool| -> Vec<usize> {
            (0..self.free.len()).filter(|&place| test(&self.free[place])).collect()
        };
        tests.iter().map(passing).find(|places| !places.is_empty()).unwrap_or_default()
    }

    /// Whether a column of values would remain without this one.
    fn can_spare(&self, clues: &Clues) -> bool {
        // Beside a time or an id, a column that is empty or full of faults is still the values.
        let has_role = (clues.name != Name::Other && !clues.is_duration)
            || (clues.counts && clues.column.index == 0);
        let is_value =
            |other: &Clues| other.may_be_value() || (has_role && other.name == Name::Other);
        !self.needs_value
            || clues.kind != Kind::Number
            || self
                .free
                .iter()
                .any(|other| other.column.index != clues.column.index && is_value(other))
    }

    fn time_candidates(&self) -> Result<Vec<usize>, Fault> {
        let is_number = |c: &Clues| c.kind == Kind::Number && self.can_spare(c);
        let first_number =
            self.free.iter().find(|c| c.kind == Kind::Number).map(|c| c.column.index);
        let places = self.best(&[
            &|c| c.kind == Kind::Date && c.name == Name::Time,
            &|c| c.kind == Kind::Date,
            &|c| c.name == Name::Time && is_number(c),
            // Times that cannot be read must be reported, not passed over as labels.
            &|c| c.name == Name::Time && c.kind == Kind::Text,
            &|c| {
                c.counts
                    && c.name != Name::Id
                    && Some(c.column.index) == first_number
                    && is_number(c)
            },
            &|c| c.counts && c.name == Name::Id && c.is_distinct && is_number(c),
            &|c| c.name == Name::Index && c.rises && is_number(c),
        ]);
        // In `run,time`, the times are what was measured.
        let is_doubtful = |&place: &usize| {
            let clues = &self.free[place];
            clues.is_duration && self.needs_value && self.free.iter().any(|other| other.counts)
        };
        if places.iter().any(is_doubtful) {
            return Err(self.ambiguous(Role::Value, &self.best(&[&|c| c.kind == Kind::Number])));
        }
        Ok(places)
    }

    fn id_candidates(&self, time: Option<&When>) -> Result<Vec<usize>, Fault> {
        let times = time.map(When::sample);
        let times_repeat =
            times.as_ref().is_some_and(|t| t.len() == 1 || BTreeSet::from_iter(t).len() < t.len());
        let is_label = |c: &Clues| c.kind == Kind::Text && c.name != Name::Time && c.is_full;
        let is_numbering = |c: &Clues| c.numbers_runs && c.name == Name::Other && self.can_spare(c);
        let places = self.best(&[
            &|c| c.name == Name::Id && c.may_name_series(times_repeat) && self.can_spare(c),
            &|c| match &times {
                Some(times) => {
                    (is_label(c) || is_numbering(c)) && times_repeat && self.tells_apart(c, times)
                }
                None => (is_label(c) && c.is_in_runs) || is_numbering(c),
            },
            // The first series may be longer than the sample.
            &|c| is_label(c) && c.is_constant && c.column.index == 0,
        ]);
        // Without times, labels that come and go may be interleaved series or mere remarks.
        let doubtful = self.best(&[&|c| is_label(c) && !c.is_distinct && !c.is_constant]);
        if places.is_empty() && time.is_none() && !doubtful.is_empty() {
            return Err(self.ambiguous(Role::Id, &doubtful));
        }
        let Some(times) = times.filter(|_| self.may_hold_inputs) else { return Ok(places) };
        // The weather may differ between shops on most days, but only their names always do.
        let is_key = |place: &usize| {
            let clues = &self.free[*place];
            clues.name != Name::Id && clues.pairs(&times) == times.len()
        };
        let keys: Vec<_> = places.iter().copied().filter(is_key).collect();
        Ok(if keys.len() == 1 { keys } else { places })
    }

    /// Whether a column tells series apart. An input may differ by chance at one repeated time.
    fn tells_apart(&self, clues: &Clues, times: &[String]) -> bool {
        let repeats = || times.len() - BTreeSet::from_iter(times).len();
        clues.separates(times)
            && (!self.may_hold_inputs || clues.is_in_runs || REPEAT_SHARE * repeats() > times.len())
    }

    /// Takes the one column of values that is left, or `all` of them, or the rivals for it.
    fn take_values(&mut self, time: Option<&When>, all: bool) -> Result<Vec<Column<'a>>, Fault> {
        let is_beside_ds = time.is_some_and(|time| time.first.is_called("ds"));
        // In wide form, a series may start below the sample.
        let is_late = |c: &Clues| all && c.kind == Kind::Missing && !c.column.is_padding();
        let places = self.best(&[
            // Forecasting libraries keep the target in `y` beside `ds`, and regressors after it.
            &|c| !all && is_beside_ds && c.column.is_called("y"),
            &|c| (c.may_be_value() || is_late(c)) && !matches!(c.name, Name::Time | Name::Id),
            &|c| c.may_be_value(),
            &|c| c.kind == Kind::Number,
            // Reading the one column that is left reports its first fault.
            &|_| self.free.len() == 1,
        ]);
        if !all && places.len() == 2 && could_be_decimal_commas(self.table) {
            return Err(Fault::AmbiguousComma);
        }
        if places.is_empty() {
            return Err(Fault::NoValueColumn { columns: names(self.table) });
        } else if places.len() > 1 && !all && !self.may_hold_inputs {
            return Err(self.ambiguous(Role::Value, &places));
        }
        let mut values: Vec<_> = places.iter().rev().map(|&p| self.free.remove(p).column).collect();
        values.reverse();
        Ok(values)
    }
}

fn could_be_decimal_commas(table: &Table) -> bool {
    let has_no_points = |column: Column| column.sample().all(|cell| !cell.contains('.'));
    table.separator() == Separator::Comma
        && !table.has_header()
        && table.columns().count() == 2
        && table.columns().all(has_no_points)
}
