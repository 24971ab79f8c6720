//! How much a fit explains, without taking the noise to be normal.

use metrics::Sample;

use crate::noise::settings_of;

/// The widths of the bends that are tried, in the values' typical distance from the bend.
const WIDTHS: [f64; 4] = [0.01, 0.1, 0.5, 2.0];
/// The nats that it costs to say that noise is not normal, and how it is not.
const NOT_NORMAL: f64 = 2.5;

/// The log-likelihood of independent `values`, but for a constant, under the likeliest of a normal
/// distribution and some of Johnson's. Those are normal after an inverse hyperbolic sine, which
/// gives heavy tails if it bends at the median, and skew if it bends at an end. No scale is taken to
/// be below `least`.
pub(super) fn of(values: &[f64], least: f64) -> f64 {
    let sample = Sample::from_iter(values.iter().copied());
    let mut best = normal(values, least);
    for bend in [0.0, 0.5, 1.0].into_iter().filter_map(|share| sample.quantile(share)) {
        let distances: Vec<_> = values.iter().map(|value| value - bend).collect();
        let typical = metrics::typical_size(&distances);
        for width in WIDTHS.map(|share| (share * typical).max(3.0 * least)) {
            let straighten = |distance: &f64| width * libm::asinh(distance / width);
            let straightened: Vec<_> = distances.iter().map(straighten).collect();
            let stretch = |distance: &f64| libm::log(libm::hypot(1.0, distance / width));
            let jacobian: f64 = distances.iter().map(stretch).sum();
            best = best.max(normal(&straightened, least) - jacobian - NOT_NORMAL);
        }
    }
    best
}

/// The same for values whose sizes go as one over `weights`, if that is likelier.
pub(super) fn weighted(values: &[f64], weights: &[f64], least: f64) -> f64 {
    let usual = metrics::typical_size(weights);
    let weights: Vec<_> = weights.iter().map(|weight| weight / usual).collect();
    if weights.iter().all(|&weight| weight == 1.0) {
        return of(values, least);
    }
    let jacobian: f64 = weights.iter().map(|&weight| libm::log(weight)).sum();
    (of(&crate::screen::times(values, &weights), least) + jacobian).max(of(values, least))
}

fn normal(values: &[f64], least: f64) -> f64 {
    let count = values.len() as f64;
    let deviation = metrics::Estimate::of(values).map_or(0.0, |own| own.stderr * count.sqrt());
    -count * libm::log(deviation.max(least))
}

/// The nats of evidence that two series rise together, from Spearman's correlation. Ranks are
/// bounded, so this holds for noise of any shape.
pub(super) fn of_ranks(a: &[f64], b: &[f64]) -> f64 {
    let agreement = correlation(&ranks(a), &ranks(b)).max(0.0);
    (a.len() as f64 - 1.0) * agreement * agreement / 2.0
}

/// Equal values share the middle of their ranks.
pub(super) fn ranks(values: &[f64]) -> Vec<f64> {
    let levels = settings_of(&[values], values.len());
    let mut counts = vec![0.0; values.len()];
    levels.iter().for_each(|&level| counts[level] += 1.0);
    let middle =
        |below: &mut f64, count: &f64| Some(std::mem::replace(below, *below + count) + count / 2.0);
    let middles: Vec<_> = counts.iter().scan(0.0, middle).collect();
    levels.into_iter().map(|level| middles[level]).collect()
}

/// Pearson's, or 0 if either does not vary.
pub(super) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let [a, b] = [a, b].map(|values| {
        let mean = metrics::mean(values).unwrap_or(0.0);
        Vec::from_iter(values.iter().map(|value| value - mean))
    });
    let correlation =
        numerics::dot(&a, &b) / numerics::dot(&a, &a).sqrt() / numerics::dot(&b, &b).sqrt();
    if correlation.is_finite() { correlation } else { 0.0 }
}

#[test]
fn rank_evidence_matches_a_hand_calculation() {
    assert_eq!(ranks(&[7.0, 1.0, 7.0, 9.0]), [2.0, 0.5, 2.0, 3.5]);
    // One swap among five gives 1 − 6·2/120 = 0.9.
    let evidence = of_ranks(&[1.0, 2.0, 3.0, 4.0, 99.0], &[2.0, 1.0, 3.0, 4.0, 5.0]);
    assert!((evidence - 4.0 * 0.81 / 2.0).abs() < 1e-12);
}

#[test]
fn skewed_noise_gets_nearly_the_likelihood_of_its_own_distribution() {
    let rng = &mut walk_gen::stream(0, 0);
    let logs: Vec<_> = (0..500).map(|_| walk_gen::normal(rng)).collect();
    let values: Vec<_> = logs.iter().map(|&log| libm::exp(log)).collect();
    let exact = normal(&logs, 0.0) - metrics::sum(&logs);
    assert!((of(&values, 0.0) - exact).abs() < 15.0 && normal(&values, 0.0) < exact - 200.0);
}
