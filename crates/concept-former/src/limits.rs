//! The sizes past which an input is refused.

/// The most integers that a theory is formed on.
pub const MAX_INTEGERS: usize = 100;
/// The largest integer that a concept is worked out for.
pub const MAX_APPLIED_INTEGER: usize = 300;
/// The most entities in a table.
pub const MAX_ENTITIES: usize = 50_000;
/// The most rows times columns in a table.
pub const MAX_CELLS: usize = 5_000_000;
/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1000;
/// The most categories to explain.
pub const MAX_CATEGORIES: usize = 30;
