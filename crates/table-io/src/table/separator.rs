//! Chooses the separator by which one yields a table of numbers.

use wording::excerpt;

use super::cell::{self, Kind};
use super::layout::Layout;
use super::sample::{self, SampleRow};
use super::{Contents, words};
use crate::error::Fault;
use crate::options::{Decimal, Options, Separator};

/// Later ones win ties. Spaces and commas also occur inside cells, and the others seldom do.
const CANDIDATES: [Separator; 5] =
    [Separator::Space, Separator::Comma, Separator::Pipe, Separator::Semicolon, Separator::Tab];

/// The layout of the file that starts with `head`.
pub(super) fn sniff(head: &str, options: &Options, contents: Contents) -> Result<Layout, Fault> {
    let stated = options.separator.or_else(|| declared(head));
    let words = if contents == Contents::Anything { of_words(head, stated) } else { None };
    let layout = match (of_numbers(head, stated, options), words) {
        (Some(numbers), Some(words)) if words::takes_in(&words, &numbers) => Some(words),
        (numbers, words) => numbers.or(words),
    };
    layout.ok_or_else(|| explain(head, stated.unwrap_or(Separator::Comma)))
}

fn of_numbers(head: &str, stated: Option<Separator>, options: &Options) -> Option<Layout> {
    let lay_out = |separator| Layout::find(sample::take(head, separator).ok()?, separator);
    if let Some(separator) = stated {
        return lay_out(separator);
    }
    let splits = CANDIDATES.into_iter().filter_map(lay_out).filter(|l| l.kinds.len() > 1);
    match (splits.max_by_key(merit), lay_out(Separator::None)) {
        (Some(split), Some(lone)) if cuts_cells(&split, &lone, options) => Some(lone),
        (split, lone) => split.or(lone),
    }
}

/// Without numbers to go by, the best separator gives the most rows the same width.
fn of_words(head: &str, stated: Option<Separator>) -> Option<Layout> {
    let lay_out = |separator| words::find(sample::take(head, separator).ok()?, separator);
    if let Some(separator) = stated {
        return lay_out(separator);
    }
    let even = |l: &Layout| l.rows.iter().filter(|row| row.cells.len() == l.kinds.len()).count();
    // Prose has spaces too, so a table that they align must be flawless.
    let is_table = |l: &Layout| {
        let is_flawless = l.skipped == 0 && even(l) == l.rows.len();
        l.kinds.len() > 1 && (l.separator != Separator::Space || is_flawless)
    };
    let splits = CANDIDATES.into_iter().filter_map(lay_out).filter(is_table);
    splits.max_by_key(even).or_else(|| lay_out(Separator::None))
}

/// The separator that a first line such as `sep=;` declares to Excel.
fn declared(head: &str) -> Option<Separator> {
    head.lines().next()?.trim_matches('"').strip_prefix("sep=")?.get(..1)?.parse().ok()
}

/// A header as wide as the rows settles it. Failing that, the more text is data the better.
fn merit(layout: &Layout) -> usize {
    match &layout.header {
        Some(names) if names.len() == layout.kinds.len() => usize::MAX,
        _ => layout.rows.iter().map(SampleRow::data_bytes).sum(),
    }
}

/// Whether `split` only cuts the cells of a lone column, as a comma does to `1,5`.
fn cuts_cells(split: &Layout, lone: &Layout, options: &Options) -> bool {
    let is_ragged = split.rows.iter().any(|row| row.cells.len() == 1);
    let is_stated = split.separator == Separator::Comma && options.decimal == Some(Decimal::Comma);
    let is_lone = split.has_lone_title || is_ragged || is_stated;
    split.header.is_none() && is_lone && is_mostly_numbers(lone)
}

/// Whether nine rows in ten are numbers, which leaves room for a fault to be reported as one.
fn is_mostly_numbers(lone: &Layout) -> bool {
    let text = lone.rows.iter().filter(|row| row.kind(0) == Kind::Text).count();
    lone.kinds == [Kind::Number] && text * 10 <= lone.rows.len() + 10
}

/// Why no table was found in `head`.
fn explain(head: &str, separator: Separator) -> Fault {
    if let Err(fault) = sample::take(head, separator) {
        return fault;
    }
    let mut lines = (1..).zip(head.lines()).filter(|(_, text)| !cell::trim(text).is_empty());
    match (lines.next(), lines.next()) {
        (None, _) => Fault::Empty,
        (Some(_), None) => Fault::HeaderOnly,
        (Some(_), Some((line, text))) => Fault::NoNumbers { line, text: excerpt(text) },
    }
}
