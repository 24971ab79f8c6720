//! Laying out plain text.

use crate::escape;

pub(crate) const TERMINAL_COLUMNS: usize = 100;

/// The blocks that are not empty, a blank line apart.
pub(crate) fn join_blocks(blocks: impl Iterator<Item = String>) -> String {
    let blocks = blocks.filter(|block| !block.is_empty());
    blocks.map(|block| format!("{}\n", block.trim_end())).collect::<Vec<_>>().join("\n")
}

/// Prose for a terminal. It breaks only at spaces, so that a path or an option can be copied.
pub(crate) fn wrap(text: &str) -> String {
    let options = textwrap::Options::new(TERMINAL_COLUMNS)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&escape::line(text), options)
}
