//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use walk_gen::{Process, normal, stream};

#[test]
fn the_start_of_each_process() {
    let all = [
        Process::WALK,
        Process::DRIFT,
        Process::MOMENTUM,
        Process::REVERTING,
        Process::INDEPENDENT,
    ];
    let lines = all.map(|process| format!("{:.0?}", process.series(16, &mut stream(7, 3))));
    let rng = &mut stream(7, 3);
    insta::assert_snapshot!(format!("{}\n{:.9?}", lines.join("\n"), [(); 4].map(|()| normal(rng))));
}
