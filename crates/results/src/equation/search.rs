//! What a search finds beside its equation.

use equation_finder::Unsnapped;
use formula::Style;
use schemars::JsonSchema;
use serde::Serialize;

use super::fit::Equation;
use super::labels::Labels;

/// Another equation that fits.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Rival {
    /// The equation.
    #[serde(flatten)]
    pub equation: Equation,
    /// The log of the odds against it, beside the best equation.
    pub log_odds_against: f64,
}

/// How a search went.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Search {
    /// The rows that were left out while the form was chosen.
    pub outliers: Option<Outliers>,
    /// The best form, if it was luck and so gave way to a constant.
    pub discarded: Option<Equation>,
    /// The equation with its simple numbers measured.
    pub unsnapped: Option<Equation>,
    /// For rows on a grid, the law found one variable at a time.
    pub generalisation: Option<Generalisation>,
    /// The forms that fit better than every smaller one, smallest first.
    pub front: Vec<FrontPoint>,
    /// The last stage that ran.
    pub last_stage: &'static str,
}

/// Rows that lie far from a law that suits all the others.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outliers {
    /// Their places among the complete rows, counted from 0.
    pub rows: Vec<usize>,
    /// The equation without them.
    pub equation_without: Equation,
}

/// A law found one variable at a time.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Generalisation {
    /// The steps, each before those for its constants.
    pub steps: Vec<GeneralisationStep>,
    /// Their laws put together, and fitted to all rows.
    pub equation: Equation,
}

/// The form of the target, or of a constant of an earlier step.
#[derive(Debug, Serialize, JsonSchema)]
pub struct GeneralisationStep {
    /// The quantity and its form.
    pub law: String,
    /// How many slices share the form.
    pub slices: usize,
    /// How many of them reject it.
    pub dissenting: usize,
    /// How many of the slices' own forms they all accept.
    pub acceptable_forms: usize,
    /// Whether its constants are numbers, with no laws of their own.
    #[serde(skip)]
    pub is_final: bool,
}

/// The best form of its size.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FrontPoint {
    /// Its nodes.
    pub size: usize,
    /// The root mean square of its residuals, over that of the best equation's.
    pub misfit: f64,
    /// The form in Python.
    pub python: String,
    /// The form for reading.
    #[serde(skip)]
    pub text: String,
}

impl Search {
    pub(super) fn new(found: &equation_finder::Finding, labels: &Labels) -> Self {
        let point = |equation_finder::FrontPoint { formula, misfit }: &_| FrontPoint {
            size: formula.size(),
            misfit: *misfit,
            python: formula.print_exact(Style::Python, &labels.inputs),
            text: labels.rough(formula),
        };
        let unsnapped = |Unsnapped { equation, snapped_to }| {
            let mut equation = Equation::new(equation, labels);
            let constants = equation.constants.iter_mut().zip(snapped_to);
            constants.for_each(|(constant, number)| constant.snapped_to = Some(number));
            equation
        };
        let outliers = |equation_finder::Outliers { rows, equation }| Outliers {
            rows,
            equation_without: Equation::new(equation, labels),
        };
        Self {
            outliers: found.outliers.clone().map(outliers),
            discarded: found.discarded.clone().map(|form| Equation::new(form, labels)),
            unsnapped: found.unsnapped.clone().map(unsnapped),
            generalisation: found
                .generalisation
                .clone()
                .map(|own| Generalisation::new(own, labels)),
            front: found.front.iter().map(point).collect(),
            last_stage: found.stage.name(),
        }
    }
}

impl Generalisation {
    /// Constants that have laws of their own are called `A1`, `A2` and so on.
    pub fn new(found: equation_finder::Generalisation, labels: &Labels) -> Self {
        let step = |step: equation_finder::Step| {
            let form = step.form.print(Style::Text, &labels.inputs, |slot, value| {
                let name = step.first_constant.map(|first| labels.numbered('A', first + slot));
                name.unwrap_or_else(|| wording::rounded(value, 4))
            });
            GeneralisationStep {
                law: match step.quantity {
                    Some(number) => format!("{} = {form}", labels.numbered('A', number)),
                    None => labels.equated(&form),
                },
                slices: step.slices,
                dissenting: step.dissenting,
                acceptable_forms: step.acceptable,
                is_final: step.first_constant.is_none(),
            }
        };
        let steps = found.steps.into_iter().map(step).collect();
        Self { steps, equation: Equation::new(found.equation, labels) }
    }
}
