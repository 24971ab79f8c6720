//! Pieces of the summaries.

pub(crate) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn skipped(rows: usize, noun: &str) -> Option<String> {
    (rows > 0).then(|| format!("skipped {}", count(rows, noun)))
}

/// The `parts` that are present, as one clause.
pub(crate) fn join(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The `clauses` that say something, as one line.
pub(crate) fn sentence(clauses: [String; 3]) -> String {
    clauses.into_iter().filter(|clause| !clause.is_empty()).collect::<Vec<_>>().join("; ")
}
