//! Where the table lies in a file, once its separator is known: the header and the first row.

use super::cell::Kind;
use super::sample::SampleRow;
use crate::options::Separator;

/// Cells that mark a row of units. Words that could name a column are left out.
const UNITS: &str = "% $ € £ °c °f usd eur gbp kg mg km cm mm ms m/s kwh mwh ppm pcs yyyy-mm-dd";
/// Units that could name a column, and so mark a row of units only if it holds nothing else.
const MEASURES: &str = "- m s g h l n v a k j w c min sec ml mol hz pa kpa bar ohm ma mv nm rad deg \
                        au metres meters seconds minutes hours days years grams volts degrees";

pub(super) struct Layout {
    pub(super) separator: Separator,
    /// The header's cells, if there is a header.
    pub(super) header: Option<Vec<String>>,
    /// What most cells of each column are, up to the last column that most rows reach.
    pub(super) kinds: Vec<Kind>,
    /// The first rows of data. There is at least one.
    pub(super) rows: Vec<SampleRow>,
    /// The line of the header, or of the first row if there is none.
    pub(super) top: u32,
    /// How many title, comment and unit rows lie above the data.
    pub(super) skipped: usize,
    /// Whether the line just above the data is a single cell.
    pub(super) has_lone_title: bool,
}

impl Layout {
    /// Finds the table among `rows`, or nothing if they hold no numbers or dates.
    pub(super) fn find(mut rows: Vec<SampleRow>, separator: Separator) -> Option<Self> {
        let kinds = column_kinds(&rows)?;
        let anchor = first_typical_row(&rows, &kinds)?;
        let header = find_header(&rows, anchor, &kinds);
        let start = match header {
            Some(header) => {
                let is_preamble =
                    |row: &&SampleRow| row.is_comment() || is_units(row, &rows[header], &kinds);
                header + 1 + rows[header + 1..].iter().take_while(is_preamble).count()
            }
            None => {
                anchor
                    - rows[..anchor].iter().rev().take_while(|r| is_faulty_data(r, &kinds)).count()
            }
        };
        let top = rows.get(header.unwrap_or(start))?.line;
        let mut data = rows.split_off(start);
        data.retain(|row| !row.is_comment());
        let has_lone_title = rows.last().zip(data.first()).is_some_and(|(title, first)| {
            title.cells.len() == 1 && title.line + 1 == first.line && !title.is_comment()
        });
        (!data.is_empty()).then(|| Self {
            separator,
            header: header.map(|header| names(&rows[header], kinds.len(), separator)),
            skipped: start - usize::from(header.is_some()),
            top,
            kinds,
            rows: data,
            has_lone_title,
        })
    }

    /// The number of columns.
    pub(super) fn width(&self) -> usize {
        self.header.as_ref().map_or(self.kinds.len(), Vec::len)
    }

    /// Keeps the notes below a short table from swaying the guesses about its columns.
    pub(super) fn drop_notes(&mut self) {
        let is_note = |row: &SampleRow| row.extent() == 1 && row.kind(0) == Kind::Text;
        let last = self.rows.iter().rposition(|row| !is_note(row));
        if self.width() > 1 {
            self.rows.truncate(last.unwrap_or(0) + 1);
        }
    }
}

fn column_kinds(rows: &[SampleRow]) -> Option<Vec<Kind>> {
    let data: Vec<_> =
        rows.iter().filter(|row| !row.is_comment() && row.data_bytes() > 0).collect();
    let mut widths: Vec<_> = data.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let width = *widths.get(widths.len() / 2)?;
    Some(
        (0..width).map(|column| Kind::commonest(data.iter().map(|row| row.kind(column)))).collect(),
    )
}

/// The columns of numbers and dates, each with its kind.
fn data_columns(kinds: &[Kind]) -> impl Iterator<Item = (usize, Kind)> {
    kinds.iter().copied().enumerate().filter(|(_, kind)| kind.is_data())
}

/// How many cells of `row` are the number or date that their column calls for.
fn matches(row: &SampleRow, kinds: &[Kind]) -> usize {
    data_columns(kinds).filter(|&(column, kind)| row.kind(column) == kind).count()
}

/// The first row that matches as well as any. It is data, and the header lies above it.
fn first_typical_row(rows: &[SampleRow], kinds: &[Kind]) -> Option<usize> {
    let score = |row: &SampleRow| if row.is_comment() { 0 } else { matches(row, kinds) };
    let best = rows.iter().map(score).max().filter(|&best| best > 0)?;
    rows.iter().position(|row| score(row) == best)
}

/// Whether `row` has text in a column of numbers or dates.
fn has_misplaced_text(row: &SampleRow, kinds: &[Kind]) -> bool {
    data_columns(kinds).any(|(column, _)| row.kind(column) == Kind::Text)
}

/// Whether a row above the first typical one is data with a hole or a mistake, and not a title.
fn is_faulty_data(row: &SampleRow, kinds: &[Kind]) -> bool {
    !row.is_comment()
        && row.cells.len() == kinds.len()
        && (matches(row, kinds) > 0 || !has_misplaced_text(row, kinds))
}

fn find_header(rows: &[SampleRow], anchor: usize, kinds: &[Kind]) -> Option<usize> {
    let above = || rows[..anchor].iter().enumerate().rev();
    let plain = || above().filter(|(_, row)| !row.is_comment());
    let mut worded = plain().filter(|(_, row)| has_only_names(row, &rows[anchor], kinds));
    if let Some(mut header) = worded.next() {
        for upper in worded {
            if upper.1.line + 1 != header.1.line || !belongs_below(header.1, upper.1, kinds) {
                break;
            }
            header = upper;
        }
        return Some(header.0);
    }
    // A column may be named by a number, as in `date,2024` or the `,0` that pandas writes.
    let is_numbered = |row: &SampleRow| {
        let starts_unlike_data = kinds[0].is_data() && row.kind(0) == Kind::Text;
        (starts_unlike_data && row.extent() >= kinds.len().max(2)) || is_from_pandas(row)
    };
    // NumPy writes its header as a comment.
    let is_commented = |row: &SampleRow| {
        row.is_comment() && row.extent() - usize::from(row.cell(0) == "#") == kinds.len()
    };
    let numbered = plain().find(|(_, row)| is_numbered(row));
    let commented = || above().take(1).find(|(_, row)| is_commented(row));
    let header = numbered.or_else(commented).map(|(index, _)| index);
    header.or_else(|| (rows.len() > anchor + 1 && names_years(&rows[anchor])).then_some(anchor))
}

/// Whether `row` is `,0,1,2`, the header of a data frame whose columns have no names.
fn is_from_pandas(row: &SampleRow) -> bool {
    let counts = row.cells[1..].iter().enumerate().all(|(index, cell)| cell.parse() == Ok(index));
    row.cell(0).is_empty() && counts
}

/// Whether `row` reads like `country,2021,2022`, which looks no different from the data below.
fn names_years(row: &SampleRow) -> bool {
    let years: Option<Vec<u16>> = row.cells[1..].iter().map(|cell| cell.parse().ok()).collect();
    let years = years.unwrap_or_default();
    !row.kind(0).is_data()
        && years.len() > 1
        && years.iter().all(|year| (1900..2100).contains(year))
        && years.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
}

/// Whether `row` has words where the table has data, and is more than a title in its first cell.
fn has_only_names(row: &SampleRow, typical: &SampleRow, kinds: &[Kind]) -> bool {
    let repeats_a_label =
        (0..kinds.len()).any(|c| typical.kind(c) == Kind::Text && row.cell(c) == typical.cell(c));
    matches(row, kinds) == 0
        && has_misplaced_text(row, kinds)
        && !repeats_a_label
        && (row.extent() > 1 || typical.extent() == 1)
}

/// Whether, of two adjacent rows of words, the upper is the header.
fn belongs_below(lower: &SampleRow, upper: &SampleRow, kinds: &[Kind]) -> bool {
    // With one column of data, a row whose value is a word looks like a header. It must be
    // reported, unless the row above is plainly a title.
    let is_title = upper.filled() < lower.filled() || upper.cell(0).contains([' ', ':', '=']);
    is_units(lower, upper, kinds) || (data_columns(kinds).count() == 1 && !is_title)
}

/// Whether `row` describes the columns of `header`: their units, a rule, or the row of ticker
/// symbols that price downloads have.
fn is_units(row: &SampleRow, header: &SampleRow, kinds: &[Kind]) -> bool {
    let is_unit = |cell: &String| {
        let is_bracketed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
        is_bracketed || cell.contains("---") || UNITS.split(' ').any(|u| u == cell.to_lowercase())
    };
    let is_tickers = row.cell(0) == "Ticker" && kinds[0] == Kind::Date;
    // Engineers mark a quantity without a unit by a dash.
    let is_dashes = kinds.len() > 1 && row.cells.iter().all(|cell| matches!(&cell[..], "" | "-"));
    let is_worded = row.data_bytes() == 0 && has_misplaced_text(row, kinds);
    let is_sparse = row.filled() < header.filled();
    let is_measure = |cell: &str| MEASURES.split(' ').any(|unit| cell.eq_ignore_ascii_case(unit));
    let are_measures =
        kinds.len() > 1 && row.cells.iter().all(|cell| cell.split('/').all(is_measure));
    let has_units = are_measures || row.cells.iter().any(is_unit);
    is_dashes || (is_worded && (is_sparse || is_tickers || has_units))
}

pub(super) fn names(header: &SampleRow, width: usize, separator: Separator) -> Vec<String> {
    let mut names = header.cells.clone();
    if header.is_comment() {
        names[0] = names[0].trim_start_matches(['#', ' ']).to_owned();
        if names[0].is_empty() {
            names.remove(0);
        }
    }
    // R and pandas print no name above the row labels.
    if separator == Separator::Space && names.len() + 1 == width {
        names.insert(0, String::new());
    }
    names
}
