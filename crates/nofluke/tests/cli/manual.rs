//! The commands that the docs and `--help` show, run by a shell as they are written.
#![cfg(unix)]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::{Desk, root};

/// Runs the lines of `text` that call nofluke, in order. Returns how many there were.
fn run_examples(desk: &Desk, text: &str) -> usize {
    let has_python = Command::new("python3").arg("-V").output().is_ok();
    let lines = text.lines().map(str::trim).filter(|line| line.starts_with("nofluke "));
    let run = |line: &&str| {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("nofluke() {{ \"$0\" \"$@\"; }}; {line}"),
            env!("CARGO_BIN_EXE_nofluke"),
        ]);
        let done = shell.current_dir(desk.path("")).output().unwrap();
        assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
    };
    lines.filter(|line| has_python || !line.contains("python3")).inspect(run).count()
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

/// A desk with a copy of the fixtures in `folder`.
fn desk_with_fixtures(folder: &str) -> Desk {
    let desk = Desk::new();
    fs::create_dir_all(desk.path(folder)).unwrap();
    for file in files("fixtures") {
        fs::copy(&file, desk.path(folder).join(file.file_name().unwrap())).unwrap();
    }
    desk
}

#[test]
fn every_command_in_the_docs_runs() {
    let run_page = |page: PathBuf| {
        let text = fs::read_to_string(page).unwrap();
        let blocks = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        run_examples(&desk_with_fixtures("fixtures"), &blocks.collect::<String>())
    };
    assert!(files("docs").chain([root().join("README.md")]).map(run_page).sum::<usize>() >= 20);
}

#[test]
fn every_command_has_an_example_in_its_help_that_runs() {
    let desk = desk_with_fixtures("");
    let commands = [
        "forecast",
        "stop",
        "equation",
        "experiment line",
        "experiment incline",
        "experiment run",
        "concepts",
        "apply",
        "generate",
        "completions",
    ];
    for command in commands {
        let help = desk.stdout(&format!("{command} --help"));
        let (_, examples) = help.rsplit_once("Example").expect(command);
        assert!(examples.contains(&format!("nofluke {command}")), "{command}");
        run_examples(&desk, examples);
    }
    assert!(desk.read("nofluke.bash").contains("--sigma"));
}
