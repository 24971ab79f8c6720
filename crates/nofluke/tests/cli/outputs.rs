//! No way of naming an output, closing a stream or ending a run costs the user data.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};

use crate::{Desk, eventually};

const HEADER: &str = "id,time,value,p_up";

impl Desk {
    /// A desk with `in.csv`, which holds `count` walks.
    fn with_walks(count: usize, points: usize) -> Self {
        let desk = Self::new();
        desk.stdout(&format!("generate --count {count} --points {points} --output in.csv"));
        desk
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &script.replace("nofluke ", "\"$0\" "), env!("CARGO_BIN_EXE_nofluke")]);
        shell.current_dir(self.path(""));
        shell
    }

    fn status(&self, script: &str) -> Option<i32> {
        self.shell(script).output().unwrap().status.code()
    }

    fn files(&self) -> Vec<String> {
        let name = |file: fs::DirEntry| file.file_name().into_string().unwrap();
        let mut names: Vec<_> = fs::read_dir(self.path("")).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// Sends Ctrl-C, and returns the exit status.
    fn interrupt(&self, run: &mut Child) -> Option<i32> {
        assert_eq!(self.status(&format!("kill -INT {}", run.id())), Some(0));
        run.wait().unwrap().code()
    }
}

#[test]
fn a_dash_prints_the_table_alone() {
    let desk = Desk::with_walks(1, 30);
    desk.stdout("forecast in.csv --output out.csv");
    assert_eq!(desk.stdout("forecast in.csv --output -"), desk.read("out.csv"));
    desk.refuses("forecast in.csv --output - --json", "both use standard output");
    desk.refuses("forecast in.csv --output - --report -", "two outputs name standard output");
    assert_eq!(desk.files(), ["in.csv", "out.csv"]);
    assert_eq!(desk.status("nofluke forecast in.csv --save m > m"), Some(0));
    desk.stdout("apply m in.csv");
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_to_an_open_file_adds_to_it_and_stays_a_link() {
    for stream in 1..=3 {
        let desk = Desk::with_walks(1, 30);
        desk.write("all.log", "earlier\n").link("out", &format!("/proc/self/fd/{stream}"));
        let script = format!("nofluke forecast in.csv --output out {stream}>> all.log");
        assert_eq!([desk.status(&script), desk.status(&script)], [Some(0); 2]);
        let log = desk.read("all.log");
        assert!(log.starts_with("earlier\n") && log.matches(HEADER).count() == 2, "{log}");
        assert!(desk.path("out").is_symlink());
    }
}

#[test]
fn a_dangling_link_and_a_pipe_are_written_through() {
    let desk = Desk::with_walks(1, 30);
    desk.link("out", "absent.csv");
    desk.stdout("forecast in.csv --output out");
    assert!(desk.path("out").is_symlink() && desk.read("absent.csv").starts_with(HEADER));
    desk.status("mkfifo pipe; cat pipe > read & nofluke forecast in.csv --output pipe; wait");
    assert_eq!(desk.read("read"), desk.read("absent.csv"));
}

#[test]
fn an_input_is_never_an_output_even_through_a_redirection() {
    let desk = Desk::with_walks(1, 30);
    let before = desk.read("in.csv");
    assert_eq!(desk.status("nofluke forecast - --output in.csv < in.csv"), Some(1));
    assert_eq!(desk.status("nofluke forecast in.csv >> in.csv"), Some(1));
    assert_eq!(desk.read("in.csv"), before);
}

#[test]
fn streams_that_nobody_reads_cost_no_file() {
    let (desk, (reader, writer)) = (Desk::with_walks(1, 30), std::io::pipe().unwrap());
    drop(reader);
    let mut run = desk.shell("nofluke forecast in.csv -vv --save m --output out.csv");
    assert!(run.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
    assert_eq!(desk.files(), ["in.csv", "m", "out.csv"]);
}

#[test]
fn ctrl_c_in_a_search_keeps_earlier_files_and_puts_the_partial_result_beside_them() {
    let desk = Desk::with_walks(9, 5000);
    desk.write("out.csv", "whole").write("m.nofluke", "whole");
    let line = "exec nofluke forecast in.csv --effort deep -v --output out.csv --save m.nofluke";
    let mut run = desk.shell(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(messages.any(|line| line.contains("Forecasting")));
    assert_eq!(desk.interrupt(&mut run), Some(130));
    assert!(messages.any(|line| line.contains("out.partial.csv")));
    assert_eq!(
        desk.files(),
        ["in.csv", "m.nofluke", "m.partial.nofluke", "out.csv", "out.partial.csv"]
    );
    assert_eq!([desk.read("out.csv"), desk.read("m.nofluke")], ["whole"; 2]);
    desk.stdout("apply m.partial.nofluke in.csv");
}

#[test]
fn ctrl_c_during_a_write_leaves_the_earlier_file_and_no_other() {
    let desk = Desk::new();
    desk.write("out.csv", "whole");
    let mut run =
        desk.shell("exec nofluke generate --points 50000000 --output out.csv").spawn().unwrap();
    let is_begun = |name: &String| fs::metadata(desk.path(name)).is_ok_and(|file| file.len() > 99);
    eventually(|| desk.files().iter().any(is_begun));
    assert_eq!(desk.interrupt(&mut run), Some(130));
    assert_eq!((desk.files(), &*desk.read("out.csv")), (vec!["out.csv".into()], "whole"));
}

#[test]
fn a_time_limit_fails_only_if_it_leaves_series_out() {
    let line = "nofluke forecast in.csv --time-limit 0 --output out.csv";
    let one = Desk::with_walks(1, 30);
    assert_eq!((one.status(line), one.files().join(" ")), (Some(0), "in.csv out.csv".into()));
    let many = Desk::with_walks(3, 30);
    many.status("touch out.csv; chmod 600 out.csv");
    assert_eq!([many.status(line), many.status(line)], [Some(124); 2]);
    assert_eq!(many.files(), ["in.csv", "out.csv", "out.partial-2.csv", "out.partial.csv"]);
    assert_eq!(fs::metadata(many.path("out.partial.csv")).unwrap().mode() & 0o777, 0o600);
}
