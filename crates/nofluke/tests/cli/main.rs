//! The built command, driven as a user drives it.

mod concepts;
mod equation;
mod experiment;
mod forecast;
mod generate;
mod manual;
mod outputs;
mod paper;
mod released;
mod stop;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder to run the command in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `nofluke` with the words of `line` as its arguments.
    fn run(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nofluke"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).output().unwrap()
    }

    fn stdout(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The JSON of a command, which must suit its published schema.
    fn json(&self, line: &str) -> Value {
        let json = serde_json::from_str(&self.stdout(&with_option(line, "--json"))).unwrap();
        assert_suits_schema(line, &json);
        json
    }

    /// Asserts that the input is refused with one line that holds `expected`.
    fn refuses(&self, line: &str, expected: &str) {
        let output = self.run(&with_option(line, "--quiet"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
        assert!(message.contains(expected) && output.stdout.is_empty(), "{message}");
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn assert_suits_schema(line: &str, json: &Value) {
    let name = match Vec::from_iter(line.split_whitespace())[..] {
        _ if line.contains("--method paper") => "paper",
        ["experiment", world @ ("line" | "incline"), ..] => world,
        ref words => words[0],
    };
    let path = root().join(format!("docs/schema/{name}.json"));
    let mut schemas = boon::Schemas::new();
    let schema = boon::Compiler::new().compile(path.to_str().unwrap(), &mut schemas).unwrap();
    schemas.validate(json, schema).unwrap_or_else(|fault| panic!("{line}: {fault:#}"));
}

fn eventually(holds: impl Fn() -> bool) {
    let waits = (0..3000).map(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!({ waits }.any(|()| holds()), "it never came about");
}

/// `line` with one more option, which goes before any `--`.
fn with_option(line: &str, option: &str) -> String {
    let (own, rest) = line.split_at(line.find(" -- ").unwrap_or(line.len()));
    format!("{own} {option}{rest}")
}
