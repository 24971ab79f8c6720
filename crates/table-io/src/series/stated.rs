//! The columns that a user, or a saved model, has named.

use crate::error::{Fault, Role};
use crate::limits::MAX_INPUTS;
use crate::options::{Inputs, Options};
use crate::table::{self, Column, Table};

/// What `--column` takes for every column of values.
const ALL: &str = "all";

/// States each usual column that the file has and that the user has given no other role.
pub(super) fn with_usual_columns(table: &Table, options: &Options, inputs: &[Column]) -> Options {
    let mut filled = options.clone();
    let Some(usual) = &options.usual else { return filled };
    let places = |role, name: &str| -> Option<Vec<usize>> {
        Some(find(table, role, name).ok()?.iter().map(|column| column.index).collect())
    };
    let stated =
        [(Role::Value, &options.column), (Role::Time, &options.time), (Role::Id, &options.id)];
    let stated = stated.iter().filter_map(|(role, name)| places(*role, name.as_ref()?));
    let taken: Vec<_> = stated.flatten().chain(inputs.iter().map(|input| input.index)).collect();
    let is_free = |role, name| {
        places(role, name).is_some_and(|places| places.iter().all(|place| !taken.contains(place)))
    };
    let roles = [
        (Role::Value, &mut filled.column, Some(&usual.column)),
        (Role::Time, &mut filled.time, usual.time.as_ref()),
        (Role::Id, &mut filled.id, usual.id.as_ref()),
    ];
    for (role, option, name) in roles {
        *option = option.take().or(name.filter(|name| is_free(role, name)).cloned());
    }
    filled
}

/// The columns that `given` names: one, several between commas, or none if it is the role's
/// keyword. A column that is itself called `all` or `a,b` comes first.
pub(super) fn find<'a>(
    table: &'a Table,
    role: Role,
    given: &str,
) -> Result<Vec<Column<'a>>, Fault> {
    let columns: Vec<_> = names(table).into_iter().enumerate().collect();
    let one = |name| table::find(&columns, role.flag(), name).map(|index| table.column(index));
    match one(given) {
        _ if role != Role::Value && given.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        Err(_) if role == Role::Value && given.eq_ignore_ascii_case(ALL) => Ok(Vec::new()),
        Err(_) if role != Role::Id && given.contains(',') => given.split(',').map(one).collect(),
        found => found.map(|column| vec![column]),
    }
}

/// The inputs that were named, if any were.
pub(super) fn find_inputs<'a>(table: &'a Table, inputs: &Inputs) -> Result<Vec<Column<'a>>, Fault> {
    let columns = match inputs {
        Inputs::None | Inputs::Found => Vec::new(),
        Inputs::Given(given) => find(table, Role::Input, given)?,
        Inputs::Required(needed) => {
            let columns: Vec<_> = names(table).into_iter().enumerate().collect();
            let one = |name: &String| find_required(&columns, name).map(|at| table.column(at));
            needed.iter().map(one).collect::<Result<_, _>>()?
        }
    };
    let found = columns.len();
    if found > MAX_INPUTS { Err(Fault::TooManyInputs { found }) } else { Ok(columns) }
}

/// A model's input is never a position, even if it is called `3`.
fn find_required(columns: &[(usize, String)], name: &str) -> Result<usize, Fault> {
    let is_named = |at: usize| columns[at].1.trim().to_lowercase() == name.trim().to_lowercase();
    match table::find(columns, Role::Input.flag(), name) {
        Ok(index) if is_named(index) => Ok(index),
        Err(Fault::RepeatedName { name, .. }) => Err(Fault::RepeatedInput { name }),
        _ => Err(Fault::MissingInput {
            name: name.to_owned(),
            columns: columns.iter().map(|(_, name)| name.clone()).collect(),
        }),
    }
}

pub(super) fn names(table: &Table) -> Vec<String> {
    table.columns().map(Column::name).collect()
}
