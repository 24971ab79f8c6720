//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use numerics::{NormalEquations, Triangle, simd, tail};

#[test]
fn both_solvers_fit_a_parabola_alike_at_every_vector_level() {
    let rng = &mut walk_gen::stream(0, 0);
    let row = |x: f64| [1.0, x, x * x, 2.0 - x * x + walk_gen::normal(rng)];
    let rows: Vec<_> = (0..101).map(|at| f64::from(at) / 25.0).map(row).collect();
    let columns: Vec<_> = (0..4).flat_map(|at| rows.iter().map(move |row| row[at])).collect();
    let steps = simd::at_each_level(|| Triangle::of(&mut columns.clone(), 4).step());
    assert!(steps.iter().all(|step| *step == steps[0]));

    let solved = NormalEquations::of(rows).solve(0.0).unwrap();
    assert!(solved.iter().zip(&steps[0]).all(|(a, b)| (a - b).abs() < 1e-10));
    insta::assert_snapshot!(format!("{solved:.9?}"));
}

#[test]
fn tail_probabilities() {
    let line = |x: f64| {
        let student = tail::student(x, 7, 0.0);
        let squares = [None, Some(9)].map(|error_dof| tail::chi_square(4.0 * x, 4, error_dof));
        format!("{x}: {student:e} {squares:?} {:.8}", tail::fisher_score(x, 3.0, 20.0))
    };
    insta::assert_snapshot!([0.5, 2.0, 6.0].map(line).join("\n"));
}
