#![doc = include_str!("../README.md")]

use std::collections::BTreeMap;
use std::io::{self, Read};

use bincode::config::{self, Config};
use forecaster::{Forecaster, Machine};
use serde::{Deserialize, Serialize};

/// Its first byte is not text, so no CSV file can pass for a model.
const MAGIC: &[u8; 8] = b"\x89nofluke";
/// The format that this build writes.
pub const VERSION: u32 = 1;
/// The longest payload.
const MAX_BYTES: usize = 1 << 29;

/// More nodes than any formula that can be found or typed.
const MAX_NODES: usize = 10_000;

/// A fitted model of any kind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Model {
    /// A stopping rule.
    Stop(stop_rule::Policy),
    /// A forecaster for each of some series.
    Forecast(Forecasters),
    /// An equation.
    Equation(SavedEquation),
    /// A theory, with the explanation that was asked of it.
    Theory(Box<concept_former::Theory>),
}

/// The right-hand side of an equation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedEquation {
    /// The formula, with its constants.
    pub formula: formula::Formula,
    /// The name of each of its columns.
    pub inputs: Vec<String>,
}

/// The forecasters of one file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forecasters {
    /// The steps that were forecast.
    pub horizon: u16,
    /// The machines that were learned across the series.
    pub shared: Vec<Machine>,
    /// Each series' model, by its id.
    pub series: BTreeMap<String, SeriesModel>,
}

/// One series' forecaster.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeriesModel {
    /// The series' first two times, if it had any. They place its season on another file's grid.
    pub times: Option<[String; 2]>,
    /// The blend.
    pub forecaster: Forecaster,
}

impl Model {
    fn is_valid(&self) -> bool {
        match self {
            Self::Stop(_) => true, // A policy checks itself as it is decoded.
            Self::Equation(SavedEquation { formula, inputs }) => {
                formula.size() <= MAX_NODES
                    && formula.variables().all(|column| column < inputs.len())
            }
            Self::Theory(theory) => theory.is_valid(),
            Self::Forecast(Forecasters { horizon, shared, series }) => {
                *horizon > 0
                    && shared.iter().all(Machine::is_valid)
                    && series.values().all(|one| one.forecaster.is_valid())
            }
        }
    }
}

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

/// Why a model cannot be opened or saved.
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

impl Saved {
    /// The whole file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let payload = bincode::serde::encode_to_vec(self, encoding()).ok();
        payload
            .filter(|bytes| bytes.len() <= MAX_BYTES)
            .map(|bytes| seal(&bytes))
            .ok_or(Error::TooLarge)
    }

    /// Reads and checks a whole file.
    pub fn read(mut source: impl Read) -> Result<Self, Error> {
        let payload = unseal(&mut source)?;
        match bincode::serde::decode_from_slice::<Self, _>(&payload, encoding()) {
            Ok((saved, used)) if used == payload.len() && saved.model.is_valid() => Ok(saved),
            Ok(_) => Err(Error::Damaged("its contents are out of range".into())),
            Err(cause) => Err(Error::Damaged(cause.to_string())),
        }
    }
}

/// Without the limit, nine bytes could ask for a terabyte.
fn encoding() -> impl Config {
    config::standard().with_limit::<MAX_BYTES>()
}

fn seal(payload: &[u8]) -> Vec<u8> {
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), payload]
        .concat()
}

fn unseal(source: &mut impl Read) -> Result<Vec<u8>, Error> {
    let magic = up_to(source, MAGIC.len() as u64)?;
    if magic != MAGIC {
        return Err(if MAGIC.starts_with(&magic) { Error::Truncated } else { Error::Foreign });
    }
    match u32::from_le_bytes(field(source)?) {
        VERSION => {}
        0 => return Err(Error::Damaged("its version is 0".into())),
        later => return Err(Error::Newer(later)),
    }
    let (length, checksum) =
        (u64::from_le_bytes(field(source)?), u32::from_le_bytes(field(source)?));
    let payload = up_to(source, length.min(MAX_BYTES as u64) + 1)?;
    if (payload.len() as u64) < length {
        return Err(Error::Truncated);
    }
    if payload.len() as u64 > length || crc32fast::hash(&payload) != checksum {
        return Err(Error::Damaged("its checksum does not match".into()));
    }
    Ok(payload)
}

fn field<const N: usize>(source: &mut impl Read) -> Result<[u8; N], Error> {
    up_to(source, N as u64)?.try_into().map_err(|_| Error::Truncated)
}

fn up_to(source: &mut impl Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests;
