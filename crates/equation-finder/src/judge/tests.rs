use std::f64::consts::{PI, TAU};

use control::Monitor;
use formula::{Formula, Names, Style};
use known_laws::KnownLaw;

use super::*;
use crate::{Observations, Sigma};

fn names() -> Names {
    Names::new(vec!["a".into(), "b".into()])
}

/// A form over `a` and `b`. Any other name is a free constant, which starts at 1.
pub(crate) fn form(text: &str) -> Sum {
    Formula::parse(text, &names()).unwrap().formula.normal_form()
}

pub(crate) fn text(sum: &Sum) -> String {
    sum.formula().print(Style::Text, &names(), |_, value| format!("{value:.1}"))
}

/// 100 rows of `law`, with a stated error of 0.1%.
pub(crate) fn sample(law: &str) -> Sample {
    let law = KnownLaw::new(law, &[("a", 1.0, 5.0), ("b", 1.0, 5.0)]).unwrap();
    let (columns, target) = law.sample(100, 0.001, 0);
    let weights = target.iter().map(|value| 1000.0 / value.abs()).collect();
    let rows = Observations::new(columns, target, Some(Sigma::Share(0.001))).unwrap();
    Sample::new(&rows, weights, &Monitor::default())
}

/// Three rows on which 2a leaves residuals of 1, −2 and 1, each with this stated error.
fn three_rows(sigma: Option<f64>) -> Sample {
    let columns = vec![vec![1.0, 2.0, 3.0], vec![0.0; 3]];
    let rows = Observations::new(columns, vec![3.0, 2.0, 7.0], sigma.map(Sigma::Constant)).unwrap();
    Sample::new(&rows, vec![1.0 / sigma.unwrap_or(1.0); 3], &Monitor::default())
}

fn judge(sample: &Sample, text: &str) -> Candidate {
    sample.judge(form(text), RANKING_FIT).unwrap()
}

#[test]
fn the_misfit_is_the_negative_log_likelihood_as_worked_by_hand() {
    let misfit = |sigma| judge(&three_rows(sigma), "k*a").misfit;
    // Half of the chi-square of 6/4.
    assert!((misfit(Some(2.0)) - 0.75).abs() < 1e-9);
    // With no stated error, the scatter of √3 on two degrees of freedom stands in.
    assert!((misfit(None) - (1.5 * libm::log(3.0) + 1.0)).abs() < 1e-9);
    // An error that is far too small is distrusted, at a price of 14.
    assert!((misfit(Some(0.01)) - (1.5 * libm::log(20_000.0) + 1.5 + 14.0)).abs() < 1e-9);
}

#[test]
fn a_form_is_refused_if_it_is_undefined_or_has_a_constant_for_each_setting() {
    let sample = three_rows(Some(1.0));
    assert_eq!(sample.active, [0]);
    for text in ["k*log(a - 2)", "k + l*a + m*a^2"] {
        assert!(sample.judge(form(text), RANKING_FIT).is_none(), "{text}");
    }
}

#[test]
fn a_constant_costs_the_digits_that_the_rows_fix_and_a_simple_number_less() {
    let price = |error| length::of_free(3.0, Role::Coefficient, error);
    assert!((price(1e-7) - price(1e-6) - libm::log(10.0)).abs() < 1e-6);
    let simple =
        [1.0, 2.0, PI, 5.0 / 3.0, 1.2345].map(|value| length::of_fixed(value, Role::Coefficient));
    assert!(simple.is_sorted() && simple[3] < price(0.01), "{simple:?}");
    assert!(length::simple_sizes(Role::Coefficient).iter().any(|&(size, _)| size == TAU));
}

#[test]
fn the_true_form_outranks_a_simpler_and_a_longer_one() {
    let sample = sample("3.7*a + 1.3*b");
    let [short, right, long] =
        ["k*a", "k*a + l*b", "k*a + l*b + m*a*b"].map(|text| judge(&sample, text));
    assert!(
        long.misfit <= right.misfit && right.rank() < long.rank() && long.rank() < short.rank()
    );
}

#[test]
fn tidying_snaps_only_what_is_within_error() {
    let tidied = |law, from| text(&sample(law).tidy(&form(from)).unwrap().sum);
    assert_eq!(tidied("2*pi*sqrt(a/b)", "k*a^p*b^q + c"), "2*pi*sqrt(a/b)");
    assert_eq!(tidied("6.4*a^1.87", "k*a^p"), "6.4*a^1.9");
}

#[test]
fn a_shared_factor_is_moved_out_of_a_bracket() {
    let sample = sample("3.7*a*exp(b) + 3.7*b*exp(b)");
    assert_eq!(
        text(&sample.tidy(&form("k*a*exp(b) + l*b*exp(b)")).unwrap().sum),
        "3.7*(a + b)*exp(b)"
    );
}

#[test]
fn a_nearly_right_form_relaxes_into_the_right_one() {
    let refined = sample("3.7*a^2/b").refine(&form("k*a"));
    let best = refined.into_iter().min_by(Candidate::by_rank).unwrap();
    assert_eq!(text(&best.sum), "3.7*a^2/b");
}

#[test]
fn the_archive_keeps_each_shape_once_and_lists_no_elaboration_as_a_rival() {
    let (sample, mut archive) = (sample("3.7*a + 1.3*b"), Archive::default());
    let forms = ["k*a + l*b + m", "k*a", "k*a + l*b", "k", "l*b + k*a", "k*sin(a)"];
    archive.extend(forms.map(|text| judge(&sample, text)));
    let texts = |all: Vec<&Candidate>| Vec::from_iter(all.iter().map(|one| text(&one.sum)));
    assert_eq!(archive.all().len(), 5);
    assert_eq!(texts(archive.contenders(30.0, 6)), ["3.7*a + 1.3*b"]);
    let front = archive.front();
    assert!(front.is_sorted_by(|a, b| a.fit.chi_square > b.fit.chi_square));
    assert!(front.len() == 4 && !texts(front).concat().contains("sin"));
}
