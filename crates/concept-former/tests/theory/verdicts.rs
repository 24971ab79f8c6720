//! Law or luck, on copies and on risks.

use concept_former::Explanation;
use evo_engine::{Stream, stream};
use rand::RngExt;

use crate::tables::{fit, frame};

/// A row's inputs and its label.
type Row = (Vec<u32>, &'static str);

fn explain(rows: &[Row], entity: Option<usize>) -> Explanation {
    let heading: String = (0..rows[0].0.len()).map(|column| format!("x{column} ")).collect();
    let line =
        |(cells, label): &Row| String::from_iter(cells.iter().map(|x| format!("{x} "))) + label;
    fit(&frame(&(heading + "y"), rows.iter().map(line)), entity).unwrap().1
}

/// In how many of 20 draws the table is called a law. At the 5% level, more than 3 has a chance of
/// 1.6%.
fn laws(entity: Option<usize>, draw: impl Fn(&mut Stream) -> Vec<Row>) -> usize {
    let found = (0..20).map(|seed| explain(&draw(&mut stream(seed, 0, 0)), entity));
    found.filter(|found| found.chance.is_significant().unwrap()).count()
}

/// Rows of `columns` inputs below `levels`, which are `ill` with the chance that `risk` gives.
fn table(
    [rows, columns, levels]: [u32; 3],
    risk: impl Fn(&[u32]) -> f64,
    rng: &mut Stream,
) -> Vec<Row> {
    let row = |_| {
        let cells: Vec<_> = (0..columns).map(|_| rng.random_range(0..levels)).collect();
        let label = if rng.random_bool(risk(&cells)) { "ill" } else { "well" };
        (cells, label)
    };
    (0..rows).map(row).collect()
}

fn repeated(rows: &[Row], times: usize) -> Vec<Row> {
    rows.iter().flat_map(|row| vec![row.clone(); times]).collect()
}

#[test]
fn random_labels_on_exact_copies_are_luck() {
    for (shape, times) in [([30, 3, 1000], 2), ([30, 4, 2], 3)] {
        assert!(laws(None, |rng| repeated(&table(shape, |_| 0.5, rng), times)) <= 3, "{shape:?}");
    }
    let resampled = |rng: &mut Stream| {
        let rows = table([25, 3, 1000], |_| 0.5, rng);
        (0..60).map(|_| rows[rng.random_range(0..25)].clone()).collect()
    };
    assert!(laws(None, resampled) <= 3);
}

#[test]
fn random_labels_on_near_copies_are_luck() {
    let changed = |change: fn(&mut Vec<u32>, &mut Stream)| {
        laws(None, |rng| {
            let mut rows = repeated(&table([25, 4, 1000], |_| 0.5, rng), 3);
            rows.iter_mut().for_each(|row| change(&mut row.0, rng));
            rows
        })
    };
    assert!(
        changed(|cells, rng| cells.iter_mut().for_each(|x| *x += rng.random_range(0..10))) <= 3
    );
    assert!(changed(|cells, rng| cells.push(rng.random_range(0..1_000_000))) <= 3);
}

#[test]
fn copies_of_an_entity_count_once_whatever_the_order_of_their_parts() {
    let mut rows = Vec::new();
    for (at, parts) in (0..).zip(table([60, 2, 1000], |_| 0.5, &mut stream(0, 0, 0)).chunks(3)) {
        let part = |id: u32, part: &Row| ([&[id][..], &part.0].concat(), parts[0].1);
        rows.extend(parts.iter().map(|own| part(at, own)));
        rows.extend(parts.iter().rev().map(|own| part(100 + at, own)));
    }
    let found = explain(&rows, Some(0));
    assert_eq!((found.labelled, found.copies), (40, 20));
}

#[test]
fn a_law_stays_one_where_rows_repeat_by_chance_by_design_or_as_copies() {
    let both = |cells: &[u32]| f64::from(cells[0] * cells[1]);
    assert_eq!(laws(None, |rng| table([30, 1, 2], |cells| cells[0].into(), rng)), 20);
    assert_eq!(laws(None, |rng| table([40, 3, 2], both, rng)), 20);
    assert_eq!(laws(None, |rng| repeated(&table([40, 6, 2], both, rng), 2)), 20);
    let truth_table = [([0, 0], "well"), ([0, 1], "well"), ([1, 0], "well"), ([1, 1], "ill")];
    let design = repeated(&truth_table.map(|(cells, label)| (cells.into(), label)), 10);
    assert_eq!(explain(&design, None).chance.is_significant(), Some(true));
}

#[test]
fn a_risk_that_is_never_the_likeliest_is_a_law_with_its_rates() {
    let draw = |rng: &mut Stream| table([400, 5, 2], |x| 0.08 + 0.3 * f64::from(x[0]), rng);
    assert!(laws(None, draw) >= 18);

    let rows = draw(&mut stream(0, 0, 0));
    let found = explain(&rows, None);
    let risk = found.risk.unwrap();
    assert_eq!((&*risk.label, &*risk.condition.text), ("ill", "x0 = 1"));
    for (rate, side) in [(risk.inside, 1), (risk.outside, 0)] {
        let own = rows.iter().filter(|row| row.0[0] == side);
        let ill = own.clone().filter(|row| row.1 == "ill");
        assert_eq!((rate.members, rate.entities), (ill.count(), own.count()));
    }
    assert_eq!(found.classifier.text(), "always well");
}

#[test]
fn a_rare_category_in_noise_is_seldom_a_risk() {
    for shape in [[200, 5, 2], [60, 8, 1000]] {
        assert!(laws(None, |rng| table(shape, |_| 0.15, rng)) <= 3, "{shape:?}");
    }
}
