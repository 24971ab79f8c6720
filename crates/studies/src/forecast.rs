//! The paper's machine beside the default forecaster, on series with and without a law.

use control::{Effort, Monitor};
use decision_machine::Split;
use evo_engine::derive_seed;
use forecaster::{SeriesInput, Verdict};
use rayon::prelude::*;
use report::{Cell, Document, Table};
use views::row;
use walk_gen::Process;

use crate::{Error, Findings, Plan, csv_files};

/// The points that both are given. Six more follow, to forecast.
const KNOWN: usize = 200;

/// Each kind of series, and whether anything can beat the forecasts that need no pattern.
const KINDS: [(&str, Process, bool); 5] = [
    ("The paper's walk", Process::WALK, false),
    ("A drifting walk", Process::DRIFT, false),
    ("Momentum", Process::MOMENTUM, true),
    ("Weak mean reversion", Process::REVERTING, true),
    ("Independent draws", Process::INDEPENDENT, false),
];

/// How the two did on one series.
struct Trial {
    called_a_law: bool,
    meets_rules: bool,
    /// The MAE of the blend, the paper's mean path and the last value.
    maes: [f64; 3],
}

pub(crate) fn run(plan: &Plan, monitor: &Monitor) -> Result<Findings, Error> {
    let count = plan.size.pick(60, 3);
    monitor.stage("Forecasting generated series", KINDS.len() * count);
    let columns = [
        "series",
        "has a law",
        "called a law",
        "paper's rules met",
        "MAE, forecaster",
        "MAE, paper",
    ];
    let mut table = Table::new("Law or luck", columns);
    let mut calls = [(0, 0); 2];
    for (kind, (name, process, has_law)) in (0..).zip(KINDS) {
        let one = |index| {
            trial(process, derive_seed(derive_seed(plan.seed, kind), index as u64))
                .inspect(|_| monitor.step())
        };
        let trials = (0..count).into_par_iter().map(one).collect::<Result<Vec<_>, _>>()?;
        let times = |holds: fn(&Trial) -> bool| trials.iter().filter(|trial| holds(trial)).count();
        let (laws, met) = (times(|trial| trial.called_a_law), times(|trial| trial.meets_rules));
        let total = |at: usize| trials.iter().map(|trial| trial.maes[at]).sum::<f64>();
        let [ours, paper] = [0, 1].map(|at| Cell::fixed(total(at) / total(2), 2));
        let [laws_share, met_share] =
            [laws, met].map(|times| Cell::percent(times as f64 / count as f64, 0));
        table.push(row![
            name,
            if has_law { "yes" } else { "no" },
            laws_share,
            met_share,
            ours,
            paper
        ]);
        let (called, of) = &mut calls[usize::from(has_law)];
        (*called, *of) = (*called + laws, *of + count);
    }
    let table = table.note(format!(
        "Each row is {count} series of {KNOWN} points, each fitted alone. The MAEs are over the next six \
         points, as multiples of the last value's. The paper's machine evolves for 80 generations."
    ));
    let [(alarms, lawless), (found, lawful)] = calls;
    let finding = format!(
        "The forecaster called {alarms} of {lawless} series without a law a law, and found the law in \
         {found} of {lawful} that have one."
    );
    let mut page = Document::new("The default forecaster");
    page.paragraph(&finding).table(table.clone());
    Ok(Findings { page, files: csv_files([("forecast-verdicts", table)]), summary: vec![finding] })
}

fn trial(process: Process, seed: u64) -> Result<Trial, Error> {
    let settings = decision_machine::Settings { seed, effort: Effort::LEAST, ..Default::default() };
    let series = process.series(KNOWN + settings.horizon, &mut walk_gen::stream(seed, 0));
    let paper =
        decision_machine::run(&Split::new(&series, &settings)?, &settings, &Monitor::default());

    let settings = forecaster::Settings { seed, horizon: settings.horizon, ..Default::default() };
    let request = SeriesInput::undated(&series[..KNOWN]);
    let finding = forecaster::fit(&[request], &settings, &Monitor::default()).series.remove(0)?;
    let ours = metrics::mae(&series[KNOWN..], &finding.forecast.values);
    let maes =
        [ours, paper.verification.average.errors.mae, paper.verification.last_value.errors.mae];
    Ok(Trial {
        called_a_law: finding.evidence.verdict == Verdict::Law,
        meets_rules: paper.champion.meets_rules,
        maes: maes.map(|mae| mae.unwrap_or(f64::NAN)),
    })
}
