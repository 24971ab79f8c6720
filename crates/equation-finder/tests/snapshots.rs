//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use control::Monitor;
use equation_finder::{Observations, Settings, Sigma, find};
use formula::{Formula, Style};
use known_laws::KnownLaw;

#[test]
fn a_saturating_law_with_its_constants_rivals_and_front() {
    let law = KnownLaw::new("84*s/(2.6 + s)", &[("s", 0.1, 50.0)]).unwrap();
    let (columns, target) = law.sample(20, 0.03, 0);
    let rows = Observations::new(columns, target, Some(Sigma::Share(0.03))).unwrap();
    let found = find(&rows, Settings::default(), &Monitor::default());
    let text =
        |form: &Formula| form.print(Style::Text, &law.names, |_, value| format!("{value:.4}"));
    let mut lines = vec![text(&found.equation.formula), format!("{:.5?}", found.equation.test)];
    lines.extend(found.equation.constants.iter().map(|constant| format!("{constant:.5?}")));
    let rivals = found.rivals.iter();
    lines.extend(
        rivals.map(|one| format!("rival {:.3}: {}", one.behind, text(&one.equation.formula))),
    );
    lines.extend(
        found.front.iter().map(|one| format!("front {:.3}: {}", one.misfit, text(&one.formula))),
    );
    insta::assert_snapshot!(lines.join("\n"));
}
