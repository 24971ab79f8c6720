//! Fits and texts that were worked out by hand.

use formula::{Data, Fit, Formula, Names, ParseError, Patience, Style};

fn names(columns: &[&str]) -> Names {
    Names::new(columns.iter().map(|&name| name.into()).collect())
}

fn fit(text: &str, start: &[f64], xs: Vec<f64>, ys: &[f64], weight: f64) -> Fit {
    let formula = Formula::parse(text, &names(&["x"])).unwrap().formula.with_constants(start);
    let data = Data { columns: &[xs], target: ys, weights: &vec![weight; ys.len()] };
    formula.fit(data, Patience::FULL).unwrap()
}

fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() < 1e-9);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn a_line_has_the_textbook_constants_and_errors() {
    let line = fit("a + b*x", &[1.0, 1.0], vec![0.0, 1.0, 2.0, 3.0], &[1.0, 3.0, 2.0, 5.0], 1.0);
    assert_close(&line.formula.constants(), &[1.1, 1.1]);
    assert_close(&[line.chi_square], &[2.7]);
    // The errors are √(1/n + x̄²/Sxx) and √(1/Sxx), and at x̄ the line's own is √(1/n).
    let uncertainty = line.uncertainty(1.0);
    assert_close(&uncertainty.errors, &[0.7_f64.sqrt(), 0.2_f64.sqrt()]);
    assert_close(&[uncertainty.propagate([1.0, 1.5].into_iter())], &[0.5]);
}

#[test]
fn a_fit_is_indifferent_to_scale() {
    let at = |x_unit: f64, y_unit: f64| {
        let xs = [1.0, 2.0, 4.0, 8.0, 16.0].map(|x| x * x_unit).to_vec();
        let ys = [2.4, 4.1, 5.6, 7.4, 8.3].map(|y| y * y_unit);
        let fit = fit("v*x/(k + x)", &[1.0, x_unit], xs, &ys, 10.0 / y_unit);
        let (values, errors) = (fit.formula.constants(), fit.uncertainty(1.0).errors);
        [values[0] / y_unit, values[1] / x_unit, errors[0] / y_unit, errors[1] / x_unit]
    };
    for (x_unit, y_unit) in [(1e-30, 1e30), (1e30, 1e-30), (1e-30, 1e-30)] {
        assert_close(&at(x_unit, y_unit), &at(1.0, 1.0));
    }
}

#[test]
fn awkward_names_print_safely_in_each_style() {
    let names = names(&["lambda", "sin", "T (°C)", "50% <b>"]);
    let formula =
        Formula::parse("-lambda*sin(sin)^2/`T (°C)` + `50% <b>`", &names).unwrap().formula;
    let print = |style| formula.print_exact(style, &names);
    assert_eq!(print(Style::Text), "-lambda*sin(sin)^2/`T (°C)` + `50% <b>`");
    assert_eq!(print(Style::Python), "-lambda_*sin(sin_)**2/T_C + x50_b");
    assert!(print(Style::Latex).ends_with(r"\text{50\% \textless{}b\textgreater{}}"));
}

#[test]
fn simplifying_collects_like_terms_and_powers() {
    let names = names(&["x", "y"]);
    let simple = |text| {
        let formula = Formula::parse(text, &names).unwrap().formula;
        formula.normal_form().formula().print_exact(Style::Text, &names)
    };
    assert_eq!(simple("e^(-x)*log10(100)"), "2*exp(-x)");
    assert_eq!(simple("x*y/x + 2*y - sqrt(x)^2 + x"), "3*y");
    assert_eq!(simple("exp(x)*exp(-y)*exp(2*log(y))/(2*pi)"), "y^2*exp(x - y)/(2*pi)");
}

#[test]
fn a_malformed_formula_is_refused_with_its_place() {
    let error = |text: &str| Formula::parse(text, &names(&["x"])).unwrap_err();
    assert_eq!(error("2 x"), ParseError::Syntax { place: 3, found: "'x'".into() });
    assert_eq!(error("a*(1 + x"), ParseError::Syntax { place: 9, found: "the end".into() });
    assert_eq!(error("b(x)"), ParseError::UnknownFunction("b".into()));
    assert_eq!(error(&"(".repeat(1000)), ParseError::TooLarge);
}
