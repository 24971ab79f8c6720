//! The workspace is the one that `docs/architecture.md` draws.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The one use that a system makes of another.
const BETWEEN_SYSTEMS: [&str; 2] = ["experiment-loop", "equation-finder"];
/// The crates below the edges that compute no numbers of their own.
const NOT_NUMERIC: [&str; 3] = ["control", "dataset", "wording"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each crate's name and layer, from the top of the page's table.
fn rows() -> Vec<(String, String)> {
    let (page, mut layer) = (fs::read_to_string(root().join("docs/architecture.md")).unwrap(), "");
    let row = |line| {
        let cells: Vec<_> = str::split(line, '|').map(str::trim).collect();
        let name = cells.get(2)?.split('`').nth(1)?;
        layer = if cells[1].is_empty() { layer } else { cells[1] };
        Some((name.to_owned(), layer.to_owned()))
    };
    page.lines().filter_map(row).collect()
}

/// Each crate, with the others that it depends on outside its tests.
fn crates() -> Vec<(String, Vec<String>)> {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |of: &Value| of["name"].as_str().unwrap().trim_start_matches("nofluke-").to_owned();
    let with_uses = |package: &Value| {
        let all = package["dependencies"].as_array().unwrap().iter();
        let own = all.filter(|one| one["path"].is_string() && one["kind"] != "dev");
        (name(package), own.map(name).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(with_uses).collect()
}

fn may_use(user: &str, used: &str) -> bool {
    let rows = rows();
    let place = |name| rows.iter().position(|row| row.0 == name).expect("each crate has a row");
    let are_systems = [user, used].iter().all(|name| rows[place(*name)].1 == "Systems");
    place(user) < place(used) && (!are_systems || [user, used] == BETWEEN_SYSTEMS)
}

fn has_owner(owners: &str, folder: &str) -> bool {
    let mut rules = owners.lines().map(str::split_whitespace);
    rules.any(|mut words| words.next() == Some(folder) && words.any(|word| word.contains('@')))
}

#[test]
fn a_crate_depends_only_on_rows_below_its_own_and_a_system_on_no_other() {
    assert!(may_use("forecaster", "classical") && !may_use("classical", "forecaster"));
    assert!(!may_use("forecaster", "stop-rule"));
    let crates = crates();
    assert_eq!(crates.len(), rows().len());
    assert!(crates.iter().any(|(_, uses)| uses.iter().any(|used| used == "numerics")));
    for (name, uses) in &crates {
        uses.iter().for_each(|used| assert!(may_use(name, used), "{name} depends on {used}"));
    }
}

#[test]
fn every_crate_has_an_owner() {
    assert!(!has_owner("/xtask/\n/crates/ @someone", "/xtask/"));
    let owners = fs::read_to_string(root().join(".github/CODEOWNERS")).unwrap();
    for (name, _) in crates() {
        let folder = if name == "xtask" { "/xtask/".into() } else { format!("/crates/{name}/") };
        assert!(has_owner(&owners, &folder), "{name} has no owner");
    }
}

#[test]
fn every_numeric_crate_has_snapshots() {
    let below_edges = rows().into_iter().skip_while(|(_, layer)| layer != "Systems");
    let numeric: Vec<_> = below_edges.filter(|(name, _)| !NOT_NUMERIC.contains(&&**name)).collect();
    assert!(!numeric.is_empty());
    for (name, _) in numeric {
        let snapshots = fs::read_dir(root().join(format!("crates/{name}/tests/snapshots")));
        assert!(snapshots.is_ok_and(|mut all| all.next().is_some()), "{name} has no snapshot");
    }
}
