//! The dependency graph is the one that `docs/architecture.md` draws.

use std::fs;
use std::path::Path;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

#[test]
fn every_crate_has_a_row_and_an_owner_and_depends_only_on_rows_below_its_own() {
    let page = read("docs/architecture.md");
    let cells = page.lines().filter_map(|row| row.split('|').nth(2));
    let rows: Vec<_> = cells.filter_map(|cell| cell.split('`').nth(1)).collect();
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates")).unwrap();
    assert_eq!(rows.len(), folders.count() + 1);
    for (place, name) in rows.iter().enumerate() {
        let folder = if *name == "xtask" { "xtask".into() } else { format!("crates/{name}") };
        assert!(read(".github/CODEOWNERS").contains(&format!("/{folder}/")), "{name} has no owner");
        let manifest = read(&format!("{folder}/Cargo.toml"));
        let own = manifest.split("[dev-dependencies]").next().unwrap();
        for above in &rows[..place] {
            assert!(!own.contains(&format!("\n{above}.workspace")), "{name} depends on {above}");
        }
    }
}
