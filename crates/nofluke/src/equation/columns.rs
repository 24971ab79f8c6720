//! Which columns are the target, the inputs and the error.

use std::collections::BTreeSet;

use equation_finder::{MAX_COLUMNS, MIN_ROWS, Observations, Sigma, Unusable};
use table_io::Sheet;

use super::roles::{follows_as_error, is_error_among, is_serial, varies};
use super::{Labels, Options};
use crate::error::require;
use crate::{Error, ErrorKind};

/// What is said of the measurement error.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Stated {
    Nothing,
    Auto,
    Column(usize),
    Given(Sigma),
}

impl Stated {
    fn parse(text: &str, sheet: &Sheet) -> Result<Self, Error> {
        let is_column = sheet.frame.columns.iter().any(|column| column.name == text);
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|_| !is_column);
        Ok(match (number(text), text.trim().strip_suffix('%').and_then(number)) {
            (Some(sigma), _) => Self::Given(Sigma::Constant(sigma)),
            (_, Some(percent)) => Self::Given(Sigma::Share(percent / 100.0)),
            _ if text == "auto" && !is_column => Self::Auto,
            _ => Self::Column(sheet.find("--sigma", text)?),
        })
    }
}

/// The columns of numbers, apart from a stated error, by what they seem to be.
struct Numeric {
    all: Vec<usize>,
    /// Those that are not the error of another.
    variables: Vec<usize>,
    /// Those of the variables that are not serial numbers.
    measured: Vec<usize>,
}

impl Numeric {
    fn new(sheet: &Sheet, stated: Option<&Stated>) -> Self {
        let mut all: Vec<_> = (0..sheet.frame.columns.len()).collect();
        all.retain(|&column| sheet.is_numeric(column) && stated != Some(&Stated::Column(column)));
        let is_error = is_error_among(sheet, &all);
        let variables: Vec<_> = all.iter().copied().filter(|&column| !is_error(column)).collect();
        let measured = variables.iter().copied().filter(|&at| !is_serial(sheet, at)).collect();
        Self { all, variables, measured }
    }

    /// The last that varies, or the one before it if it looks like that one's error.
    fn usual_target(&self, sheet: &Sheet, inputs: &BTreeSet<usize>) -> Option<usize> {
        let free = self.measured.iter().copied().filter(|column| !inputs.contains(column));
        let last = free.max_by_key(|&column| varies(sheet, column))?;
        Some(last - usize::from(follows_as_error(sheet, last)))
    }

    fn error_of(&self, sheet: &Sheet, target: usize, inputs: &BTreeSet<usize>) -> Option<usize> {
        let is_named = is_error_among(sheet, &[target]);
        let mut free = self.all.iter().copied().filter(|column| !inputs.contains(column));
        free.find(|&at| is_named(at) || at == target + 1 && follows_as_error(sheet, at))
    }

    /// A serial number is an input only if there is no other, or if a formula may name it.
    fn usual_inputs(&self, target: usize, has_form: bool) -> impl Iterator<Item = usize> {
        let takes_serials = has_form || self.measured.iter().all(|&column| column == target);
        let columns = if takes_serials { &self.variables } else { &self.measured };
        columns.iter().copied().filter(move |&column| column != target)
    }
}

pub(super) struct Selection<'a> {
    sheet: &'a Sheet,
    target: usize,
    inputs: Vec<usize>,
    pub(super) error: Stated,
}

impl<'a> Selection<'a> {
    pub(super) fn new(sheet: &'a Sheet, options: &Options) -> Result<Self, Error> {
        check_width(sheet, options.inputs.len())?;
        let stated = options.sigma.as_ref().map(|text| Stated::parse(text, sheet)).transpose()?;
        let named = options.inputs.iter().map(|input| sheet.find("--inputs", input.trim()));
        let named = named.collect::<Result<BTreeSet<_>, _>>()?;
        let numeric = Numeric::new(sheet, stated.as_ref());
        let target = match &options.target {
            Some(target) => sheet.find("--target", target)?,
            None => numeric
                .usual_target(sheet, &named)
                .ok_or(Error::at(sheet.name(), ErrorKind::NoTarget))?,
        };
        let own_error = numeric.error_of(sheet, target, &named);
        let error = stated.or(own_error.map(Stated::Column)).unwrap_or(Stated::Nothing);
        let name = &sheet.frame.columns[target].name;
        require(
            error != Stated::Column(target),
            "--sigma names the target; give the column of its errors",
        )?;
        require(
            !named.contains(&target),
            format_args!("--inputs holds the target, {name:?}; leave it out"),
        )?;
        let usual = numeric.usual_inputs(target, options.form.is_some());
        let inputs = match named.is_empty() {
            true => usual.filter(|&column| own_error != Some(column)).collect(),
            false => Vec::from_iter(named),
        };
        if inputs.is_empty() && options.form.is_none() {
            return Err(Error::at(sheet.name(), ErrorKind::NoInputs { target: name.clone() }));
        }
        Ok(Self { sheet, target, inputs, error })
    }

    fn name(&self, column: usize) -> String {
        self.sheet.frame.columns[column].name.clone()
    }

    pub(super) fn labels(&self) -> Labels {
        let inputs = self.inputs.iter().map(|&column| self.name(column)).collect();
        Labels::new(inputs, self.name(self.target))
    }

    /// Drops each input that is a serial number or has an empty or bad cell, unless its place
    /// `is_needed`.
    pub(super) fn keep_complete_or(&mut self, is_needed: impl Fn(usize) -> bool) {
        let is_complete = |column| {
            !is_serial(self.sheet, column)
                && self.sheet.numbers(column).is_ok_and(|all| all.iter().all(|x| !x.is_nan()))
        };
        let kept = self
            .inputs
            .iter()
            .enumerate()
            .filter(|&(place, &column)| is_needed(place) || is_complete(column));
        self.inputs = kept.map(|(_, &column)| column).collect();
    }

    /// The choices, in a line.
    pub(super) fn describe(&self) -> String {
        let error = match self.error {
            Stated::Column(column) => {
                format!(", with errors from {:?} (--sigma)", self.name(column))
            }
            _ => String::new(),
        };
        let inputs = self.labels().list(0..self.inputs.len());
        let inputs = if inputs.is_empty() { inputs } else { format!(" from {inputs} (--inputs)") };
        format!("fitting {:?} (--target){inputs}{error}", self.name(self.target))
    }

    /// The rows that have a value in every column that is used.
    pub(super) fn complete_rows(&self) -> Result<Vec<usize>, Error> {
        check_width(self.sheet, self.inputs.len())?;
        let errors = if let Stated::Column(column) = self.error { Some(column) } else { None };
        let mut rows: Vec<_> = (0..self.sheet.frame.rows()).collect();
        for column in self.inputs.iter().copied().chain([self.target]).chain(errors) {
            let (numbers, before) = (self.sheet.numbers(column)?, rows.len());
            rows.retain(|&row| !numbers[row].is_nan());
            if rows.len() < MIN_ROWS && rows.len() < before {
                let (column, complete) = (self.name(column), rows.len());
                return Err(Error::at(
                    self.sheet.name(),
                    ErrorKind::Incomplete { column, complete },
                ));
            }
        }
        Ok(rows)
    }

    pub(super) fn observations(&self, rows: &[usize]) -> Result<Observations, Error> {
        let values = |column: usize| -> Result<Vec<f64>, Error> {
            let numbers = self.sheet.numbers(column)?;
            Ok(rows.iter().map(|&row| numbers[row]).collect())
        };
        let sigma = match &self.error {
            Stated::Nothing | Stated::Auto => None,
            Stated::Column(column) => Some(Sigma::Each(values(*column)?)),
            Stated::Given(sigma) => Some(sigma.clone()),
        };
        let columns = self.inputs.iter().map(|&column| values(column)).collect::<Result<_, _>>()?;
        Observations::new(columns, values(self.target)?, sigma).map_err(|error| match error {
            Unusable::Value { row, .. } | Unusable::Sigma { row: Some(row), .. } => {
                Error::at(self.sheet.place(rows[row]), error)
            }
            Unusable::Sigma { row: None, .. } => {
                ErrorKind::Option(format!("--sigma: {error}")).into()
            }
            _ => Error::at(self.sheet.name(), error),
        })
    }
}

fn check_width(sheet: &Sheet, inputs: usize) -> Result<(), Error> {
    if inputs <= MAX_COLUMNS {
        Ok(())
    } else {
        Err(Error::at(sheet.name(), Unusable::TooManyColumns(inputs)))
    }
}
