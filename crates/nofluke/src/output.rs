//! Where results go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use report::{Document, Table};
use serde_json::Value;
use table_io::Output;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Outputs {
    /// Print one JSON document in full precision, in place of the summary
    #[arg(long)]
    json: bool,
    /// Write the result table
    #[arg(long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Write a page with plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// A command's result in each form. Only the forms that were asked for are made.
pub(crate) trait Presentation {
    fn summary(&self) -> Document;
    fn json(&self) -> Value;
    fn table(&self) -> Table;
    fn page(&self) -> Document;
}

/// Outputs that were found writable.
pub(crate) struct Destinations {
    json: bool,
    table: Option<Output>,
    page: Option<Output>,
}

impl Outputs {
    /// Checks each path, so that a mistake shows before the search and not after it.
    pub(crate) fn open(&self, inputs: &[&Path]) -> anyhow::Result<Destinations> {
        if let (Some(output), Some(report)) = (&self.output, &self.report) {
            ensure!(
                output != report,
                "--output and --report name the same file; give each its own"
            );
        }
        let open =
            |path: &Option<PathBuf>| path.as_ref().map(|p| Output::create(p, inputs)).transpose();
        Ok(Destinations { json: self.json, table: open(&self.output)?, page: open(&self.report)? })
    }
}

impl Destinations {
    pub(crate) fn deliver(self, result: &impl Presentation) -> anyhow::Result<()> {
        if let Some(file) = self.table {
            file.write(result.table().to_csv().as_bytes())?;
        }
        if let Some(file) = self.page {
            file.write(result.page().to_html().as_bytes())?;
        }
        let text =
            if self.json { format!("{}\n", result.json()) } else { result.summary().to_text() };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}
