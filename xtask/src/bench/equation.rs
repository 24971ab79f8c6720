//! The equation finder beside Operon: laws recovered, and the time for each.

use std::path::Path;

use anyhow::Context;
use control::Monitor;
use equation_finder::{Observations, Settings, find};
use formula::{Formula, Names};
use known_laws::KnownLaw;
use report::{Cell, Table};
use serde_json::{Value, json};
use views::row;

use super::{Peers, timed};

const ROWS: usize = 500;
const NOISE: f64 = 0.01;

#[derive(serde::Deserialize)]
struct PeerRun {
    seconds: f64,
    front: Vec<String>,
}

pub(super) fn run(peers: Option<&Peers>, file: Option<&Path>) -> anyhow::Result<Vec<Table>> {
    let laws = match file {
        Some(file) => read_laws(file).with_context(|| format!("cannot read {}", file.display()))?,
        None => studies::laws().map(|(_, law)| law).collect(),
    };
    let samples: Vec<_> =
        laws.iter().map(|law| studies::observations(law, ROWS, NOISE, 0)).collect();
    let search = |rows| find(rows, Settings::default(), &Monitor::default()).equation.formula;
    let (found, ours) = timed(1, || samples.iter().map(|rows| vec![search(rows)]).collect())?;
    let mut runs = vec![("nofluke", found, ours)];
    if let Some(peers) = peers {
        let (found, seconds) = operon(&samples, peers)?;
        runs.push(("Operon, any model on its front", found, seconds));
    }
    let title = format!("{} laws from {ROWS} rows with 1% noise, on one thread", laws.len());
    let mut table = Table::new(title, ["finder", "recovered", "seconds each", "times our time"]);
    for (name, found, seconds) in runs {
        let pairs = laws.iter().zip::<&Vec<Vec<Formula>>>(&found);
        let recovered = pairs.filter(|(law, forms)| forms.iter().any(|f| law.is_recovered_by(f)));
        let each = Cell::fixed(seconds / laws.len() as f64, 2);
        table.push(row![name, recovered.count(), each, Cell::fixed(seconds / ours, 1)]);
    }
    Ok(vec![table])
}

/// Reads rows of a name, a formula and `variable:low:high;…`, under a header.
fn read_laws(file: &Path) -> anyhow::Result<Vec<KnownLaw>> {
    let law = |record: (String, String, String)| {
        let (name, formula, variables) = record;
        let variables: Option<Vec<_>> = variables.split(';').map(variable).collect();
        let variables = variables.with_context(|| format!("{name} has a malformed range"))?;
        KnownLaw::new(&formula, &variables).context(name)
    };
    csv::Reader::from_path(file)?.deserialize().map(|record| law(record?)).collect()
}

fn variable(text: &str) -> Option<(&str, f64, f64)> {
    let [name, low, high] = Vec::from_iter(text.split(':'))[..] else { return None };
    Some((name, low.parse().ok()?, high.parse().ok()?))
}

/// Operon's Pareto fronts, and the seconds that they all took.
fn operon(samples: &[Observations], peers: &Peers) -> anyhow::Result<(Vec<Vec<Formula>>, f64)> {
    let problem =
        |rows: &Observations| json!({ "columns": rows.columns(), "target": rows.target() });
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, Value::from_iter(samples.iter().map(problem)).to_string())?;
    let runs: Vec<PeerRun> = peers.python("operon_laws.py", &[&file.path().to_string_lossy()])?;
    let front = |(run, rows): (&PeerRun, &Observations)| {
        let names = Names::new((1..=rows.columns().len()).map(|n| format!("X{n}")).collect());
        let models = run.front.iter().filter_map(|model| Formula::parse(model, &names).ok());
        models.map(|parsed| parsed.formula).collect()
    };
    Ok((runs.iter().zip(samples).map(front).collect(), runs.iter().map(|run| run.seconds).sum()))
}
