//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use concept_former::{Domain, Labels, Settings, Theory};
use control::Monitor;

#[test]
fn the_theory_of_six_integers_and_an_explanation() {
    let (settings, monitor) = (Settings::default(), Monitor::default());
    let theory = Theory::form(Domain::Integers(6), None, &settings, &monitor).unwrap();
    let reached: Vec<_> = (1..=12).map(|size| theory.coverage().within(size)).collect();
    let mut lines =
        vec![format!("reached {reached:?}"), format!("evaluations {:?}", theory.effort())];
    lines.extend(theory.concepts().iter().take(12).map(|concept| theory.define(concept).text));
    lines.extend(theory.conjectures().iter().take(5).map(|one| one.statement.clone()));
    let labels = Labels::parse(theory.domain(), "2,3,5|*").unwrap();
    let found = theory.explain(&labels, &settings, &monitor);
    lines.push(format!("{}\n{:?}", found.definition.text, found.chance));
    insta::assert_snapshot!(lines.join("\n"));
}
