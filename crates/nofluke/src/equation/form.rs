//! The user's own formula.

use formula::{Formula, Names, Parsed};

use super::columns::Selection;
use crate::error::require;
use crate::{Error, ErrorKind};

/// A formula to fit as it is written.
#[derive(Debug, Clone, Default)]
pub struct Form {
    /// Its text, such as `a*exp(-t/tau)`. Names that are not columns are its constants.
    pub formula: String,
    /// Where some of the constants start. The others are searched for.
    pub start: Vec<(String, f64)>,
}

/// A formula over the selected inputs.
pub(super) struct Bound {
    pub(super) formula: Formula,
    pub(super) constants: Vec<String>,
    pub(super) starts: Vec<Option<f64>>,
}

impl Form {
    /// Of the inputs, `selection` keeps only those that the formula uses or that are complete,
    /// since the others serve only to show deviations and must not cost rows.
    pub(super) fn bind(&self, selection: &mut Selection) -> Result<Bound, Error> {
        let Parsed { formula, .. } = self.parse(selection)?;
        selection.keep_complete_or(|place| formula.uses(place));
        let Parsed { formula, constants } = self.parse(selection)?;
        let all = constants.join(", ");
        for (name, _) in &self.start {
            require(
                constants.contains(name),
                format_args!("--start names {name:?}, but the constants of --form are: {all}"),
            )?;
        }
        let start = |own: &String| Some(self.start.iter().rfind(|(name, _)| name == own)?.1);
        Ok(Bound { starts: constants.iter().map(start).collect(), formula, constants })
    }

    fn parse(&self, selection: &Selection) -> Result<Parsed, Error> {
        let super::Labels { inputs, target } = selection.labels();
        let is_target = |name: &str| name.trim().trim_matches('`').eq_ignore_ascii_case(&target);
        let equated = self.formula.split_once('=').filter(|(left, _)| is_target(left));
        let text = equated.map_or(&*self.formula, |(_, right)| right);
        let parse = |names: &Names| Formula::parse(text, names).map_err(ErrorKind::Formula);
        let (first, mut names) = (parse(&inputs)?, inputs);
        // A name in another letter case is the column, unless the column is also used as it is
        // spelt.
        for (place, column) in names.columns.iter_mut().enumerate() {
            let alike = first.constants.iter().find(|n| n.to_lowercase() == column.to_lowercase());
            if let Some(name) = alike.filter(|_| !first.formula.uses(place)) {
                column.clone_from(name);
            }
        }
        let parsed = parse(&names)?;
        require(
            !parsed.constants.contains(&target),
            format_args!(
                "--form uses the target, {target:?}; give only the right-hand side, or choose \
                 another --target"
            ),
        )?;
        require(
            parsed.formula.variables().next().is_some() || parsed.constants.len() <= 1,
            format_args!(
                "--form uses no column, so all its names would be constants; the inputs are: {}",
                wording::first_few(&names.identifiers, 30, ", ")
            ),
        )?;
        Ok(parsed)
    }
}
