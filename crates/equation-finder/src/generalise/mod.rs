//! FAHRENHEIT's generalisation: a law for rows on a grid, one variable at a time.
//!
//! Slices in one variable share a form. Each of its constants, with its error, is then a
//! measurement over the other variables, whose law is found in the same way. Two impasses must not
//! halt this. Slices may accept several forms, so forms are ranked on all slices together. No form
//! may suit them all, so their forms are then joined, and the best goes on with widened errors.

mod common;
mod grid;

use std::collections::BTreeMap;

use common::common_form;
use control::{Effort, Monitor};
use formula::normal::Sum;
use formula::{Formula, Op};
use grid::Grid;

use crate::search::Search;
use crate::{Constant, Equation, Observations, Settings, Sigma, Stage};

/// The most rows of a slice that are searched.
const SLICE_ROWS: usize = 128;
/// The most steps. A law that needs more is not a small one.
const MAX_STEPS: usize = 24;

/// A law found one variable at a time.
#[derive(Debug, Clone)]
pub struct Generalisation {
    /// The steps, each before those for its constants.
    pub steps: Vec<Step>,
    /// Their laws put together, and fitted to all rows.
    pub equation: Equation,
}

/// The form of one quantity.
#[derive(Debug, Clone)]
pub struct Step {
    /// The target, or else a constant of an earlier step, by its number.
    pub quantity: Option<usize>,
    /// The form, over the original columns.
    pub form: Formula,
    /// The number of the form's first constant, unless its constants are final.
    pub first_constant: Option<usize>,
    /// How many slices share the form.
    pub slices: usize,
    /// How many of them reject it.
    pub dissenting: usize,
    /// How many of the slices' own forms they all accept.
    pub acceptable: usize,
}

/// The law and its steps, if the rows lie on a grid.
pub(crate) fn generalise(
    rows: &Observations,
    settings: Settings,
    monitor: &Monitor,
) -> Option<(Sum, Vec<Step>)> {
    let variables: Vec<_> = (0..rows.columns.len()).collect();
    let grid = (!monitor.is_halted()).then(|| Grid::of(rows))??;
    let settings = Settings {
        effort: settings.effort.min(Effort::QUICK),
        last_stage: Stage::Sums,
        ..settings
    };
    let mut generaliser = Generaliser { settings, monitor, steps: Vec::new(), constants: 0 };
    let law = generaliser.by_slices(rows, &grid, &variables, None)?;
    Some((law.normal_form(), generaliser.steps))
}

struct Generaliser<'a> {
    settings: Settings,
    monitor: &'a Monitor,
    steps: Vec<Step>,
    constants: usize,
}

/// `formula` with each node replaced by the formula that `replacement` gives for it, if any.
fn replace(formula: &Formula, replacement: impl Fn(Op) -> Option<Formula>) -> Formula {
    let nodes = formula.0.nodes().flat_map(|&op| replacement(op).map_or(vec![op], Vec::from));
    Formula::try_from(Vec::from_iter(nodes)).expect("leaves were replaced by whole formulas")
}

fn with_constant(formula: &Formula, replacement: impl Fn(usize) -> Option<Formula>) -> Formula {
    replace(formula, |op| match op {
        Op::Constant { slot, .. } => replacement(slot.into()),
        _ => None,
    })
}

/// The columns of `variables` in their original places, with the others left empty.
fn original(columns: &[Vec<f64>], variables: &[usize]) -> Vec<Vec<f64>> {
    let mut all = vec![Vec::new(); variables.last().map_or(0, |last| last + 1)];
    variables.iter().zip(columns).for_each(|(&variable, column)| all[variable].clone_from(column));
    all
}

fn over(formula: &Formula, variables: &[usize]) -> Formula {
    replace(formula, |op| match op {
        Op::Variable(place) => {
            Some(Formula::leaf(Op::Variable(variables[usize::from(place)] as u16)))
        }
        _ => None,
    })
}

impl Generaliser<'_> {
    fn search(&self, rows: &Observations) -> Search<'_> {
        let mut search =
            Search::new(rows.draw(SLICE_ROWS, self.settings.seed), self.settings, self.monitor);
        search.run(self.settings.last_stage);
        search
    }

    /// The law of a quantity whose columns are the original `variables`.
    fn law(
        &mut self,
        rows: &Observations,
        variables: &[usize],
        quantity: Option<usize>,
    ) -> Option<Formula> {
        if self.steps.len() >= MAX_STEPS || self.monitor.is_halted() {
            return None;
        }
        if let Some(grid) = Grid::of(rows) {
            return self.by_slices(rows, &grid, variables, quantity);
        }
        let equation = self.search(rows).leader?;
        let (form, dissenting) =
            (over(&equation.formula, variables), usize::from(!equation.fits()));
        let acceptable = 1 - dissenting;
        self.steps.push(Step {
            quantity,
            form: form.clone(),
            first_constant: None,
            slices: 1,
            dissenting,
            acceptable,
        });
        Some(form)
    }

    fn by_slices(
        &mut self,
        rows: &Observations,
        grid: &Grid,
        variables: &[usize],
        quantity: Option<usize>,
    ) -> Option<Formula> {
        let slices: Vec<_> =
            grid.slices.iter().map(|slice| rows.select(slice, &[grid.variable])).collect();
        let (shared, acceptable) = common_form(&slices, self.monitor, |slice| self.search(slice))?;
        let (form, first) =
            (over(&shared.sum.formula(), &[variables[grid.variable]]), self.constants);
        let (count, dissenting) = (form.constants().len(), shared.dissenting());
        self.constants += count;
        self.steps.push(Step {
            quantity,
            form: form.clone(),
            first_constant: Some(first),
            slices: slices.len(),
            dissenting,
            acceptable,
        });

        let others: Vec<_> = (0..variables.len()).filter(|&other| other != grid.variable).collect();
        let held = rows.select(&Vec::from_iter(grid.slices.iter().map(|slice| slice[0])), &others);
        let kept: Vec<_> = others.iter().map(|&other| variables[other]).collect();
        let (widening, mut fits, mut laws) = (shared.widening(), shared.fits, BTreeMap::new());
        // Constants that trade off against each other each look vague. So those within the form go
        // first, and the slices are refitted with each law that is found.
        let linear = form.linear_constants();
        for slot in (0..count).filter(|slot| !linear.contains(slot)).chain(linear.iter().copied()) {
            let error = |c: &Constant| (c.error * widening).max(1e-9 * c.value.abs());
            let (values, errors) =
                fits.iter().map(|fit| fit.constants[slot]).map(|c| (c.value, error(&c))).unzip();
            let measured =
                Observations::new(held.columns.clone(), values, Some(Sigma::Each(errors))).ok()?;
            let law = self.law(&measured, &kept, Some(first + slot))?;
            let values = law.evaluate(&original(&held.columns, &kept), slices.len());
            for ((fit, slice), value) in fits.iter_mut().zip(&slices).zip(values) {
                let known = with_constant(&fit.formula, |own| {
                    (own == slot).then(|| Formula::leaf(Op::Number(value)))
                });
                *fit = Equation::fit(&known, slice, self.monitor).ok()?;
            }
            laws.insert(slot, law);
        }
        // The normal form gives the laws' constants slots of their own.
        Some(with_constant(&form, |slot| laws.get(&slot).cloned()).normal_form().formula())
    }
}
