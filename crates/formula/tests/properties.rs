//! Claims that hold for any formula.

use formula::{Formula, Function, Names, Op, Style};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn names() -> Names {
    Names::new(vec!["T (°C)".into(), "lambda".into()])
}

fn columns() -> [Vec<f64>; 2] {
    [vec![0.37, 1.9, -0.61, 2.3], vec![1.3, 0.23, 0.83, -1.7]]
}

fn values(formula: &Formula) -> Vec<f64> {
    formula.evaluate(&columns(), 4)
}

/// Formulas whose constants all share slot 0.
fn formulas() -> impl Strategy<Value = Formula> {
    use Function::{Abs, Atan, Cos, Exp, Log, Sin, Sqrt, Tanh};
    let constant = Op::Constant { slot: 0, value: 0.71 };
    let leaves = [Op::Variable(0), Op::Variable(1), Op::Number(2.0), Op::Number(-1.5), constant];
    let leaf = prop::sample::select(leaves.to_vec()).prop_map(Formula::leaf);
    leaf.prop_recursive(4, 12, 2, |inner| {
        (inner.clone(), inner, 0..15_usize).prop_map(|(a, b, kind)| match kind {
            0 => a + b,
            1 => a - b,
            2 | 3 => a * b,
            4 => a / b,
            5 => a.power(b),
            6 => -a,
            _ => a.call([Abs, Atan, Cos, Exp, Log, Sin, Sqrt, Tanh][kind - 7]),
        })
    })
}

/// Whether no node's value is so large or small that rounding decides the root's.
fn is_tame(formula: &Formula, row: usize) -> bool {
    let mut is_tame = true;
    formula.0.fold(|&op, operands: &[Formula]| {
        let part = Formula(match operands {
            [a] => a.0.clone().under(op, []),
            [a, b] => a.0.clone().under(op, [b.0.clone()]),
            _ => Formula::leaf(op).0,
        });
        is_tame &= (1e-3..1e3).contains(&values(&part)[row].abs());
        part
    });
    is_tame
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 2000, ..Default::default() })]

    #[test]
    fn any_text_gives_a_formula_or_an_error(text in "[-+*/^()` .0-9aeλ]{0,24}|sin\\(.{0,8}") {
        if let Ok(parsed) = Formula::parse(&text, &names()) {
            prop_assert_eq!(values(&parsed.formula).len(), 4);
        }
    }

    #[test]
    fn what_is_printed_parses_back_to_the_same_values(formula in formulas()) {
        for style in [Style::Text, Style::Python] {
            let text = formula.print_exact(style, &names());
            let again = values(&Formula::parse(&text, &names()).unwrap().formula);
            for row in (0..4).filter(|&row| is_tame(&formula, row)) {
                prop_assert!((again[row] / values(&formula)[row] - 1.0).abs() < 1e-7, "{}", text);
            }
        }
    }

    #[test]
    fn simplifying_keeps_the_values(formula in formulas()) {
        let simple = formula.normal_form().formula();
        // A variable power becomes exp(b × log a), which has no value for a negative a.
        for row in (0..2).filter(|&row| is_tame(&formula, row)) {
            let [before, after] = [&formula, &simple].map(|f| values(f)[row]);
            let [a, b] = [&formula, &simple].map(|f| f.print_exact(Style::Python, &names()));
            prop_assert!((after / before - 1.0).abs() < 1e-7, "{} became {}", a, b);
        }
    }

    #[test]
    fn derivatives_match_central_differences(formula in formulas()) {
        let formula = formula + Formula::leaf(Op::Constant { slot: 0, value: 0.71 });
        let slopes = formula.differentiate(&columns(), &[1.0; 4]).pop().unwrap();
        let [below, above] = [-1e-7, 1e-7].map(|step| values(&formula.clone().with_constants(&[0.71 + step])));
        for row in (0..4).filter(|&row| is_tame(&formula, row) && (above[row] - below[row]).is_finite()) {
            let difference = (above[row] - below[row]) / 2e-7;
            prop_assert!((slopes[row] - difference).abs() < 1e-4 * (1.0 + difference.abs()));
        }
    }
}
