//! Each command, on generated files of three sizes.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anyhow::ensure;
use report::Table;

use super::scale::{Row, scaling};
use super::{inputs, usage};
use crate::root;

/// A command line, in which `FILE` and `N` stand for its input, with its sizes and their unit.
struct Case {
    line: &'static str,
    sizes: [usize; 3],
    unit: &'static str,
    file: fn(usize) -> String,
}

const fn case(
    line: &'static str,
    sizes: [usize; 3],
    unit: &'static str,
    file: fn(usize) -> String,
) -> Case {
    Case { line, sizes, unit, file }
}

fn nothing(_: usize) -> String {
    String::new()
}

/// A log of blind measurements, which `experiment run` works through before it asks for any more.
fn log(rows: usize) -> String {
    let mut text = String::from("a,b,c,measurement,experiment\n");
    for line in inputs::law_csv(rows).lines().skip(1) {
        writeln!(text, "{line},x00000000").expect("a string takes any text");
    }
    text
}

/// A model is saved just before the `apply` that uses it.
const CASES: [Case; 12] = [
    case("generate --points N --output out.csv", [100, 100_000, 1_000_000], "points", nothing),
    case("forecast FILE", [10, 1000, 10_000], "series of 48", |count| inputs::walks_csv(count, 48)),
    case("forecast FILE --save model", [50, 5000, 50_000], "points", |n| inputs::walks_csv(1, n)),
    case("apply model FILE", [50, 5000, 50_000], "points", |n| inputs::walks_csv(1, n)),
    case("forecast FILE --method paper", [36, 150, 1500], "points", |n| inputs::walks_csv(1, n)),
    case("stop FILE", [200, 20_000, 200_000], "episodes", |count| inputs::walks_csv(count, 36)),
    case("equation FILE --sigma 1%", [20, 500, 5000], "rows", inputs::law_csv),
    case(
        "equation FILE --form k*a*exp(-b/c)+h*c",
        [20, 100_000, 1_000_000],
        "rows",
        inputs::law_csv,
    ),
    case("experiment incline", [240; 3], "measurements", nothing),
    case(
        "experiment run --vary a=1:5 b=1:5 c=1:5 --log FILE --budget 2 --same-apparatus -- none",
        [10, 30, 300],
        "logged measurements",
        log,
    ),
    case("concepts --integers N", [5, 7, 8], "integers", nothing),
    case("concepts FILE --target kind", [50, 1000, 10_000], "entities", inputs::kinds_csv),
];

pub(super) fn run() -> anyhow::Result<Vec<Table>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--locked", "--package", "nofluke"]);
    ensure!(cargo.current_dir(root()).status()?.success(), "nofluke does not build");
    let (binary, folder) =
        (std::env::current_exe()?.with_file_name("nofluke"), tempfile::tempdir()?);
    let rows = CASES.iter().flat_map(|case| {
        let mut sizes = case.sizes.to_vec();
        sizes.dedup();
        sizes.into_iter().map(|size| case.measure(size, &binary, folder.path()))
    });
    Ok(vec![scaling("Commands", rows)?])
}

impl Case {
    fn measure(&self, size: usize, binary: &Path, folder: &Path) -> anyhow::Result<Row> {
        std::fs::write(folder.join("FILE"), (self.file)(size))?;
        let line = self.line.replace(" N", &format!(" {size}"));
        let (own, rest) = line.split_at(line.find(" -- ").unwrap_or(line.len()));
        // `generate` only writes, so it has no threads to choose.
        let is_threaded = !own.starts_with("generate");
        let on = |threads: usize| {
            let threads = if is_threaded { format!(" --threads {threads}") } else { String::new() };
            usage::of(binary, &format!("{own} --quiet{threads}{rest}"), folder)
        };
        // The command, with the option that says what it does.
        let words = self.line.split(' ').filter(|word| !["FILE", "model"].contains(word));
        let name = Vec::from_iter(words.take(2)).join(" ");
        Ok(Row { name, size, unit: self.unit, usage: [on(1)?, on(2)?] })
    }
}
