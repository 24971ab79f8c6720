//! What the text of one cell stands for.

use super::missing::is_missing;
use super::{date, number};

const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Missing,
    Text,
    Number,
    Date,
}

impl Kind {
    pub(crate) fn of(cell: &str) -> Self {
        if is_missing(cell) {
            Self::Missing
        } else if number::is_number(cell) {
            Self::Number
        } else if date::parse(cell).is_some() {
            Self::Date
        } else {
            Self::Text
        }
    }

    /// The commonest of `kinds`, leaving missing cells aside. Text loses a tie.
    pub(crate) fn commonest(kinds: impl Iterator<Item = Self> + Clone) -> Self {
        let count = |kind| kinds.clone().filter(|&other| other == kind).count();
        let present = [Self::Text, Self::Number, Self::Date].map(|kind| (kind, count(kind)));
        let best =
            present.into_iter().filter(|&(_, count)| count > 0).max_by_key(|&(_, count)| count);
        best.map_or(Self::Missing, |(kind, _)| kind)
    }

    /// Whether this is a number or a date, which titles and headers seldom are.
    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Number | Self::Date)
    }
}

/// Whether `label`, the first cell of a row, announces totals.
#[inline]
pub(crate) fn is_total(label: &str) -> bool {
    let is_label = |total: &&str| label.trim_end_matches(':').eq_ignore_ascii_case(total);
    label.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) && TOTALS.iter().any(is_label)
}

/// Whether `cell` opens a comment. In a table, `#1` and `#N/A` do not, but `# note` does.
#[inline]
pub(super) fn opens_comment(cell: &str, is_alone: bool) -> bool {
    let is_code_fence = is_alone && cell.starts_with("```");
    is_code_fence
        || cell.strip_prefix('#').is_some_and(|rest| {
            // Spreadsheet errors, such as #DIV/0! and #NAME?, are cells.
            let is_cell = is_missing(cell) || (rest.ends_with(['!', '?']) && !rest.contains(' '));
            !is_cell && (is_alone || rest.is_empty() || rest.starts_with([' ', '#']))
        })
}

/// `cell` without padding, and without the quotes that the parser leaves after padding.
#[inline(always)]
pub(super) fn trim(cell: &str) -> &str {
    let is_plain = |byte: &u8| matches!(byte, b'#'..=b'~');
    let bytes = cell.as_bytes();
    if bytes.first().is_none_or(is_plain) && bytes.last().is_none_or(is_plain) {
        cell
    } else {
        strip_padding(cell)
    }
}

fn strip_padding(cell: &str) -> &str {
    let bare =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}'));
    let unquoted = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(bare)
}
