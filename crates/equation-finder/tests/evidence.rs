//! Law or luck, snapped numbers and bands, on rows whose truth is known.

use control::{Effort, Monitor};
use equation_finder::*;
use formula::{Formula, Names};
use rand::RngExt;
use walk_gen::{normal, stream};

fn search(rows: &Observations) -> Finding {
    find(
        rows,
        Settings { effort: Effort::QUICK.times(0.4), ..Settings::default() },
        &Monitor::default(),
    )
}

/// Each value from the one before it and a normal draw.
type Step = fn(f64, f64) -> f64;

const WALK: Step = |last, e| last + e;

/// A target and two inputs that have nothing to do with one another, all `times` over.
fn unrelated(step: Step, rows: usize, times: usize, seed: u64) -> Observations {
    let [a, b, target] = [0, 1, 2].map(|column| {
        let rng = &mut stream(seed, column);
        let values = std::iter::successors(Some(50.0), |&last| Some(step(last, normal(rng))));
        Vec::from_iter(values.skip(1).take(rows)).repeat(times)
    });
    Observations::new(vec![a, b], target, None).unwrap()
}

fn one_input(
    xs: impl IntoIterator<Item = f64>,
    mut measure: impl FnMut(f64) -> f64,
) -> Observations {
    let xs = Vec::from_iter(xs);
    let target = xs.iter().map(|&x| measure(x)).collect();
    Observations::new(vec![xs], target, None).unwrap()
}

fn theory(text: &str, rows: &Observations) -> Equation {
    let formula = Formula::parse(text, &Names::new(vec!["x".into(), "z".into()])).unwrap().formula;
    fit_theory(&formula, &[], rows, Weighting::Equal, 0, &Monitor::default()).unwrap()
}

#[test]
fn unrelated_columns_of_many_kinds_give_a_constant() {
    let kinds: [(Step, usize, usize); 5] = [
        (|_, e| libm::exp(1.5 * e), 20, 1),
        (|_, e| libm::exp(e).floor(), 25, 1),
        (WALK, 60, 1),
        (|last, e| last + 0.7 + e, 40, 1),
        (|_, e| 10.0 + e, 15, 3),
    ];
    for (kind, (step, rows, times)) in kinds.into_iter().enumerate() {
        let found: Vec<_> =
            (0..12).map(|seed| search(&unrelated(step, rows, times, seed))).collect();
        let is_law = |own: &Finding| own.evidence.verdict == LawOrLuck::Law;
        assert!(found.iter().all(|own| is_law(own) == (own.equation.formula.size() > 1)));
        // At the 5% level, more than 2 of 12 has a chance of 2%.
        assert!(found.iter().filter(|own| is_law(own)).count() <= 2, "kind {kind}");
    }
}

#[test]
fn noisy_laws_are_laws_in_sorted_rows_and_in_series_that_wander() {
    let (rng, counted) = (&mut stream(0, 0), |rows: u32| (1..=rows).map(f64::from));
    let walk = unrelated(WALK, 60, 1, 0).target().to_vec();
    let mut group = || metrics::Sample::from_iter((0..28).map(|_| rng.random_range(0.0..10.0)));
    let (two_groups, mut rows) = ([group().values(), group().values()].concat(), 0..);
    let laws = [
        one_input(counted(10), |x| 8.0 + x + 0.5 * normal(rng)),
        one_input(counted(15), |x| 700.0 / (1.0 + 80.0 * libm::exp(-0.7 * x)) + 15.0 * normal(rng)),
        one_input(counted(200), |x| x / 80.0 + libm::exp(normal(rng))),
        one_input(two_groups, |x| {
            7.0 - 0.35 * x - f64::from(rows.next() > Some(27)) * 1.5 + 0.3 * normal(rng)
        }),
        one_input([0.1, 0.25, 0.6, 1.1, 2.0, 3.8, 5.1, 7.0, 9.0, 12.0, 24.0], |t| {
            12.0 * (libm::exp(-0.06 * t) - libm::exp(-1.8 * t)) + 0.3 * normal(rng)
        }),
        one_input(walk, |x| 2.0 * x + normal(rng)),
    ];
    for (kind, rows) in laws.iter().enumerate() {
        let Evidence { verdict, held_out, .. } = search(rows).evidence;
        assert!(verdict == LawOrLuck::Law && held_out.equation < held_out.constant, "kind {kind}");
    }
}

#[test]
fn a_line_through_unrelated_walks_is_luck_though_its_slope_looks_sure() {
    let judge = |seed| {
        let rows = unrelated(WALK, 100, 1, seed);
        let line = theory("a + b*x", &rows);
        let is_sure = line.constants[1].value.abs() > 2.0 * line.constants[1].error;
        (is_sure, Evidence::of_theory(&line, &rows, &Monitor::default()).verdict == LawOrLuck::Law)
    };
    let (sure, laws): (Vec<_>, Vec<_>) = (0..100).map(judge).unzip();
    let count = |all: &[bool]| all.iter().filter(|&&holds| holds).count();
    // Granger and Newbold found about three in four.
    assert!(count(&sure) > 60 && count(&laws) <= 10, "{} and {}", count(&sure), count(&laws));
}

#[test]
fn a_given_line_gets_nearly_the_p_value_of_students_test() {
    let rng = &mut stream(0, 0);
    let xs: Vec<_> = (0..200).map(|_| normal(rng)).collect();
    let rows = one_input(xs, |x| 0.2 * x + normal(rng));
    let line = theory("a + b*x", &rows);
    let t = line.constants[1].value / line.constants[1].error;
    let ratio = Evidence::of_theory(&line, &rows, &Monitor::default()).p_value
        / numerics::tail::chi_square(t * t, 1, Some(198));
    assert!((0.3..3.0).contains(&ratio), "{ratio}");
}

#[test]
fn an_arbitrary_power_is_seldom_exact_and_the_band_holds_the_curve() {
    let (mut exact, mut covered, places) = (0, 0, vec![2.0, 10.0, 20.0, 40.0]);
    for seed in 0..40 {
        let rng = &mut stream(seed, 0);
        let (factor, power) = (rng.random_range(1.0..9.0), rng.random_range(0.2..2.8));
        let truth = |x: f64| factor * libm::pow(x, power);
        let xs: Vec<_> = (0..25).map(|_| rng.random_range(2.0..20.0)).collect();
        let found = search(&one_input(xs, |x| truth(x) * (1.0 + 0.06 * normal(rng))));
        exact += usize::from(found.equation.constants.len() < 2);
        let [[low, high], _] = found.bands.on(std::slice::from_ref(&places), 4);
        covered += (0..4).filter(|&at| (low[at]..high[at]).contains(&truth(places[at]))).count();
    }
    assert!(exact <= 6 && covered >= 141, "{exact} exact, {covered} of 160 covered");
}

#[test]
fn a_well_measured_square_is_exact_and_its_measurement_is_kept() {
    let rng = &mut stream(0, 0);
    let found =
        search(&one_input((1..40).map(f64::from), |x| 4.9 * x * x * (1.0 + 0.01 * normal(rng))));
    assert_eq!(
        (found.equation.constants.len(), found.unsnapped.unwrap().snapped_to),
        (1, vec![None, Some(2.0)])
    );
}

#[test]
fn bands_of_a_mean_match_students_interval() {
    // The mean is 3, with a deviation of 2 and so an error of 2/√3, on two degrees of freedom.
    let rows = Observations::new(vec![vec![1.0, 2.0, 3.0]], vec![1.0, 3.0, 5.0], None).unwrap();
    let [[_, curve], [_, new]] = Bands::of(&theory("a", &rows)).on(&[vec![9.0]], 1);
    assert!(
        (curve[0] - 7.9683).abs() < 1e-3 && (new[0] - 12.9366).abs() < 1e-3,
        "{curve:?} {new:?}"
    );
}

#[test]
fn two_chance_repeats_accept_nothing_and_ten_do() {
    let verdict = |repeats: u32, text| {
        let (rng, xs) = (&mut stream(0, 0), (1..=30).chain(1..=repeats).map(f64::from));
        theory(text, &one_input(xs, |x| 50.0 + x + x * x / 10.0 + normal(rng))).verdict()
    };
    assert_eq!(["a + b*x", "a + b*x + c*x^2"].map(|text| verdict(2, text)), [Verdict::Untested; 2]);
    assert_eq!(
        ["a + b*x", "a + b*x + c*x^2"].map(|text| verdict(10, text)),
        [Verdict::Rejected, Verdict::Accepted]
    );
}
