use std::collections::BTreeSet;

use control::Monitor;
use formula::normal::{Number, Sum};
use numerics::{Span, dot, simd};

use super::factors::Factors;
use super::terms::Terms;
use super::*;
use crate::judge::tests::{sample, text};

const ROWS: usize = 60;

/// Independent normal draws, the same for the same `index`.
fn noise(index: usize) -> Vec<f64> {
    let rng = &mut walk_gen::stream(0, index as u64);
    Vec::from_iter((0..ROWS).map(|_| walk_gen::normal(rng)))
}

fn mixture(parts: &[(usize, f64)]) -> Vec<f64> {
    let row = |row: usize| parts.iter().map(|&(atom, weight)| weight * noise(atom)[row]).sum();
    (0..ROWS).map(row).collect()
}

/// A thousand atoms of noise, in families of `kin`.
fn library(length: f64, kin: usize) -> Library {
    let atoms = (0..1000).map(|atom| Atom { length, family: atom / kin }).collect();
    Library::new(atoms, ROWS, &Span::default(), noise)
}

fn pursue(target: &[f64]) -> Vec<Vec<usize>> {
    let pursuit =
        Pursuit { library: &library(12.0, 1), target, least_scale: 0.0, width: 8, depth: 5 };
    pursuit.run(1, &Monitor::default())
}

#[test]
fn a_regression_weighs_its_rows() {
    let mean = regress(&[vec![1.0; 2]], &[0.0, 10.0], &[1.0, 2.0]).unwrap();
    assert!((mean[0] - 8.0).abs() < 1e-12);
}

#[test]
fn a_scan_agrees_with_exact_least_squares_at_every_vector_level() {
    let span = Span::of([noise(3)]);
    let residual = span.reject(mixture(&[(3, 5.0), (997, 1.0), (40, 0.7)]));
    let scans =
        simd::at_each_level(|| library(0.0, 1).scan(&[Query::new(&span, &residual, None)], 5));
    assert!(scans.iter().all(|scan| *scan == scans[0]));

    let left = |atom: usize| {
        let left = Span::of([noise(3), noise(atom)]).reject(residual.clone());
        dot(&left, &left) / dot(&residual, &residual)
    };
    let mut exact: Vec<_> = (0..1000).collect();
    exact.sort_by(|&a, &b| left(a).total_cmp(&left(b)));
    assert_eq!(Vec::from_iter(scans[0][0].iter().map(|found| found.1)), exact[..5]);
    assert!(scans[0][0].iter().all(|&(share, atom)| (f64::from(share) - left(atom)).abs() < 1e-5));
}

#[test]
fn a_scan_gives_one_atom_of_a_family_and_heeds_each_rows_factor() {
    let best = |target: &[f64], factors| {
        let matches = library(0.0, 10).scan(&[Query::new(&Span::default(), target, factors)], 2);
        Vec::from_iter(matches[0].iter().map(|found| found.1))
    };
    assert_eq!(
        best(&mixture(&[(11, 3.0), (12, 2.5), (500, 2.0)]), None)
            .iter()
            .filter(|&&atom| atom / 10 == 1)
            .count(),
        1
    );
    assert_eq!(best(&times(&noise(77), &noise(2000)), Some(&noise(2000)))[0], 77);
}

#[test]
fn a_pursuit_finds_a_planted_sum_and_gives_up_on_noise() {
    assert_eq!(pursue(&mixture(&[(5, 1.0), (333, -0.8), (900, 0.01)]))[2], [5, 333, 900]);
    assert_eq!(pursue(&noise(5000)).len(), 2);
}

#[test]
fn terms_come_simplest_first_each_once_and_with_their_own_values() {
    let sample = sample("a");
    let terms = Terms::new(&sample, &[0, 1], &[], 500, 30);
    let sums: Vec<Sum> =
        (0..terms.len()).map(|term| terms.term(term, Number::ONE).into()).collect();
    let first: Vec<_> = sums[..5].iter().map(|sum| text(&sum.clone().simplified())).collect();
    assert_eq!(first, ["1", "a", "1/a", "b", "1/b"]);
    assert_eq!(BTreeSet::from_iter(&sums).len(), 500);
    assert!((0..500).is_sorted_by_key(|term| terms.complexity(term)));
    for (term, sum) in sums.iter().enumerate() {
        assert_alike(&terms.values(term), &sample.evaluate(sum));
    }
}

#[test]
fn a_factor_has_the_values_of_its_form_and_a_scan_reaches_an_odd_frequency() {
    let sample = sample("a");
    let terms = Terms::new(&sample, &[0], &[], 20, 8);
    let factors = Factors::new(&terms, 5000, 14);
    for factor in 0..factors.len() {
        assert_alike(&factors.values(factor), &sample.evaluate(&factors.sum(factor)));
    }
    let texts: Vec<_> = (0..factors.len()).map(|factor| text(&factors.sum(factor))).collect();
    assert!(
        (87..=89).any(|tenths| texts.contains(&format!("sin({}*a)", f64::from(tenths) / 10.0)))
    );
}

#[track_caller]
fn assert_alike(a: &[f64], b: &[f64]) {
    let is_alike = |(a, b): (&f64, &f64)| match a.is_finite() {
        true => (a - b).abs() <= 1e-9 * (1.0 + a.abs()),
        false => !b.is_finite(),
    };
    assert!(a.len() == b.len() && a.iter().zip(b).all(is_alike), "{a:?} {b:?}");
}
