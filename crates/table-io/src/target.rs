//! What a path for output leads to.

use std::io;
use std::path::{self, Path, PathBuf};

/// The most links in a chain, as on Linux.
const MAX_LINKS: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Target {
    StandardOutput,
    StandardError,
    /// A pipe, a device or a file that the process was handed open. It is added to, since a rename
    /// would destroy it, or what it already holds.
    Stream(PathBuf),
    /// An ordinary file, which need not exist yet, with every link followed.
    File(PathBuf),
}

impl Target {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let identity = identity::of_path(path);
        if path == "-" || identity.is_some() && identity == identity::of(io::stdout()) {
            return Ok(Self::StandardOutput);
        } else if identity.is_some() && identity == identity::of(io::stderr()) {
            return Ok(Self::StandardError);
        }
        let mut path = path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let (folder, name) =
                path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            path = folder.join(name);
            if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
                return path.metadata().map(|_| Self::Stream(path));
            }
            match (path.read_link(), path.metadata()) {
                (Ok(next), _) => path = folder.join(next),
                (_, Ok(found)) if !found.is_file() => return Ok(Self::Stream(path)),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

/// Whether `output` is the ordinary file that `input` reads. Either may be `-`.
pub(crate) fn is_input(output: &Path, input: &Path) -> bool {
    let output = if output == "-" { identity::of(io::stdout()) } else { identity::of_path(output) };
    let input = if input == "-" { identity::of(io::stdin()) } else { identity::of_path(input) };
    input.is_some_and(|input| input.is_file && Some(input) == output)
}

/// What all the names of one file have in common.
#[cfg(unix)]
mod identity {
    use std::fs::{File, Metadata};
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    #[derive(PartialEq)]
    pub(super) struct Identity {
        pub(super) is_file: bool,
        inode: [u64; 2],
    }

    fn identify(file: Metadata) -> Identity {
        Identity { is_file: file.is_file(), inode: [file.dev(), file.ino()] }
    }

    pub(super) fn of_path(path: &Path) -> Option<Identity> {
        path.metadata().ok().map(identify)
    }

    pub(super) fn of(stream: impl AsFd) -> Option<Identity> {
        File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok().map(identify)
    }
}

/// Elsewhere the standard library can identify a file only by its path.
#[cfg(not(unix))]
mod identity {
    use std::path::{Path, PathBuf};

    #[derive(PartialEq)]
    pub(super) struct Identity {
        pub(super) is_file: bool,
        path: PathBuf,
    }

    pub(super) fn of_path(path: &Path) -> Option<Identity> {
        Some(Identity { is_file: path.is_file(), path: path.canonicalize().ok()? })
    }

    pub(super) fn of<T>(_: T) -> Option<Identity> {
        None
    }
}
