//! Result files, checked before the work and written whole after it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Fault};

/// A path that was found writable. Nothing is on disk until [`Output::write`], so a search that
/// fails or is killed leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// `path` with links followed, so that writing replaces a link's file and keeps the link.
    target: PathBuf,
}

impl Output {
    /// Checks that `path` can be written and is none of `inputs`.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        let target = resolved(path).unwrap_or_else(|| path.to_owned());
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            return Err(Error::new(path, Fault::OutputIsInput));
        }
        let output = Self { path: path.to_owned(), target };
        output.probe().map_err(|cause| output.unwritable(cause))?;
        Ok(output)
    }

    /// The file that will be written, spelled the same way however its path was.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Writes `bytes` beside the path, then renames them into place.
    pub fn write(self, bytes: &[u8]) -> Result<(), Error> {
        let written =
            if self.is_stream() { fs::write(&self.target, bytes) } else { self.replace(bytes) };
        written.map_err(|cause| self.unwritable(cause))
    }

    fn probe(&self) -> io::Result<()> {
        if self.target.is_dir() || self.path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if self.is_stream() {
            return Ok(());
        }
        // A rename would replace even a read-only file, so ask for the file itself too.
        match OpenOptions::new().append(true).open(&self.target) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ => self.aside().map(drop),
        }
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut aside = self.aside()?;
        if let Ok(old) = self.target.metadata() {
            aside.as_file().set_permissions(old.permissions())?;
        }
        aside.write_all(bytes)?;
        aside.as_file().sync_all()?;
        aside.persist(&self.target)?;
        Ok(())
    }

    /// A device or a pipe, such as `/dev/null`, which a rename would destroy.
    fn is_stream(&self) -> bool {
        self.target.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    fn aside(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        // `tempfile`'s own files are private to their owner; `create_new` follows the umask.
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        Error::new(&self.path, Fault::Unwritable(cause))
    }
}

/// `path` with links followed, whether or not its file exists yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize()
        .ok()
        .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
