//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use formula::{Data, Formula, Names, Patience, Style};

#[test]
fn a_damped_wave_is_fitted_alike_at_every_vector_level() {
    let (names, rng) = (Names::new(vec!["t".into()]), &mut walk_gen::stream(0, 0));
    let wave = Formula::parse("a*exp(-k*t)*sin(w*t) + b*log(1 + t)/t^p", &names).unwrap().formula;
    let columns = [Vec::from_iter((1..=3001).map(|row| f64::from(row) / 300.0))];
    let mut target =
        wave.clone().with_constants(&[3.0, 0.3, 2.0, 1.5, 0.5]).evaluate(&columns, 3001);
    target.iter_mut().for_each(|value| *value += 0.1 * walk_gen::normal(rng));
    let data = Data { columns: &columns, target: &target, weights: &[10.0; 3001] };
    let start = wave.with_constants(&[1.0, 0.5, 1.9, 1.0, 0.3]);
    let fits = numerics::simd::at_each_level(|| start.fit(data, Patience::FULL).unwrap());
    assert!(fits.iter().all(|fit| format!("{fit:?}") == format!("{:?}", fits[0])));

    let text = fits[0].formula.print(Style::Text, &names, |_, value| format!("{value:.7}"));
    let errors = fits[0].uncertainty(1.0).errors;
    insta::assert_snapshot!(format!("{text}\n{errors:.7?}\n{:.5}", fits[0].chi_square));
}
