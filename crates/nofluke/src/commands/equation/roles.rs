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

/// A name's words for an error, and its other words.
fn marks_and_rest(sheet: &Sheet, column: usize) -> (Vec<String>, Vec<String>) {
    let words = words(&sheet.frame.columns[column].name).into_iter();
    words.partition(|word| ERROR_WORDS.contains(&word.as_str()))
}

/// Whether `column` is named as the error of `other`, as `period_err` is.
pub(super) fn is_error_of(sheet: &Sheet, column: usize, other: usize) -> bool {
    let (marks, rest) = marks_and_rest(sheet, column);
    let is_own = !rest.is_empty() && words(&sheet.frame.columns[other].name).starts_with(&rest);
    column != other && !marks.is_empty() && is_own
}

/// Whether `column` has a name such as `sigma` or `dy`, and is small beside the column before it,
/// which is not the first. It may still be a variable, so only the target's is taken for an error.
pub(super) fn follows_as_error(sheet: &Sheet, column: usize) -> bool {
    let Some(other) = column.checked_sub(1).filter(|&other| other > 0) else { return false };
    let [name, owner] = [column, other].map(|at| words(&sheet.frame.columns[at].name).concat());
    let marks_owner =
        |mark: &&str| [format!("{mark}{owner}"), format!("{owner}{mark}")].contains(&name);
    let (marks, rest) = marks_and_rest(sheet, column);
    let is_named = (!marks.is_empty() && rest.is_empty())
        || ERROR_WORDS.iter().chain(&ERROR_PREFIXES).any(marks_owner);
    let [[least, most], [low, high]] = [column, other].map(|at| range(values(sheet, at)));
    is_named && least >= 0.0 && most < (high - low) / 2.0
}
