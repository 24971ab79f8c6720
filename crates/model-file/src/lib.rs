#![doc = include_str!("../README.md")]

mod envelope;
mod model;
mod v1;
mod v2;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use model::{Forecasters, Formation, Model, SavedEquation, SeriesModel, TheorySource};
use serde::{Deserialize, Serialize};
use table_io::Output;

/// The format that this build writes.
pub const VERSION: u32 = 2;
/// The longest payload.
const MAX_BYTES: usize = 1 << 31;

/// A model with the names of the columns that it was fitted on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// The column of values.
    pub column: String,
    /// The column of times.
    pub time: Option<String>,
    /// The column that told series apart.
    pub id: Option<String>,
    /// The model.
    pub model: Model,
}

/// Why a model cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not start with the magic number.
    #[error("it is not a nofluke model; give a file that --save wrote")]
    Foreign,
    /// A later release wrote it.
    #[error("it has format version {0}, but this nofluke reads up to {VERSION}; upgrade nofluke")]
    Newer(u32),
    /// It ends early.
    #[error("the model is cut off; copy it again, or fit and save it again")]
    Truncated,
    /// Its checksum or contents are wrong.
    #[error("the model is damaged ({0}); copy it again, or fit and save it again")]
    Damaged(String),
    /// It would pass the limit on a model's size.
    #[error("the model passes the limit of {} MiB; fit fewer series at a time", MAX_BYTES >> 20)]
    TooLarge,
}

/// A file that holds no usable model.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct OpenError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Error,
}

impl Saved {
    /// Reads and checks the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let saved = File::open(&path).map_err(Error::Io).and_then(Self::read);
        saved.map_err(|cause| OpenError { path: path.as_ref().into(), cause })
    }

    /// Writes the file at `path`, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), table_io::Error> {
        Output::create(path.as_ref(), &[])?.stream(|out| self.write(out))
    }

    /// Reads and checks the bytes of a file of any version.
    pub fn read(mut source: impl Read) -> Result<Self, Error> {
        let payload = match envelope::unseal(&mut source)? {
            (1, payload) => encode(&v2::Saved::from(v1::decode(&payload).map_err(damaged)?))?,
            (_, payload) => payload,
        };
        let saved: Self = rmp_serde::from_slice(&payload).map_err(damaged)?;
        saved
            .model
            .is_valid()
            .then_some(saved)
            .ok_or_else(|| damaged("its contents are out of range"))
    }

    /// Writes the bytes of a file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let payload = encode(self).map_err(io::Error::other)?;
        envelope::seal(VERSION, &payload, out)
    }
}

fn encode(saved: &impl Serialize) -> Result<Vec<u8>, Error> {
    let payload = rmp_serde::to_vec_named(saved).map_err(damaged)?;
    if payload.len() <= MAX_BYTES { Ok(payload) } else { Err(Error::TooLarge) }
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}

#[cfg(test)]
mod tests;
