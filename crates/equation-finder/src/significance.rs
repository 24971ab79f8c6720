//! Tail probabilities, to six digits: the digits after those differ between platforms.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

/// An equation is rejected, or a deviation named, when chance would do as badly this rarely.
pub const LEVEL: f64 = 0.001;

fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().expect("a float prints as one")
}

/// The chance of so large a chi-square, with `dof` degrees of freedom. If its unit was estimated,
/// with `error_dof` degrees, the test is Fisher's.
pub(crate) fn p_value(chi_square: f64, dof: usize, error_dof: Option<usize>) -> f64 {
    // That is 0/0: no misfit, and no scatter to measure it by.
    if chi_square.is_nan() {
        return 1.0;
    }
    let (chi_square, dof) = (chi_square.clamp(1e-100, 1e100), dof as f64);
    let tail = match error_dof {
        None => ChiSquared::new(dof).ok().map(|law| law.sf(chi_square)),
        Some(other) => FisherSnedecor::new(dof, other as f64).ok().map(|f| f.sf(chi_square / dof)),
    };
    rounded(tail.unwrap_or(1.0))
}

/// How many standard errors a 95% interval reaches each way, if they rest on `error_dof` degrees.
pub(crate) fn reach_of_95(error_dof: Option<usize>) -> f64 {
    let student = error_dof.and_then(|dof| StudentsT::new(0.0, 1.0, dof.min(5000) as f64).ok());
    rounded(student.map_or_else(|| Normal::standard().inverse_cdf(0.975), |t| t.inverse_cdf(0.975)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_match_closed_forms_and_tables() {
        assert!((p_value(4.0, 2, None) - libm::exp(-2.0)).abs() < 1e-6);
        assert!((p_value(6.0, 2, Some(2)) - 0.25).abs() < 1e-6);
        assert_eq!((reach_of_95(None), reach_of_95(Some(10))), (1.95996, 2.22814));
    }
}
