//! Which columns are the target, the inputs and the error.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use equation_finder::{Observations, Sigma, Unusable};
use formula::Names;
use table_io::Sheet;
use views::equation::Labels;

use super::Args;
use super::roles::{follows_as_error, is_counter, is_error_of, varies};

/// What `--sigma` says.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Error {
    Unstated,
    Auto,
    Column(usize),
    Given(Sigma),
}

pub(super) struct Selection<'a> {
    sheet: &'a Sheet,
    file: &'a Path,
    target: usize,
    inputs: Vec<usize>,
    pub(super) error: Error,
}

impl Error {
    fn parse(text: &str, sheet: &Sheet) -> anyhow::Result<Self> {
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

/// The last of `columns` that varies, or the one before it if it looks like that one's error.
fn usual_target(sheet: &Sheet, columns: impl Iterator<Item = usize>) -> Option<usize> {
    let last = columns.max_by_key(|&column| varies(sheet, column))?;
    Some(last - usize::from(follows_as_error(sheet, last)))
}

impl<'a> Selection<'a> {
    pub(super) fn new(sheet: &'a Sheet, args: &'a Args) -> anyhow::Result<Self> {
        let name = |column: usize| sheet.frame.columns[column].name.as_str();
        let stated = args.sigma.as_ref().map(|text| Error::parse(text, sheet)).transpose()?;
        let named = args.inputs.iter().map(|input| sheet.find("--inputs", input.trim()));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let mut numeric: Vec<_> =
            (0..sheet.frame.columns.len()).filter(|&c| sheet.is_numeric(c)).collect();
        numeric.retain(|&column| stated != Some(Error::Column(column)));
        let is_free = |column: &usize| !named.contains(column);
        let is_error_bar = |column| numeric.iter().any(|&other| is_error_of(sheet, column, other));
        let is_measured = |&column: &usize| !is_error_bar(column) && !is_counter(sheet, column);
        let measured: Vec<_> = numeric.iter().copied().filter(is_measured).collect();
        let target = match &args.target {
            Some(target) => sheet.find("--target", target)?,
            None => usual_target(sheet, measured.iter().copied().filter(is_free)).with_context(
                || {
                    format!(
                        "{}: no column of numbers is left to be the target",
                        args.file.display()
                    )
                },
            )?,
        };
        let is_own_bar = |&column: &usize| {
            is_error_of(sheet, column, target)
                || column == target + 1 && follows_as_error(sheet, column)
        };
        let own_bar = numeric.iter().copied().filter(is_free).find(is_own_bar);
        let error = stated.or(own_bar.map(Error::Column)).unwrap_or(Error::Unstated);
        ensure!(
            error != Error::Column(target),
            "--sigma names the target; give the column of its errors"
        );
        ensure!(
            !named.contains(&target),
            "--inputs holds the target, {:?}; leave it out",
            name(target)
        );
        // A counter is an input only if there is no other, or if a formula may name it.
        let has_counters = args.form.is_some() || measured.iter().all(|&column| column == target);
        let is_input = |&column: &usize| {
            column != target
                && own_bar != Some(column)
                && (measured.contains(&column) || has_counters && !is_error_bar(column))
        };
        let others = numeric.iter().copied().filter(is_input).collect();
        let mut inputs = if named.is_empty() { others } else { named.clone() };
        inputs.sort_unstable();
        inputs.dedup();
        ensure!(
            !inputs.is_empty() || args.form.is_some(),
            "{}: an equation needs a column of numbers beside {:?}; for a series in time, use `nofluke forecast`",
            args.file.display(),
            name(target)
        );
        Ok(Self { sheet, file: &args.file, target, inputs, error })
    }

    fn name(&self, column: usize) -> String {
        self.sheet.frame.columns[column].name.clone()
    }

    pub(super) fn labels(&self) -> Labels {
        let inputs = Names::new(self.inputs.iter().map(|&column| self.name(column)).collect());
        Labels { inputs, target: self.name(self.target) }
    }

    /// Drops each input that is a counter or has an empty or bad cell, unless its place `is_needed`.
    pub(super) fn keep_complete_or(&mut self, is_needed: impl Fn(usize) -> bool) {
        let is_complete = |column| {
            !is_counter(self.sheet, column)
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
            Error::Column(column) => {
                format!(", with errors from {:?} (--sigma)", self.name(column))
            }
            _ => String::new(),
        };
        let inputs = self.labels().list(0..self.inputs.len());
        let inputs = if inputs.is_empty() { inputs } else { format!(" from {inputs} (--inputs)") };
        format!("fitting {:?} (--target){inputs}{error}", self.name(self.target))
    }

    pub(super) fn place(&self, row: usize) -> String {
        format!("{}: line {}", self.file.display(), self.sheet.line(row))
    }

    /// The rows that have a value in every column that is used.
    pub(super) fn complete_rows(&self) -> anyhow::Result<Vec<usize>> {
        let errors = if let Error::Column(column) = self.error { Some(column) } else { None };
        let mut rows: Vec<_> = (0..self.sheet.frame.rows()).collect();
        for column in self.inputs.iter().copied().chain([self.target]).chain(errors) {
            let (numbers, before) = (self.sheet.numbers(column)?, rows.len());
            rows.retain(|&row| !numbers[row].is_nan());
            if rows.len() < equation_finder::MIN_ROWS && rows.len() < before {
                bail!(
                    "{}: {:?} is empty in so many rows that {} complete; fill it, or choose other --inputs",
                    self.file.display(),
                    self.name(column),
                    if rows.is_empty() { "none is" } else { "only one is" }
                );
            }
        }
        Ok(rows)
    }

    pub(super) fn observations(&self, rows: &[usize]) -> anyhow::Result<Observations> {
        let values = |column: usize| -> anyhow::Result<Vec<f64>> {
            let numbers = self.sheet.numbers(column)?;
            Ok(rows.iter().map(|&row| numbers[row]).collect())
        };
        let sigma = match &self.error {
            Error::Unstated | Error::Auto => None,
            Error::Column(column) => Some(Sigma::Each(values(*column)?)),
            Error::Given(sigma) => Some(sigma.clone()),
        };
        let columns = self.inputs.iter().map(|&column| values(column)).collect::<Result<_, _>>()?;
        Observations::new(columns, values(self.target)?, sigma).map_err(|error| {
            let place = match error {
                Unusable::Value { row, .. } | Unusable::Sigma { row: Some(row), .. } => {
                    self.place(rows[row])
                }
                Unusable::Sigma { row: None, .. } => "--sigma".into(),
                _ => self.file.display().to_string(),
            };
            anyhow::Error::new(error).context(place)
        })
    }
}
