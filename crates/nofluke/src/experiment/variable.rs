//! What an experiment may set.

use std::str::FromStr;

use experiment_loop::{MAX_VARIABLES, Range};

use super::log;
use crate::error::require;
use crate::{Error, ErrorKind};

/// Something that can be set, and the range within which it may be.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    name: String,
    pub(super) range: Range,
}

impl Variable {
    /// Checks the name and the range.
    pub fn new(name: &str, low: f64, high: f64) -> Result<Self, Error> {
        require(
            name.starts_with(char::is_alphanumeric) && !name.contains(char::is_control),
            "a name must start with a letter or a digit, and fit on one line",
        )?;
        require(!log::OWN_COLUMNS.contains(&name), "the log uses that name; choose another")?;
        let range = Range::new(low, high).map_err(|why| ErrorKind::Option(why.to_string()))?;
        Ok(Self { name: name.into(), range })
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Reads `angle=0.1:0.8`.
impl FromStr for Variable {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = || {
            let (name, range) = text.rsplit_once('=')?;
            let (low, high) = range.split_once(':')?;
            Some((name.trim(), low.trim().parse().ok()?, high.trim().parse().ok()?))
        };
        let shape = "it must be a name and a range, such as angle=0.1:0.8";
        let (name, low, high) = parts().ok_or(ErrorKind::Option(shape.into()))?;
        Self::new(name, low, high)
    }
}

/// The variables' names, checked before a log is made for them.
pub(super) fn names(variables: &[Variable]) -> Result<Vec<String>, Error> {
    require(
        (1..=MAX_VARIABLES).contains(&variables.len()),
        format_args!("--vary takes 1 to {MAX_VARIABLES} variables"),
    )?;
    let names: Vec<_> = variables.iter().map(|variable| variable.name.clone()).collect();
    for (place, name) in names.iter().enumerate() {
        let is_new = !names[..place].contains(name);
        require(is_new, format_args!("--vary names {name:?} twice; give it one range"))?;
    }
    Ok(names)
}
