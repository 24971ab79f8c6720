use serde_json::json;

use crate::Desk;

const ORDERS: &str = include_str!("../../../../fixtures/orders.csv");
const DELIVERY: &str = "concepts orders.csv --entity order --target delivery";

fn with_orders() -> Desk {
    let desk = Desk::new();
    desk.write("orders.csv", ORDERS);
    desk
}

#[test]
fn the_json_lists_a_concept_for_every_categorisation() {
    let theory = Desk::new().json("concepts --integers 5");
    assert_eq!((&theory["bell"], &theory["categorisations"]), (&json!("52"), &json!(52)));
    let concepts = theory["concepts"].as_array().unwrap();
    let even = json!({
        "definition": "x is even", "size": 2, "partition": [0, 1, 0, 1, 0], "python": "x % 2 == 0",
    });
    assert!(concepts.len() == 52 && concepts.contains(&even));
}

#[test]
fn the_orders_are_explained_on_one_screen_and_the_rules_apply_to_new_ones() {
    let desk = with_orders();
    let summary =
        desk.stdout(&format!("{DELIVERY} --save t.nofluke --output t.csv --report t.html"));
    assert!(summary.starts_with("Explained exactly, and unlikely to be a coincidence."));
    assert!(summary.lines().count() <= 24 && summary.lines().all(|l| l.chars().count() <= 100));
    assert!(desk.read("t.csv").contains("\nfreight,some item has kg > 20,3,"));
    assert!(desk.read("t.html").contains("Coverage against effort"));

    desk.write("new.csv", "order,kg,material\na,1,glass\na,30,wood\nb,2,glass\nc,2,clay\n");
    let applied = desk.json("apply t.nofluke new.csv");
    assert_eq!(applied["predictions"], json!(["freight", "courier", "post"]));
    desk.write("new.csv", "order,material\na,glass\n");
    desk.refuses("apply t.nofluke new.csv", "new.csv: there is no column \"kg\"");
}

#[test]
fn cells_unlike_the_fitted_ones_get_a_warning() {
    let desk = with_orders();
    desk.stdout(&format!("{DELIVERY} --save t.nofluke"));
    desk.write("new.csv", "order,kg,material\na,1,Glass\nb,,wood\nc,30,\nd,2,glas\n");
    let applied = desk.json("apply t.nofluke new.csv");
    assert_eq!(applied["predictions"], json!(["courier", null, "freight", "post"]));
    let warnings = String::from_utf8(desk.run("apply t.nofluke new.csv").stderr).unwrap();
    for expected in ["read \"Glass\" as \"glass\"", "\"kg\" has 1 blank cell", "fitted on \"glas\""]
    {
        assert!(warnings.contains(expected), "{warnings}");
    }
}

#[test]
fn a_risk_is_told_with_its_rates() {
    let desk = Desk::new();
    let groups = [("yes,ill\n", 76), ("yes,well\n", 124), ("no,ill\n", 17), ("no,well\n", 183)];
    desk.write("t.csv", format!("smokes,y\n{}", groups.map(|(row, n)| row.repeat(n)).concat()));
    let found = &desk.json("concepts t.csv --target y")["explanation"];
    assert_eq!(found["definition"], "ill in 38% if smokes = yes\notherwise ill in 8.5%");
    assert_eq!(found["risk"]["inside"], json!({"rate": 0.38, "members": 76, "entities": 200}));
    assert_eq!((&found["verdict"], &found["copies"]), (&json!("law"), &json!(0)));
    assert!(desk.stdout("concepts t.csv --target y").contains("76 of 200 entities, against 17 of"));
}

#[test]
fn labels_that_follow_nothing_show_as_a_coincidence() {
    let desk = with_orders();
    let odd: Vec<_> = (1..60).step_by(2).map(|order| format!("o{order}")).collect();
    let line = format!("concepts orders.csv --entity order --explain {}|*", odd.join(","));
    assert_eq!(desk.json(&line)["explanation"]["verdict"], "luck");
}

#[test]
fn a_saved_theory_answers_as_a_fresh_one_does() {
    let desk = Desk::new();
    desk.stdout("concepts --integers 5 --save five.nofluke");
    let saved = desk.json("concepts --theory five.nofluke --explain 1,4|2,3,5 --save sq.nofluke");
    assert_eq!(saved["explanation"]["definition"], "1,4 if x is a square\notherwise 2,3,5");
    let fresh = desk.json("concepts --integers 5 --explain 1,4|2,3,5");
    assert_eq!(saved["explanation"], fresh["explanation"]);

    desk.write("x.csv", "x\n49\n50\n");
    assert_eq!(desk.json("apply sq.nofluke x.csv")["predictions"], json!(["1,4", "2,3,5"]));
    desk.refuses("apply five.nofluke x.csv", "save it again with --target or --explain");
    desk.write("x.csv", "x\n49\n-3\n")
        .refuses("apply sq.nofluke x.csv", "x.csv: line 3: -3 is not");
}

#[test]
fn one_thread_gives_the_same_bytes_as_two() {
    let desk = with_orders();
    for line in [DELIVERY, "concepts --integers 7"] {
        let [one, two] = [1, 2].map(|n| desk.stdout(&format!("{line} --json --threads {n}")));
        assert!(one == two, "{line}");
    }
}

#[test]
fn entities_that_cannot_be_told_apart_are_named() {
    let desk = Desk::new();
    desk.write("t.csv", "name,a,y\nann,u,p\nbob,u,q\ncy,v,p\ndi,v,p\n");
    let found = &desk.json("concepts t.csv --target y")["explanation"];
    assert_eq!(
        (&found["exact"], &found["indistinguishable"]),
        (&json!(false), &json!(["ann", "bob"]))
    );
    assert!(
        desk.stdout("concepts t.csv --target y")
            .replace('\n', " ")
            .contains("entities ann and bob agree")
    );
}

#[test]
fn parts_taken_for_entities_get_a_warning() {
    let output = with_orders().run("concepts orders.csv --target delivery --effort quick");
    assert!(String::from_utf8(output.stderr).unwrap().contains("rows with the same \"order\""));
}

#[test]
fn odd_names_stay_inert() {
    let desk = Desk::new();
    desk.write("t.csv", format!("<script>,y\n{}", "<b>,=1+1\n<i>,@x\n".repeat(5)));
    desk.stdout("concepts t.csv --target y --report t.html --output out.csv");
    assert!(
        desk.read("t.html").contains("&lt;script&gt;") && !desk.read("t.html").contains("<script")
    );
    assert!(desk.read("out.csv").contains("'=1+1 if") || desk.read("out.csv").contains("'@x if"));
}

#[test]
fn bad_input_is_refused_with_a_next_step() {
    let desk = with_orders();
    desk.refuses("concepts --integers 4 --explain 1,2|3", "leaves out \"4\"; write groups as in");
    desk.refuses("concepts orders.csv --entity order --target kg", "in the rows of \"o1\"; give");
    desk.refuses("concepts orders.csv --target kg", "use `nofluke equation`");
    desk.refuses("concepts --theory orders.csv", "it is not a nofluke model");
    desk.write("one.csv", "a,y\nu,p\n").refuses("concepts one.csv --target y", "fewer than two");
    for usage in ["concepts", "concepts --integers 0", "concepts --integers 3 --target y"] {
        assert_eq!(desk.run(usage).status.code(), Some(2), "{usage}");
    }
}

#[test]
fn a_stepped_variable_is_set_aside_as_a_serial_number_unless_it_is_kept() {
    let desk = Desk::new();
    let rows =
        (10..50).map(|t| format!("{t},{},{}\n", t % 2, if t > 30 { "liquid" } else { "solid" }));
    desk.write("m.csv", format!("temp,odd,state\n{}", rows.collect::<String>()));
    let is_exact = |options| {
        desk.json(&format!("concepts m.csv --target state {options}"))["explanation"]["exact"]
            == true
    };
    assert!(!is_exact("") && is_exact("--keep temp"));
}
