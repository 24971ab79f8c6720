//! The log of an experiment: a CSV file that is only ever added to.

use std::ffi::OsString;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use experiment_loop::Measurement;

/// The columns after the variables. The second holds the experiment's fingerprint.
pub(super) const OWN_COLUMNS: [&str; 2] = ["measurement", "experiment"];

/// Tells experiments with other ranges or another command apart. It starts with a letter so that
/// nothing reads it as a number.
pub(super) fn fingerprint(ranges: &[[f64; 2]], command: &[OsString]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    ranges.as_flattened().iter().for_each(|end| hasher.update(&end.to_le_bytes()));
    for word in command {
        hasher.update(&[word.as_encoded_bytes(), b"\0"].concat());
    }
    format!("x{:08x}", hasher.finalize())
}

pub(super) struct Log {
    path: PathBuf,
    /// Locked, so that two runs cannot share it.
    file: File,
    fingerprint: String,
    /// What must be written before the next row: a header, or a missing line end.
    pending: Vec<u8>,
    /// The length without any row that a crash cut off.
    whole: u64,
}

impl Log {
    /// Opens or creates the log, and returns its measurements. It changes none of its bytes.
    pub(super) fn open(
        path: &Path,
        names: &[String],
        fingerprint: String,
        is_same_apparatus: bool,
    ) -> anyhow::Result<(Self, Vec<Measurement>)> {
        let open = || {
            let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
            ensure!(file.metadata()?.is_file(), "the log must be an ordinary file");
            file.try_lock().context("another run is using this log")?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            let header = line(names.iter().map(String::as_str).chain(OWN_COLUMNS))?;
            let whole = without_torn_row(&bytes, &header, names.len());
            let (measurements, last) = parse(whole, names)?;
            ensure!(
                is_same_apparatus || last.is_none_or(|last| last == fingerprint),
                "it is the log of another experiment, with other ranges or another command; choose a \
                new --log, or add --same-apparatus to carry on from it"
            );
            let pending = match whole.last() {
                None => header,
                Some(b'\n') => Vec::new(),
                Some(_) => b"\n".into(),
            };
            let whole = whole.len() as u64;
            Ok((Self { path: path.into(), file, fingerprint, pending, whole }, measurements))
        };
        open().with_context(|| path.display().to_string())
    }

    /// Returns once the row is on the disk.
    pub(super) fn append(&mut self, settings: &[f64], value: f64) -> anyhow::Result<()> {
        let numbers = settings.iter().chain([&value]).map(|number| format!("{number:?}"));
        let row = line(numbers.chain([self.fingerprint.clone()]))?;
        let bytes = [std::mem::take(&mut self.pending), row].concat();
        let mut write = || {
            self.file.set_len(self.whole)?;
            self.file.write_all(&bytes)?;
            self.file.sync_data()
        };
        write().with_context(|| format!("cannot log {value} to {}", self.path.display()))?;
        self.whole += bytes.len() as u64;
        Ok(())
    }
}

fn line(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields)?;
    writer.into_inner().map_err(|error| error.into_error())
}

/// The log without a last line that a crash cut off before the end of its fingerprint.
fn without_torn_row<'a>(bytes: &'a [u8], header: &[u8], variables: usize) -> &'a [u8] {
    let Some(end) = bytes.iter().rposition(|&byte| byte == b'\n') else {
        return if header.starts_with(bytes) { &[] } else { bytes };
    };
    let is_torn = match bytes[end + 1..].split(|&byte| byte == b',').nth(variables + 1) {
        Some([b'x', digits @ ..]) => digits.len() < 8,
        field => field.is_none_or(<[u8]>::is_empty),
    };
    if is_torn { &bytes[..=end] } else { bytes }
}

/// The measurements, and the fingerprint of the last.
fn parse(bytes: &[u8], names: &[String]) -> anyhow::Result<(Vec<Measurement>, Option<String>)> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(bytes);
    let columns = Vec::from_iter(names.iter().map(String::as_str).chain(OWN_COLUMNS));
    ensure!(
        bytes.is_empty()
            || reader.byte_headers()?.iter().eq(columns.iter().map(|name| name.as_bytes())),
        "it is not this experiment's log, whose columns are {}; choose a new --log",
        columns.join(", ")
    );
    let (mut measurements, mut last) = (Vec::new(), None);
    for record in reader.records() {
        let record = record?;
        let number = |field: &str| field.parse().ok().filter(|x: &f64| x.is_finite());
        let numbers: Option<Vec<_>> = record.iter().take(names.len() + 1).map(number).collect();
        let Some([settings @ .., value]) =
            numbers.as_deref().filter(|_| record.len() == columns.len())
        else {
            let line = record.position().map_or(0, csv::Position::line);
            bail!("line {line} is not a measurement; mend it or delete it");
        };
        measurements.push(Measurement { settings: settings.into(), value: *value });
        last = Some(record[names.len() + 1].to_owned());
    }
    Ok((measurements, last))
}

#[test]
fn a_log_that_is_cut_anywhere_keeps_each_whole_row_and_carries_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    let open = || Log::open(&path, &["a".into()], "x01234567".into(), false).unwrap();
    let text = "a,measurement,experiment\n1.0,2.5,x01234567\n3.0,4.25,x01234567\n";
    for end in 0..=text.len() {
        std::fs::write(&path, &text[..end]).unwrap();
        let (mut log, before) = open();
        assert_eq!(before.len(), text[..end].matches("x01234567").count());
        log.append(&[5.0], 6.0).unwrap();
        drop(log);
        assert_eq!(
            open().1,
            [before, vec![Measurement { settings: vec![5.0], value: 6.0 }]].concat()
        );
    }
}
