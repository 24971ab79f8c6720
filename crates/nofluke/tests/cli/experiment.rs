//! The apparatuses here are shell scripts.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Desk, eventually};

const RUN: &str = "experiment run --vary x=1:9 --log log.csv --effort quick";
/// Answers 3x², and notes each question.
const ANSWER: &str =
    r#"echo "$line" >> asked; echo "$line" | awk -F'[:}]' '{ print 3 * $2 * $2 }'"#;
/// Starts a child that notes that it is alive, for as long as it is.
const HEARTBEAT: &str = "while :; do echo >> beats; sleep 0.02; done & wait";

/// An apparatus that answers, but does `fault` at its fifth question while the file `faulty` exists.
fn desk_with(fault: &str) -> Desk {
    let desk = Desk::new();
    let script = format!(
        "while read -r line; do n=$((n + 1)); if [ -e faulty ] && [ $n = 5 ]; then {fault}; else {ANSWER}; fi; done"
    );
    desk.write("rig.sh", script).write("faulty", "");
    desk
}

fn assert_heart_stops(desk: &Desk) {
    eventually(|| {
        let before = desk.read("beats");
        std::thread::sleep(Duration::from_millis(400));
        desk.read("beats") == before
    });
}

fn assert_carries_on(desk: &Desk) {
    assert_eq!(desk.read("log.csv").lines().count(), 1 + 4);
    std::fs::remove_file(desk.path("faulty")).unwrap();
    let found = desk.json(&format!("{RUN} -- sh rig.sh"));
    assert_eq!(
        (&found["equation"]["python"], &found["ending"]),
        (&"3*x**2".into(), &"survived".into())
    );
    assert_eq!(found["measurements"], desk.read("asked").lines().count());
    assert_eq!(found["measurements"], desk.read("log.csv").lines().count() - 1);
}

#[test]
fn a_faulty_apparatus_gets_a_message_with_its_settings_and_loses_nothing() {
    let faults = [
        ("exit 3", "it ended (exit status: 3) without an answer"),
        ("echo nan", "it answered \"nan\""),
        ("printf 1.2; exit", "it ended (exit status: 0)"),
    ];
    for (fault, message) in faults {
        let desk = desk_with(fault);
        desk.refuses(
            &format!("{RUN} -- sh rig.sh"),
            &format!("sh, given {{\"x\":9.0}}: {message}"),
        );
        assert_carries_on(&desk);
    }
}

#[test]
fn an_apparatus_that_hangs_is_ended_with_its_children() {
    let desk = desk_with(HEARTBEAT);
    desk.refuses(&format!("{RUN} --timeout 2 -- sh rig.sh"), "no answer in 2s");
    assert_heart_stops(&desk);
}

#[test]
fn a_run_that_is_cut_short_or_fails_still_gives_the_law_of_its_measurements() {
    let found = desk_with(HEARTBEAT).json(&format!("{RUN} --time-limit 2 -- sh rig.sh"));
    assert_eq!(
        (&found["equation"]["python"], &found["ending"], &found["measurements"]),
        (&"3*x**2".into(), &"cut-short".into(), &4.into())
    );
    let failed = desk_with("exit 3").run(&format!("{RUN} -- sh rig.sh"));
    let message = String::from_utf8(failed.stderr).unwrap();
    assert!(message.contains("the 4 measurements so far is measurement = 3"), "{message}");
}

#[test]
fn a_drifting_apparatus_is_reported_and_not_accepted() {
    let desk = Desk::new();
    let answer = r#"awk -F'[:}]' -v n=$n '{ print 2 * $2 + n / 20 + n * n % 7 / 100 }'"#;
    desk.write("rig.sh", format!("while read -r x; do n=$((n + 1)); echo \"$x\" | {answer}; done"));
    let found = desk.json(&format!("{RUN} --budget 20 -- sh rig.sh"));
    assert!((found["drift"]["change"].as_f64().unwrap() - 0.05).abs() < 0.005, "{found}");
    assert_ne!(found["verdict"], "accepted");
    let summary = desk.stdout(&format!("{RUN} --budget 20 --report run.html -- sh rig.sh"));
    for text in [summary, desk.read("run.html")] {
        assert!(text.contains("The apparatus drifts") && !text.contains("Accepted"), "{text}");
    }
}

#[test]
fn a_killed_run_leaves_no_process_and_carries_on() {
    let desk = desk_with(HEARTBEAT);
    let mut run = Command::new(env!("CARGO_BIN_EXE_nofluke"));
    run.args(format!("{RUN} -- sh rig.sh").split(' ')).current_dir(desk.path(""));
    let mut run = run.stdout(Stdio::null()).spawn().unwrap();
    eventually(|| desk.path("beats").exists());
    desk.refuses(&format!("{RUN} -- sh rig.sh"), "another run is using this log");
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_heart_stops(&desk);
    assert_carries_on(&desk);
}

#[test]
fn another_experiments_log_is_refused_and_left_alone() {
    let desk = desk_with(ANSWER);
    assert_eq!(desk.json(&format!("{RUN} --budget 7 -- sh rig.sh"))["ending"], "budget");
    let log = desk.read("log.csv");
    desk.refuses(&format!("{RUN} -- sh ./rig.sh"), "the log of another experiment");
    desk.refuses(&format!("{RUN} --vary y=0:1 -- sh rig.sh"), "not this experiment's log");
    desk.refuses(&format!("{RUN} --output log.csv -- sh rig.sh"), "log.csv");
    assert_eq!(desk.read("log.csv"), log);
    desk.stdout(&format!("{RUN} --same-apparatus --report run.html -- sh ./rig.sh"));
    assert!(
        desk.read("log.csv").starts_with(&log) && desk.read("run.html").contains("Settled after")
    );
}

#[test]
fn the_theory_of_a_line_descends_to_it() {
    let found = Desk::new().json("experiment line --slope -1 --noise 0.1");
    assert!((found["theory"]["slope"].as_f64().unwrap() + 1.0).abs() < 0.15);
    assert_eq!(found["steps"][0]["slope"], 2.0);
}

#[test]
fn the_ideal_incline_bears_out_the_textbook() {
    let found = Desk::new().json("experiment incline --ideal --effort quick");
    assert_eq!(found["theory"]["verdict"], "accepted");
}
