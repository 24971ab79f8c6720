//! The search, on rows whose law is known.

use control::Monitor;
use equation_finder::{
    Finding, Observations, Settings, Sigma, Source, Unusable, Verdict, Weighting, find, fit_theory,
};
use formula::{Formula, Style};
use known_laws::KnownLaw;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ODD: [f64; 9] = [0.0, 0.0, 1.0, -1.0, 2.0, 3.5, 1e-300, 1e100, -1e30];

const WIDE: [(&str, f64, f64); 3] = [("a", 1.0, 5.0), ("b", 1.0, 5.0), ("c", 1.0, 5.0)];

fn law(text: &str, variables: &[(&str, f64, f64)]) -> KnownLaw {
    KnownLaw::new(text, variables).unwrap()
}

fn sample(law: &KnownLaw, rows: usize, share: f64, seed: u64) -> Observations {
    let (columns, target) = law.sample(rows, share, seed);
    Observations::new(columns, target, Some(Sigma::Share(share))).unwrap()
}

fn search(rows: &Observations) -> Finding {
    find(rows, Settings::default(), &Monitor::default())
}

fn assert_recovers(law: &KnownLaw, rows: &Observations) -> Finding {
    let finding = search(rows);
    let found = &finding.equation.formula;
    assert!(law.is_recovered_by(found), "{}", found.print_exact(Style::Text, &law.names));
    finding
}

/// Measurements at every pair of `xs` and `zs`, twice over, with 1% noise that is not stated.
fn grid(law: &KnownLaw, xs: &[f64], zs: &[f64]) -> Observations {
    let pairs = zs.iter().flat_map(|&z| xs.iter().flat_map(move |&x| [(x, z); 2]));
    let columns = <[Vec<f64>; 2]>::from(pairs.unzip()).to_vec();
    let target = law.measure(&columns, 0.01, &mut walk_gen::stream(0, 0));
    Observations::new(columns, target, None).unwrap()
}

#[test]
fn laws_of_each_kind_are_recovered_and_accepted() {
    for text in ["a*sqrt(b)/c^3", "a*exp(-b/c)", "a*b - 2.7/c", "a*b/(b + c)", "sqrt(a^2 + b*c)"] {
        let law = law(text, &WIDE);
        let finding = assert_recovers(&law, &sample(&law, 300, 0.01, 0));
        assert_eq!(finding.equation.verdict(), Verdict::Accepted, "{text}");
    }
}

#[test]
fn negative_values_and_extreme_units_are_no_obstacle() {
    let laws = [
        law("3.1*a - 0.7*a*b", &[("a", -3.0, 3.0), ("b", -2.0, 2.0)]),
        law("4.2e30*a/(2.3e-30 + a)", &[("a", 2e-31, 2e-29)]),
        law("1.7e-30*exp(-a/4.1e30)", &[("a", 0.0, 1e31)]),
    ];
    for law in laws {
        assert_recovers(&law, &sample(&law, 200, 0.01, 0));
    }
}

#[test]
fn pure_noise_gives_a_constant() {
    for seed in 0..4 {
        let noise = sample(&law("7", &WIDE), 60, 0.3, seed);
        let sigma = (seed % 2 == 0).then_some(Sigma::Constant(2.1));
        let rows = Observations::new(noise.columns().into(), noise.target().into(), sigma).unwrap();
        assert_eq!(search(&rows).equation.formula.size(), 1, "seed {seed}");
    }
}

#[test]
fn every_vector_level_and_thread_count_gives_the_same_bits() {
    let rows = sample(&law("a*sin(b)/(1 + c)", &WIDE), 1500, 0.01, 0);
    let found = numerics::simd::at_each_level(|| format!("{:?}", search(&rows)));
    assert!(found.iter().all(|finding| *finding == found[0]));
}

#[test]
fn repeats_give_the_kind_and_size_of_the_error_and_a_grid_is_generalised() {
    let law = law("3.7*x^z", &[("x", 1.0, 8.0), ("z", 1.0, 3.0)]);
    let rows = grid(&law, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], &[1.0, 1.5, 2.0, 2.5, 3.0]);
    let finding = assert_recovers(&law, &rows);
    assert_eq!(finding.equation.source, Source::Repeats(40));
    assert!(matches!(finding.equation.sigma, Sigma::Share(0.007..0.013)));
    // The slices' own forms are x, x² and x³, so none suits them all.
    let generalisation = finding.generalisation.unwrap();
    assert_eq!(generalisation.steps[0].acceptable, 0);
    assert!(law.is_recovered_by(&generalisation.equation.formula));
}

fn theory(text: &str, law: &KnownLaw, rows: &Observations) -> equation_finder::Equation {
    let formula = Formula::parse(text, &law.names).unwrap().formula;
    let starts = vec![Some(1.0); formula.constants().len()];
    fit_theory(&formula, &starts, rows, Weighting::Determined, 0, &Monitor::default()).unwrap()
}

#[test]
fn a_wrong_theory_is_rejected_and_its_deviation_named() {
    let law = law("a*b*(1 + 0.03*c)", &WIDE);
    let equation = theory("k*a*b", &law, &sample(&law, 200, 0.01, 0));
    assert_eq!(equation.verdict(), Verdict::Rejected);
    assert_eq!(Vec::from_iter(equation.deviations.iter().map(|found| found.column)), [2]);
}

#[test]
fn a_proportional_error_does_not_bias_a_constant() {
    // Weights from the observed values would put it 8% low, which is 57 standard errors.
    let law = law("5*a", &WIDE[..1]);
    let constant = theory("k*a", &law, &sample(&law, 20_000, 0.2, 0)).constants[0];
    assert!((constant.value - 5.0).abs() < 3.0 * constant.error);
    assert!((constant.error / (5.0 * 0.2 / 20_000_f64.sqrt()) - 1.0).abs() < 0.01);
}

#[test]
fn a_width_keeps_the_sign_that_it_started_with() {
    let law = law("2*exp(-((a - 3)/0.4)^2)/0.4", &WIDE[..1]);
    let equation = theory("h*exp(-((a - m)/w)^2)/w", &law, &sample(&law, 100, 0.01, 0));
    assert!(equation.constants.iter().all(|constant| constant.value > 0.0));
}

#[test]
fn unusable_rows_are_refused() {
    let refusal = |ys: &[f64], sigma| Observations::new(vec![ys.into()], ys.into(), sigma).err();
    assert_eq!(refusal(&[1.0], None), Some(Unusable::TooFewRows(1)));
    assert_eq!(refusal(&[1.0, 1e200], None), Some(Unusable::Value { row: 1, value: 1e200 }));
    assert_eq!(refusal(&[1e-90, 1e90], None), Some(Unusable::Span));
    assert_eq!(refusal(&[1.0, 2.0], Some(Sigma::Each(vec![1.0]))), Some(Unusable::Lengths));
    let zero = Some(Sigma::Each(vec![1.0, 0.0]));
    assert_eq!(refusal(&[1.0, 2.0], zero), Some(Unusable::Sigma { row: Some(1), value: 0.0 }));
}

fn unstated(xs: impl Iterator<Item = f64>, ys: &[f64]) -> Observations {
    Observations::new(vec![xs.take(ys.len()).collect()], ys.into(), None).unwrap()
}

#[test]
fn exact_and_hand_typed_lines_are_plain_lines() {
    let exact: Vec<_> = (1..=10).map(|x| f64::from(509 * x + 857) / 100.0).collect();
    for ys in [&exact[..], &[3.1, 5.0, 7.1, 8.9]] {
        let formula = search(&unstated((1..).map(f64::from), ys)).equation.formula;
        let form = formula.normal_form();
        assert!(formula.size() <= 5 && form.0.len() == 2, "{form:?}");
    }
}

#[test]
fn an_outlier_buys_no_term_but_is_named_and_counts_against_the_fit() {
    let law = law("1.47 + 2.36*a", &[("a", 1.0, 20.0)]);
    let clean = sample(&law, 20, 0.01, 0);
    for factor in [1.2, 10.0, 0.1] {
        let mut target = clean.target().to_vec();
        target[7] *= factor;
        let rows = Observations::new(clean.columns().into(), target, Some(Sigma::Share(0.01)));
        let finding = search(&rows.unwrap());
        let outliers = finding.outliers.unwrap();
        assert_eq!((outliers.rows, finding.equation.verdict()), (vec![7], Verdict::Rejected));
        assert!(law.is_recovered_by(&outliers.equation.formula), "{factor}");
    }
}

#[test]
fn a_peak_far_from_zero_is_recovered() {
    let law = law("3.1 + 50*exp(-(a - 640)^2/190)", &[("a", 600.0, 700.0)]);
    assert_recovers(&law, &sample(&law, 80, 0.01, 0));
}

#[test]
fn a_theory_of_a_wave_is_not_an_alias() {
    let noise = &mut walk_gen::stream(0, 0);
    let mut wave = |t| 3.0 * libm::sin(f64::from(t) * 0.3086 + 0.7) + 0.2 * walk_gen::normal(noise);
    let rows = unstated((0..).map(f64::from), &Vec::from_iter((0..120).map(&mut wave)));
    let formula = Formula::parse("h*sin(w*a + p)", &law("a", &WIDE[..1]).names).unwrap().formula;
    for seed in 0..4 {
        let fitted =
            fit_theory(&formula, &[None; 3], &rows, Weighting::Equal, seed, &Monitor::default())
                .unwrap();
        assert!((fitted.constants[1].value.abs() - 0.3086).abs() < 0.002, "seed {seed}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 60, ..Default::default() })]

    #[test]
    fn any_rows_give_an_equation_that_has_a_value_on_them(
        cells in prop::collection::vec(prop::array::uniform3(prop::sample::select(&ODD[..])), 2..30),
        sigma in prop::option::of(prop::sample::select(&[1e-90, 0.01, 1e90][..])),
        is_share: bool,
    ) {
        let [a, b, target] = [0, 1, 2].map(|at| Vec::from_iter(cells.iter().map(|row| row[at])));
        let sigma = sigma.map(if is_share { Sigma::Share } else { Sigma::Constant });
        let rows = Observations::new(vec![a, b], target, sigma);
        prop_assume!(!matches!(rows, Err(Unusable::Span)));
        let rows = rows.unwrap();
        let found = find(&rows, Settings { effort: control::Effort::NORMAL.times(0.05), ..Settings::default() }, &Monitor::default());
        let values = found.equation.formula.evaluate(rows.columns(), rows.rows());
        let outliers = found.outliers.map(|outliers| outliers.rows).unwrap_or_default();
        prop_assert_eq!(values.len(), cells.len());
        prop_assert!((0..cells.len()).all(|row| values[row].is_finite() || outliers.contains(&row)));
    }
}
