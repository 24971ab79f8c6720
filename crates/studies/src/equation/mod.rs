//! The equation finder on generated rows: what it recovers, and whether its errors are honest.

mod impasses;

use control::Monitor;
use equation_finder::{Finding, Observations, Settings, Sigma, find};
use evo_engine::derive_seed;
use known_laws::KnownLaw;
use rayon::prelude::*;
use report::{Cell, Document, Table};
use results::equation::Labels;
use views::row;
use wording::yes_or_no;

use crate::{Findings, Plan, csv_files};

const ROWS: usize = 500;
const NOISE: f64 = 0.01;

/// A name, a formula, and each of its variables with a range.
pub(crate) type Entry = (&'static str, &'static str, &'static [(&'static str, f64, f64)]);

const LAWS: [Entry; 12] = [
    ("Gravitation", "6.674e-11*m*M/r^2", &[("m", 1.0, 9.0), ("M", 1e23, 1e25), ("r", 1e6, 9e6)]),
    ("Arrhenius", "A*exp(-E/(8.314*T))", &[("A", 1.0, 9.0), ("E", 5e3, 2e4), ("T", 300.0, 600.0)]),
    ("Michaelis–Menten", "V*S/(K + S)", &[("V", 1.0, 9.0), ("S", 0.1, 9.0), ("K", 0.5, 5.0)]),
    ("Van Deemter", "A + B/u + 0.37*u", &[("A", 1.0, 3.0), ("B", 1.0, 5.0), ("u", 0.5, 8.0)]),
    ("Dittus–Boelter", "0.023*Re^0.8*Pr^0.4", &[("Re", 1e4, 1e5), ("Pr", 0.7, 99.0)]),
    ("Low-pass filter", "1/sqrt(1 + (w*t)^2)", &[("w", 0.5, 5.0), ("t", 0.2, 2.0)]),
    ("Logistic growth", "93/(1 + 120*exp(-0.8*t))", &[("t", 0.0, 14.0)]),
    ("Absorption", "12*(exp(-0.2*t) - exp(-1.5*t))", &[("t", 0.1, 15.0)]),
    ("Damped swing", "exp(-g*t)*cos(w*t)", &[("g", 0.1, 0.5), ("w", 1.0, 2.0), ("t", 0.0, 5.0)]),
    ("Radiation", "5.67e-8*(T^4 - U^4)", &[("T", 500.0, 900.0), ("U", 250.0, 450.0)]),
    ("Log mean", "(a - b)/log(a/b)", &[("a", 20.0, 80.0), ("b", 2.0, 15.0)]),
    ("Antoine", "exp(16.3 - 3816/(T - 46))", &[("T", 290.0, 440.0)]),
];

pub(crate) fn known((_, formula, variables): Entry) -> KnownLaw {
    KnownLaw::new(formula, variables).expect("the studies' laws are well formed")
}

/// The laws of the equation study, by name.
pub fn laws() -> impl Iterator<Item = (&'static str, KnownLaw)> {
    LAWS.into_iter().map(|entry| (entry.0, known(entry)))
}

/// Measurements of `law` at random settings, whose error is stated as this `share` of each.
///
/// # Panics
///
/// If the law has no value at one of them.
pub fn observations(law: &KnownLaw, rows: usize, share: f64, seed: u64) -> Observations {
    let (columns, target) = law.sample(rows, share, seed);
    Observations::new(columns, target, Some(Sigma::Share(share))).expect("the law has values")
}

fn labels(law: &KnownLaw) -> Labels {
    Labels { inputs: law.names.clone(), target: "y".into() }
}

fn search(rows: &Observations, seed: u64) -> Finding {
    find(rows, Settings { seed, ..Settings::default() }, &Monitor::default())
}

pub(crate) fn run(plan: &Plan, monitor: &Monitor) -> Findings {
    let (recovered, recovery) = recovery(plan, monitor);
    let (honest, honesty) = honesty(plan, monitor);
    let mut page = Document::new("Equations");
    page.paragraph(&recovered).table(recovery.clone()).paragraph(&honest).table(honesty.clone());
    let [several, none] = impasses::describe(plan, &mut page);
    let files = csv_files([
        ("equation-recovery", recovery),
        ("equation-honesty", honesty),
        ("equation-several-forms", several),
        ("equation-no-common-form", none),
    ]);
    Findings { page, files, summary: vec![recovered, honest] }
}

fn recovery(plan: &Plan, monitor: &Monitor) -> (String, Table) {
    let laws: Vec<_> = laws().take(plan.size.pick(LAWS.len(), 3)).collect();
    monitor.stage("Recovering known laws", laws.len());
    let recover = |(_, law): &(_, KnownLaw)| {
        let equation = search(&observations(law, ROWS, NOISE, plan.seed), plan.seed).equation;
        monitor.step();
        (law.is_recovered_by(&equation.formula), equation)
    };
    let found: Vec<_> = laws.par_iter().with_max_len(1).map(recover).collect();
    let mut table = Table::new("Known laws", ["law", "truth", "found", "verdict", "recovered"]);
    for (((name, law), (_, truth, _)), (is_law, equation)) in laws.iter().zip(LAWS).zip(&found) {
        let text = labels(law).right_side(equation, formula::Style::Text);
        table.push(row![*name, truth, text, equation.verdict().to_string(), yes_or_no(*is_law)]);
    }
    let count = found.iter().filter(|(is_law, _)| *is_law).count();
    let finding = format!(
        "From {ROWS} rows with 1% noise, the search recovered {count} of {} laws.",
        laws.len()
    );
    let note = "Recovered means that with its coefficients refitted it is the law to six digits, also \
        on twice the range. An equation can fit within error and still not be the law.";
    (finding, table.note(note))
}

/// How often 95% intervals hold the truth, and how often noise passes for a law.
fn honesty(plan: &Plan, monitor: &Monitor) -> (String, Table) {
    let (fits, noises) = plan.size.pick((200, 20), (10, 2));
    monitor.stage("Checking errors and pure noise", fits + noises);
    let share = |count: usize, holds: &(dyn Fn(u64) -> bool + Sync)| {
        let trial = |&index: &usize| {
            monitor.step();
            holds(derive_seed(plan.seed, index as u64))
        };
        (0..count).into_par_iter().filter(trial).count() as f64 / count as f64
    };
    let gravitation = known(LAWS[0]);
    let covered = share(fits, &|seed| {
        let settings =
            Settings { seed, effort: control::Effort::NORMAL.times(0.05), ..Settings::default() };
        let rows = observations(&gravitation, ROWS, NOISE, seed);
        let constants = find(&rows, settings, &Monitor::default()).equation.constants;
        matches!(constants[..], [g] if (g.interval[0]..g.interval[1]).contains(&6.674e-11))
    });
    let nothing = known(("", "5", &[("a", 1.0, 5.0), ("b", 1.0, 5.0), ("c", 1.0, 5.0)]));
    let constant = share(noises, &|seed| {
        let noise = observations(&nothing, 100, 0.2, seed);
        let sigma = Some(Sigma::Constant(1.0));
        let rows = Observations::new(noise.columns().into(), noise.target().into(), sigma);
        rows.is_ok_and(|rows| search(&rows, seed).equation.formula.size() == 1)
    });
    let mut table = Table::new("Honesty", ["claim", "trials", "holds"]);
    let [covered, constant] = [covered, constant].map(|share| Cell::percent(share, 1));
    let finding = format!(
        "The 95% interval held the true constant in {covered} of searches, and pure noise gave a \
        constant in {constant}."
    );
    table.push(row!["The interval for gravitation's constant holds it", fits, covered]);
    table.push(row!["100 rows of noise beside three columns give a constant", noises, constant]);
    (finding, table)
}
