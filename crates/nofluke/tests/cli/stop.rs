use crate::Desk;

/// Momentum episodes in cents, of 6 to 20 values.
fn prices() -> String {
    let rows = (0..1500).flat_map(|id| {
        let walk =
            walk_gen::Process::MOMENTUM.series(6 + id as usize % 15, &mut walk_gen::stream(0, id));
        walk.into_iter().map(move |cents| format!("lot{id},{:.2},7\n", 5.0 + cents / 100.0))
    });
    format!("lot,price,fee\n{}", rows.collect::<String>())
}

#[test]
fn a_rule_for_unequal_episodes_is_judged_saved_and_applied_by_its_own_columns() {
    let desk = Desk::new();
    desk.write("lots.csv", prices());
    let line = "stop lots.csv --column price --effort quick";
    let found = desk.json(&format!("{line} --threads 1 --save rule.nofluke --report rule.html"));
    assert_eq!(found, desk.json(&format!("{line} --threads 3")));
    assert_eq!((&found["verdict"], &found["episodes"]["test"]), (&"better".into(), &375.into()));
    assert_eq!(found["baselines"]["keep_original"], 0.0);
    assert!(desk.read("rule.html").contains("Better than every baseline"));

    desk.write("new.csv", "fee,Lot,Price\n7,a,6.00\n7,a,6.05\n7,a,\n7,a,6.09\n7,a,6.00\n7,a,6.5\n");
    let applied = desk.json("apply rule.nofluke new.csv");
    assert_eq!(applied["rule"], found["rule"]);
    assert_eq!(
        (&applied["series"][0]["step"], &applied["series"][0]["value"]),
        (&3.into(), &6.0.into())
    );
}

#[test]
fn one_long_fair_walk_is_cut_into_windows_and_a_baseline_is_advised() {
    let desk = Desk::new();
    desk.stdout("generate --points 2000 --output walk.csv");
    let text = desk.stdout("stop walk.csv --reward above --effort quick").replace('\n', " ");
    assert!(
        text.contains("use that: take the first gain") && text.contains("within 20 steps"),
        "{text}"
    );
}

#[test]
fn an_unfinished_episode_is_still_waiting() {
    let desk = Desk::new();
    desk.write("rule.nofluke", include_bytes!("../../../../fixtures/models/stop-v1.nofluke"));
    desk.write("now.csv", "price\n10\n9\n8\n");
    let choice =
        |options| desk.json(&format!("apply rule.nofluke now.csv {options}"))["series"][0].clone();
    assert_eq!((&choice("")["status"], choice("")["step"].is_null()), (&"waiting".into(), true));
    assert_eq!(choice("--horizon 2")["status"], "forced");
}

#[test]
fn a_series_in_other_units_is_refused() {
    let desk = Desk::new();
    desk.write("rule.nofluke", include_bytes!("../../../../fixtures/models/v1/stop-cnf.nofluke"));
    desk.write("now.csv", "price\n93000\n85000\n79000\n78000\n");
    desk.refuses("apply rule.nofluke now.csv", "now.csv: its gains are typically 14000, but");
}

#[test]
fn too_little_data_and_bad_models_get_one_clear_message() {
    let desk = Desk::new();
    desk.stdout("generate --count 3 --output few.csv");
    desk.refuses("stop few.csv", "it has 3 episodes");
    desk.write("short.csv", "y\n1\n2\n3\n").refuses("stop short.csv", "it has 3 values");
    desk.refuses("apply few.csv few.csv", "few.csv: it is not a nofluke model");
    desk.write("cut.nofluke", b"\x89nofluke\x01").refuses("apply cut.nofluke few.csv", "cut off");
    desk.refuses("apply absent.nofluke few.csv", "absent.nofluke");
}
