//! Coverage by size, beside HR's, an exhaustive search's and a random background's.

use concept_former::{Settings, Theory};
use metrics::Coverage;
use report::{Cell, Figure, Table};
use views::row;

use super::form;
use crate::Error;

const SIZES: [usize; 5] = [5, 7, 8, 9, 11];
/// The largest size at which every concept fits within a search's memory.
const EXHAUSTIVE: usize = 8;
/// What Colton, Bundy and Walsh report: all 52 for 1 to 5, and around 90% of the 203 for 1 to 6.
const HR: [(usize, usize); 2] = [(5, 52), (6, 183)];

pub(super) struct Reach {
    count: usize,
    pub(super) theory: Theory,
    exhaustive: Coverage,
    random: Coverage,
}

impl Reach {
    pub(super) fn measure(count: usize, seed: u64) -> Result<Self, Error> {
        let settings = Settings { seed, ..Settings::default() };
        let every = Settings { exhaustive_to: Some(EXHAUSTIVE), ..Settings::default() };
        Ok(Self {
            count,
            theory: form(count, &settings)?,
            exhaustive: form(count, &every)?.coverage(),
            random: concept_former::random_control(count, &settings)?,
        })
    }

    pub(super) fn finding(&self) -> String {
        let (ours, random) = (self.theory.coverage(), &self.random);
        format!(
            "The theory of 1 to {} reaches {} of its {} categorisations, at a mean size of {}. Random \
             tables in place of arithmetic reach {}, at {}, so coverage does not show that the \
             concepts mean anything.",
            self.count,
            ours.reached(),
            metrics::bell(self.count),
            Cell::fixed(ours.mean_size(), 1),
            random.reached(),
            Cell::fixed(random.mean_size(), 1),
        )
    }

    pub(super) fn figure(&self) -> Figure {
        views::concepts::coverage(&self.theory, Some(&self.random))
    }
}

pub(super) fn table(reaches: &[Reach]) -> Table {
    let sizes = SIZES.map(|size| format!("≤{size}"));
    let columns = ["n", "Bell", "search"].map(String::from).into_iter().chain(sizes);
    let mut table = Table::new(
        "Categorisations reached, by size of definition",
        columns.chain(["any".into(), "mean size".into()]),
    );
    for Reach { count, theory, exhaustive, random } in reaches {
        let ours = theory.coverage();
        let start = |name: &str| {
            row![*count, ours.possible().map_or(Cell::Absent, Cell::from), name].into_iter()
        };
        for (name, coverage) in [("nofluke", &ours), ("Random", random)] {
            let end = row![coverage.reached(), Cell::fixed(coverage.mean_size(), 1)];
            table
                .push(start(name).chain(SIZES.map(|size| coverage.within(size).into())).chain(end));
        }
        let tried = SIZES.into_iter().filter(|&size| size <= EXHAUSTIVE);
        table.push(start("Exhaustive").chain(tried.map(|size| exhaustive.within(size).into())));
        if let Some(&(_, reached)) = HR.iter().find(|(n, _)| n == count) {
            table.push(start("HR").chain(SIZES.map(|_| Cell::Absent)).chain(row![reached]));
        }
    }
    table.note(format!(
        "The exhaustive search tries every concept up to size {EXHAUSTIVE}. The random background is \
         one draw, with as many rows in each table as divides, ×, + and ≤ have. HR's figure for \
         n = 6 is published as around 90%."
    ))
}
