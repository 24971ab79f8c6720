//! Sizes past which a file is refused. Each bounds the time or memory that reading can take.

pub(crate) const MAX_BYTES: u64 = 4_000_000_000;
/// A workbook is compressed, and is unpacked in memory.
pub(crate) const MAX_WORKBOOK_BYTES: u64 = 100_000_000;
pub(crate) const MAX_CELLS: usize = 500_000_000;
pub(crate) const MAX_LINES: u32 = 100_000_000;
pub(crate) const MAX_ROW_BYTES: usize = 128 * 1024;
pub(crate) const MAX_COLUMNS: usize = 16_384;
pub(crate) const MAX_SERIES: usize = 5_000_000;
pub(crate) const MAX_INPUTS: usize = 200;
/// An input with more is free text.
pub(crate) const MAX_LABELS: usize = 1_000;
