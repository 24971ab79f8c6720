//! The paper's Tables 1–4 and Figures 1–2, their audit and their replication.

use std::path::Path;

use control::Monitor;
use dataset::Series;
use decision_machine::{AuditedRun, Settings, Split, published};
use results::paper::Run;
use views::paper::{Origin, RunView};
use walk_gen::Process;

use crate::replication::ReplicationView;
use crate::{Error, Findings, Plan, csv_files};

const LOOKALIKE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/paper-lookalike.csv");

pub(crate) fn run(plan: &Plan, monitor: &Monitor) -> Result<Findings, Error> {
    let (walk, origin) = walk(plan.walk_seed)?;
    let settings =
        Settings { seed: plan.seed, shuffles: plan.size.pick(99, 9), ..Settings::default() };
    let split = Split::new(&walk.values, &settings)?;
    let result = Run::new(walk, AuditedRun::new(split, settings.clone(), None, monitor), [].into());
    let run = RunView::new(&result, origin);
    let replication = decision_machine::replicate(plan.size.pick(300, 12), &settings, monitor)?;
    let replication = ReplicationView(&replication);

    let mut page = run.page("The paper's decision machine");
    replication.add_to(&mut page);
    let mut files = csv_files([
        ("table-1", run.table_1()),
        ("table-2", run.table_2()),
        ("table-3", run.table_3()),
        ("table-4", run.table_4()),
        ("audit", run.audit_table()),
        ("replication-forecasts", replication.forecast_table()),
        ("replication-spread", replication.spread_table()),
    ]);
    let mut json = serde_json::json!(result.paper.summary);
    json["walk"] = run.caveat().into();
    json["replication"] = replication.json();
    files.push(("summary.json".into(), format!("{json:#}\n")));

    let mut summary = vec![result.finding.clone(), run.shuffle_finding(), replication.finding()];
    summary.extend(run.caveat().map(String::from));
    Ok(Findings { page, files, summary })
}

fn walk(seed: Option<u64>) -> Result<(Series, Origin), Error> {
    let mut reading = table_io::read_series(Path::new(LOOKALIKE), &table_io::Options::default())?;
    let lookalike = reading.series.swap_remove(0);
    let Some(seed) = seed else { return Ok((lookalike, Origin::Lookalike)) };
    let values = Process::WALK.series(published::POINTS, &mut walk_gen::stream(seed, 0));
    Ok((Series { values, ..lookalike }, Origin::FreshWalk))
}
