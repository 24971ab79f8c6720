#![doc = include_str!("../README.md")]

use std::convert::Infallible;

use formula::normal::Role;
use formula::{Data, Formula, Names, ParseError, Patience};
use rand::{Rng, RngExt};

/// The rows on which an equation is set beside the law.
const PROBES: usize = 200;

/// A formula, with the range of each of its variables.
#[derive(Debug, Clone)]
pub struct KnownLaw {
    /// The truth.
    pub formula: Formula,
    /// Its variables.
    pub names: Names,
    /// The least and the greatest value of each.
    pub ranges: Vec<[f64; 2]>,
}

impl KnownLaw {
    /// Reads a formula over `variables`, each of which is a name and a range.
    pub fn new(formula: &str, variables: &[(&str, f64, f64)]) -> Result<Self, ParseError> {
        let names = Names::new(variables.iter().map(|(name, ..)| (*name).into()).collect());
        let ranges = variables.iter().map(|&(_, low, high)| [low, high]).collect();
        Ok(Self { formula: Formula::parse(formula, &names)?.formula, names, ranges })
    }

    /// The law at each row of `columns`, with normal noise of this `share` of its value.
    pub fn measure(&self, columns: &[Vec<f64>], share: f64, rng: &mut impl Rng) -> Vec<f64> {
        let values = self.formula.evaluate(columns, columns[0].len());
        values.into_iter().map(|value| value * (1.0 + share * walk_gen::normal(rng))).collect()
    }

    /// The columns of uniformly random settings, and a measurement at each row of them.
    pub fn sample(&self, rows: usize, share: f64, seed: u64) -> (Vec<Vec<f64>>, Vec<f64>) {
        let rng = &mut walk_gen::stream(seed, 0);
        let columns = settings(&self.ranges, rows, rng);
        let target = self.measure(&columns, share, rng);
        (columns, target)
    }

    /// A simulated apparatus, which measures one setting at a time.
    pub fn rig(&self, share: f64, seed: u64) -> impl FnMut(&[f64]) -> Result<f64, Infallible> {
        let mut rng = evo_engine::stream(seed, u64::MAX, 0);
        move |settings| {
            let columns: Vec<_> = settings.iter().map(|&setting| vec![setting]).collect();
            Ok(self.measure(&columns, share, &mut rng)[0])
        }
    }

    /// Whether `found`, with its coefficients refitted, is the law to six digits, also on twice the
    /// range. It must be close as it stands, and at most twice the law's size.
    pub fn is_recovered_by(&self, found: &Formula) -> bool {
        let mut sum = found.normal_form();
        let size = sum.formula().size();
        sum.for_each_number(&mut |number, role| number.free |= role == Role::Coefficient);
        let widen = |&[low, high]: &[f64; 2]| {
            let below = (low - (high - low) / 2.0).max(low / 2.0).min(low);
            [below, below + 2.0 * (high - low)]
        };
        let own = Probe::new(self, &self.ranges);
        let wide = Probe::new(self, &Vec::from_iter(self.ranges.iter().map(widen)));
        let data = Data { columns: &own.columns, target: &own.values, weights: &own.weights };
        size <= 2 * self.formula.normal_form().formula().size()
            && own.share_within(found, 0.05) >= 0.5
            && (sum.formula().fit(data, Patience::FULL))
                .is_ok_and(|refit| wide.share_within(&refit.formula, 1e-6) >= 0.9)
    }
}

fn settings(ranges: &[[f64; 2]], rows: usize, rng: &mut impl Rng) -> Vec<Vec<f64>> {
    let column =
        |&[low, high]: &[f64; 2]| (0..rows).map(|_| rng.random_range(low..=high)).collect();
    ranges.iter().map(column).collect()
}

/// The law's exact values at some settings.
struct Probe {
    columns: Vec<Vec<f64>>,
    values: Vec<f64>,
    /// About one over each value.
    weights: Vec<f64>,
}

impl Probe {
    fn new(law: &KnownLaw, ranges: &[[f64; 2]]) -> Self {
        let columns = settings(ranges, PROBES, &mut walk_gen::stream(0, 1));
        let values = law.formula.evaluate(&columns, PROBES);
        let floor = 0.1 * metrics::typical_size(&values);
        let weights = values.iter().map(|value| 1.0 / value.abs().max(floor)).collect();
        Self { columns, values, weights }
    }

    /// Of the settings where the law has a value, the share where `formula` is within `tolerance`.
    fn share_within(&self, formula: &Formula, tolerance: f64) -> f64 {
        let rows = formula.evaluate(&self.columns, PROBES).into_iter().zip(&self.values);
        let defined = rows.zip(&self.weights).filter(|((_, truth), _)| truth.is_finite());
        let close = defined.clone().filter(|&((a, b), weight)| (a - b).abs() * weight < tolerance);
        close.count() as f64 / defined.count() as f64
    }
}

#[test]
fn a_law_is_recovered_by_its_own_form_and_not_by_a_close_approximation() {
    let law = KnownLaw::new("2.5*x/(3 + x)", &[("x", 1.0, 2.0)]).unwrap();
    let recovers = |text| law.is_recovered_by(&Formula::parse(text, &law.names).unwrap().formula);
    assert!(recovers("1/(0.41 + 1.19/x)"));
    assert!(!recovers("0.63*x^(2/3)") && !recovers("25*x/(3 + x)"));
}
