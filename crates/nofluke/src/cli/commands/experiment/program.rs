//! The user's apparatus: a program that answers each line of settings with a number.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use equation_finder::LARGEST;
use nofluke::experiment::Variable;
use nofluke::{Halt, Monitor};
use serde_json::Value;

use super::group::{GRACE, Group};

/// How often a wait looks up to see whether it should end.
const TICK: Duration = Duration::from_millis(10);
/// More bytes than any number has.
const LONGEST_LINE: u64 = 200;

/// A program that is started when it is first asked, so that a finished log starts nothing.
pub(super) struct Program<'a> {
    command: &'a [OsString],
    variables: &'a [Variable],
    timeout: Duration,
    monitor: &'a Monitor,
    running: Option<Running>,
}

/// Threads stand between us and its pipes, so that no read or write can hang us.
struct Running {
    child: Child,
    questions: Option<Sender<String>>,
    answers: Receiver<String>,
    /// When its input was closed.
    closed: Option<Instant>,
    _group: Group,
}

impl<'a> Program<'a> {
    pub(super) fn new(
        command: &'a [OsString],
        variables: &'a [Variable],
        timeout: Duration,
        monitor: &'a Monitor,
    ) -> Self {
        Self { command, variables, timeout, monitor, running: None }
    }

    pub(super) fn ask(&mut self, settings: &[f64]) -> anyhow::Result<f64> {
        let name = self.command[0].display();
        let running = match &mut self.running {
            Some(running) => running,
            idle => idle.insert(
                Running::start(self.command).with_context(|| format!("cannot start {name}"))?,
            ),
        };
        let question = Value::from_iter(
            self.variables.iter().map(Variable::name).zip(settings.iter().copied()),
        );
        let answer = running.ask(&question, self.timeout, self.monitor);
        answer.with_context(|| format!("{name}, given {question}"))
    }
}

impl Running {
    fn start(command: &[OsString]) -> io::Result<Self> {
        let group = Group::new()?;
        let mut program = Command::new(&command[0]);
        program.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = group.admit(&mut program).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((questions, asked), (answered, answers)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(1));
        thread::spawn(move || asked.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        thread::spawn(move || lines(output).try_for_each(|line| answered.send(line)));
        Ok(Self { child, questions: Some(questions), answers, closed: None, _group: group })
    }

    fn ask(
        &mut self,
        question: &Value,
        timeout: Duration,
        monitor: &Monitor,
    ) -> anyhow::Result<f64> {
        if let Ok(extra) = self.answers.try_recv() {
            bail!(
                "it printed {extra:?} before it was asked; print one line for each measurement, and the rest to standard error"
            );
        }
        // A program that has closed its input shows as one that does not answer.
        self.questions.as_ref().map(|questions| questions.send(format!("{question}\n")));
        let started = Instant::now();
        let answer = loop {
            match self.answers.recv_timeout(TICK) {
                Ok(answer) => break answer,
                Err(RecvTimeoutError::Disconnected) => bail!(
                    "{} without an answer; mend it, and the same command carries on",
                    self.end(GRACE)
                ),
                Err(RecvTimeoutError::Timeout) => {
                    if monitor.is_halted() {
                        // Its time to exit then passes during the last search.
                        self.close();
                        bail!("the run was stopped");
                    }
                    ensure!(
                        started.elapsed() < timeout,
                        "it gave no answer in {timeout:?}; make it flush each line, or raise --timeout"
                    );
                }
            }
        };
        let value = answer.parse().ok().filter(|value: &f64| value.abs() <= LARGEST);
        value.with_context(|| {
            format!(
                "it answered {answer:?}, which is not a number within ±{LARGEST:e}; mend it, or narrow --vary"
            )
        })
    }

    /// Closes its input. Returns when that was first done.
    fn close(&mut self) -> Instant {
        self.questions = None;
        *self.closed.get_or_insert_with(Instant::now)
    }

    /// Closes its input and gives it `grace` to exit. Says how it ended.
    fn end(&mut self, grace: Duration) -> String {
        let closed = self.close();
        while closed.elapsed() < grace {
            match self.child.try_wait() {
                Ok(Some(status)) => return format!("it ended ({status})"),
                _ => thread::sleep(TICK),
            }
        }
        "it closed its output".into()
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        let Some(running) = &mut self.running else { return };
        // A run must end within a second of its time limit.
        running.end(if self.monitor.halt() == Some(Halt::TimeLimit) { GRACE / 4 } else { GRACE });
        // Both fail only if it has gone already. Its own children go with the group.
        let _ = (running.child.kill(), running.child.wait());
    }
}

/// The lines that are not blank, trimmed.
fn lines(output: impl Read) -> impl Iterator<Item = String> {
    let mut output = BufReader::new(output);
    let next = move || {
        let mut line = Vec::new();
        let count = output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
        // Without its end, a short line may be a number that a crash cut off.
        let is_whole = line.ends_with(b"\n") || count as u64 == LONGEST_LINE;
        is_whole.then(|| String::from_utf8_lossy(&line).trim().to_owned())
    };
    std::iter::from_fn(next).filter(|line| !line.is_empty())
}
