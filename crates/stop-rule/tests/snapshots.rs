//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use control::{Effort, Monitor};
use stop_rule::{Episodes, Settings, fit};
use walk_gen::Process;

#[test]
fn a_rule_for_reverting_walks_beside_the_baselines() {
    let walk = |index| Process::REVERTING.series(21, &mut walk_gen::stream(0, index));
    let walks: Vec<_> = (0..1000).map(walk).collect();
    let episodes = Episodes::Separate(walks.iter().map(Vec::as_slice).collect());
    let settings = Settings { effort: Effort::QUICK, ..Settings::default() };
    let found = fit(&episodes, &settings, &Monitor::default()).unwrap();
    let baselines = found.baselines.map(|baseline| format!("{baseline:.5?}")).join("\n");
    let (rule, value, verdict) = (found.policy.text(), found.value, found.verdict);
    insta::assert_snapshot!(format!("{rule}\n{value:.5?} {verdict:?}\n{baselines}"));
}
