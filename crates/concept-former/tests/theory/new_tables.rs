//! Explanations applied to cells of kinds that they were not fitted on.

use concept_former::{Explanation, NoveltyKind};

use crate::tables::{fit, frame};

/// It is `hot` if it is red and big.
fn hot(more: &[&str]) -> Explanation {
    let rows = ["red big hot", "red small cold", "blue big cold", "blue small cold"];
    fit(&frame("colour size y", [&rows.repeat(3), more].concat()), None).unwrap().1
}

fn apply<'a>(
    found: &'a Explanation,
    heading: &str,
    rows: &[&str],
) -> (Vec<Option<&'a str>>, Vec<NoveltyKind>) {
    let seen = found.classifier.classify_table(&frame(heading, rows), None).unwrap();
    let kinds = seen.novelties.into_iter().map(|novelty| novelty.kind);
    (seen.entities.into_iter().map(|entity| entity.1).collect(), kinds.collect())
}

#[test]
fn a_label_in_another_case_is_matched_and_a_third_one_is_unknown() {
    let found = hot(&[]);
    let (given, kinds) = apply(&found, "colour size", &["RED big", "red big", "pink big"]);
    assert_eq!(given, [Some("hot"), Some("hot"), None]);
    let respelled = NoveltyKind::Respelled(vec![["RED", "red"].map(String::from)]);
    assert_eq!(kinds, [respelled, NoveltyKind::Neither(vec!["pink".into()])]);
}

#[test]
fn a_new_blank_gives_no_category_only_where_it_could_change_it() {
    let (rows, found) = (["red ?", "blue ?", "red big"], hot(&[]));
    let expected = (vec![None, Some("cold"), Some("hot")], vec![NoveltyKind::Blank(2)]);
    assert_eq!(apply(&found, "colour size", &rows), expected);

    let found = hot(&["red ? cold"]);
    let expected = (["cold", "cold", "hot"].map(Some).into(), Vec::new());
    assert_eq!(apply(&found, "colour size", &rows), expected);
}

#[test]
fn a_blank_part_matters_unless_the_other_parts_decide() {
    let fitted = |law: fn(u32) -> bool| {
        let part = |(bag, part): (u32, u32)| {
            let colour = if bag >> part & 1 == 1 { "red" } else { "blue" };
            format!("b{bag} {colour} {}", law(bag.count_ones()))
        };
        let parts = (0..32).flat_map(|bag| (0..5).map(move |part| (bag, part)));
        fit(&frame("bag colour y", parts.map(part)), Some(0)).unwrap().1
    };
    let rows = ["u red", "u ?", "v blue", "v ?", "w red", "w red"];
    let (some, two) = (fitted(|reds| reds > 0), fitted(|reds| reds == 2));
    assert!(some.exceptions.is_empty() && two.exceptions.is_empty());
    assert_eq!(apply(&some, "bag colour", &rows).0, [Some("true"), None, Some("true")]);
    let given = apply(&two, "bag colour", &rows).0;
    assert_eq!((given[0], given[2]), (None, Some("true")));
}
