use crate::Desk;

const PAPER: &str = "forecast walk.csv --method paper --effort quick";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.stdout("generate --output walk.csv");
    desk
}

#[test]
fn a_walk_gets_a_fit_an_audit_and_the_same_bytes_on_any_thread_count() {
    let desk = desk();
    let result = desk.json(&format!("{PAPER} --threads 1 --tree I+Z"));
    let files = "--report walk.html --output ahead.csv";
    assert_eq!(result, desk.json(&format!("{PAPER} --threads 3 --tree I+Z {files}")));

    let (series, paper) = (&result["series"][0], &result["series"][0]["paper"]);
    assert_eq!(
        (&series["verdict"], &series["forecast"][5]["time"]),
        (&"luck".into(), &"41".into())
    );
    assert_eq!(paper["audit"]["shuffles"]["copies"], 99);
    // I+Z always guesses up, so its SD is the share of rises.
    let rises = paper["training"].as_array().unwrap().iter().filter(|row| row["direction"] == 0);
    let replayed = paper["audit"]["replay_tree"]["mean"]["sd"].as_f64().unwrap();
    assert!((replayed - rises.count() as f64 / 29.0).abs() < 1e-12);

    assert_eq!(desk.read("walk.html").matches("class=\"wide\"").count(), 3);
    assert!(
        desk.read("ahead.csv").starts_with("id,time,value,p_up,lo80,hi80,lo95,hi95\nvalue,36,")
    );
}

#[test]
fn a_time_limit_gives_the_best_so_far_marked_as_cut_short() {
    let text = desk().stdout(&format!("{PAPER} --time-limit 0"));
    assert!(text.contains("300 passes in 1 generation (cut short)"), "{text}");
}

#[test]
fn one_unusable_series_is_reported_and_costs_the_others_nothing() {
    let desk = Desk::new();
    desk.write("walk.csv", desk.stdout("generate --count 2") + "stub,0,1\nstub,1,2\n");
    let result = desk.json(&format!("{PAPER} --horizon 28"));
    assert_eq!(result["series"].as_array().unwrap().len(), 2);
    assert_eq!(result["skipped"][0]["id"], "stub");
}

#[test]
fn bad_input_gets_one_clear_message() {
    let desk = desk();
    desk.refuses(&format!("{PAPER} --tree X+(Y"), "--tree: the bracket at character 3");
    let deep = format!("{}X{}", "(".repeat(10_000), ")".repeat(10_000));
    desk.refuses(&format!("{PAPER} --tree {deep}"), "limit of 63 nodes");
    desk.refuses(&format!("{PAPER} --report walk.csv"), "walk.csv");
    desk.refuses(&format!("{PAPER} --report a --output ./a"), "two outputs name");
    desk.refuses("forecast absent.csv --method paper", "absent.csv");
    desk.write("walk.csv", "").refuses(PAPER, "empty");
    desk.write("walk.csv", "y\n1\n2\n4\n").refuses(PAPER, "it has 3 points");
    desk.write("walk.csv", format!("y\n{}", "5\n".repeat(30))).refuses(PAPER, "is constant");
    desk.write("walk.csv", "y\n1\n2\nabc\n4\n").refuses(PAPER, "line 4");
}
