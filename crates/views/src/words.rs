//! Numbers as they appear in sentences.

/// A count with its thousands separated.
pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count with its noun, which takes an `s` in the plural.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

/// A truth value, for a table.
pub fn yes_or_no(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

#[test]
fn counts_read_naturally() {
    assert_eq!([counted(1, "row"), counted(1_002_030, "row")], ["1 row", "1,002,030 rows"]);
}
