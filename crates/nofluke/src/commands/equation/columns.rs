//! Which columns are the target, the inputs and the error.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use equation_finder::{Observations, Sigma, Unusable};
use formula::Names;
use table_io::Sheet;
use views::equation::Labels;

use super::Args;

/// Words that mark a column as an error bar.
const ERROR_WORDS: [&str; 9] =
    ["sigma", "error", "err", "stderr", "sd", "std", "stdev", "uncertainty", "unc"];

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

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether `name` is `target`'s own with a word for an error, as `period_err` is.
fn is_error_of(name: &str, target: &str) -> bool {
    let (marks, rest): (Vec<_>, Vec<_>) =
        words(name).into_iter().partition(|word| ERROR_WORDS.contains(&word.as_str()));
    marks.len() == 1 && !rest.is_empty() && words(target).starts_with(&rest)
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

impl<'a> Selection<'a> {
    pub(super) fn new(sheet: &'a Sheet, args: &'a Args) -> anyhow::Result<Self> {
        let name = |column: usize| sheet.frame.columns[column].name.as_str();
        let stated = args.sigma.as_ref().map(|text| Error::parse(text, sheet)).transpose()?;
        let named = args.inputs.iter().map(|input| sheet.find("--inputs", input.trim()));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let mut numeric: Vec<_> =
            (0..sheet.frame.columns.len()).filter(|&c| sheet.is_numeric(c)).collect();
        numeric.retain(|&column| stated != Some(Error::Column(column)));
        let is_error_bar =
            |column: usize| numeric.iter().any(|&other| is_error_of(name(column), name(other)));
        let target = match &args.target {
            Some(target) => sheet.find("--target", target)?,
            None => *numeric
                .iter()
                .rfind(|&&column| !named.contains(&column) && !is_error_bar(column))
                .with_context(|| {
                    format!(
                        "{}: no column of numbers is left to be the target",
                        args.file.display()
                    )
                })?,
        };
        let own_bar = numeric
            .iter()
            .find(|&&column| is_error_of(name(column), name(target)) && !named.contains(&column));
        let error =
            stated.or(own_bar.map(|&column| Error::Column(column))).unwrap_or(Error::Unstated);
        ensure!(
            error != Error::Column(target),
            "--sigma names the target; give the column of its errors"
        );
        ensure!(
            !named.contains(&target),
            "--inputs holds the target, {:?}; leave it out",
            name(target)
        );
        let others =
            numeric.iter().copied().filter(|&column| column != target && !is_error_bar(column));
        let mut inputs = if named.is_empty() { others.collect() } else { named };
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

    /// Drops each input that has an empty or bad cell, unless its place `is_needed`.
    pub(super) fn keep_complete_or(&mut self, is_needed: impl Fn(usize) -> bool) {
        let is_complete =
            |column| self.sheet.numbers(column).is_ok_and(|all| all.iter().all(|x| !x.is_nan()));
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
