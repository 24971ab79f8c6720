//! Chosen settings beside a fixed design of the same spacing and uniformly random ones, with the same finder.

use std::cmp::Ordering;

use control::Monitor;
use equation_finder::{Finding, Observations, Settings, Stage, find_from};
use evo_engine::derive_seed;
use experiment_loop::{Inquiry, Outcome, Range, next_search};
use known_laws::KnownLaw;
use metrics::Sample;
use rayon::prelude::*;
use report::{Cell, Table};
use views::row;

use crate::Plan;
use crate::equation::{Entry, known};

const NOISE: f64 = 0.01;
/// The most measurements of any kind.
const BUDGET: usize = 100;

const RIGS: [Entry; 12] = [
    ("Enzyme", "84*s/(2.6 + s)", &[("s", 0.1, 100.0)]),
    ("Charging", "7.3*(1 - exp(-t/1.9))", &[("t", 0.1, 30.0)]),
    ("Column", "1.3 + 2.9/u + 0.37*u", &[("u", 0.5, 30.0)]),
    ("Filter", "4.2/sqrt(1 + (f/37)^2)", &[("f", 1.0, 1000.0)]),
    ("Drag", "0.21*v + 0.043*v^2", &[("v", 0.5, 60.0)]),
    ("Gas", "0.082*T/(V - 0.043)", &[("T", 250.0, 500.0), ("V", 0.3, 10.0)]),
    ("Battery", "E/(R + 0.47)", &[("E", 1.0, 12.0), ("R", 1.0, 100.0)]),
    ("Inhibitor", "6.2*s/(1.7 + s + 0.8*i)", &[("s", 0.2, 40.0), ("i", 0.0, 10.0)]),
    ("Wide swing", "0.7*sqrt(l)*(1 + a^2/16)", &[("l", 0.2, 2.0), ("a", 0.05, 1.2)]),
    ("Momentum", "m*v/sqrt(1 - (v/c)^2)", &[("m", 1.0, 5.0), ("v", 0.1, 1.0), ("c", 2.0, 10.0)]),
    ("Wall", "2.3*A*d/(L + 0.35)", &[("A", 0.5, 5.0), ("d", 5.0, 60.0), ("L", 0.5, 30.0)]),
    ("Catalyst", "1.4*k*a*b/(1 + 0.6*a)", &[("k", 1.0, 5.0), ("a", 0.1, 30.0), ("b", 0.1, 5.0)]),
];

/// The measurements at the first of two searches in a row that found the law, or else the budget.
/// The searches are made only as they are needed.
fn reached(searches: impl Iterator<Item = (usize, bool)>) -> f64 {
    let mut first = None;
    for (measurements, is_law) in searches {
        match first.filter(|_| is_law) {
            Some(_) => break,
            None => first = is_law.then_some(measurements),
        }
    }
    first.unwrap_or(BUDGET) as f64
}

/// The ranges of a law's variables, for an inquiry.
///
/// # Panics
///
/// If one is empty.
pub fn ranges(law: &KnownLaw) -> Vec<Range> {
    law.ranges.iter().map(|&[low, high]| Range::new(low, high).expect("it is a range")).collect()
}

/// When settings that were fixed beforehand reach the law, if the first search has `first` of them.
fn reached_by(rows: &Observations, first: usize, law: &KnownLaw, search: Settings) -> f64 {
    let mut earlier = None::<Finding>;
    let counts = std::iter::successors(Some(first), |&n| Some(next_search(n)));
    reached(counts.take_while(|&count| count <= BUDGET).map(|count| {
        let columns = rows.columns().iter().map(|column| column[..count].into()).collect();
        let rows = Observations::new(columns, rows.target()[..count].into(), None)
            .expect("they were checked");
        let finding = find_from(earlier.as_ref(), &rows, search, &Monitor::default());
        (count, law.is_recovered_by(&earlier.insert(finding).equation.formula))
    }))
}

/// The inquiry's own opening, with the same noise, and then settings that only fill its gaps.
fn fixed_design(inquiry: &Inquiry, outcome: &Outcome, law: &KnownLaw) -> Observations {
    let opening = &outcome.entries[..outcome.rounds[0].measurements];
    let mut settings = opening.iter().map(|entry| entry.measurement.settings.clone()).collect();
    inquiry.fill_space(&mut settings, BUDGET);
    let mut rig = law.rig(NOISE, inquiry.search.seed);
    let values = settings.iter().flat_map(|row| rig(row)).collect();
    let columns = (0..law.ranges.len()).map(|at| settings.iter().map(|row| row[at]).collect());
    Observations::new(columns.collect(), values, None).expect("the rigs give finite values")
}

/// When chosen, fixed and random settings reach the law, when the inquiry ends, and 1 if it ends on
/// the law.
fn trial(law: &KnownLaw, seed: u64) -> [f64; 5] {
    let search = Settings { effort: control::Effort::QUICK, last_stage: Stage::Sums, seed };
    let inquiry = Inquiry { ranges: ranges(law), budget: BUDGET, search };
    let outcome = inquiry.run(&mut law.rig(NOISE, seed), &[], &Monitor::default());
    let outcome = outcome.expect("the rigs give finite values");
    let chosen =
        outcome.rounds.iter().map(|round| (round.measurements, law.is_recovered_by(&round.leader)));
    let blind =
        [fixed_design(&inquiry, &outcome, law), crate::observations(law, BUDGET, NOISE, seed)];
    let [fixed, random] =
        blind.map(|rows| reached_by(&rows, outcome.rounds[0].measurements, law, search));
    let is_right = law.is_recovered_by(&outcome.finding.equation.formula);
    [reached(chosen), fixed, random, outcome.entries.len() as f64, is_right.into()]
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    Sample::from_iter(values).quantile(0.5).unwrap_or(f64::NAN)
}

/// What each rig's counts for chosen, fixed and random settings show.
fn finding(counts: &[[f64; 3]]) -> String {
    let ratio = |of: usize, to: usize| median(counts.iter().map(|rig| rig[of] / rig[to]));
    let rigs = |order| counts.iter().filter(|rig| rig[0].total_cmp(&rig[1]) == order).count();
    format!(
        "On the median rig, chosen settings reached the law with {:.2} times the measurements of a \
        fixed design of the same spacing, and {:.2} times those of random settings. The fixed design \
        alone needed {:.2} times those. Choosing beat it on {} of {} rigs, and lost to it on {}.",
        ratio(0, 1),
        ratio(0, 2),
        ratio(1, 2),
        rigs(Ordering::Less),
        counts.len(),
        rigs(Ordering::Greater)
    )
}

pub(super) fn compare(plan: &Plan, monitor: &Monitor) -> (String, Table) {
    let (rigs, seeds) = plan.size.pick((&RIGS[..], 5), (&RIGS[..2], 1));
    monitor.stage("Running simulated rigs", rigs.len() * seeds);
    let one = |index: usize| {
        let trial = trial(&known(rigs[index / seeds]), derive_seed(plan.seed, index as u64));
        monitor.step();
        trial
    };
    let trials: Vec<_> = (0..rigs.len() * seeds).into_par_iter().with_max_len(1).map(one).collect();
    let columns = ["rig", "law", "chosen", "fixed", "random", "ends after", "ends on the law"];
    let (mut table, mut counts) =
        (Table::new("Measurements to reach the law", columns), Vec::new());
    for ((name, law, _), trials) in rigs.iter().zip(trials.chunks(seeds)) {
        let medians @ [chosen, fixed, random, _] =
            [0, 1, 2, 3].map(|at| median(trials.iter().map(|trial| trial[at])));
        let right = format!("{} of {seeds}", trials.iter().map(|trial| trial[4]).sum::<f64>());
        let [a, b, c, d] = medians.map(|count| Cell::fixed(count, 0));
        table.push(row![*name, *law, a, b, c, d, right]);
        counts.push([chosen, fixed, random]);
    }
    let note = format!(
        "Medians over {seeds} seeds, with 1% noise and a quick search through the first three stages. \
        The law is reached at the first of two searches in a row that find it, and {BUDGET} stands for \
        never. The inquiry is not told when that is, and ends only once its predictions have held. \
        The fixed design shares the inquiry's opening, and then takes the setting farthest from all \
        earlier ones."
    );
    (finding(&counts), table.note(note))
}

#[test]
fn the_law_is_reached_when_it_is_found_and_kept() {
    let searches = [(6, true), (8, false), (11, true), (15, true), (20, false)];
    assert_eq!(reached(searches.into_iter()), 11.0);
    assert_eq!(reached(searches[..2].iter().copied()), BUDGET as f64);
}
