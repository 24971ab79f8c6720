//! Every study's tables, to the digits that they claim. Review a change with `cargo insta review`.

use control::Monitor;
use studies::{Plan, Size, Study};

fn tables(study: Study, plan: Plan) -> Vec<(String, String)> {
    let findings = study.run(&Plan { size: Size::Small, ..plan }, &Monitor::default()).unwrap();
    findings.files.into_iter().filter(|(name, _)| name.ends_with(".csv")).collect()
}

#[test]
fn the_paper_study_is_unchanged_and_has_the_published_traditional_figures() {
    let tables = tables(Study::Paper, Plan::default());
    for (name, table) in &tables {
        insta::assert_snapshot!(name.as_str(), table);
    }
    assert!(tables[2].1.lines().nth(1).unwrap().ends_with(",5.73,yes"));
    assert!(
        tables[3].1.contains("Stand-in MAE,8.83,")
            && tables[3].1.contains("Stand-in MAPE, %\",9.61,")
    );
}

#[test]
fn a_walk_seed_replaces_the_lookalike() {
    let tables = tables(Study::Paper, Plan { walk_seed: Some(1), ..Plan::default() });
    let walk = walk_gen::Process::WALK.series(36, &mut walk_gen::stream(1, 0));
    assert!(tables[1].1.contains(&format!("\n35,{:.4},", walk[35])));
}

#[test]
fn the_other_studies_are_unchanged() {
    for (name, table) in Study::ALL[1..].iter().flat_map(|&study| tables(study, Plan::default())) {
        insta::assert_snapshot!(name, table);
    }
}
