//! The two impasses that halted BACON's generalisation.

use equation_finder::Observations;
use report::{Document, Table};
use results::equation::Generalisation;
use views::equation::steps;

use super::{Entry, NOISE, known, labels, search};
use crate::Plan;

/// Each with the values of x and of z, and what stands in the way.
const CASES: [(Entry, usize, usize, &str); 2] = [
    (
        ("Slices accept several forms", "2.3*z*x/(9 + x)", &[("x", 1.0, 6.0), ("z", 1.0, 5.0)]),
        6,
        5,
        "One slice is too short to tell gentle curves apart, so the forms are ranked on all slices \
        together.",
    ),
    (
        ("No form suits all slices", "3.7*x^z", &[("x", 1.0, 8.0), ("z", 1.0, 3.0)]),
        8,
        5,
        "Each slice has a power of its own, so their forms are joined in one that holds them all.",
    ),
];

/// Adds a section for each impasse, and returns their steps.
pub(super) fn describe(plan: &Plan, page: &mut Document) -> [Table; 2] {
    CASES.map(|(entry @ (title, truth, _), xs, zs, impasse)| {
        let law = known(entry);
        let level = |variable: usize, step: usize, steps: usize| {
            let [low, high] = law.ranges[variable];
            low + (high - low) * step as f64 / (steps - 1) as f64
        };
        let settings = (0..xs * zs).flat_map(|n| [(level(0, n % xs, xs), level(1, n / xs, zs)); 2]);
        let columns = <[Vec<f64>; 2]>::from(settings.unzip()).to_vec();
        let target = law.measure(&columns, NOISE, &mut walk_gen::stream(plan.seed, 0));
        let rows = Observations::new(columns, target, None).expect("the law has values");
        let found = search(&rows, plan.seed).generalisation;
        let is_law = found.as_ref().is_some_and(|found| law.is_recovered_by(&found.equation.formula));
        let table = found.map(|found| steps::table(&Generalisation::new(found, &labels(&law))));
        let table = table.unwrap_or_else(|| Table::new("No generalisation was reached", ["law"]));
        page.heading(title).paragraph(format!(
            "The truth is y = {truth}, measured twice at each of {xs} × {zs} settings with 1% noise \
            that the finder is not told. {impasse} The result {} the law.",
            if is_law { "is" } else { "is not" }
        ));
        page.table(table.clone());
        table
    })
}
