#![doc = include_str!("../README.md")]

mod number;
mod options;

use std::fmt::Display;

pub use number::{exact, exponent, fixed, grouped, p_value, rounded, significant};
pub use options::with_keywords;

/// A count with its noun, which takes an `s` in the plural.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A truth value, for a table.
pub fn yes_or_no(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

/// The first `shown` of some items, and a count of the rest.
pub fn first_few(items: impl IntoIterator<Item: Display>, shown: usize, separator: &str) -> String {
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(shown).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(separator),
        more => format!("{} and {} more", first.join(separator), grouped(more)),
    }
}

/// The first few of some names, in quotes.
pub fn quoted(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    first_few(names.into_iter().map(|name| format!("{:?}", excerpt(name.as_ref()))), 12, ", ")
}

/// The start of `text`, short enough for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
