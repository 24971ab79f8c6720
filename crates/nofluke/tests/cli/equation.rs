use crate::Desk;

const PENDULUM: &str = include_str!("../../../../fixtures/pendulum.csv");
const DECAY: &str = include_str!("../../../../fixtures/decay.csv");

#[test]
fn a_law_is_found_saved_and_applied_by_its_own_columns() {
    let desk = Desk::new();
    desk.write("p.csv", PENDULUM);
    let line = "equation p.csv --sigma 1%";
    let outputs = "--save p.nofluke --report p.html --output fit.csv";
    let found = desk.json(&format!("{line} --threads 1 {outputs}"));
    assert_eq!(found, desk.json(&format!("{line} --threads 3")));
    assert_eq!(found["equation"]["python"], "2*pi*sqrt(length/gravity)");
    assert_eq!((&found["verdict"], &found["unused"][0]), (&"accepted".into(), &"mass".into()));
    assert!(desk.read("p.html").contains("Accuracy against size"));
    assert_eq!(desk.read("fit.csv").lines().count(), 61);

    desk.write("new.csv", "Gravity,length\n4,1\n9,\n");
    let predictions = &desk.json("apply p.nofluke new.csv")["predictions"];
    assert_eq!(predictions, &serde_json::json!([std::f64::consts::PI, null]));
    desk.write("bad.csv", "length\n1\n").refuses("apply p.nofluke bad.csv", "gravity");
}

#[test]
fn a_theory_is_judged_against_the_files_own_error_bars() {
    let desk = Desk::new();
    desk.write("d.csv", DECAY);
    let wrong = desk.json("equation d.csv --form a*exp(-t/tau)");
    assert_eq!(wrong["verdict"], "rejected");
    assert_eq!(wrong["equation"]["deviations"][0]["variable"], "t");
    let right = desk.json("equation d.csv --form a*exp(-t/tau)+b");
    let tau = |key: &str| right["equation"]["constants"][1][key].as_f64().unwrap();
    assert_eq!(right["verdict"], "accepted");
    assert!((tau("value") - 13.0).abs() < 3.0 * tau("error") && tau("error") < 0.2);
}

#[test]
fn awkward_names_export_safely_and_incomplete_rows_are_counted() {
    let desk = Desk::new();
    let rows = (1..40).map(|n| {
        let (a, b) = (f64::from(n % 7 - 3), f64::from(n) / 4.0);
        format!("{a},{b},{}\n", if n == 5 { String::new() } else { (3.0 * a * b).to_string() })
    });
    desk.write("odd.csv", format!("lambda,<script>,=1+1\n{}", rows.collect::<String>()));
    let found = desk.json("equation odd.csv --report odd.html --output fit.csv");
    assert_eq!(found["equation"]["python"], "3*lambda_*script");
    assert_eq!((&found["verdict"], &found["skipped_rows"]), (&"untested".into(), &1.into()));
    assert!(!desk.read("odd.html").contains("<script>"));
    assert!(desk.read("fit.csv").contains("'=1+1"));
}

#[test]
fn bad_errors_and_forms_get_one_clear_message() {
    let desk = Desk::new();
    desk.write("s.csv", "x,y,s\n1,2,0.1\n2,4,0\n3,7,0.1\n");
    let refuses =
        |options, message| desk.refuses(&format!("equation s.csv --target y {options}"), message);
    refuses("--sigma s", "line 3: a measurement error must be above zero");
    refuses("--sigma -1%", "must be above zero");
    refuses("--form a+b*x+c*x^2+d*x^3", "it has 4 constants");
    refuses("--form a*(x", "at character 5");
    refuses("--form a*x --start b=1", "--start names \"b\"");
    refuses("--form log(-x)", "line 2");
}

#[test]
fn counters_error_bars_and_constant_columns_are_told_from_variables() {
    let desk = Desk::new();
    for error in ["err", "SE", "σ", "dI", "u(I)", "Ierr"] {
        let rows = (1..=12).map(|n| format!("{n},{},{},0.1,20\n", 2 * n, 0.74 * f64::from(n)));
        desk.write("t.csv", format!("trial,V,I,{error},room\n{}", rows.collect::<String>()));
        let found = desk.json("equation t.csv");
        assert_eq!((&found["target"], &found["error"]["kind"]), (&"I".into(), &"column".into()));
        assert_eq!(found["equation"]["form"], "c1*V", "{error}");
    }
}

#[test]
fn a_small_difference_among_the_inputs_is_a_variable() {
    let desk = Desk::new();
    let rows = (1..=20).map(|n| {
        let (mass, start, rise) = (1 + n % 4, 280 + 3 * n, 1 + n % 7);
        format!("{mass},{start},{rise},{}\n", 4186 * mass * rise)
    });
    desk.write("q.csv", format!("m,T,dT,Q\n{}", rows.collect::<String>()));
    assert_eq!(desk.json("equation q.csv")["equation"]["text"], "Q = 4186*m*dT");
}

#[test]
fn the_summary_says_what_was_snapped_left_out_and_tested() {
    let desk = Desk::new();
    let summary = |line| Vec::from_iter(desk.stdout(line).split_whitespace()).join(" ");
    desk.write("p.csv", PENDULUM);
    let text = summary("equation p.csv --sigma 1%");
    for expected in ["A law:", "Taken as exact: 2*pi (measured as 6.", "Not in the equation: mass."]
    {
        assert!(text.contains(expected), "{text}");
    }
    desk.write("zero.csv", "x,y\n-2,-4.03\n-1,-1.94\n0,0\n1,1.94\n2,4.03\n");
    assert!(!summary("equation zero.csv --form a+b*x").contains("undetermined"));
    assert!(summary("equation zero.csv --form a*b*x").contains("undetermined"));
    // The means miss 2x by 0, 0.5, 0.5 and 0, against repeats that differ by 0.2.
    desk.write(
        "twice.csv",
        "x,y\n0.1,0.1\n0.1,0.3\n2,4.4\n2,4.6\n3,5.4\n3,5.6\n40,79.9\n40,80.1\n",
    );
    assert!(summary("equation twice.csv --form 2*x").contains("F = 12.5 on 4 and 4 degrees"));
}

#[test]
fn a_saved_equation_gives_bands_that_widen_beyond_its_rows() {
    let desk = Desk::new();
    desk.write("line.csv", "x,y\n1,5.1\n2,6.9\n3,9.2\n4,10.8\n5,13.1\n6,15.0\n7,16.8\n8,19.2\n");
    desk.write("new.csv", "x\n4.5\n30\n").stdout("equation line.csv --save m.nofluke");
    let found = desk.json("apply m.nofluke new.csv");
    let ends = |row: usize| {
        ["lo95", "curve_lo95", "predictions", "curve_hi95", "hi95"]
            .map(|key| found[key][row].as_f64().unwrap())
    };
    let [near, far] = [0, 1].map(ends);
    assert!(near.is_sorted() && far.is_sorted() && far[3] - far[1] > 5.0 * (near[3] - near[1]));
}
