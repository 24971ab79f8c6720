//! Chosen settings beside uniformly random ones, with the same finder.

use control::Monitor;
use equation_finder::{Finding, Observations, Settings, Stage, find_from};
use evo_engine::derive_seed;
use experiment_loop::{Inquiry, Range, next_search};
use known_laws::KnownLaw;
use metrics::Sample;
use rayon::prelude::*;
use report::{Cell, Table};
use views::row;

use crate::Plan;
use crate::equation::{Entry, known};

const NOISE: f64 = 0.01;
/// The most measurements of either kind.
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

/// When chosen settings reach the law, when random ones do, when the inquiry ends, and 1 if it
/// ends on the law.
fn trial(law: &KnownLaw, seed: u64) -> [f64; 4] {
    let search = Settings { effort: control::Effort::QUICK, last_stage: Stage::Sums, seed };
    let inquiry = Inquiry { ranges: ranges(law), budget: BUDGET, search };
    let outcome = inquiry.run(&mut law.rig(NOISE, seed), &[], &Monitor::default());
    let outcome = outcome.expect("the rigs give finite values");
    let chosen =
        outcome.rounds.iter().map(|round| (round.measurements, law.is_recovered_by(&round.leader)));

    let (random, mut earlier) = (crate::observations(law, BUDGET, NOISE, seed), None::<Finding>);
    let counts =
        std::iter::successors(Some(outcome.rounds[0].measurements), |&n| Some(next_search(n)));
    let blind = counts.take_while(|&count| count <= BUDGET).map(|count| {
        let columns = random.columns().iter().map(|column| column[..count].into()).collect();
        let rows = Observations::new(columns, random.target()[..count].into(), None)
            .expect("they were checked");
        let finding = find_from(earlier.as_ref(), &rows, search, &Monitor::default());
        (count, law.is_recovered_by(&earlier.insert(finding).equation.formula))
    });
    let is_right = law.is_recovered_by(&outcome.finding.equation.formula);
    [reached(chosen), reached(blind), outcome.entries.len() as f64, is_right.into()]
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
    let columns = ["rig", "law", "chosen", "random", "ratio", "ends after", "ends on the law"];
    let (mut table, mut ratios) =
        (Table::new("Measurements to reach the law", columns), Vec::new());
    let median = |values: Vec<f64>| Sample::from_iter(values).quantile(0.5).unwrap_or(f64::NAN);
    for ((name, law, _), trials) in rigs.iter().zip(trials.chunks(seeds)) {
        let [chosen, random, ends] =
            [0, 1, 2].map(|at| median(trials.iter().map(|t| t[at]).collect()));
        let right = format!("{} of {seeds}", trials.iter().map(|trial| trial[3]).sum::<f64>());
        let [a, b, c] = [chosen, random, ends].map(|count| Cell::fixed(count, 0));
        table.push(row![*name, *law, a, b, Cell::fixed(chosen / random, 2), c, right]);
        ratios.push(chosen / random);
    }
    let halved = ratios.iter().filter(|&&ratio| ratio <= 0.5).count();
    let finding = format!(
        "On the median rig, chosen settings reached the law with {:.2} times the measurements that \
        random ones needed. They needed half or fewer on {halved} of {} rigs.",
        median(ratios),
        rigs.len()
    );
    let note = format!(
        "Medians over {seeds} seeds, with 1% noise and a quick search through the first three stages. \
        The law is reached at the first of two searches in a row that find it, and {BUDGET} stands for \
        never. The inquiry is not told when that is, and ends only once its predictions have held."
    );
    (finding, table.note(note))
}

#[test]
fn the_law_is_reached_when_it_is_found_and_kept() {
    let searches = [(6, true), (8, false), (11, true), (15, true), (20, false)];
    assert_eq!(reached(searches.into_iter()), 11.0);
    assert_eq!(reached(searches[..2].iter().copied()), BUDGET as f64);
}
