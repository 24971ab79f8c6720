use concept_former::{Domain, Error, Explanation, Labels, Settings, Table, Theory};
use control::Monitor;
use dataset::{Cells, Column, Frame};
use evo_engine::stream;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use crate::explain;

/// Rows of words under a heading. A `?` is missing.
pub(crate) fn frame(heading: &str, rows: impl IntoIterator<Item = impl AsRef<str>>) -> Frame {
    let rows: Vec<_> = rows.into_iter().collect();
    let column = |(at, name): (usize, &str)| {
        let words = rows.iter().map(|row| row.as_ref().split(' ').nth(at).filter(|&w| w != "?"));
        let numbers = words.clone().map(|word| word.map_or(Ok(f64::NAN), str::parse));
        let cells = numbers
            .collect::<Result<_, _>>()
            .map_or_else(|_| words.map(Option::unwrap_or_default).collect(), Cells::Numbers);
        Column { name: name.into(), cells }
    };
    Frame { columns: heading.split(' ').enumerate().map(column).collect() }
}

/// Explains the column `y`.
pub(crate) fn fit(frame: &Frame, entity: Option<usize>) -> Result<(Theory, Explanation), Error> {
    let target = frame.columns.iter().position(|column| column.name == "y");
    let domain = Domain::Table(Table::new(frame, entity, target, &[])?);
    let labels = Labels::from_column(&domain, "y")?;
    let theory = Theory::form(domain, Some(&labels), &Settings::default(), &Monitor::default())?;
    let found = explain(&theory, &labels);
    Ok((theory, found))
}

/// Rows of `a b c y`, with three digits and the label that `law` gives them.
fn digits(
    seed: u64,
    count: usize,
    law: impl Fn([u8; 4]) -> &'static str,
) -> (Frame, Vec<&'static str>) {
    let mut rng = stream(seed, 0, 0);
    let draws: Vec<[u8; 4]> =
        (0..count).map(|_| [(); 4].map(|()| rng.random_range(0..10))).collect();
    let rows = draws.iter().map(|&row @ [a, b, c, _]| format!("{a} {b} {c} {}", law(row)));
    (frame("a b c y", rows), draws.into_iter().map(law).collect())
}

fn predictions<'a>(found: &'a Explanation, frame: &Frame) -> Vec<&'a str> {
    found
        .classifier
        .classify_table(frame, None)
        .unwrap()
        .entities
        .into_iter()
        .map(|(_, label)| label.unwrap())
        .collect()
}

#[test]
fn a_planted_list_is_found_at_its_own_size_and_holds_on_new_rows() {
    let law = |[a, b, c, _]: [u8; 4]| match () {
        () if a > 6 => "high",
        () if b < 5 && c > 2 => "mixed",
        () => "low",
    };
    let (_, found) = fit(&digits(0, 500, law).0, None).unwrap();
    assert_eq!(
        (found.definition.size, found.exceptions.len()),
        (7, 0),
        "{}",
        found.definition.text
    );
    assert_eq!((found.chance.is_significant(), found.rules.len()), (Some(true), 3));
    let (fresh, truth) = digits(1, 500, law);
    assert_eq!(predictions(&found, &fresh), truth);
}

#[test]
fn wrong_labels_become_exceptions_and_not_rules() {
    let noisy = |[a, _, _, hidden]: [u8; 4]| if (a > 4) != (hidden == 0) { "yes" } else { "no" };
    let clean = |[a, ..]: [u8; 4]| if a > 4 { "yes" } else { "no" };
    let ((table, given), (_, truth)) = (digits(0, 600, noisy), digits(0, 600, clean));
    let (_, found) = fit(&table, None).unwrap();
    let flipped = (0..600).filter(|&row| given[row] != truth[row]);
    assert!(found.exceptions.iter().map(|one| one.entity).eq(flipped));
    assert_eq!((found.definition.size, found.chance.as_good), (2, 0));
}

#[test]
fn noise_is_seldom_called_a_law() {
    let noise = |[.., hidden]: [u8; 4]| ["p", "q", "r"][usize::from(hidden % 3)];
    let is_law = |&seed: &u64| {
        fit(&digits(seed, 30, noise).0, None).unwrap().1.chance.is_significant().unwrap()
    };
    // At the 5% level, more than 3 of 20 has a chance of 1.6%.
    assert!((0..20).filter(is_law).count() <= 3);
}

#[test]
fn a_rule_about_one_part_is_told_from_one_about_two() {
    let mut rng = stream(0, 0, 0);
    let mut rows = Vec::new();
    for train in 0..60 {
        let cars: Vec<[bool; 2]> = (0..rng.random_range(1..4)).map(|_| rng.random()).collect();
        let y = if cars.contains(&[true, true]) { "east" } else { "west" };
        rows.extend(cars.iter().map(|[short, roofed]| format!("t{train} {short} {roofed} {y}")));
    }
    let (_, found) = fit(&frame("train short roofed y", rows), Some(0)).unwrap();
    assert!(found.exceptions.is_empty() && found.definition.size <= 6);
    let fresh = frame("train short roofed", ["u true false", "u false true", "v true true"]);
    assert_eq!(predictions(&found, &fresh), ["west", "east"]);
}

#[test]
fn names_and_serial_numbers_never_explain() {
    let rows = ["1 ann u p", "2 bob v p", "3 cy v q", "4 di u q"];
    let (theory, found) = fit(&frame("n name a y", rows), None).unwrap();
    assert_eq!(theory.domain().table().unwrap().naming_columns(), ["n", "name"]);
    assert_eq!(theory.domain().names(), ["ann", "bob", "cy", "di"]);
    assert_eq!((found.exceptions.len(), found.twins), (2, Some([1, 2])));
}

#[test]
fn a_theory_formed_on_every_column_does_not_explain_one_by_itself() {
    let table = frame("a y", ["u p", "u q", "v p", "v q"]);
    let domain = Domain::Table(Table::new(&table, None, None, &[]).unwrap());
    let theory = Theory::form(domain, None, &Settings::default(), &Monitor::default()).unwrap();
    let found = explain(&theory, &Labels::from_column(theory.domain(), "y").unwrap());
    assert_eq!((found.exceptions.len(), found.twins), (2, Some([0, 1])));
}

#[test]
fn a_table_that_cannot_be_explained_says_why() {
    let fault = |rows: &[&str], entity| fit(&frame("a y", rows), entity).unwrap_err();
    assert_eq!(fault(&["u p", "v p"], None), Error::OneCategory("y".into()));
    assert_eq!(fault(&["u p", "u q"], None), Error::NoInputs);
    assert_eq!(fault(&["u p", "u q"], Some(1)), Error::TargetIsEntity("y".into()));
    assert_eq!(fault(&["u p", "? q"], Some(0)).row(), Some(1));
    let varies = Error::Varies {
        column: "y".into(),
        entity: "u".into(),
        values: ["p", "q"].map(String::from),
    };
    assert_eq!(fault(&["u p", "u q", "v p"], Some(0)), varies);
}

#[test]
fn every_vector_level_and_thread_count_gives_the_same_explanation() {
    let rng = &mut stream(0, 0, 0);
    let row = |at: u32| {
        let (a, b) = (rng.random_range(0..50), rng.random_range(0..9));
        format!("g{} {a} {b} {}", at / 3, ["p", "q", "r"][(at / 3 % 7 % 3) as usize])
    };
    let table = frame("group a b y", (0..600).map(row));
    for entity in [None, Some(0)] {
        let found = numerics::simd::at_each_level(|| format!("{:?}", fit(&table, entity).unwrap()));
        assert!(found.iter().all(|explained| *explained == found[0]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 100, ..Default::default() })]

    #[test]
    fn an_explanation_applied_to_its_own_table_errs_only_on_its_exceptions(
        cells in prop::collection::vec((0..8_usize, 0..4_usize, 0..30_u8), 3..24),
        has_parts: bool,
    ) {
        let label = |group: usize| ["p", "q", "r"][group % 3];
        let rows = cells.iter().map(|&(group, word, number)| {
            let number = if number == 0 { "?".into() } else { number.to_string() };
            format!("g{group} {} {number} {}", ["u", "v", "w", "?"][word], label(group))
        });
        let table = frame("group word number y", rows);
        let fitted = fit(&table, has_parts.then_some(0));
        prop_assume!(!matches!(fitted, Err(Error::OneCategory(_) | Error::NoInputs)));
        let (theory, found) = fitted.unwrap();

        let mut groups: Vec<_> = cells.iter().map(|row| row.0).collect();
        let mut seen = [false; 8];
        groups.retain(|&group| !has_parts || !std::mem::replace(&mut seen[group], true));
        let given = predictions(&found, &table);
        let wrong = (0..groups.len()).filter(|&at| given[at] != label(groups[at]));
        prop_assert!(found.exceptions.iter().map(|one| one.entity).eq(wrong));
        prop_assert!(theory.is_valid() && found.exceptions.len() <= found.baseline);
    }
}
