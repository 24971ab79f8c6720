use std::fs;
use std::io::{self, IsTerminal};
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use control::{Monitor, Progress};
use report::Document;
use studies::{Plan, Size, Study};
use table_io::Output;
use views::progress::Bar;

use crate::{print, root};

/// Run the studies and write their tables, their figures and one HTML page
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to write [default: target/reproduce]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run just this study
    #[arg(long, value_name = "STUDY", value_parser = study_parser())]
    only: Option<Study>,
    /// Reseed the searches
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Replace the look-alike walk with a fresh one
    #[arg(long, value_name = "N")]
    walk_seed: Option<u64>,
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU8>,
    /// Fail if docs/results.md or its figures differ from this run
    #[arg(long, conflicts_with_all = ["only", "seed", "walk_seed", "update_docs"])]
    check: bool,
    /// Rewrite docs/results.md and its figures from this run
    #[arg(long, conflicts_with_all = ["only", "seed", "walk_seed"])]
    update_docs: bool,
}

fn study_parser() -> impl TypedValueParser<Value = Study> {
    let find = |name: String| Study::ALL.into_iter().find(|study| study.name() == name);
    PossibleValuesParser::new(Study::ALL.map(Study::name))
        .try_map(move |n| find(n).context("no such study"))
}

/// File contents by their path within a folder.
type Files = Vec<(String, String)>;

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let out = args.out.clone().unwrap_or_else(|| root().join("target/reproduce"));
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    let index = Output::create(&out.join("index.html"), &[])?;
    let threads = args.threads.map_or(0, |count| count.get().into());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;

    let plan = Plan { seed: args.seed, walk_seed: args.walk_seed, size: Size::Full };
    let (mut page, mut summary) = (front_page(args), Document::new(""));
    for study in Study::ALL.into_iter().filter(|&study| args.only.is_none_or(|only| only == study))
    {
        let findings = with_progress(study, |monitor| study.run(&plan, monitor))?;
        write(&out, &findings.files)?;
        page.append(findings.page);
        summary.heading(study.name()).paragraph(findings.summary.join(" "));
    }
    write(&out, &figures(&page, ""))?;
    index.write(page.to_html().as_bytes())?;
    print(format!("\n{}\nOpen {}", summary.to_text(), out.join("index.html").display()))?;

    let mut docs = figures(&page, "figures/");
    docs.push(("results.md".into(), page.to_markdown("figures")));
    if args.update_docs {
        write(&root().join("docs"), &docs)?;
    }
    if args.check {
        check(&root().join("docs"), &docs)?;
    }
    Ok(())
}

fn front_page(args: &Args) -> Document {
    let walk = args.walk_seed.map(|seed| format!(" --walk-seed {seed}")).unwrap_or_default();
    let mut page = Document::new("Results");
    page.paragraph("Every table and figure on this page is written by this command:");
    page.code(format!("cargo xtask reproduce --seed {}{walk}", args.seed));
    page
}

/// Shows a bar on a terminal, and a line for each stage elsewhere.
fn with_progress<T>(study: Study, work: impl FnOnce(&Monitor) -> T) -> T {
    let (bar, started) = (Bar::new(false), Instant::now());
    let shown = bar.clone();
    let observer = move |news: Progress| match news {
        Progress::Stage { name, .. } if !io::stderr().is_terminal() => {
            views::progress::say(name);
        }
        _ => shown.show(news),
    };
    let result = work(&Monitor::new(observer, None));
    bar.clear();
    views::progress::say(format_args!(
        "The {} study took {:.1} s",
        study.name(),
        started.elapsed().as_secs_f64()
    ));
    result
}

fn figures(page: &Document, folder: &str) -> Files {
    page.figures()
        .map(|figure| (format!("{folder}{}.svg", figure.name()), figure.to_svg()))
        .collect()
}

fn write(folder: &Path, files: &Files) -> anyhow::Result<()> {
    for (name, contents) in files {
        Output::create(&folder.join(name), &[])?.write(contents.as_bytes())?;
    }
    Ok(())
}

fn check(folder: &Path, files: &Files) -> anyhow::Result<()> {
    let is_current = |name, contents: &String| {
        fs::read_to_string(folder.join(name)).is_ok_and(|found| found == *contents)
    };
    let stale = files.iter().filter(|(name, contents)| !is_current(name, contents));
    let stale: Vec<_> = stale.map(|(name, _)| name.as_str()).collect();
    ensure!(
        stale.is_empty(),
        "these files in docs/ are stale: {}. Run `cargo xtask reproduce --update-docs` and review the change",
        stale.join(", ")
    );
    Ok(())
}

#[test]
fn the_check_names_changed_and_missing_files() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, contents: &str| (name.to_owned(), contents.to_owned());
    let written = vec![file("a.md", "1"), file("b.md", "2")];
    write(folder.path(), &written).unwrap();
    check(folder.path(), &written).unwrap();
    let error = check(folder.path(), &vec![file("a.md", "1"), file("b.md", "3"), file("c.md", "")]);
    assert!(error.unwrap_err().to_string().contains("stale: b.md, c.md."));
}
