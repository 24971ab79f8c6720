//! Column names, and the identifiers that stand for them in code.

use std::collections::BTreeSet;

use crate::Function;

/// What Python keeps for itself, with `pi`.
const RESERVED: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield pi";

/// The names of a formula's variables.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Names {
    /// The columns' own names.
    pub columns: Vec<String>,
    /// For each, a distinct Python identifier: the name itself where that is safe.
    pub identifiers: Vec<String>,
}

impl Names {
    /// Gives each column an identifier.
    pub fn new(columns: Vec<String>) -> Self {
        let (own, mut taken) = (BTreeSet::from_iter(&columns), BTreeSet::new());
        let mut identifiers = Vec::<String>::new();
        for (place, column) in columns.iter().enumerate() {
            let words =
                column.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
            let mut name =
                if is_safe(column) { column.clone() } else { Vec::from_iter(words).join("_") };
            if name.is_empty() {
                name = format!("x{}", place + 1);
            } else if name.starts_with(|c: char| c.is_ascii_digit()) {
                name.insert(0, 'x');
            }
            while !is_safe(&name)
                || (name != *column && own.contains(&name))
                || !taken.insert(name.clone())
            {
                name.push('_');
            }
            identifiers.push(name);
        }
        Self { columns, identifiers }
    }
}

fn is_safe(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.split(' ').chain(Function::ALL.map(Function::name)).any(|word| word == name)
}
