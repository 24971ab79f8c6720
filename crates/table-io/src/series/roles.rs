//! Which column holds the values, which the times and which the ids.
//!
//! Times are settled first, then ids, then values. A column of numbers takes another role than
//! value only on the strength of its name or of counting, and never if it is the last one.

use super::clues::{Clues, Name};
use crate::error::{Fault, Role};
use crate::options::{Options, Separator};
use crate::table::{self, Column, Kind, Table};

pub(super) struct Roles<'a> {
    pub(super) value: Column<'a>,
    pub(super) time: Option<Column<'a>>,
    pub(super) id: Option<Column<'a>>,
    /// The other columns, less those with neither a name nor anything in them.
    pub(super) unused: Vec<Column<'a>>,
}

/// The columns that have no role yet.
struct Pool<'a> {
    table: &'a Table,
    free: Vec<Clues<'a>>,
    needs_value: bool,
}

pub(super) fn assign<'a>(table: &'a Table, options: &Options) -> Result<Roles<'a>, Fault> {
    let options = &with_usual_columns(table, options);
    let mut pool =
        Pool { table, free: table.columns().map(Clues::of).collect(), needs_value: true };
    let mut stated = |role, name: &Option<String>| match name {
        Some(name) if role == Role::Value || !name.eq_ignore_ascii_case("none") => {
            pool.take_named(role, name).map(Some)
        }
        _ => Ok(None),
    };
    let value = stated(Role::Value, &options.column)?;
    let mut time = stated(Role::Time, &options.time)?;
    let mut id = stated(Role::Id, &options.id)?;
    pool.needs_value = value.is_none();
    if options.time.is_none() {
        time = pool.take_one(Role::Time, pool.time_candidates()?)?;
    }
    if options.id.is_none() {
        id = pool.take_one(Role::Id, pool.id_candidates(time.as_ref())?)?;
    }
    let value = value.map_or_else(|| pool.take_value(time.as_ref()), Ok)?;
    // Row labels run on from one series to the next, so they are not the times of any.
    let is_row_label = |time: &Clues| time.name == Name::Index && time.kind == Kind::Number;
    pool.free.extend(time.take_if(|t| options.time.is_none() && id.is_some() && is_row_label(t)));
    Ok(Roles {
        value: value.column,
        time: time.map(|clues| clues.column),
        id: id.map(|clues| clues.column),
        unused: pool.free.iter().filter(|c| !c.column.is_padding()).map(|c| c.column).collect(),
    })
}

/// States each usual column that the file has and that the user has given no other role.
fn with_usual_columns(table: &Table, options: &Options) -> Options {
    let mut filled = options.clone();
    let Some(usual) = &options.usual else { return filled };
    let place = |name: &String| find(table, Role::Value, name).ok().map(|column| column.index);
    let stated =
        [&options.column, &options.time, &options.id].map(|name| name.as_ref().and_then(place));
    let is_free = |name: &&String| place(name).is_some() && !stated.contains(&place(name));
    let roles = [
        (&mut filled.column, Some(&usual.column)),
        (&mut filled.time, usual.time.as_ref()),
        (&mut filled.id, usual.id.as_ref()),
    ];
    for (role, name) in roles {
        *role = role.take().or(name.filter(is_free).cloned());
    }
    filled
}

impl<'a> Pool<'a> {
    fn take_named(&mut self, role: Role, name: &str) -> Result<Clues<'a>, Fault> {
        let column = find(self.table, role, name)?;
        let place = self.free.iter().position(|clues| clues.column.index == column.index);
        let place = place.ok_or_else(|| Fault::ColumnReused { name: column.name() })?;
        Ok(self.free.remove(place))
    }

    fn take_one(&mut self, role: Role, places: Vec<usize>) -> Result<Option<Clues<'a>>, Fault> {
        match places[..] {
            [] => Ok(None),
            [place] => Ok(Some(self.free.remove(place))),
            _ => Err(self.ambiguous(role, &places)),
        }
    }

    fn ambiguous(&self, role: Role, places: &[usize]) -> Fault {
        let candidates = places.iter().map(|&place| self.free[place].column.name()).collect();
        Fault::AmbiguousColumn { role, candidates }
    }

    /// The places in `free` of the columns that pass the first test that any column passes.
    fn best(&self, tests: &[&dyn Fn(&Clues) -> bool]) -> Vec<usize> {
        let passing = |test: &&dyn Fn(&Clues) -> bool| -> Vec<usize> {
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

    fn id_candidates(&self, time: Option<&Clues>) -> Result<Vec<usize>, Fault> {
        let times_repeat = time.is_some_and(|time| !time.is_distinct);
        let is_label = |c: &Clues| c.kind == Kind::Text && c.name != Name::Time && c.is_full;
        let is_numbering = |c: &Clues| c.numbers_runs && c.name == Name::Other && self.can_spare(c);
        let places = self.best(&[
            &|c| c.name == Name::Id && c.may_name_series(times_repeat) && self.can_spare(c),
            &|c| match time {
                Some(time) => (is_label(c) || is_numbering(c)) && times_repeat && c.separates(time),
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
        Ok(places)
    }

    fn take_value(&mut self, time: Option<&Clues>) -> Result<Clues<'a>, Fault> {
        let is_called = |c: &Clues, name| c.column.name().eq_ignore_ascii_case(name);
        let places = self.best(&[
            // Forecasting libraries keep the target in `y` beside `ds`, and regressors after it.
            &|c| is_called(c, "y") && time.is_some_and(|time| is_called(time, "ds")),
            &|c| c.may_be_value() && !matches!(c.name, Name::Time | Name::Id),
            &|c| c.may_be_value(),
            &|c| c.kind == Kind::Number,
            // Reading the one column that is left reports its first fault.
            &|_| self.free.len() == 1,
        ]);
        if places.len() == 2 && could_be_decimal_commas(self.table) {
            return Err(Fault::AmbiguousComma);
        }
        let value = self.take_one(Role::Value, places)?;
        value.ok_or_else(|| Fault::NoValueColumn { columns: names(self.table) })
    }
}

fn find<'a>(table: &'a Table, role: Role, name: &str) -> Result<Column<'a>, Fault> {
    let columns: Vec<_> = names(table).into_iter().enumerate().collect();
    table::find(&columns, role.flag(), name).map(|index| table.column(index))
}

fn names(table: &Table) -> Vec<String> {
    table.columns().map(Column::name).collect()
}

fn could_be_decimal_commas(table: &Table) -> bool {
    let has_no_points = |column: Column| column.sample().all(|cell| !cell.contains('.'));
    table.separator() == Separator::Comma
        && !table.has_header()
        && table.columns().count() == 2
        && table.columns().all(has_no_points)
}
