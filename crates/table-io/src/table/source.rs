//! The bytes of a file or a pipe, in a form that can be read from the start more than once.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::error::Fault;
use crate::limits::MAX_BYTES;

/// How much of a pipe is kept in memory before it moves to a temporary file.
const PIPE_MEMORY: usize = 16 << 20;

pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Opens `path`, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Box<dyn Source>, Fault> {
    if path == "-" {
        return keep(io::stdin());
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return keep(file);
    }
    check_size(metadata.len(), MAX_BYTES)?;
    Ok(Box::new(file))
}

fn keep(pipe: impl Read) -> Result<Box<dyn Source>, Fault> {
    let mut copy = SpooledTempFile::new(PIPE_MEMORY);
    let size = io::copy(&mut pipe.take(MAX_BYTES + 1), &mut copy).map_err(|cause| {
        // A missing folder for temporary files must not pass for a missing input.
        if cause.kind() == io::ErrorKind::NotFound {
            Fault::Unreadable(cause)
        } else {
            cause.into()
        }
    })?;
    check_size(size, MAX_BYTES)?;
    copy.rewind()?;
    Ok(Box::new(copy))
}

pub(super) fn check_size(size: u64, limit: u64) -> Result<(), Fault> {
    if size > limit { Err(Fault::TooLarge { limit }) } else { Ok(()) }
}

/// The next `count` bytes, or all that are left.
pub(super) fn next_bytes(source: &mut dyn Source, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    source.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
