//! Where results go.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use model_file::{Model, Saved};
use table_io::{Columns, Output};
use views::Presentation;

use crate::input::Skipped;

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

/// A result, with the series that it leaves out.
#[derive(serde::Serialize)]
struct Json<T> {
    #[serde(flatten)]
    result: T,
    skipped: serde_json::Value,
}

/// Outputs that were found writable.
pub(crate) struct Destinations {
    json: bool,
    table: Option<Output>,
    page: Option<Output>,
    model: Option<Output>,
}

impl Outputs {
    /// Checks each path, so that a mistake shows before the search and not after it.
    pub(crate) fn open(
        &self,
        inputs: &[&Path],
        save: Option<&Path>,
    ) -> anyhow::Result<Destinations> {
        let open = |path: Option<&Path>| path.map(|path| Output::create(path, inputs)).transpose();
        let (table, page) = (open(self.output.as_deref())?, open(self.report.as_deref())?);
        let model = open(save)?;
        let mut seen = BTreeSet::new();
        for target in [&table, &page, &model].into_iter().flatten().map(Output::target) {
            ensure!(
                seen.insert(target),
                "two outputs name {}; give each its own file",
                target.display()
            );
        }
        Ok(Destinations { json: self.json, table, page, model })
    }
}

impl Destinations {
    /// Writes the model file, if one was asked for.
    pub(crate) fn save(
        &mut self,
        columns: &Columns,
        model: impl FnOnce() -> Model,
    ) -> anyhow::Result<()> {
        let Some(file) = self.model.take() else { return Ok(()) };
        let Columns { column, time, id } = columns.clone();
        Ok(file.write(&Saved { column, time, id, model: model() }.to_bytes()?)?)
    }

    pub(crate) fn deliver(
        self,
        result: &impl Presentation,
        skipped: &[Skipped],
    ) -> anyhow::Result<()> {
        let skipped = Skipped::report(skipped);
        if let Some(file) = self.table {
            file.write(result.table().to_csv().as_bytes())?;
        }
        if let Some(file) = self.page {
            file.write(result.page().to_html().as_bytes())?;
        }
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            let json = Json { result: result.json(), skipped };
            serde_json::to_writer(&mut out, &json).map_err(io::Error::from)?;
            writeln!(out)?;
        } else {
            out.write_all(result.summary().to_text().as_bytes())?;
        }
        Ok(out.flush()?)
    }
}
