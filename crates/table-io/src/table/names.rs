//! Finds the column or sheet that a user means.

use crate::error::Fault;

pub(super) enum Missed {
    Unknown,
    Repeated,
}

/// The place of the entry called `given`, else called so in another letter case, else at that
/// position counted from 1. Each of `entries` is a position from 0 and a name.
pub(super) fn search(entries: &[(usize, String)], given: &str) -> Result<usize, Missed> {
    let name = given.trim();
    let lowercase = name.to_lowercase();
    let tests: [&dyn Fn(usize) -> bool; 3] = [
        &|place| entries[place].1.trim() == name,
        &|place| entries[place].1.trim().to_lowercase() == lowercase,
        &|place| name.parse() == Ok(entries[place].0 + 1),
    ];
    for test in tests {
        match (0..entries.len()).filter(|&place| test(place)).collect::<Vec<_>>()[..] {
            [] => {}
            [place] => return Ok(place),
            _ => return Err(Missed::Repeated),
        }
    }
    Err(Missed::Unknown)
}

/// As [`search`], for a column that `option` asked for.
pub(crate) fn find(
    columns: &[(usize, String)],
    option: &'static str,
    given: &str,
) -> Result<usize, Fault> {
    search(columns, given).map_err(|missed| {
        let name = given.trim().to_owned();
        let columns = columns.iter().map(|(_, name)| name.clone()).collect();
        match missed {
            Missed::Unknown => Fault::UnknownColumn { option, name, columns },
            Missed::Repeated => Fault::RepeatedName { option, name, columns },
        }
    })
}
