//! What a column is for, judging by its name and its values.

use metrics::range;
use table_io::Sheet;

/// Words that mark a column as an error bar.
const ERROR_WORDS: [&str; 13] = [
    "sigma",
    "σ",
    "±",
    "error",
    "err",
    "stderr",
    "se",
    "sem",
    "sd",
    "std",
    "stdev",
    "uncertainty",
    "unc",
];
/// What marks one when it is joined to the front of a name, as in `dy` and `u(y)`.
const ERROR_PREFIXES: [&str; 4] = ["d", "δ", "u", "e"];
/// Words that mark a column as one that only numbers rows or repeats.
const COUNTER_WORDS: [&str; 14] = [
    "id",
    "row",
    "index",
    "idx",
    "no",
    "nr",
    "run",
    "trial",
    "rep",
    "repeat",
    "replicate",
    "sample",
    "subject",
    "unnamed",
];

fn words(name: &str) -> Vec<String> {
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '±').filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The values of a column of numbers, without its empty cells.
fn values(sheet: &Sheet, column: usize) -> impl Iterator<Item = f64> + Clone {
    sheet.numbers(column).unwrap_or_default().iter().copied().filter(|value| !value.is_nan())
}

pub(super) fn varies(sheet: &Sheet, column: usize) -> bool {
    let [low, high] = range(values(sheet, column));
    low < high
}

/// Whether it holds whole numbers under a name such as `id` or `trial`.
pub(super) fn is_counter(sheet: &Sheet, column: usize) -> bool {
    let words = words(&sheet.frame.columns[column].name);
    let is_filler = |word: &String| word == "number" || word.chars().all(|c| c.is_ascii_digit());
    let is_named = |word: &String| COUNTER_WORDS.contains(&word.as_str());
    (words.last().is_some_and(|last| last == "id")
        || words.iter().any(is_named) && words.iter().all(|w| is_named(w) || is_filler(w)))
        && values(sheet, column).all(|value| value.fract() == 0.0)
}

/// Whether `column` holds the error bars of `other`.
///
/// A name such as `period_err` says so. One such as `sigma` or `dy` may be a variable too, so it
/// must also come straight after the other, which is not the first, and be small beside its range.
pub(super) fn is_error_of(sheet: &Sheet, column: usize, other: usize) -> bool {
    let [name, owner] = [column, other].map(|column| words(&sheet.frame.columns[column].name));
    let (marks, rest): (Vec<_>, Vec<_>) =
        name.iter().cloned().partition(|word| ERROR_WORDS.contains(&word.as_str()));
    if !marks.is_empty() && !rest.is_empty() && owner.starts_with(&rest) {
        return column != other;
    }
    let (joined, owner) = (name.concat(), owner.concat());
    let marks_owner =
        |mark: &&str| joined == format!("{mark}{owner}") || joined == format!("{owner}{mark}");
    let is_named = (!marks.is_empty() && rest.is_empty())
        || ERROR_WORDS.iter().chain(&ERROR_PREFIXES).any(marks_owner);
    let is_small = || {
        let ([least, most], [low, high]) =
            (range(values(sheet, column)), range(values(sheet, other)));
        least >= 0.0 && most < (high - low) / 2.0
    };
    is_named && column == other + 1 && other > 0 && is_small()
}
