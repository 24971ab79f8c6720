//! The table of time and memory against size and threads.

use report::{Cell, Table};
use views::row;
use wording::grouped;

use super::usage::Usage;

pub(super) struct Row {
    pub(super) name: String,
    pub(super) size: usize,
    pub(super) unit: &'static str,
    /// On one thread and on two.
    pub(super) usage: [Usage; 2],
}

pub(super) fn scaling(
    title: &str,
    rows: impl Iterator<Item = anyhow::Result<Row>>,
) -> anyhow::Result<Table> {
    let columns = ["what", "input", "ms, 1 thread", "ms, 2 threads", "speed-up", "peak MB"];
    let mut table = Table::new(title, columns);
    for row in rows {
        let Row { name, size, unit, usage: [one, two] } = row?;
        let [first, second] = [one, two].map(|usage| Cell::significant(1e3 * usage.seconds, 2));
        let (speed_up, peak) =
            (Cell::fixed(one.seconds / two.seconds, 1), Cell::fixed(two.megabytes, 0));
        table.push(row![name, format!("{} {unit}", grouped(size)), first, second, speed_up, peak]);
    }
    Ok(table)
}
