//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use control::{Effort, Monitor};
use decision_machine::{AuditedRun, Settings, Split};
use walk_gen::Process;

#[test]
fn the_protocol_and_its_audit_on_a_walk() {
    let walk = Process::WALK.series(36, &mut walk_gen::stream(0, 0));
    let settings = Settings { effort: Effort::QUICK, shuffles: 9, ..Settings::default() };
    let split = Split::new(&walk, &settings).unwrap();
    let AuditedRun { outcome, audit, .. } =
        AuditedRun::new(split, settings, None, &Monitor::default());
    let champion = outcome.champion;
    insta::assert_snapshot!(format!(
        "{}\n{:.6?}\nafter {} passes\n{:.2?}\nreplayed: {:.6?}",
        champion.tree, champion.fit, champion.passes, champion.pass.calculated, audit.champion.mean
    ));
}
