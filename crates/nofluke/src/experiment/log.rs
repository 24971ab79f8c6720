//! The log of an experiment: a CSV file that is only ever added to.

use std::ffi::OsString;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use experiment_loop::{Measurement, Range};

/// The columns after the variables. The second holds the experiment's fingerprint.
pub(super) const OWN_COLUMNS: [&str; 2] = ["measurement", "experiment"];

/// The file that keeps an experiment's measurements.
#[derive(Debug, Clone, Default)]
pub struct Log {
    /// Where it is.
    pub path: PathBuf,
    /// Words that tell this apparatus from others, such as its command.
    pub apparatus: Vec<OsString>,
    /// Whether to carry on though the ranges or those words have changed.
    pub same_apparatus: bool,
}

/// Why a log cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum LogFault {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("the log must be an ordinary file")]
    NotAFile,
    #[error("another run is using this log; wait for it to end")]
    InUse,
    #[error("it is not this experiment's log, whose columns are {0}; choose a new --log")]
    OtherColumns(String),
    #[error(
        "it is the log of another experiment, with other ranges or another command; choose a new \
         --log, or add --same-apparatus to carry on from it"
    )]
    OtherExperiment,
    #[error("line {0} is not a measurement; mend it or delete it")]
    Line(u64),
    #[error("cannot log {value}: {cause}")]
    Unwritable { value: f64, cause: io::Error },
}

impl Log {
    /// Tells experiments with other ranges or another apparatus apart. It starts with a letter so
    /// that nothing reads it as a number.
    fn fingerprint(&self, ranges: &[Range]) -> String {
        let mut hasher = crc32fast::Hasher::new();
        let ends = ranges.iter().flat_map(|range| range.ends());
        ends.for_each(|end| hasher.update(&end.to_le_bytes()));
        for word in &self.apparatus {
            hasher.update(&[word.as_encoded_bytes(), b"\0"].concat());
        }
        format!("x{:08x}", hasher.finalize())
    }
}

pub(super) struct OpenLog {
    /// Locked, so that two runs cannot share it.
    file: File,
    fingerprint: String,
    /// What must be written before the next row: a header, or a missing line end.
    pending: Vec<u8>,
    /// The length without any row that a crash cut off.
    whole: u64,
}

impl OpenLog {
    /// Opens or creates the log, and returns its measurements. It changes none of its bytes.
    pub(super) fn new(
        log: &Log,
        names: &[String],
        ranges: &[Range],
    ) -> Result<(Self, Vec<Measurement>), LogFault> {
        let columns = Vec::from_iter(names.iter().map(String::as_str).chain(OWN_COLUMNS));
        let ((file, bytes), header) = (lock_and_read(&log.path)?, line(&columns)?);
        let whole = without_torn_row(&bytes, &header, names.len());
        let ((measurements, last), fingerprint) =
            (parse(whole, &columns)?, log.fingerprint(ranges));
        if !log.same_apparatus && last.is_some_and(|last| last != fingerprint) {
            return Err(LogFault::OtherExperiment);
        }
        let pending = match whole.last() {
            None => header,
            Some(b'\n') => Vec::new(),
            Some(_) => b"\n".into(),
        };
        Ok((Self { file, fingerprint, pending, whole: whole.len() as u64 }, measurements))
    }

    /// Returns once the row is on the disk.
    pub(super) fn append(&mut self, settings: &[f64], value: f64) -> Result<(), LogFault> {
        let numbers = settings.iter().chain([&value]).map(|number| format!("{number:?}"));
        let write = || {
            let row = line(numbers.chain([self.fingerprint.clone()]))?;
            let bytes = [std::mem::take(&mut self.pending), row].concat();
            self.file.set_len(self.whole)?;
            self.file.write_all(&bytes)?;
            self.whole += bytes.len() as u64;
            self.file.sync_data()
        };
        write().map_err(|cause| LogFault::Unwritable { value, cause })
    }
}

fn lock_and_read(path: &Path) -> Result<(File, Vec<u8>), LogFault> {
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(LogFault::NotAFile);
    }
    file.try_lock().map_err(|_| LogFault::InUse)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, bytes))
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
fn parse(bytes: &[u8], columns: &[&str]) -> Result<(Vec<Measurement>, Option<String>), LogFault> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(bytes);
    if !bytes.is_empty() && reader.byte_headers().map_err(io::Error::from)? != columns {
        return Err(LogFault::OtherColumns(columns.join(", ")));
    }
    let (mut measurements, mut last) = (Vec::new(), None);
    for record in reader.records() {
        let record = record.map_err(io::Error::from)?;
        let number = |field: &str| field.parse().ok().filter(|x: &f64| x.is_finite());
        let numbers: Option<Vec<_>> = record.iter().take(columns.len() - 1).map(number).collect();
        let Some([settings @ .., value]) =
            numbers.as_deref().filter(|_| record.len() == columns.len())
        else {
            return Err(LogFault::Line(record.position().map_or(0, csv::Position::line)));
        };
        measurements.push(Measurement { settings: settings.into(), value: *value });
        last = record.iter().next_back().map(String::from);
    }
    Ok((measurements, last))
}

#[test]
fn a_log_that_is_cut_anywhere_keeps_each_whole_row_and_carries_on() {
    let folder = tempfile::tempdir().unwrap();
    let log = Log { path: folder.path().join("log.csv"), same_apparatus: true, ..Log::default() };
    let open = || OpenLog::new(&log, &["a".into()], &[]).unwrap();
    let text = "a,measurement,experiment\n1.0,2.5,x01234567\n3.0,4.25,x01234567\n";
    for end in 0..=text.len() {
        std::fs::write(&log.path, &text[..end]).unwrap();
        let (mut file, before) = open();
        assert_eq!(before.len(), text[..end].matches("x01234567").count());
        file.append(&[5.0], 6.0).unwrap();
        drop(file);
        assert_eq!(
            open().1,
            [before, vec![Measurement { settings: vec![5.0], value: 6.0 }]].concat()
        );
    }
}
