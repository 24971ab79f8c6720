//! Fitting the user's own formula, as it is written.

use control::Monitor;
use evo_engine::stream;
use formula::{Data, Fit, Formula, Patience};
use rand::RngExt;
use rayon::prelude::*;

use crate::judge::ROUGH_FIT;
use crate::noise::{Noise, Sigma};
use crate::search::rough_weights;
use crate::{Equation, Observations};

/// Where constants have no starting value: how many are guessed, on how many rows, and how many of
/// the guesses are followed to the end.
const GUESSES: u64 = 600;
const GUESS_ROWS: usize = 256;
const FOLLOWED: usize = 60;
const FOLLOWING: Patience = Patience { trials: 200, tolerance: 1e-9 };
/// Misfits within this ratio are equal for all that the rows can tell.
const AS_GOOD: f64 = 1.0 + 1e-4;

/// Why a formula cannot be fitted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TheoryError {
    /// The rows cannot determine so many constants.
    #[error(
        "it has {constants} constants, but the rows hold only {settings} distinct settings; add rows or drop a constant"
    )]
    TooManyConstants {
        /// How many it has.
        constants: usize,
        /// How many there could be.
        settings: usize,
    },
    /// No constants that were tried make it finite.
    #[error("it has no finite value on this row; check the row, or start its constants elsewhere")]
    NotFinite {
        /// A row where it fails, counted from 0.
        row: usize,
    },
}

/// How rows are weighted when no error is stated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weighting {
    /// Equally: ordinary least squares, as references give it. Repeats serve only the verdict.
    Equal,
    /// By the constant or proportional error that the rows support, as in a search.
    Determined,
}

/// Fits every constant of `formula`. Those without a value in `starts` are searched for, until
/// `monitor` is overdue.
pub fn fit_theory(
    formula: &Formula,
    starts: &[Option<f64>],
    rows: &Observations,
    weighting: Weighting,
    seed: u64,
    monitor: &Monitor,
) -> Result<Equation, TheoryError> {
    let slots = 0..formula.constants().len();
    let starts = &Vec::from_iter(slots.map(|slot| starts.get(slot).copied().flatten()));
    let (constants, settings) = (starts.len(), rows.settings(starts.len()));
    if constants > settings {
        return Err(TheoryError::TooManyConstants { constants, settings });
    }
    let is_equal = weighting == Weighting::Equal && !matches!(rows.noise, Noise::Stated(_));
    let sigmas = |rows: &Observations| match is_equal {
        true => vec![Sigma::Constant(metrics::typical_size(&rows.target))],
        false => rows.noise.sigmas(&rows.target),
    };
    let fit = |formula: &Formula, rows: &Observations, patience| {
        let weights = rough_weights(&sigmas(rows)[0], &rows.target);
        formula
            .fit_until(
                Data { columns: &rows.columns, target: &rows.target, weights: &weights },
                patience,
                |_| monitor.is_overdue(),
            )
            .ok()
    };
    let given =
        formula.clone().with_constants(&Vec::from_iter(starts.iter().map(|s| s.unwrap_or(1.0))));
    let sample = rows.draw(GUESS_ROWS, seed);
    let follow = |guess: &Formula, patience| {
        fit(guess, &sample, patience).filter(|fit| !has_run_away(guess, &fit.formula))
    };
    let guesses = guesses(&given, starts, &sample, seed);
    let guesses =
        best(guesses.par_iter().filter_map(|guess| follow(guess, ROUGH_FIT)).collect(), &sample);
    let followed =
        guesses.par_iter().take(FOLLOWED).filter_map(|guess| follow(&guess.formula, FOLLOWING));
    let found = best(followed.collect(), &sample).into_iter().map(|fit| fit.formula);
    let patience = Patience {
        trials: Patience::FULL.trials.min(100 + 2_000_000 / rows.rows()),
        ..Patience::FULL
    };
    let fitted = found.chain([given.clone()]).find_map(|start| fit(&start, rows, patience));
    let fitted = fitted.map(|fitted| {
        let mirrored =
            with_signs_of(&fitted.formula, starts).and_then(|start| fit(&start, rows, patience));
        mirrored.filter(|other| other.chi_square <= fitted.chi_square * AS_GOOD).unwrap_or(fitted)
    });
    let equation =
        fitted.and_then(|fit| Equation::fit_among(&fit.formula, rows, sigmas(rows), monitor).ok());
    let mut equation = equation.ok_or_else(|| {
        let values = given.evaluate(&rows.columns, rows.rows());
        TheoryError::NotFinite {
            row: values.iter().position(|value| !value.is_finite()).unwrap_or(0),
        }
    })?;
    if is_equal
        && let Ok(weighted) = Equation::fit(&equation.formula, rows, monitor)
        && weighted.test.is_some()
    {
        (equation.test, equation.sigma, equation.deviations) =
            (weighted.test, weighted.sigma, weighted.deviations);
    }
    Ok(equation)
}

/// The formula with the signs that its constants started with, if any has changed. A width that is
/// squared fits as well with either sign, and the user has said which one is meant.
fn with_signs_of(formula: &Formula, starts: &[Option<f64>]) -> Option<Formula> {
    let fitted = formula.constants();
    let signed =
        fitted.iter().zip(starts).map(|(value, start)| value.copysign(start.unwrap_or(*value)));
    let signed: Vec<_> = signed.collect();
    (signed != fitted).then(|| formula.clone().with_constants(&signed))
}

/// Whether a nonlinear constant has grown so far that it has lost digits, as a phase can.
fn has_run_away(guess: &Formula, fitted: &Formula) -> bool {
    let (before, after, linear) = (guess.constants(), fitted.constants(), guess.linear_constants());
    (0..before.len()).any(|slot| {
        !linear.contains(&slot)
            && before[slot] != 0.0
            && after[slot].abs() > 1e6 * before[slot].abs()
    })
}

/// Best first. Evenly spaced rows cannot tell a wave from its aliases, so of fits that are as good
/// as each other the smoothest comes first, and then that with the plainest constants.
fn best(mut fits: Vec<Fit>, rows: &Observations) -> Vec<Fit> {
    fits.sort_by(|a, b| a.chi_square.total_cmp(&b.chi_square));
    let ties = fits.partition_point(|fit| fit.chi_square <= fits[0].chi_square * AS_GOOD);
    let smoothest =
        fits[..ties].iter().map(|fit| roughness(&fit.formula, rows)).fold(f64::MAX, f64::min);
    fits[..ties].sort_by_cached_key(|fit| {
        let constants = fit.formula.constants();
        let negatives = constants.iter().filter(|&&value| value < 0.0).count();
        let size: f64 = constants.iter().map(|value| libm::log1p(value.abs())).sum();
        (roughness(&fit.formula, rows) > 1.01 * smoothest, negatives, size.to_bits())
    });
    fits
}

/// How much the values change when every variable is nudged.
fn roughness(formula: &Formula, rows: &Observations) -> f64 {
    let nudge = |column: &Vec<f64>| column.iter().map(|x| x * (1.0 + 1e-7)).collect();
    let nudged: Vec<_> = rows.columns.iter().map(nudge).collect();
    let [here, there] = [&rows.columns, &nudged].map(|at| formula.evaluate(at, rows.rows()));
    numerics::sum_pairs(&here, &there, |a, b| (a - b).abs())
}

/// Copies of `given` whose nonlinear constants without a start have sizes drawn from the data's own.
fn guesses(
    given: &Formula,
    starts: &[Option<f64>],
    rows: &Observations,
    seed: u64,
) -> Vec<Formula> {
    let linear = given.linear_constants();
    let open: Vec<_> =
        (0..starts.len()).filter(|s| starts[*s].is_none() && !linear.contains(s)).collect();
    let mut used: Vec<_> = given.variables().map(|variable| &rows.columns[variable]).collect();
    used.push(&rows.target);
    let guess = |number: u64| {
        let (mut rng, mut values) = (stream(seed, 1, number), given.constants());
        for &slot in open.iter().filter(|_| number > 0) {
            let mut size = || {
                metrics::typical_size(&[
                    used[rng.random_range(0..used.len())][rng.random_range(0..rows.rows())]
                ])
            };
            let (a, b) = (size(), size());
            let sizes = [1.0, 1.0, a, a, a, 1.0 / a, 1.0 / a, a / b, a * b, 1.0 / (a * b)];
            let spread = if rng.random() { 1.0 } else { libm::exp(rng.random_range(-3.5..3.5)) };
            let sign = if rng.random_ratio(1, 5) { -1.0 } else { 1.0 };
            values[slot] = sign * spread * sizes[rng.random_range(0..sizes.len())];
        }
        given.clone().with_constants(&values)
    };
    (0..if open.is_empty() { 0 } else { GUESSES * open.len().min(4) as u64 }).map(guess).collect()
}
