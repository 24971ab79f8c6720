//! Where a table lies when no numbers mark it out: it starts at the first row as wide as most.

use super::cell::Kind;
use super::layout::{Layout, names};
use super::sample::SampleRow;
use crate::options::Separator;

/// Finds a table of at least two rows among `rows`, by their widths alone.
pub(super) fn find(mut rows: Vec<SampleRow>, separator: Separator) -> Option<Layout> {
    let plain = || rows.iter().filter(|row| !row.is_comment());
    let mut extents: Vec<_> = plain().map(SampleRow::extent).collect();
    extents.sort_unstable();
    let width = *extents.get(extents.len() / 2)?;
    // Only the cell above the row labels may be empty.
    let is_full = |row: &SampleRow| row.filled() + usize::from(row.cell(0).is_empty()) >= width;
    let skipped = rows.iter().position(|row| !row.is_comment() && is_full(row))?;
    rows.drain(..skipped);
    rows.retain(|row| !row.is_comment());
    if rows.len() < 2 {
        return None;
    }
    let top = rows[0].line;
    let header = starts_with_names(&rows).then(|| names(&rows.remove(0), width, separator));
    let width = header.as_ref().map_or(rows[0].cells.len(), Vec::len);
    let kinds = (0..width).map(|c| Kind::commonest(rows.iter().map(|row| row.kind(c)))).collect();
    Some(Layout { separator, header, kinds, rows, top, skipped, has_lone_title: false })
}

/// Labels come again further down their column, and names seldom do.
fn starts_with_names(rows: &[SampleRow]) -> bool {
    let recurs = |&column: &usize| rows[1..].iter().any(|r| r.cell(column) == rows[0].cell(column));
    2 * (0..rows[0].extent()).filter(recurs).count() <= rows[0].extent()
}

/// Whether `words` is the table, and `numbers` only a part of it in which some labels are numbers.
pub(super) fn takes_in(words: &Layout, numbers: &Layout) -> bool {
    // Spaces also split titles, and labels such as `Apollo 11`.
    let is_delimited =
        |layout: &Layout| !matches!(layout.separator, Separator::Space | Separator::None);
    let is_better = if is_delimited(numbers) {
        words.top < numbers.top && !is_firm(numbers)
    } else {
        words.top <= numbers.top
    };
    is_better
        && is_delimited(words)
        && words.header.is_some()
        && numbers.kinds.contains(&Kind::Text)
}

/// Whether a named column holds no text, over many more rows than were skipped to reach it.
fn is_firm(numbers: &Layout) -> bool {
    let is_pure = |(column, kind): (usize, &Kind)| {
        kind.is_data() && numbers.rows.iter().all(|row| row.kind(column) != Kind::Text)
    };
    numbers.header.is_some()
        && numbers.rows.len() > 2 * numbers.skipped
        && numbers.kinds.iter().enumerate().any(is_pure)
}
