//! The line of each row, in almost no memory when rows follow one another.

#[derive(Debug, Default)]
pub(super) struct Lines {
    /// Each row that does not start on the line after the last, with its line.
    jumps: Vec<(u32, u32)>,
    rows: u32,
}

impl Lines {
    #[inline]
    pub(super) fn push(&mut self, line: u32) {
        if self.jumps.last().is_none_or(|&(row, start)| start + (self.rows - row) != line) {
            self.jumps.push((self.rows, line));
        }
        self.rows += 1;
    }

    pub(super) fn rows(&self) -> usize {
        self.rows as usize
    }

    pub(super) fn get(&self, row: usize) -> u32 {
        let row = row as u32;
        let (first, line) = self.jumps[self.jumps.partition_point(|jump| jump.0 <= row) - 1];
        line + (row - first)
    }
}
