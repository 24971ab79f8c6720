//! Tail probabilities. Exact ones are given to six digits, since the digits after those differ
//! between platforms.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

fn rounded(value: f64) -> f64 {
    crate::round_to_digits(value, 6)
}

/// The chance that Student's t on `dof` degrees of freedom is above `t`, or `least` if that is
/// more.
pub fn student(t: f64, dof: usize, least: f64) -> f64 {
    let distribution = StudentsT::new(0.0, 1.0, dof as f64);
    rounded(distribution.map_or(1.0, |student| student.sf(t.clamp(-1e100, 1e100))).max(least))
}

/// The chance of so large a chi-square, with `dof` degrees of freedom. If its unit was estimated,
/// with `error_dof` degrees, the test is Fisher's.
pub fn chi_square(chi_square: f64, dof: usize, error_dof: Option<usize>) -> f64 {
    // That is 0/0: no misfit, and no scatter to measure it by.
    if chi_square.is_nan() {
        return 1.0;
    }
    let (chi_square, dof) = (chi_square.clamp(1e-100, 1e100), dof as f64);
    let tail = match error_dof {
        None => ChiSquared::new(dof).ok().map(|exact| exact.sf(chi_square)),
        Some(other) => FisherSnedecor::new(dof, other as f64).ok().map(|f| f.sf(chi_square / dof)),
    };
    rounded(tail.unwrap_or(1.0))
}

/// The logarithm of the chance of so large a chi-square. Where that chance would underflow, it is
/// Chernoff's bound.
pub fn log_chi_square(statistic: f64, dof: usize) -> f64 {
    match chi_square(statistic, dof, None) {
        chance if chance > 1e-200 => libm::log(chance),
        _ => (dof as f64 * (1.0 + libm::log(statistic / dof as f64)) - statistic) / 2.0,
    }
}

/// How many standard errors a 95% interval reaches each way, if they rest on `error_dof` degrees.
pub fn critical_95(error_dof: Option<usize>) -> f64 {
    critical(0.025, error_dof)
}

/// How many standard errors a value passes, on one side, with this `chance`.
pub fn critical(chance: f64, error_dof: Option<usize>) -> f64 {
    let student = error_dof.and_then(|dof| StudentsT::new(0.0, 1.0, dof.min(5000) as f64).ok());
    let normal = || Normal::standard().inverse_cdf(1.0 - chance);
    rounded(student.map_or_else(normal, |t| t.inverse_cdf(1.0 - chance)))
}

/// The normal score of Fisher's F, by Paulson's (1942) approximation. Unlike the exact tail, which
/// underflows to zero, it can rank effects that are all beyond doubt.
pub fn fisher_score(f: f64, between: f64, within: f64) -> f64 {
    let (root, a, b) = (libm::cbrt(f), 2.0 / (9.0 * between), 2.0 / (9.0 * within));
    ((1.0 - b) * root - (1.0 - a)) / (a + b * root * root).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_match_closed_forms_and_tables() {
        assert!((chi_square(4.0, 2, None) - libm::exp(-2.0)).abs() < 1e-6);
        assert!((chi_square(6.0, 2, Some(2)) - 0.25).abs() < 1e-6);
        assert!((log_chi_square(4.0, 2) + 2.0).abs() < 1e-5);
        assert!((-5000.0..-4990.0).contains(&log_chi_square(1e4, 2)));
        assert_eq!((student(1.0, 1, 0.0), student(1e9, 1, 0.1)), (0.25, 0.1));
        assert_eq!((critical_95(None), critical_95(Some(10))), (1.95996, 2.22814));
    }

    #[test]
    fn the_score_is_near_that_of_the_exact_tail() {
        for (f, between, within) in [(4.965, 1, 10), (2.0, 11, 60), (3.5, 6, 300)] {
            let exact = chi_square(f * between as f64, between, Some(within));
            let score = fisher_score(f, between as f64, within as f64);
            assert!((score + Normal::standard().inverse_cdf(exact)).abs() < 0.04, "{score}");
        }
    }
}
