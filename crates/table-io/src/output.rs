//! Result files, checked before the work and written whole after it.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::error::{Error, Fault};
use crate::target::{self, Target};

/// The temporary files that are being written.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A path that was found writable, or `-` for standard output. Nothing is on disk until it is
/// written, so a search that fails or is killed leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    target: Target,
    /// The file that it replaces or stands in for, whose owner and permissions it takes.
    earlier: PathBuf,
}

impl Output {
    /// Checks that `path` can be written and is none of `inputs`, where `-` is standard input.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        let name = if path == "-" { Path::new("standard output") } else { path };
        let unwritable = |cause| Error::new(name, Fault::Unwritable(cause));
        let target = Target::of(path).map_err(unwritable)?;
        // An input such as an experiment's log may not exist yet, and so have only a name.
        let is_named =
            |input| matches!(Target::of(input), Ok(own @ Target::File(_)) if own == target);
        if inputs.iter().any(|input| target::is_input(path, input) || is_named(input)) {
            return Err(Error::new(name, Fault::OutputIsInput));
        }
        if let Target::File(file) = &target {
            probe(file).map_err(unwritable)?;
        }
        Ok(Self { path: name.to_owned(), target, earlier: path.to_owned() })
    }

    /// What messages call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the two lead to one place, however they were spelled.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.target == other.target
    }

    /// Whether it leads to standard output.
    pub fn is_standard_output(&self) -> bool {
        self.target == Target::StandardOutput
    }

    /// Where a result that is not whole goes, so that it neither replaces a whole one nor passes
    /// for one: `out.partial.csv` for `out.csv`, or `out.partial-2.csv` if that is taken. A stream
    /// has no such place.
    pub fn for_partial_result(&self) -> Option<Self> {
        let Target::File(file) = &self.target else { return None };
        let named = |attempt| {
            let mark = if attempt == 1 { "partial".into() } else { format!("partial-{attempt}") };
            let path = file.with_extension(mark);
            path.with_added_extension(file.extension().unwrap_or_default())
        };
        let free = (1_u64..).map(named).find(|path| path.symlink_metadata().is_err())?;
        Some(Self { target: Target::File(free.clone()), path: free, earlier: self.earlier.clone() })
    }

    /// Writes `bytes`, as [`Self::stream`] does.
    pub fn write(self, bytes: &[u8]) -> Result<(), Error> {
        self.stream(|out| out.write_all(bytes))
    }

    /// Writes what `contents` does. A file is written beside its path, then renamed into place.
    pub fn stream(
        self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let written = match &self.target {
            Target::StandardOutput => buffered(io::stdout().lock(), contents),
            Target::StandardError => buffered(io::stderr(), contents),
            Target::Stream(path) => {
                OpenOptions::new().append(true).open(path).and_then(|out| buffered(out, contents))
            }
            Target::File(path) => replace(path, &self.earlier, contents),
        };
        written.map_err(|cause| Error::new(&self.path, Fault::Unwritable(cause)))
    }

    /// Removes the temporary file of every output that is being written, and ends the process.
    pub fn abandon_all_and_exit(status: i32) -> ! {
        // The lock is kept, so that no other thread starts a file.
        let unfinished = unfinished();
        unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
        std::process::exit(status)
    }
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn buffered(
    out: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    contents(&mut out)?;
    out.flush()
}

fn probe(path: &Path) -> io::Result<()> {
    // A rename would replace even a read-only file, so ask for the file itself too.
    match OpenOptions::new().append(true).open(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => with_temporary(path, |_, _| Ok(())),
    }
}

fn replace(
    path: &Path,
    earlier: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    with_temporary(path, |file, temporary| {
        if let Ok(old) = earlier.metadata() {
            // Only root may give a file away, and only root would otherwise take it from its owner.
            #[cfg(unix)]
            let _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
            file.set_permissions(old.permissions())?;
        }
        buffered(&file, contents)?;
        file.sync_all()?;
        Ok(temporary.persist(path)?)
    })
}

/// Does `work` with a new file in the folder of `path`, which is removed unless it is persisted.
fn with_temporary(
    path: &Path,
    work: impl FnOnce(File, TempPath) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    let mut listed = unfinished();
    // `tempfile`'s own files are private to their owner; `create_new` follows the umask.
    let (file, temporary) =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts();
    let name = temporary.to_path_buf();
    listed.insert(name.clone());
    drop(listed);
    let result = work(file, temporary);
    unfinished().remove(&name);
    result
}
