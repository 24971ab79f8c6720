//! The spellings of a missing value.

const MISSING: [&str; 15] = [
    "", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", ".", "..", "-", "--", "–", "?",
];
/// Among labels, `none` and `Na` are words like any other.
const MISSING_LABELS: [&str; 13] =
    ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", ".", "-", "?"];

pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling))
}

pub(crate) fn is_missing_label(cell: &str) -> bool {
    MISSING_LABELS.contains(&cell)
}
