//! Each crate's main entry point, at three sizes.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::Context;
use control::Monitor;
use evo_engine::Limits;
use expr_tree::gates::GateTree;
use formula::{Data, Formula, Patience};
use quantum_ops::Gate;
use report::{Document, Figure, Ink, Panel, Table};
use views::Presentation;

use super::inputs::{law, law_csv, law_rows, walks};
use super::scale::{Row, scaling};
use super::{timed, usage};

/// A crate, its sizes with their unit, and the seconds that it takes at a size.
type Case = (&'static str, [usize; 3], &'static str, fn(usize) -> anyhow::Result<f64>);

const CASES: [Case; 19] = [
    ("quantum-ops", [100, 100_000, 1_000_000], "beliefs", |count| {
        let belief =
            |_| _ = black_box((black_box(Gate::H).operator() + Gate::S.operator()).belief());
        Ok(seconds(|| (0..count).for_each(belief)))
    }),
    ("expr-tree", [10, 1000, 10_000], "trees' strategies", |count| {
        let tree: GateTree = "X*(T|(S+((S|Y|X)*Y*((S|D)*(Y|S)|H))))".parse()?;
        Ok(seconds(|| (0..count).for_each(|_| drop(black_box(tree.strategies())))))
    }),
    ("walk-gen", [100, 100_000, 1_000_000], "points", |points| Ok(seconds(|| walks(1, points)))),
    ("metrics", [100, 100_000, 1_000_000], "points", |points| {
        let walks = walks(2, points);
        Ok(seconds(|| metrics::mae(&walks[0], &walks[1])))
    }),
    ("evo-engine", [8, 80, 800], "generations of gate trees", |generations| {
        let settings = decision_machine::Settings::default();
        let split = decision_machine::Split::new(&walks(1, 36)[0], &settings)?;
        let search = decision_machine::Search::new(&split, &settings);
        Ok(seconds(|| {
            search.start(0).run(Limits::generations(generations), &Monitor::default(), |_| {})
        }))
    }),
    ("linear-cnf", [1000, 100_000, 1_000_000], "rows", |rows| {
        let narrow = |walk: Vec<f64>| walk.into_iter().map(|value| value as i16).collect();
        let columns = linear_cnf::Columns::new(walks(3, rows).into_iter().map(narrow).collect());
        let test = linear_cnf::Perceptron::new(&[3, -2, 1], 0).context("it is a perceptron")?;
        Ok(seconds(|| columns.evaluate(&test)))
    }),
    ("dataset", [100, 100_000, 1_000_000], "labels", |count| {
        Ok(seconds(|| (0..count).for_each(|at| drop(black_box(dataset::Grid::rows().label(at))))))
    }),
    ("classical", [50, 500, 5000], "points", |points| {
        let walk = walks(1, points).remove(0);
        Ok(seconds(|| classical::Method::DynamicTheta.fit(&walk, 12)))
    }),
    ("formula", [20, 100_000, 1_000_000], "rows", |rows| {
        let (rows, weights) = (law_rows(rows), vec![1.0; rows]);
        let formula = Formula::parse("k*a*exp(-r*b/c) + h*c", &law().names)?.formula;
        let data = Data { columns: rows.columns(), target: rows.target(), weights: &weights };
        Ok(seconds(|| formula.fit(data, Patience::FULL)))
    }),
    ("decision-machine", [36, 150, 1500], "points", |points| {
        let settings = decision_machine::Settings::default();
        let split = decision_machine::Split::new(&walks(1, points)[0], &settings)?;
        Ok(seconds(|| decision_machine::run(&split, &settings, &Monitor::default())))
    }),
    ("forecaster", [10, 300, 3000], "series of 48", |count| {
        let walks = walks(count, 48);
        Ok(seconds(|| super::forecast::forecast(walks.iter(), &Default::default())))
    }),
    ("stop-rule", [200, 2000, 20_000], "episodes", |count| {
        let walks = walks(count, 36);
        let episodes = stop_rule::Episodes::Separate(walks.iter().map(Vec::as_slice).collect());
        Ok(seconds(|| stop_rule::fit(&episodes, &Default::default(), &Monitor::default())))
    }),
    ("equation-finder", [500, 10_000, 100_000], "rows", |rows| {
        let rows = law_rows(rows);
        Ok(seconds(|| equation_finder::find(&rows, Default::default(), &Monitor::default())))
    }),
    ("experiment-loop", [10, 20, 200], "measurements at most", |budget| {
        let law = law();
        let inquiry = experiment_loop::Inquiry {
            budget,
            ..experiment_loop::Inquiry::new(studies::ranges(&law))
        };
        Ok(seconds(|| inquiry.run(&mut law.rig(0.01, 0), &[], &Monitor::default())))
    }),
    ("concept-former", [5, 7, 8], "integers", |count| {
        let domain = concept_former::Domain::Integers(count);
        Ok(seconds(|| {
            concept_former::Theory::form(domain, None, &Default::default(), &Monitor::default())
        }))
    }),
    ("table-io", [100, 100_000, 1_000_000], "rows of 32 bytes", |rows| {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, law_csv(rows))?;
        Ok(seconds(|| table_io::read_frame(file.path(), &Default::default())))
    }),
    ("model-file", [10, 1000, 10_000], "column names", |count| {
        let inputs = (0..count).map(|column| format!("column {column}")).collect();
        let model = model_file::Model::Equation(model_file::SavedEquation {
            formula: law().formula,
            inputs,
            bands: None,
        });
        let saved = model_file::Saved { column: "y".into(), time: None, id: None, model };
        let mut bytes = Vec::new();
        Ok(seconds(|| saved.write(&mut bytes).map(|()| model_file::Saved::read(&bytes[..]))))
    }),
    ("report", [100, 100_000, 1_000_000], "points on a page", |points| {
        let line = (0_u32..).map(f64::from).zip(walks(1, points).remove(0));
        let figure =
            Figure::new("walk", "").panel(Panel::new("", "", "").line("", Ink::Blue, line));
        Ok(seconds(|| Document::new("").figure(figure).to_html()))
    }),
    ("views", [100, 100_000, 1_000_000], "rows of CSV", |rows| {
        let (law, rows) = (law(), law_rows(rows));
        let labels = results::equation::Labels { inputs: law.names, target: "y".into() };
        let [predictions, curve_lo95, curve_hi95, lo95, hi95] =
            [(); 5].map(|()| rows.target().into());
        let (text, columns) = (String::new(), rows.columns().into());
        let applied = results::equation::Values {
            predictions,
            curve_lo95,
            curve_hi95,
            lo95,
            hi95,
            text,
            labels,
            columns,
        };
        Ok(seconds(|| applied.rows().write_csv(std::io::sink())))
    }),
];

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let _result = black_box(work());
    started.elapsed().as_secs_f64()
}

/// Runs one case in this process, and returns its seconds.
pub(crate) fn case(name: &str, size: usize, threads: usize) -> anyhow::Result<f64> {
    let (.., work) = CASES.iter().find(|case| case.0 == name).context("no such crate")?;
    timed(threads, || work(size))?.0
}

pub(super) fn run() -> anyhow::Result<Vec<Table>> {
    let xtask = &std::env::current_exe()?;
    let rows = CASES.into_iter().flat_map(|(name, sizes, unit, _)| {
        sizes.map(|size| {
            let on = |threads| {
                usage::of(xtask, &format!("case {name} {size} {threads}"), Path::new("."))
            };
            Ok(Row { name: name.into(), size, unit, usage: [on(1)?, on(2)?] })
        })
    });
    Ok(vec![scaling("Crates", rows)?.note("Memory includes the generated input.")])
}
