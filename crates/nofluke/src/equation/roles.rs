//! What a column is for, judging by its name and its values.

use metrics::range;
use table_io::Sheet;

/// Words that mark a column as an error bar.
const ERROR_WORDS: &str = "sigma σ ± error err stderr se sem sd std stdev uncertainty unc";
/// What marks one when it is joined to the front of a name, as in `dy` and `u(y)`.
const ERROR_PREFIXES: [&str; 4] = ["d", "δ", "u", "e"];

/// The values of a column of numbers, without its empty cells.
fn values(sheet: &Sheet, column: usize) -> impl Iterator<Item = f64> + Clone {
    sheet.numbers(column).unwrap_or_default().iter().copied().filter(|value| !value.is_nan())
}

pub(super) fn varies(sheet: &Sheet, column: usize) -> bool {
    let [low, high] = range(values(sheet, column));
    low < high
}

pub(super) fn is_serial(sheet: &Sheet, column: usize) -> bool {
    sheet.frame.columns[column].holds_serial_numbers()
}

fn words(sheet: &Sheet, column: usize) -> Vec<String> {
    sheet.frame.columns[column].words()
}

/// The other words of a name that has a word for an error.
fn owner(sheet: &Sheet, column: usize) -> Option<Vec<String>> {
    let is_mark = |word: &String| ERROR_WORDS.split(' ').any(|mark| mark == word);
    let (marks, rest): (Vec<_>, _) = words(sheet, column).into_iter().partition(is_mark);
    (!marks.is_empty()).then_some(rest)
}

/// Tells whether a column is named as the error of one of `others`, as `period_err` is.
pub(super) fn is_error_among<'a>(
    sheet: &'a Sheet,
    others: &[usize],
) -> impl Fn(usize) -> bool + use<'a> {
    let mut names: Vec<_> = others.iter().map(|&other| (words(sheet, other), other)).collect();
    // The names that start alike then stand together.
    names.sort_unstable();
    move |column| {
        owner(sheet, column).filter(|start| !start.is_empty()).is_some_and(|start| {
            let from = &names[names.partition_point(|(name, _)| *name < start)..];
            from.iter().take(2).any(|(name, other)| *other != column && name.starts_with(&start))
        })
    }
}

/// Whether `column` has a name such as `sigma` or `dy`, and is small beside the column before it,
/// which is not the first. It may still be a variable, so only the target's is taken for an error.
pub(super) fn follows_as_error(sheet: &Sheet, column: usize) -> bool {
    let Some(other) = column.checked_sub(1).filter(|&other| other > 0) else { return false };
    let [name, before] = [column, other].map(|at| words(sheet, at).concat());
    let marks_it = |mark| [format!("{mark}{before}"), format!("{before}{mark}")].contains(&name);
    let is_named = owner(sheet, column).is_some_and(|rest| rest.is_empty())
        || ERROR_WORDS.split(' ').chain(ERROR_PREFIXES).any(marks_it);
    let [[least, most], [low, high]] = [column, other].map(|at| range(values(sheet, at)));
    is_named && least >= 0.0 && most < (high - low) / 2.0
}
