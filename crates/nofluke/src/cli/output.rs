//! Where results go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use nofluke::{Halt, Model, Outcome, Presentation};
use serde::Serialize;
use table_io::{Fault, Output};
use views::progress::say;

use crate::interrupt;

/// The exit status when the time limit left series out, as that of `timeout`.
const OUT_OF_TIME: u8 = 124;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Outputs {
    /// Print one JSON document in full precision, in place of the summary
    #[arg(long)]
    json: bool,
    /// Write the result table; - prints it in place of the summary
    #[arg(long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Write a page with plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Contents {
    Model,
    Table,
    Page,
    Json,
    Summary,
}

/// Outputs that were found writable.
pub(crate) struct Destinations(Vec<(Contents, Output)>);

impl Outputs {
    /// Checks each path, so that a mistake shows before the search and not after it.
    pub(crate) fn open(
        &self,
        inputs: &[&Path],
        save: Option<&Path>,
    ) -> anyhow::Result<Destinations> {
        let paths = [save, self.output.as_deref(), self.report.as_deref()];
        let mut all = Vec::<(_, Output)>::new();
        for (contents, path) in [Contents::Model, Contents::Table, Contents::Page].iter().zip(paths)
        {
            let Some(path) = path else { continue };
            let output = Output::create(path, inputs)?;
            let is_own = !all.iter().any(|(_, other)| other.is_same_as(&output));
            ensure!(is_own, "two outputs name {}; give each its own file", output.path().display());
            all.push((*contents, output));
        }
        // Files come first, so that a reader who leaves early cannot cost them.
        all.sort_by_key(|(_, output)| output.is_standard_output());
        let printed = all.last().filter(|(_, output)| output.is_standard_output());
        // A table that reaches standard output through a link may have the JSON after it.
        let is_free = printed.is_none_or(|(contents, _)| {
            matches!(contents, Contents::Table) && !paths.contains(&Some(Path::new("-")))
        });
        ensure!(
            is_free || !self.json,
            "--json and another output both use standard output; give the other a file"
        );
        if self.json || printed.is_none() {
            let contents = if self.json { Contents::Json } else { Contents::Summary };
            all.push((contents, Output::create(Path::new("-"), inputs)?));
        }
        Ok(Destinations(all))
    }
}

impl Destinations {
    /// Writes a result that has no model.
    pub(crate) fn deliver<T: Presentation + Serialize>(self, outcome: &Outcome<T>) -> ExitCode {
        self.deliver_with(outcome, |_| unreachable!("the command has no --save"))
    }

    /// Writes each output, whatever becomes of the others.
    pub(crate) fn deliver_with<T: Presentation + Serialize>(
        self,
        outcome: &Outcome<T>,
        model: impl Fn(&T) -> Model,
    ) -> ExitCode {
        let write = |contents, out: &mut dyn Write| match contents {
            Contents::Model => model(outcome).write(out),
            Contents::Table => outcome.rows().write_csv(out),
            Contents::Page => out.write_all(outcome.page().to_html().as_bytes()),
            Contents::Json => {
                serde_json::to_writer(&mut *out, outcome)?;
                writeln!(out)
            }
            Contents::Summary => out.write_all(outcome.summary().to_text().as_bytes()),
        };
        let mut status = match outcome.unfinished {
            None => ExitCode::SUCCESS,
            Some(Halt::TimeLimit) => OUT_OF_TIME.into(),
            Some(Halt::Interrupted) => interrupt::STATUS.into(),
        };
        for (contents, output) in self.0 {
            let partial = outcome.unfinished.and_then(|_| output.for_partial_result());
            let note = partial.as_ref().map(|partial| {
                let (whole, partial) = (output.path().display(), partial.path().display());
                format!(
                    "warning: the run did not finish, so its result is in {partial} and not {whole}"
                )
            });
            match stream(partial.unwrap_or(output), |out| write(contents, out)) {
                Ok(()) => note.into_iter().for_each(say),
                Err(error) => {
                    say(format_args!("error: {error}"));
                    status = ExitCode::FAILURE;
                }
            }
        }
        status
    }
}

/// Writes to `output`. A reader such as `head` that has seen enough is not a failure.
pub(crate) fn stream(
    output: Output,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), table_io::Error> {
    let may_close = output.is_standard_output();
    output.stream(contents).or_else(|error| match &error.fault {
        Fault::Unwritable(cause) if may_close && cause.kind() == io::ErrorKind::BrokenPipe => {
            Ok(())
        }
        _ => Err(error),
    })
}
