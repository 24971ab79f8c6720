//! Theory and measurement in turn: the notebook's line, the incline, and choosing what to measure.

mod network;
mod questions;
mod rigs;
mod theorist;

use control::Monitor;
use equation_finder::Settings;
use experiment_loop::incline::{Robot, confront};
use experiment_loop::notebook::{Descent, NOISE, REALITY};
use report::{Cell, Document, Table};
use results::experiment::{Incline, Line};
pub use rigs::ranges;
use views::experiment::{incline, line};
use views::row;

use crate::{Findings, Plan, csv_files};

pub(crate) fn run(plan: &Plan, monitor: &Monitor) -> Findings {
    let mut page = Document::new("Experiments");
    let descent = Line::new(Descent::new(REALITY, NOISE, plan.seed));
    page.heading("A hidden line").paragraph(line::finding(&descent)).figure(line::figure(&descent));

    monitor.stage("Answering the notebook's questions", 1);
    let (learned, learning) = questions::learning(plan);
    page.heading("Does improving data speed learning up?")
        .paragraph(learned)
        .table(learning.clone());
    let (predicted, theorists) = questions::theorists(plan);
    page.heading("Do theories hold outside their range, and can a network be the theorist?");
    page.paragraph(predicted).table(theorists.clone());

    let incline = incline(plan, monitor, page.heading("The incline"));
    let (chosen, rigs) = rigs::compare(plan, monitor);
    page.heading("Choosing what to measure").paragraph(&chosen).table(rigs.clone());
    let files = csv_files([
        ("experiment-learning", learning),
        ("experiment-theorists", theorists),
        ("experiment-incline", incline),
        ("experiment-rigs", rigs),
    ]);
    Findings { page, files, summary: vec![chosen] }
}

/// Both equations' verdicts, with and without the effects that the textbook omits.
fn incline(plan: &Plan, monitor: &Monitor, page: &mut Document) -> Table {
    monitor.stage("Rolling cylinders", 1);
    let settings =
        Settings { seed: plan.seed, effort: control::Effort::QUICK, ..Settings::default() };
    let roll = |is_ideal| confront(Robot::new(is_ideal, plan.seed), settings, &monitor.muted());
    let (real, ideal) = rayon::join(|| roll(false), || roll(true));
    let mut table = Table::new("Verdicts", ["robot", "equation", "verdict", "chi-square", "dof"]);
    for (robot, found) in [("With friction and a slow release", &real), ("Ideal", &ideal)] {
        for (name, equation) in
            [("Empirical", &found.finding.equation), ("Textbook", &found.textbook)]
        {
            let [chi_square, dof] = [
                Cell::fixed(equation.test.map(|test| test.chi_square), 0),
                Cell::fixed(equation.test.map(|test| test.dof as f64), 0),
            ];
            table.push(row![robot, name, equation.verdict().to_string(), chi_square, dof]);
        }
    }
    let real = Incline::new(real);
    views::equation::state(&real.fitted, page);
    incline::describe_textbook(&real, page);
    page.figure(incline::textbook_residuals(&real)).table(table.clone());
    table
}
